"""Which units are busy. Each has a line, and nothing may change a unit until it is first in that line.

An action that waits for an answer keeps its place by its sequence. One whose 3D dice are still rolling
stands at the very front, and so does a request that those dice have put off, so that the order is kept.
"""

import heapq
from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterable, Iterator

from mechbridge.referee.jobs import Job
from mechbridge.referee.journal.record import Record
from mechbridge.referee.lifecycle import State

#: An action's sequence and its number.
Place = tuple[int, int]
_FRONT = 0
_PUT_OFF: Place = (_FRONT, 0)


class DiceRolling(Exception):
    """The request concerns units whose dice are in the air. It is to be made again when they land."""


class Waiting:
    def __init__(self, records: Iterable[Record]) -> None:
        #: The actions that wait, by number, and those among them that are not merely queued.
        self.actions: dict[int, Record] = {}
        self.asking: dict[int, Record] = {}
        #: Goes up whenever those change.
        self.version = 0
        #: The jobs that have met `DiceRolling`.
        self.put_off: list[Job] = []
        self._lines: dict[str, list[Place]] = {}
        self._places: dict[int, tuple[Place, set[str]]] = {}
        self._stirred: list[Place] = []
        for record in records:
            self.file(record)
        self.stir(self.actions.values())

    def file(self, record: Record, *, rolling_for: Collection[str] = ()) -> None:
        """Put an action where its state says, and stir those next behind its old place and its new.

        While its dice roll it also holds the units that it is `rolling_for`, such as its old target.
        """
        number = record.number
        self._leave(number)
        self.version += record.waits or number in self.actions
        self.actions.pop(number, None)
        self.asking.pop(number, None)
        if record.waits:
            self.actions[number] = record
            if record.state is not State.QUEUED:
                self.asking[number] = record
        if rolling_for:
            self._join((_FRONT, number), record.units.union(rolling_for))
        elif record.waits and (seen := record.as_players_see_it).waits:
            self._join((record.sequence, number), seen.units)

    def is_rolling(self, number: int | None) -> bool:
        return number in self._places and self._places[number][0][0] == _FRONT

    def has_dice_rolling(self, unit: str) -> bool:
        return unit in self._lines and self._lines[unit][0][0] == _FRONT

    def wait_for_dice(self, units: Collection[str]) -> None:
        if any(map(self.has_dice_rolling, units)):
            # Nobody is stirred by this, or a queued action that is put off would be tried again for ever.
            _, put_off = self._places.setdefault(0, (_PUT_OFF, set()))
            for unit in set(units) - put_off:
                insort(self._lines.setdefault(unit, []), _PUT_OFF)
            put_off.update(units)
            raise DiceRolling

    def dice_landed(self) -> list[Job]:
        """What was put off, to be tried again in this order."""
        self._leave(0)
        jobs, self.put_off = self.put_off, []
        return jobs

    def head_of_line(self, record: Record, units: Collection[str]) -> int | None:
        """The prompt that keeps this action from these units, if any does."""
        self.wait_for_dice(units)
        place, lines = (record.sequence, record.number), (self._lines.get(unit, ()) for unit in units)
        ahead = max((line[at - 1] for line in lines if (at := bisect_left(line, place))), default=None)
        if ahead is None:
            return None
        first = self.actions[ahead[1]]
        return first.behind if first.state is State.QUEUED else first.number

    def stuck_behind(self, number: int) -> list[int]:
        queued = (each for each in self.actions.values() if each.state is State.QUEUED)
        return sorted(each.number for each in queued if each.behind == number)

    def touch(self, units: Collection[str]) -> None:
        """These units have changed, so a prompt that read them may now come out otherwise."""
        self.stir(each for each in self.asking.values() if not _units_read(each).isdisjoint(units))

    def stir(self, records: Iterable[Record]) -> None:
        for record in records:
            heapq.heappush(self._stirred, (record.sequence, record.number))

    def stirred(self) -> Iterator[Record]:
        """The waiting actions that need another look, in order. Filing one may add others."""
        while self._stirred:
            place = heapq.heappop(self._stirred)
            if place not in self._stirred[:1] and (record := self.actions.get(place[1])):
                yield record

    def _join(self, place: Place, units: set[str]) -> None:
        self._places[place[1]] = place, units
        for unit in units:
            insort(self._lines.setdefault(unit, []), place)
            self._stir_next(unit, place)

    def _leave(self, number: int) -> None:
        place, units = self._places.pop(number, (_PUT_OFF, ()))
        for unit in units:
            self._stir_next(unit, place)
            self._lines[unit].remove(place)
            if not self._lines[unit]:
                del self._lines[unit]

    def _stir_next(self, unit: str, place: Place) -> None:
        line = self._lines[unit]
        at = bisect_right(line, place)
        for behind in line[at : at + 1]:
            heapq.heappush(self._stirred, behind)


def _units_read(record: Record) -> set[str]:
    """An unlinked token's actor has the id of the one that it follows, which so counts as read too."""
    read = {
        name.removeprefix("actor "): each for name, each in record.inputs.items() if name.startswith("actor ")
    }
    followed = (f"Actor.{each['_id']}" for each in read.values() if each)
    return {*read, *followed, *record.units, *record.latest.reaches}
