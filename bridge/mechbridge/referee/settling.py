"""Moves the world from what an action has written to what it should have, keeping all that happened since.

An undo is the case where it should have written nothing. A gauge gets its difference, within its bounds, and
a shared icon follows its causes. Anything else is written only if it is still as the action left it; if not,
that is a conflict.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from mechbridge.rules import whole_number
from mechbridge.rules.changes import Cell, Change, Gauge
from mechbridge.rules.documents import is_our_icon
from mechbridge.rules.sandbox import GONE

_MOST_NAMED = 12


@dataclass(slots=True)
class Settlement:
    """`writes` are right for a GM who forces the `conflicts`. `written` is the action's new account.

    `by_actions` says that later actions are the only obstacle, so that working them out again may remove it.
    """

    writes: list[Change] = field(default_factory=list)
    written: list[Change] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    by_actions: bool = True

    def oppose(self, move: "_Move", conflict: str) -> None:
        if conflict not in self.conflicts:
            self.conflicts.append(conflict)
        self.by_actions &= move.later is not None and move.now is not GONE

    @property
    def objection(self) -> str:
        """The first few conflicts, a sentence each. A wreck can have dozens."""
        more = len(self.conflicts) - _MOST_NAMED
        rest = [f"And {more} more"] if more > 0 else []
        return " ".join(f"{each}." for each in (*self.conflicts[:_MOST_NAMED], *rest))


@dataclass(frozen=True, slots=True)
class _Move:
    """One cell's `step`. It was `first` before the action and is `now`; `later` has touched it since."""

    step: Change
    first: Any
    now: Any
    later: int | None
    paying: bool

    @property
    def cause(self) -> str:
        return f"action {self.later} has changed it since" if self.later else "it has been edited since"


def settle(
    written: Iterable[Change],
    wanted: Iterable[Change],
    present: Callable[[Change], Any],
    later_action: Callable[[Cell], int | None] = lambda cell: None,
    paying: Collection[str] = (),
) -> Settlement:
    """The actors in `paying` may take on a new cost only if its gauge is still where the rules saw it."""
    done = {change.cell: change for change in written}
    due = {change.cell: change for change in wanted}
    settlement = Settlement()
    for cell, change in (done | due).items():
        if change.follows:
            continue
        first = done.get(cell, change).before
        reached = done[cell].after if cell in done else first
        step = replace(change, before=reached, after=change.after if cell in due else first)
        if step.moves:
            now = present(step)
            is_untouched = cell not in done and now is not GONE and step.same(now, first)
            later = None if is_untouched else later_action(cell)
            reached = _take(_Move(step, first, now, later, cell.actor in paying), settlement)
        account = replace(change, before=first, after=reached)
        if account.moves or cell in due:
            settlement.written.append(account)
    for icon in (each for each in (done | due).values() if each.follows):
        _follow(icon, present, settlement, was_done=icon.cell in done, is_due=icon.cell in due)
        if icon.cell in due:
            settlement.written.append(icon)
    return settlement


def _follow(
    icon: Change, present: Callable[[Change], Any], settlement: Settlement, *, was_done: bool, is_due: bool
) -> None:
    """Plan the write that shows an icon just if one of its causes is set after all the other writes.

    One that a person put on has no cause, so it goes and comes back with the action that takes it off.
    """
    now, home = present(icon), Cell("field", icon.cell.actor, icon.follows)
    if now is GONE:
        return
    found = present(replace(icon, cell=home))
    causes = dict(found) if isinstance(found, dict) else {}
    for write in settlement.writes:
        path, _, key = write.cell.name.rpartition(".")
        if replace(write.cell, name=path) == home:
            causes[key] = write.after
    theirs = not icon.after and not all(map(is_our_icon, icon.before))
    if any(causes.values()) or (theirs and not is_due):
        step = replace(icon, before=now, after=now or icon.after or icon.before)
    else:
        goes = (theirs and not was_done) or all(map(is_our_icon, now))
        step = replace(icon, before=now, after=[] if goes else now)
    if step.moves:
        settlement.writes.append(step)


def _take(move: _Move, settlement: Settlement) -> Any:
    """Plan one cell's write, and return how far along its step that really takes it."""
    step, now = move.step, move.now
    if now is GONE:
        # A combat that has ended took its marks with it, and nobody misses them.
        if step.cell.kind != "defeated":
            what = step.label if step.cell.item else step.label.rpartition(": ")[0] or step.label
            settlement.oppose(move, f"{what} cannot be changed, as it has been deleted")
        return step.before
    if step.gauge and all(whole_number(each) is not None for each in (step.before, step.after, now)):
        return _shift(move, step.gauge, settlement)
    if move.later or not (step.same(now, step.before) or step.same(now, step.after)):
        since = f"changed since, by action {move.later}" if move.later else "edited since"
        settlement.oppose(move, f"{step.label} has been {since}")
    if not step.same(now, step.after):
        settlement.writes.append(replace(step, before=now))
    return step.after


def _shift(move: _Move, gauge: Gauge, settlement: Settlement) -> Any:
    step = move.step
    if move.now == step.before and move.later is None:
        settlement.writes.append(step)
        return step.after
    first, start, end, now = (
        whole_number(each) or 0 for each in (move.first, step.before, step.after, move.now)
    )
    result = bounded(gauge, now + end - start, now, end)
    at_brink = result == gauge.brink
    crosses = at_brink != (now == gauge.brink) or (end == gauge.brink and not at_brink)
    # Giving back may stop at a bound. Drawing more on a pool may not, or it would be had for nothing.
    does_more = abs(end - first) > abs(start - first)
    is_pool = gauge.high is not None or gauge.brink is not None
    falls_short = (is_pool and result - now != end - start) or (move.paying and now != start)
    if crosses or (does_more and falls_short):
        settlement.oppose(move, f"{step.label} would go from {now} to {result}, but {move.cause}")
    settlement.writes.append(replace(step, before=move.now, after=result))
    return start + result - now


def bounded(gauge: Gauge, value: int, *known: int) -> int:
    """The bounds never take away what a sheet is `known` to have had."""
    value = max(value, min(gauge.low, *known))
    return value if gauge.high is None else min(value, max(gauge.high, *known))
