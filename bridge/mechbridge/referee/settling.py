"""Moves the world from what an action has written to what it should have, keeping all that happened since.

An undo is the case where it should have written nothing. A gauge gets its difference, within its bounds.
Anything else is written only if it is still as the action left it; if not, that is a conflict.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ..rules import excerpt, whole_number
from ..rules.changes import Cell, Change, Gauge
from .cells import GONE


@dataclass(slots=True)
class Settlement:
    """`writes` are right for a GM who forces the `conflicts`. `written` is the action's new account."""

    writes: list[Change] = field(default_factory=list)
    written: list[Change] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)


def settle(
    written: Iterable[Change],
    wanted: Iterable[Change],
    present: Callable[[Change], Any],
    later_action: Callable[[Cell], int | None] = lambda cell: None,
) -> Settlement:
    done = {change.cell: change for change in written}
    due = {change.cell: change for change in wanted}
    settlement = Settlement()
    for cell, change in (done | due).items():
        first = done.get(cell, change).before
        start = done[cell].after if cell in done else first
        step = replace(change, before=start, after=change.after if cell in due else first)
        reached = _take(step, present(step), later_action, settlement) if step.moves else start
        account = replace(change, before=first, after=reached)
        if account.moves or (account.gauge and cell in due):
            settlement.written.append(account)
    return settlement


def _take(step: Change, now: Any, later_action: Callable[[Cell], int | None], settlement: Settlement) -> Any:
    """Plan one cell's write, and return how far along `step` that really takes it."""
    if now is GONE:
        # A combat that has ended took its marks with it, and nobody misses them.
        if step.cell.kind != "defeated":
            settlement.conflicts.append(f"{step.label} cannot be changed, as it has been deleted")
        return step.before
    numbers = [whole_number(each) for each in (step.before, step.after, now)]
    if step.gauge and None not in numbers:
        return _shift(step, step.gauge, now, later_action(step.cell), settlement)
    if not step.same(now, step.after):
        if not step.same(now, step.before):
            settlement.conflicts.append(f"{step.label} has changed since{_as_it_is(step, now)}")
        settlement.writes.append(replace(step, before=now))
    return step.after


def _shift(step: Change, gauge: Gauge, now: Any, later: int | None, settlement: Settlement) -> Any:
    if now == step.before and later is None:
        settlement.writes.append(step)
        return step.after
    start, end, value = (whole_number(each) or 0 for each in (step.before, step.after, now))
    # The bounds never take away what a sheet already has.
    result = max(value + end - start, min(gauge.low, value, end))
    if gauge.high is not None:
        result = min(result, max(gauge.high, value, end))
    at_brink = result == gauge.brink
    if at_brink != (value == gauge.brink) or (end == gauge.brink and not at_brink):
        cause = f"action {later} has touched it" if later else "it has been edited"
        settlement.conflicts.append(f"{step.label} would go from {value} to {result}, but {cause} since")
    settlement.writes.append(replace(step, before=now, after=result))
    return start + result - value


def _as_it_is(step: Change, now: Any) -> str:
    simple = step.cell.kind == "field" and isinstance(now, int | str)
    return f" (it is now {excerpt(str(now), 20)})" if simple else ""
