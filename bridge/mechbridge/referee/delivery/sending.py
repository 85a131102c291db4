"""Sends parcels, all at once, and finds out which of them were really saved."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from mechbridge.foundry import ActorChanged, Link, Write, WriteRefused
from mechbridge.referee.delivery.cells import field_holder
from mechbridge.referee.delivery.parcels import Parcel, batched
from mechbridge.rules import dig, excerpt


@dataclass(slots=True)
class _Sent:
    write: Write
    parcels: list[Parcel]
    ack: "asyncio.Future[list[Any]]"
    onto_null_delta: bool

    @property
    def shape(self) -> tuple[str, str, bool]:
        return self.write.type, self.write.action, "Token" in (self.write.parent or "")


@dataclass(slots=True)
class Receipt:
    """`crossings` pair a user with what they wrote to a field while our write to it was on its way."""

    lost: list[Parcel] = field(default_factory=list)
    fault: str = ""
    crossings: list[tuple[str, str]] = field(default_factory=list)


class Sender:
    """An acknowledgement does not prove that a write was saved. So the first write of each shape on a link is
    read back, and so is every write that Foundry is known to be unsure about."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._proven: set[tuple[str, str, bool]] = set()
        self._in_flight: list[_Sent] = []
        self._receipt = Receipt()

    def send(self, parcels: Iterable[Parcel]) -> None:
        world = self._link.world
        self._receipt = Receipt()
        self._in_flight = [
            _Sent(write, carried, self._link.write(write), world.has_null_delta(carried[0].actor))
            for write, carried in batched(world, parcels)
        ]

    async def receipt(self) -> Receipt:
        doubtful = []
        for sent in self._in_flight:
            try:
                if not await sent.ack or sent.onto_null_delta or sent.shape not in self._proven:
                    doubtful.append(sent)
            except WriteRefused as refusal:
                # It may be there already: from an earlier link, whose write the server was slow to get to.
                if lost := [parcel for parcel in sent.parcels if not parcel.landed(self._link.world)]:
                    self._lose(lost, f"Foundry refused a write ({excerpt(str(refusal), 200)})")
        if doubtful:
            await self._read_back(doubtful)
        self._in_flight = []
        return self._receipt

    async def _read_back(self, doubtful: list[_Sent]) -> None:
        world = self._link.world
        believed = [(sent, [parcel for parcel in sent.parcels if parcel.landed(world)]) for sent in doubtful]
        homes = {_home(sent.write, parcel) for sent in doubtful for parcel in sent.parcels}
        checks = dict(zip(homes, await asyncio.gather(*map(self._read, homes)), strict=True))
        for sent, parcels in believed:
            if lost := [parcel for parcel in parcels if not checks[_home(sent.write, parcel)](parcel)]:
                self._lose(
                    lost, f"Foundry acknowledged a write ({lost[0].changes[0].label}) but did not save it"
                )
            else:
                self._proven.add(sent.shape)

    async def _read(self, home: str) -> Callable[[Parcel], bool]:
        """Read a document from the server, and return the test of whether a parcel is in it."""
        type, id = home.split(".")
        try:
            if type == "Combat":
                combat = await self._link.get(type, id)
                return lambda parcel: not combat or any(map(parcel.is_on, combat.get("combatants") or ()))
            await self._link.reload(home)
        except WriteRefused:
            return lambda parcel: True  # A server that will not read back leaves us with its acknowledgement.
        return lambda parcel: parcel.landed(self._link.world)

    def _lose(self, parcels: list[Parcel], fault: str) -> None:
        self._receipt.lost += parcels
        self._receipt.fault = self._receipt.fault or fault

    def overhear(self, event: ActorChanged) -> None:
        unacknowledged = (sent for sent in self._in_flight if not sent.ack.done())
        for change in (each for sent in unacknowledged for parcel in sent.parcels for each in parcel.changes):
            cell = change.cell
            if cell.kind == "field" and cell.actor == event.uuid:
                old, new = (
                    dig(field_holder(actor, cell), cell.name) for actor in (event.before, event.after)
                )
                if new not in (old, change.after):
                    text = f"set {change.label} to {new} just as the bridge was setting it to {change.after}"
                    self._receipt.crossings.append((event.user, text))


def _home(write: Write, parcel: Parcel) -> str:
    """The top-level document that holds what was written."""
    return ".".join((write.parent or parcel.actor).split(".")[:2])
