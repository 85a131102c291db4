"""What the game does unasked: at the turn of a round, after an edit by hand, and on another module's card."""

from collections.abc import Iterator

from mechbridge.rules import (
    Advice,
    Event,
    MessagePosted,
    Proposal,
    Request,
    SheetEdited,
    TurnEnded,
    TurnStarted,
    dig,
    whole_number,
)

from .combat.automation import proposals_for
from .harm.damage import has_critical_table
from .settings import Fight
from .sheets.burns import BURNING, burn_due, put_out
from .sheets.parts import FLAGS, Condition
from .sheets.sheet import Sheet
from .sheets.states import DOWN, RESTART, SHUTDOWN, mark_up, power_up, why_helpless

RESTART_TURN = f"{FLAGS}.restart_turn"


def notice(event: Event, fight: Fight) -> Iterator[Proposal | Advice]:
    if isinstance(event, MessagePosted):
        return proposals_for(event.message, fight)
    sheet = Sheet(fight.unit, fight.settings)
    if isinstance(event, SheetEdited):
        return _edited(event, fight, sheet)
    return (
        _turn_started(event, fight, sheet)
        if isinstance(event, TurnStarted)
        else _turn_ended(event, fight, sheet)
    )


def _by(fight: Fight, action: str, moment: str) -> Proposal:
    return Proposal(Request(action, fight.request.scene, fight.unit.id), f"{action}:{fight.unit.id}:{moment}")


def _on(fight: Fight, action: str) -> Request:
    return Request(action, fight.request.scene, targets=(fight.unit.id,))


def _turn_started(event: TurnStarted, fight: Fight, sheet: Sheet) -> Iterator[Proposal]:
    # A mech that overheats on its own turn must sit out the next one, not just the rest of this.
    if sheet.unit.get(RESTART) == "turn":
        sheet.unit.set(RESTART_TURN, event.moment, "restart")
    if (heat := sheet.heat) and heat.room == 0 and not why_helpless(sheet):
        yield _by(fight, "heat_check", event.moment)


def _turn_ended(event: TurnEnded, fight: Fight, sheet: Sheet) -> Iterator[Proposal]:
    unit = sheet.unit
    if burn_due(fight, sheet):
        yield Proposal(_on(fight, "burn"), f"burn:{unit.id}:{event.moment}")
    if unit.get(RESTART) == "turn" and unit.get(RESTART_TURN) == event.moment and unit.has_status(SHUTDOWN):
        yield _by(fight, "restart", event.moment)


def _edited(event: SheetEdited, fight: Fight, sheet: Sheet) -> Iterator[Proposal]:
    if event.took_off(BURNING):
        put_out(sheet)
    health = sheet.health
    if not health.readable:
        return
    before = whole_number(dig(event.before, health.path)) or 0
    healed = before <= 0 < health.value
    if healed and not sheet.chassis:
        # Its sheet shows no condition, so giving back SP is the only way to repair it by hand.
        sheet.set_condition(Condition.INTACT)
    if healed and sheet.unit.get(RESTART) == "turn":
        power_up(sheet)
    if sheet.unit.get(DOWN) and not sheet.condition and (health.value or sheet.chassis):
        mark_up(sheet)
    if before > 0 and health.value == 0 and has_critical_table(sheet) and not sheet.condition:
        table = "Critical Damage" if sheet.is_mech else "Critical Injury"
        yield Proposal(_on(fight, "critical"), offer=f"{sheet} is now at 0 {health.label}. Roll {table}?")
