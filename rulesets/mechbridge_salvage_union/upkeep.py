"""What a unit's turn brings by itself, and shaking a condition off."""

from mechbridge.rules import Refusal, Strict, find, listed

from .harm.damage import Blow, take_damage
from .harm.heat import heat_check
from .moments import Source, each_rule_once, sources
from .options import Text, not_due
from .registry import Lasting
from .settings import Fight
from .sheets.lasting import conditions_on, take_off
from .sheets.sheet import Sheet, targets_of
from .sheets.states import at_capacity, require_able
from .steps import HEAT_CHECK, STRUGGLE
from .using import one_by_one

BREAKS_FREE_ON = 6


class RecoverOptions(Strict):
    condition: Text | None = None


def due_at_turn_start(sheet: Sheet) -> list[Source]:
    found = each_rule_once(sources(sheet, "turn_start"))
    return [source for source in found if source.rule.due is None or source.rule.due(source)]


def upkeep(fight: Fight) -> None:
    sheets = [sheet.checked() for sheet in targets_of(fight) if due_at_turn_start(sheet)]
    if not sheets:
        raise not_due(fight.request, f"Nothing is due as the turn of {listed(fight.targets)} starts.")
    fight.report.title = f"The turn of {listed(sheets)} starts"
    for sheet in one_by_one(fight, sheets):
        before = len(fight.steps.taken)
        for source in due_at_turn_start(sheet):
            if source.rule.turn_start:
                source.rule.turn_start(fight, source)
        checked = any(key.startswith(HEAT_CHECK.name) for key in list(fight.steps.taken)[before:])
        if not checked and at_capacity(sheet):
            heat_check(fight, sheet)


def curable(sheet: Sheet) -> list[Lasting]:
    return [lasting for lasting in conditions_on(sheet) if lasting.cure]


def recover(fight: Fight) -> None:
    sheet, named = Sheet(fight.unit, fight.settings), fight.options(RecoverOptions).condition
    found = curable(sheet)
    if not found:
        raise Refusal(f"{sheet} has no condition that an action ends.", "invalid")
    if len(found) > 1 and not named:
        names = listed((each.name for each in found), "or")
        raise Refusal(f"Recover from {names}? Say which, as !recover {found[0].name}.", "ambiguous")
    lasting = find(named, found, "condition to end") if named else found[0]
    fight.report.title = f"{sheet}: {lasting.cure.lower()}"
    require_able(fight, sheet)
    roll = fight.steps.roll(STRUGGLE) if lasting.struggle else None
    if roll is not None and roll < BREAKS_FREE_ON:
        fight.report.outcome(f"Still {lasting.name}", tone="harm", roll=roll)
        return
    fight.report.outcome(
        f"{lasting.name} ends", "A setback is owed." if roll and roll <= 10 else "", "good", roll=roll
    )
    take_off(sheet, lasting)
    if lasting.hurts:
        take_damage(fight, sheet.checked(), Blow(lasting.hurts, sheet.points))
