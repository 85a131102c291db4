"""Holds an action's writes back while its 3D dice roll, or the token bars would give the result away."""

import asyncio
from collections.abc import Callable, Collection, Iterator

from mechbridge.referee.journal.journal import Delivery
from mechbridge.referee.journal.record import Record


class Rolling:
    """The actions whose dice are in the air. `on_landed` is told each one's number when its time is up."""

    def __init__(self, on_landed: Callable[[int], None]) -> None:
        self._on_landed = on_landed
        self._parked: dict[int, tuple[Delivery, Record, asyncio.TimerHandle]] = {}
        self._spoken_for: set[str] = set()

    def __contains__(self, number: object) -> bool:
        return number in self._parked

    def __iter__(self) -> Iterator[int]:
        return iter(self._parked)

    def park(self, delivery: Delivery, record: Record, seconds: float) -> None:
        timer = asyncio.get_running_loop().call_later(seconds, self._on_landed, record.number)
        self._parked[record.number] = delivery, record, timer

    def take(self, number: int) -> tuple[Delivery, Record]:
        delivery, record, timer = self._parked.pop(number)
        timer.cancel()
        self._spoken_for.clear()
        return delivery, record

    def puts_off(self, units: Collection[str]) -> bool:
        """Whoever is put off holds their own units too, so that the order is kept."""
        held = self._spoken_for.union(*(record.units for _, record, _ in self._parked.values()))
        if held.isdisjoint(units):
            return False
        self._spoken_for.update(units)
        return True
