"""Sends patches, all at once, and finds out which of them were really saved."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from mechbridge.referee.cells import field_holder, present
from mechbridge.referee.delivery.patches import batched, has_landed, is_on
from mechbridge.referee.journal.delivery import Patch
from mechbridge.referee.ports import Link
from mechbridge.rules import dig, excerpt, whole_number
from mechbridge.rules.changes import Cell, Change
from mechbridge.rules.sandbox import GONE
from mechbridge.world import ActorChanged, Write, WriteRefused


@dataclass(slots=True)
class _Sent:
    write: Write
    patches: list[Patch]
    ack: Awaitable[list[Any]]
    onto_null_delta: bool

    @property
    def shape(self) -> tuple[str, str, bool]:
        return self.write.type, self.write.action, "Token" in (self.write.parent or "")


@dataclass(slots=True)
class Receipt:
    """`crossings` pair a user with what they wrote to a field while our write to it was on its way.

    Each of the `altered` goes from the value that another module's hook saved to the one that was sent.
    """

    lost: list[Patch] = field(default_factory=list)
    fault: str = ""
    crossings: list[tuple[str, str]] = field(default_factory=list)
    altered: list[Change] = field(default_factory=list)


class Writer:
    """An acknowledgement does not prove that a write was saved. So the first write of each shape on a link is
    read back, and so is every write that Foundry is known to be unsure about."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._proven: set[tuple[str, str, bool]] = set()
        self._in_flight: list[_Sent] = []
        self._edited: set[Cell] = set()
        self._receipt = Receipt()

    def send(self, patches: Iterable[Patch]) -> None:
        world = self._link.world
        self._receipt, self._edited = Receipt(), set()
        self._in_flight = [
            _Sent(write, carried, self._link.write(write), world.has_null_delta(carried[0].cell.actor))
            for write, carried in batched(world, patches)
        ]

    @property
    def is_routine(self) -> bool:
        """Whether Foundry has been seen to save writes just like those in flight, which no hook can stop."""
        return not self._link.is_person and all(
            not self._is_unsure(sent) and all(patch.is_marked for patch in sent.patches)
            for sent in self._in_flight
        )

    def _is_unsure(self, sent: _Sent) -> bool:
        return sent.onto_null_delta or sent.shape not in self._proven

    async def receipt(self) -> Receipt:
        doubtful = []
        for sent in self._in_flight:
            try:
                if not await sent.ack or self._is_unsure(sent):
                    doubtful.append(sent)
            except WriteRefused as refusal:
                # It may be there already: from an earlier link, whose write the server was slow to get to.
                if lost := [patch for patch in sent.patches if not has_landed(patch, self._link.world)]:
                    self._lose(lost, f"Foundry refused a write ({excerpt(str(refusal), 200)})")
        if doubtful:
            await self._read_back(doubtful)
        if self._link.is_person:  # Only in a browser do other modules' hooks get at a write.
            self._receipt.altered = [*filter(None, map(self._as_altered, self._changes()))]
        self._in_flight = []
        return self._receipt

    def _changes(self) -> list[Change]:
        return [change for sent in self._in_flight for patch in sent.patches for change in patch.changes]

    def _as_altered(self, change: Change) -> Change | None:
        if change.cell in self._edited or not (change.gauge or change.cell.kind == "position"):
            return None
        now = present(self._link.world, change)
        saved = whole_number(now) if change.gauge else now
        return None if saved in (GONE, None, change.after) else replace(change, before=saved)

    async def _read_back(self, doubtful: list[_Sent]) -> None:
        world = self._link.world
        believed = [
            (sent, [patch for patch in sent.patches if has_landed(patch, world)]) for sent in doubtful
        ]
        homes = {_home(sent.write, patch) for sent in doubtful for patch in sent.patches}
        checks = dict(zip(homes, await asyncio.gather(*map(self._read, homes)), strict=True))
        for sent, patches in believed:
            if lost := [patch for patch in patches if not checks[_home(sent.write, patch)](patch)]:
                self._lose(
                    lost, f"Foundry acknowledged a write ({lost[0].changes[0].label}) but did not save it"
                )
            else:
                self._proven.add(sent.shape)

    async def _read(self, home: str) -> Callable[[Patch], bool]:
        """Read a document from the server, and return the test of whether a patch is in it."""
        type, id = home.split(".")
        try:
            if type == "Combat":
                combat = await self._link.get(type, id)
                return lambda patch: (
                    not combat or any(is_on(patch, c) for c in combat.get("combatants") or ())
                )
            await self._link.reload(home)
        except WriteRefused:
            return lambda patch: True  # A server that will not read back leaves us with its acknowledgement.
        return lambda patch: has_landed(patch, self._link.world)

    def _lose(self, patches: list[Patch], fault: str) -> None:
        self._receipt.lost += patches
        self._receipt.fault = self._receipt.fault or fault

    def overhear(self, event: ActorChanged) -> None:
        for patch in (each for sent in self._in_flight for each in sent.patches):
            if patch.cell.kind != "field" or patch.cell.actor != event.uuid:
                continue
            before, after = (field_holder(actor, patch.cell) for actor in (event.before, event.after))
            for change in patch.changes:
                old, new = dig(before, change.cell.name), dig(after, change.cell.name)
                if new == old:
                    continue
                self._edited.add(change.cell)
                if new != change.after and not is_on(patch, before):
                    text = f"set {change.label} to {new} just as mechbridge was setting it to {change.after}"
                    self._receipt.crossings.append((event.user, text))


def _home(write: Write, patch: Patch) -> str:
    """The top-level document that holds what was written."""
    return ".".join((write.parent or patch.cell.actor).split(".")[:2])
