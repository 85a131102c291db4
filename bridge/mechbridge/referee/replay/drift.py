"""Carries a change to one action forward, through the actions that came after it, to the present.

The `drift` holds, for each cell that the change reaches, its value as the fight went (`before`) and as it
now goes (`after`). A later action that read such a cell is a follower: it is given the new value in its
recorded inputs, and then either worked out again or, where the GM has not asked for that, only moved along.
Where a recorded value is not the drift's `before`, somebody edited it by hand in between, and the edit is
kept just as an undo keeps it. The turns in between follow in the same way, so that what the change has put on
a unit runs out or mends when it would have.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from mechbridge.referee.cells import present, scene_of
from mechbridge.referee.journal.delivery import Wish
from mechbridge.referee.journal.packing import alike
from mechbridge.referee.journal.record import Record, Remark
from mechbridge.referee.journal.turns import Turn
from mechbridge.referee.lifecycle import Move, State
from mechbridge.referee.replay.passing import Passing
from mechbridge.referee.replay.past import Past, Since, backwards, input_name
from mechbridge.referee.resolving import Resolver, as_earlier
from mechbridge.referee.settling import Settlement, bounded, settle
from mechbridge.rules import Refusal, dig, secret, whole_number
from mechbridge.rules.changes import Cell, Change
from mechbridge.rules.documents import with_value
from mechbridge.rules.sandbox import GONE, Sandbox, question_of


@dataclass
class Aftermath:
    """`followers` are each as it now is and as it was. The settlement's `writes` are the net difference.

    The `turns` are those that would now write something else, and `overdue` is what they would have set off.
    """

    followers: list[tuple[Record, Record]] = field(default_factory=list)
    settlement: Settlement = field(default_factory=Settlement)
    turns: list[Turn] = field(default_factory=list)
    overdue: list[Wish] = field(default_factory=list)

    @property
    def changed(self) -> list[tuple[Record, Record]]:
        return [(now, was) for now, was in self.followers if not now.reads_as(was)]


def replayed(
    resolver: Resolver, now: Record, was: Record, since: Since, paying: Collection[str] = ()
) -> Aftermath:
    """The actors in `paying` may take on a new cost only if nobody has edited that gauge since."""
    fight = _Replay(resolver, now, was, since, paying)
    fight.run(fight.work_out_again)
    writes = fight.carry(partial(present, resolver.world), fight.drift.values()).writes
    fight.aftermath.settlement.writes = writes
    fight.aftermath.overdue = list(fight.passing.overdue(now.number, writes))
    return fight.aftermath


def moved_along(resolver: Resolver, now: Record, was: Record, since: Since, settled: Settlement) -> Aftermath:
    """Later actions stand as they fell, but their records keep step, so that a replay can build on them."""
    fight = _Replay(resolver, now, was, since, ())
    fight.run(fight.move_along)
    writes = settled.writes
    if timed := {each.cell for turn in (*since.turns, *fight.aftermath.turns) for each in turn.written}:
        net = [each for each in writes if each.cell not in timed]
        net += [each for each in fight.drift.values() if each.cell in timed]
        writes = fight.carry(partial(present, resolver.world), net).writes
    return replace(fight.aftermath, settlement=replace(settled, writes=writes))


def but_for(turns: Sequence[Turn], present: Callable[[Change], Any], change: Change) -> Any:
    """The value of a cell, or what it was before the turns if it is still as they left it."""
    now = present(change)
    for each in reversed([each for turn in turns for each in turn.written if each.cell == change.cell]):
        if now is not GONE and each.same(now, each.after):
            now = each.before
    return now


class _Replay:
    def __init__(
        self, resolver: Resolver, now: Record, was: Record, since: Since, paying: Collection[str]
    ) -> None:
        self.aftermath = Aftermath()
        self.drift: dict[Cell, Change] = {}
        self.passing = Passing(resolver, since.turns)
        self._resolver = resolver
        self._cause = now.number
        self._later = since.actions
        self._retold = {now.number: now}
        self._take(was.written, now.written)
        done = {change.cell: _size(change) for change in was.written}
        self._paying = paying
        self._costs = {
            each.cell
            for each in now.written
            if each.cell.actor in paying and _size(each) > done.get(each.cell, 0)
        }

    def run(self, follow: Callable[[Record, Past], Record]) -> None:
        for place, record in enumerate(self._later):
            self._pass(self.passing.until(record), self._later[place:])
            since = Since(self._later[place + 1 :], self.passing.writing)
            past = Past(self._resolver, record.terms.request.scene, since, record)
            if not (self._retell_turn(record, past) or any(map(partial(_read_by, record), self.drift))):
                continue
            self._bring_up_to_date(past)
            now = follow(record, past)
            self._take(record.written, now.written)
            self._retold[now.number] = now
            self.aftermath.followers.append((now, record))
        self._pass(self.passing.until(None), ())

    def work_out_again(self, record: Record, past: Past) -> Record:
        cause = self._cause
        self._resolver.ruleset_of(record)  # That its ruleset is gone does not make an action impossible.
        try:
            outcome = self._resolver.resolve(record, record.terms, past)
            if self.passing.is_no_longer_due(record, past.seen):
                raise Refusal("Nothing would have called for it.")
            if outcome.resolution.question or outcome.resolution.redirect:
                raise Refusal("It would need an answer first.")
        except Refusal as refusal:
            why = f"Undone: with action {cause} changed, it could not have happened. {secret(refusal.reason)}"
            return record.after(Move.LAPSE, inputs=past.seen, reason=record.reason if record.lapsed else why)
        resolution = outcome.resolution
        if record.stands and alike(resolution, record.resolution):
            return self.move_along(record, past)
        now = record.after(Move.REPLAY, resolution=resolution, inputs=past.seen, written=resolution.changes)
        said = f"Worked out again, as action {cause} was changed"
        remarked = now.terms.remarked(Remark(said, f"{said}.", "replay"))
        return now if now.reads_as(record) else replace(now, terms=remarked)

    def move_along(self, record: Record, past: Past) -> Record:
        written = [
            _moved(each, self.drift[each.cell]) if each.cell in self.drift else each
            for each in record.written
        ]
        return replace(record, inputs=past.seen, written=written)

    def carry(self, present: Callable[[Change], Any], drift: Collection[Change]) -> Settlement:
        """The drift as it stands after any hand edits. It is the undoing of its own reverse."""
        costs = [each for each in drift if each.cell in self._costs]
        reverse = [backwards(each) for each in drift if each.cell not in self._costs]
        settlement = settle(reverse, costs, present, paying=self._paying)
        conflicts = self.aftermath.settlement.conflicts
        conflicts += [each for each in settlement.conflicts if each not in conflicts]
        return settlement

    def _bring_up_to_date(self, past: Past) -> None:
        view = Sandbox(past)
        on_scene = (each for each in self.drift.values() if scene_of(each.cell) in (None, past.scene))
        here = [each for each in on_scene if view.present(each) is not GONE]
        writes = self.carry(view.present, here).writes
        for each in here:
            del self.drift[each.cell]
        self.drift |= {each.cell: each for each in writes if each.moves}
        view.apply(writes)
        past.seen |= {input_name(*question): answer for question, answer in view.changed.items()}

    def _pass(self, turns: Iterable[Turn], later: Sequence[Record]) -> None:
        for turn in turns:
            if all(_is_health(each) and each.cell.actor != turn.unit for each in self.drift.values()):
                continue
            since = Since(later, [turn, *self.passing.writing])
            was, past = (Past(self._resolver, turn.scene, since) for _ in range(2))
            was.seen["moment"] = past.seen["moment"] = turn.tracker
            self._bring_up_to_date(past)
            now = self.passing.again(turn, was, past, self.drift)
            self._take(turn.written, now.written)
            if now != turn:
                self.aftermath.turns.append(now)

    def _retell_turn(self, record: Record, past: Past) -> bool:
        """Whether what it knew of the earlier actions of its turn has changed."""
        known = record.inputs.get("earlier")
        if known is None:
            return False
        retold = [
            each
            for each in self._retold.values()
            if each.stands and record.moment and each.moment == record.moment
        ]
        kept = [each for each in known if each["number"] not in self._retold]
        order = {each["number"]: place for place, each in enumerate(known)}
        past.seen["earlier"] = sorted(
            [*kept, *as_earlier(retold)], key=lambda each: order.get(each["number"], len(order))
        )
        return bool(past.seen["earlier"] != known)

    def _take(self, was: Iterable[Change], now: Iterable[Change]) -> None:
        """Add the difference between what an action or a turn wrote and what it now writes."""
        ends: dict[Cell, Change] = {}
        for change in was:
            ends[change.cell] = replace(self._so_far(change), before=change.after)
            ends |= {each.cell: replace(each, before=value) for each, value in self._within(change, ends)}
        for change in now:
            so_far = ends.get(change.cell) or self._so_far(change)
            ends[change.cell] = replace(so_far, after=change.after, gauge=change.gauge or so_far.gauge)
            ends |= {each.cell: replace(each, after=value) for each, value in self._within(change, ends)}
        self.drift = {cell: each for cell, each in (self.drift | ends).items() if each.moves}
        self._fold_into_items({cell for cell in ends if cell.kind == "item"})

    def _within(self, change: Change, ends: dict[Cell, Change]) -> Iterator[tuple[Change, Any]]:
        """The drift in the fields that this change writes over as a whole, each with its new value."""
        if change.gauge or change.cell.kind != "field":
            return
        for cell, each in (self.drift | ends).items():
            path = cell.name.removeprefix(f"{change.cell.name}.")
            if path != cell.name and replace(cell, name=change.cell.name) == change.cell:
                yield each, dig(change.after, path, 0 if each.gauge else None)

    def _so_far(self, change: Change) -> Change:
        return self.drift.get(change.cell) or replace(change, after=change.before)

    def _fold_into_items(self, removed: Iterable[Cell]) -> None:
        """An item that is there one way and not the other is written whole, with whatever else befell it."""
        whole = {*removed, *(cell for cell in self.drift if cell.kind == "item")}
        for cell in [each for each in self.drift if each.kind == "field" and each.item]:
            if (home := Cell("item", cell.actor, item=cell.item)) in whole:
                value, item = self.drift.pop(cell).after, self.drift.get(home)
                if item and item.after:
                    self.drift[home] = replace(item, after=with_value(item.after, cell.name, value))


def can_follow(record: Record) -> bool:
    return record.stands or record.state is State.LAPSED


def _read_by(record: Record, cell: Cell) -> bool:
    topic, key = question_of(cell)
    return input_name(topic, key) in record.inputs or (
        topic == "token" and key in record.inputs.get("places", ())
    )


def _is_health(change: Change) -> bool:
    return bool(change.gauge and change.gauge.brink is not None)


def _size(change: Change) -> int:
    return abs((whole_number(change.after) or 0) - (whole_number(change.before) or 0)) if change.gauge else 0


def _moved(change: Change, drift: Change) -> Change:
    """The same change, from where the drift has put its cell."""
    was, end, start = map(whole_number, (change.before, change.after, drift.after))
    if not change.gauge or was is None or end is None or start is None:
        return replace(change, before=drift.after)
    return replace(change, before=start, after=bounded(change.gauge, start + end - was, start, end))
