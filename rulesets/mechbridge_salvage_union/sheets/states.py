"""Down, dead, shut down and Vulnerable: what a unit's state allows, and the marks that show it."""

from typing import Literal

from mechbridge.rules import DEAD, Harm, Status
from mechbridge_salvage_union.settings import Fight

from .burns import put_out
from .lasting import TIMED, conditions_on, end_all, take_off
from .parts import FLAGS, Condition
from .sheet import Pool, Sheet

UNCONSCIOUS = Status("unconscious", "Unconscious", "icons/svg/unconscious.svg", overlay=True)
SHUTDOWN = Status("shutdown", "Shut down", "icons/svg/sleep.svg")

Restart = Literal["turn", "minutes", "hour"]

DOWN = f"{FLAGS}.down"
KILLED = f"{FLAGS}.killed"
RESTART = f"{FLAGS}.restart"


def is_dead(sheet: Sheet) -> bool:
    """Dead or Destroyed: past all mending."""
    if sheet.is_machine:
        return sheet.condition is Condition.DESTROYED
    return sheet.health.value == 0 and sheet.unit.has_status(DEAD)


def past_help(sheet: Sheet) -> str:
    return f"{sheet} is already {'Destroyed' if sheet.is_machine else 'dead'}."


def why_helpless(sheet: Sheet) -> str:
    """Why it can do nothing, or else empty."""
    if condition := sheet.condition:
        until = " until it is repaired" if condition is Condition.DAMAGED else ""
        return f"{sheet} is {condition}, and cannot act{until}."
    if sheet.unit.has_status(SHUTDOWN):
        return f"{sheet} is shut down, and cannot act until it restarts."
    if out := next((lasting for lasting in conditions_on(sheet) if lasting.helpless), None):
        return f"{sheet} is {out.name}, and cannot act."
    health = sheet.health
    if health.value == 0 and health.readable:
        return f"{sheet} is at 0 {health.label}, and cannot act."
    return ""


def at_capacity(sheet: Sheet) -> bool:
    """Whether its Heat calls for a Heat Check."""
    return bool((heat := sheet.heat) and heat.room == 0 and not why_helpless(sheet))


def require_able(fight: Fight, sheet: Sheet) -> None:
    if reason := why_helpless(sheet):
        fight.forbid(reason)


def mark_down(sheet: Sheet, harm: Harm) -> None:
    """Foundry's icon for the defeated is its `dead` status, so only a pilot who lives gets another."""
    unconscious = sheet.type == "pilot" and harm < Harm.DEAD
    for status in (UNCONSCIOUS, SHUTDOWN):
        sheet.unit.clear_status(status, ours=True)
    put_out(sheet)
    end_all(sheet, TIMED)
    for lasting in conditions_on(sheet):
        # A wreck holds up no dome, and is past struggling in a net.
        if lasting.cure and sheet.unit.has_status(lasting.status, ours=True):
            take_off(sheet, lasting)
    _unset(sheet, RESTART, "restart")
    sheet.unit.add_status(UNCONSCIOUS if unconscious else DEAD)
    sheet.unit.set_defeated(True)
    sheet.unit.set(DOWN, True, "down")
    sheet.unit.suffer(harm)


def mark_up(sheet: Sheet) -> None:
    """Take off the marks of `mark_down`, and nobody else's."""
    for status in (UNCONSCIOUS, DEAD):
        sheet.unit.clear_status(status, ours=True)
    if sheet.unit.get(DOWN):
        sheet.unit.set_defeated(False)
        sheet.unit.set(DOWN, None, "down")
    _unset(sheet, KILLED, "death")


def shut_down(sheet: Sheet, restart: Restart) -> None:
    """A mech that restarts by the `turn` does so when its next one ends, and by `minutes` after the fight."""
    sheet.unit.add_status(SHUTDOWN)
    sheet.unit.set(RESTART, restart, "restart")


def power_up(sheet: Sheet) -> None:
    sheet.unit.clear_status(SHUTDOWN)
    _unset(sheet, RESTART, "restart")


def _unset(sheet: Sheet, flag: str, label: str) -> None:
    if sheet.unit.get(flag) is not None:
        sheet.unit.set(flag, None, label)


def move(fight: Fight, pool: Pool, value: int) -> None:
    """Set a pool, and show it on the card."""
    before = pool.value
    pool.set(value)
    show(fight, pool, before)


def show(fight: Fight, pool: Pool, before: int) -> None:
    if fight.rehearsal:
        return
    words = None if pool.brink is not None else ""
    kind = "heat" if pool.label == "Heat" else "pool"
    fight.report.pool(pool.unit, pool.label, before, pool.value, pool.maximum, words=words, kind=kind)
