"""What the game does unasked: as turns pass, after an edit by hand, and on another module's card."""

from collections.abc import Iterator

from mechbridge.rules import (
    Advice,
    CombatEnded,
    Event,
    Harm,
    MessagePosted,
    Proposal,
    Request,
    SheetEdited,
    TurnStarted,
    dig,
    whole_number,
)

from .combat.automation import proposals_for
from .harm.conditions import run_down
from .harm.damage import has_critical_table, table_name
from .moments import held, pilot_aboard, sources
from .options import UNASKED
from .registry import LASTING
from .settings import Fight
from .sheets.burns import BURNING, burn_due, put_out
from .sheets.lasting import MARKS, TIMED, end_all, take_off
from .sheets.parts import CONDITION, FLAGS, Condition
from .sheets.sheet import Sheet, each_once, reads
from .sheets.sides import neighbours
from .sheets.states import (
    DOWN,
    RESTART,
    SHUTDOWN,
    at_capacity,
    is_dead,
    mark_down,
    mark_up,
    power_up,
)
from .upkeep import due_at_turn_start

RESTART_TURN = f"{FLAGS}.restart_turn"


def notice(event: Event, fight: Fight) -> Iterator[Proposal | Advice]:
    if isinstance(event, MessagePosted):
        return proposals_for(event.message, fight)
    sheet = Sheet(fight.unit, fight.settings)
    if isinstance(event, SheetEdited):
        return _edited(event, fight, sheet)
    if isinstance(event, CombatEnded):
        return _combat_ended(event.moment, fight, sheet)
    return (_turn_started if isinstance(event, TurnStarted) else _turn_ended)(event.moment, fight, sheet)


def _by(fight: Fight, action: str, moment: str, offer: str = "") -> Proposal:
    request = Request(action, fight.request.scene, fight.unit.id, context={UNASKED: True})
    return Proposal(request, f"{action}:{fight.unit.id}:{moment}", offer=offer)


def _on(fight: Fight, action: str, moment: str | None = None, offer: str = "", **options: str) -> Proposal:
    request = Request(
        action, fight.request.scene, targets=(fight.unit.id,), options=options, context={UNASKED: True}
    )
    return Proposal(request, moment and f"{action}:{fight.unit.id}:{moment}", offer=offer)


def _turn_started(moment: str, fight: Fight, sheet: Sheet) -> Iterator[Proposal]:
    # A mech that overheats on its own turn must sit out the next one, not just the rest of this.
    if sheet.unit.get(RESTART) == "turn":
        sheet.unit.set(RESTART_TURN, moment, "restart")
    _run_down(fight, sheet, moment, started=True)
    if due_at_turn_start(sheet):
        yield _on(fight, "upkeep", moment)
    elif at_capacity(sheet):
        yield _by(fight, "heat_check", moment)
    yield from _auras(fight, sheet, moment, "starts")


def _turn_ended(moment: str, fight: Fight, sheet: Sheet) -> Iterator[Proposal]:
    unit = sheet.unit
    _run_down(fight, sheet, moment, started=False)
    if burn_due(fight, sheet):
        yield _on(fight, "burn", moment)
    if unit.get(RESTART) == "turn" and unit.get(RESTART_TURN) == moment and unit.has_status(SHUTDOWN):
        yield _by(fight, "restart", moment)
    yield from _auras(fight, sheet, moment, "ends")


def _run_down(fight: Fight, sheet: Sheet, moment: str, *, started: bool) -> None:
    """Its own conditions and its pilot's; and those that it has put on others, if it can have."""
    for own in filter(None, (sheet, pilot_aboard(sheet))):
        run_down(own, own, moment, started=started)
    marks_others = any(source.rule.uses or source.rule.salvo for source in held(sheet))
    for unit in each_once(fight.board.units()) if marks_others else ():
        if unit.uuid != sheet.unit.uuid and unit.get(MARKS) and reads(unit):
            run_down(Sheet(unit, fight.settings), sheet, moment, started=started)


def _auras(fight: Fight, sheet: Sheet, moment: str, when: str) -> Iterator[Proposal]:
    if fight.rehearsal or is_dead(sheet):
        return
    for other in neighbours(sheet):
        for source in sources(other, "aura") if other.health.value else ():
            if (aura := source.rule.aura) and aura.when == when:
                offer = f"{sheet} {when} its turn near {other}. Does the {source} deal it {aura.damage}?"
                yield _on(fight, "damage", f"{other.unit.id}:{when}:{moment}", offer, amount=aura.damage)


def _combat_ended(moment: str, fight: Fight, sheet: Sheet) -> Iterator[Proposal]:
    for bearer in filter(None, (sheet, pilot_aboard(sheet))):
        end_all(bearer, TIMED)
    if burn_due(fight, sheet):
        yield _on(fight, "burn", moment)
    if sheet.unit.has_status(SHUTDOWN) and (restart := sheet.unit.get(RESTART)):
        offer = f"The combat is over. Has {sheet} had its hour to restart?" if restart == "hour" else ""
        yield _by(fight, "restart", moment, offer)
    elif at_capacity(sheet):
        yield _by(
            fight, "heat_check", moment, f"{sheet} ends the combat at its Heat Capacity. Make a Heat Check?"
        )


def _edited(event: SheetEdited, fight: Fight, sheet: Sheet) -> Iterator[Proposal]:
    if event.took_off(BURNING):
        put_out(sheet)
    for lasting in LASTING.values() if sheet.unit.get(MARKS) else ():
        if event.took_off(lasting.status):
            take_off(sheet, lasting)
    health = sheet.health
    if not health.readable:
        return
    before = whole_number(dig(event.before, health.path)) or 0
    if health.value or sheet.chassis:
        _follow_recovery(event, sheet, healed=before <= 0 < health.value)
    if before > 0 and health.value == 0 and not sheet.condition and not is_dead(sheet):
        yield from _follow_fall(fight, sheet)


def _follow_recovery(event: SheetEdited, sheet: Sheet, *, healed: bool) -> None:
    # A forced ruling can wreck a vehicle and leave it with SP, in one write.
    mismarked = event.changed(CONDITION) and event.changed(sheet.health.path)
    if (healed or mismarked) and not sheet.chassis:
        # Its sheet shows no condition, so giving back SP is the only way to repair it by hand.
        sheet.set_condition(Condition.INTACT)
    if healed and sheet.unit.get(RESTART) == "turn":
        power_up(sheet)
    if sheet.unit.get(DOWN) and not sheet.condition:
        mark_up(sheet)


def _follow_fall(fight: Fight, sheet: Sheet) -> Iterator[Proposal]:
    if has_critical_table(sheet):
        if not sheet.unit.get(DOWN):
            yield _on(
                fight,
                "critical",
                offer=f"{sheet} is now at 0 {sheet.health.label}. Roll {table_name(sheet)}?",
            )
        return
    if sheet.is_machine:
        sheet.set_condition(Condition[fight.settings.wrecks.upper()])
    mark_down(sheet, Harm.DOWN if sheet.condition is Condition.DAMAGED else Harm.DEAD)
