"""Carries each change of an action out to the world exactly once: journal, writes, cards, reply.

A delivery stays in the journal until all of it is acknowledged. Whenever one is picked up again, the world
itself says which parcels landed, and a value that somebody has changed meanwhile is left as they set it.
"""

import asyncio
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial

from ..rules import Audience, Refusal
from ..rules.changes import Change
from ..rules.report import plain_lines
from ..rules.secrecy import reveal
from .cells import GONE, present
from .desk import Desk
from .journal import Delivery
from .layout import cards_needed
from .parcels import Parcel, parcels_of
from .posting import card_writes, new_dice, post, unseen_by_gm
from .record import Origin, Readers, Record
from .replies import refuse, reply, reply_with_status
from .sending import Sender
from .settling import settle
from .storage import JournalError

_FAILED = "Foundry would not take the changes, so none were made. The GM has the details."


class NotYet(Exception):
    """The request concerns units whose dice are still rolling. It is to be made again when they land."""


@dataclass(slots=True)
class _Rolling:
    delivery: Delivery
    record: Record
    timer: asyncio.TimerHandle


class Courier:
    """`on_dice_landed` is told an action's number when it is time to `land` it.

    After an error that leaves it `is_midway`, nothing more may be written until a `recover`.
    """

    def __init__(self, desk: Desk, on_dice_landed: Callable[[int], None]) -> None:
        self.sender = Sender(desk.link)
        self.rolling: dict[int, _Rolling] = {}
        self.is_midway = False
        self._desk = desk
        self._on_dice_landed = on_dice_landed
        self._spoken_for: set[str] = set()

    def wait_for_dice(self, units: Collection[str]) -> None:
        """Whoever is put off holds their own units too, so that the order is kept."""
        if self.rolling and any(not held.isdisjoint(units) for held in self._held_units()):
            self._spoken_for.update(units)
            raise NotYet

    def _held_units(self) -> Iterable[set[str]]:
        return [self._spoken_for, *(each.record.units for each in self.rolling.values())]

    async def deliver(
        self, record: Record, previous: Record | None, changes: Iterable[Change], asker: Origin | None
    ) -> None:
        """Take an action from its `previous` state to this one."""
        desk = self._desk
        record.revision += 1
        record.cards = cards_needed(record, unseen_by_gm(desk, record))
        owed = (*record.waiters, *([asker] if asker and asker.channel == "socket" else []))
        record.waiters = owed if record.waits else ()
        delivery = Delivery(parcels_of(changes), record.number, previous, asker)
        desk.journal.commit(delivery, record)
        posted = previous.cards if previous else ()
        if delivery.parcels and self._dice_wait() and new_dice(record, previous)[1]:
            await self._throw_dice(delivery, record, posted)
        else:
            await self._complete(delivery, record, delivery.parcels, posted)

    async def tidy(self, changes: Iterable[Change], asker: Origin | None = None) -> None:
        """Write changes that belong to no action."""
        delivery = Delivery(parcels_of(changes), asker=asker)
        if delivery.parcels or asker:
            self._desk.journal.commit(delivery)
            await self._complete(delivery, None, delivery.parcels, ())

    async def recover(self, messages: Collection[str]) -> None:
        """Finish what an earlier link left undone. `messages` are the ids in the chat log."""
        journal = self._desk.journal
        for delivery in journal.undelivered():
            record = journal.record(delivery.number) if delivery.number else None
            posted = [each for each in record.cards if record.card_ids[each] in messages] if record else []
            await self._resume(delivery, record, posted)

    async def land(self, number: int) -> None:
        if rolling := self.rolling.pop(number, None):
            rolling.timer.cancel()
            self._spoken_for.clear()
            earlier = rolling.delivery.previous.cards if rolling.delivery.previous else ()
            await self._resume(rolling.delivery, rolling.record, {*earlier, "table"})

    def _dice_wait(self) -> float:
        return self._desk.settings.own.dice_wait if self._desk.world.module_active("dice-so-nice") else 0

    async def _throw_dice(self, delivery: Delivery, record: Record, posted: Collection[Readers]) -> None:
        """The table card goes first, or the token bars would give the result away."""
        write = card_writes(self._desk, record, delivery.previous, posted)["table"]
        if refusals := await post(self._desk, {"table": write}):
            await self._retreat(
                delivery, record, [], posted, f"Foundry refused the card ({refusals['table']})"
            )
            return
        timer = asyncio.get_running_loop().call_later(self._dice_wait(), self._on_dice_landed, record.number)
        self.rolling[record.number] = _Rolling(delivery, record, timer)
        self._file(record)

    async def _resume(self, delivery: Delivery, record: Record | None, posted: Collection[Readers]) -> None:
        world = self._desk.world
        due: list[Parcel] = []
        overtaken: list[Change] = []
        for parcel in (each for each in delivery.parcels if not each.landed(world)):
            now = [(change, present(world, change)) for change in parcel.changes]
            owed = [replace(each, before=value) for each, value in now if _is_at(each, value, each.before)]
            overtaken += [each for each, value in now if not _is_at(each, value, each.before, each.after)]
            due += [Parcel(owed, parcel.mark)] if owed else []
        if record and overtaken:
            record = _without(record, delivery.previous, overtaken)
            superseded = delivery.id
            self._desk.journal.commit(delivery, record, replacing=superseded)
        await self._complete(delivery, record, due, posted, dice_seen="table" in posted)
        if left := [
            f"{each.label} was not set to {each.after}." for each in overtaken if each.cell.kind != "defeated"
        ]:
            title = f"Action {delivery.number} met a later edit" if record else "A sheet was edited meanwhile"
            await self._desk.warn_gm(
                title, "These changed before the bridge could write them, and were left alone.", *left
            )

    async def _complete(
        self,
        delivery: Delivery,
        record: Record | None,
        parcels: list[Parcel],
        posted: Collection[Readers],
        dice_seen: bool = False,
    ) -> None:
        desk = self._desk
        self.is_midway = True
        self.sender.send(parcels)
        # The cards are drawn while the writes are on their way.
        cards = (
            card_writes(desk, record, record if dice_seen else delivery.previous, posted) if record else {}
        )
        receipt = await self.sender.receipt()
        fault = receipt.fault
        if not fault or delivery.failure:
            refusals = await post(desk, cards)
            posted = {*posted, *(cards.keys() - refusals.keys())}
            fault = fault or next((f"Foundry refused the card ({each})" for each in refusals.values()), "")
        if fault and not delivery.failure:
            landed = [each for each in delivery.parcels if each.landed(desk.world)]
            await self._retreat(delivery, record, landed, posted, fault)
            return
        if stranded := [change.label for parcel in receipt.lost for change in parcel.changes]:
            await desk.warn_gm(
                "Some changes could not be taken back", f"{fault}. Check these by hand:", *stranded
            )
        for user, deed in receipt.crossings:
            await desk.warn_gm(
                "Two writes crossed", f"{desk.name_of(user)} {deed}. The bridge's value stands."
            )
        await self._finish(delivery, record)
        self.is_midway = False

    async def _retreat(
        self,
        delivery: Delivery,
        record: Record | None,
        landed: list[Parcel],
        posted: Collection[Readers],
        fault: str,
    ) -> None:
        """Take back what did land, so that no action is ever left half applied."""
        desk = self._desk
        undo = settle(
            [each for parcel in landed for each in parcel.changes], [], partial(present, desk.world)
        )
        restored = record and _restored(record, delivery.previous, posted)
        retreat = Delivery(
            parcels_of(undo.writes), delivery.number, delivery.previous, delivery.asker, _FAILED
        )
        desk.journal.commit(retreat, restored, replacing=delivery.id)
        what = f"Action {record.number} ({record.resolution.title})" if record else "A change to a sheet"
        await desk.warn_gm(
            "Nothing was changed", f"{fault}.", f"{reveal(what, Audience.GM)} did not go through."
        )
        await self._complete(retreat, restored, retreat.parcels, posted, dice_seen=True)

    async def _finish(self, delivery: Delivery, record: Record | None) -> None:
        desk, asker = self._desk, delivery.asker
        if asker and delivery.failure:
            await refuse(desk, asker, Refusal(delivery.failure, "failed"))
        elif asker and record:
            reply_with_status(desk, asker, record)
        elif asker:
            reply(desk, asker, "ready")
        if record:
            self._file(record)
            desk.say(_summary(record))
            for waiter in delivery.previous.waiters if delivery.previous and not record.waits else ():
                reply_with_status(desk, waiter, record)
        try:
            desk.journal.delivered(delivery)
        except JournalError as error:
            desk.say(f"Warning: {error}")

    def _file(self, record: Record) -> None:
        if record.waits:
            self._desk.waiting[record.number] = record
        else:
            self._desk.waiting.pop(record.number, None)


def _is_at(change: Change, now: object, *values: object) -> bool:
    return now is not GONE and any(change.same(now, value) for value in values)


def _without(record: Record, previous: Record | None, unwritten: list[Change]) -> Record:
    """The record, with its account of those cells as it was before this delivery."""
    cells = {change.cell for change in unwritten}
    kept = [change for change in record.written if change.cell not in cells]
    return replace(
        record, written=kept + [each for each in (previous.written if previous else ()) if each.cell in cells]
    )


def _restored(record: Record, previous: Record | None, posted: Collection[Readers]) -> Record:
    cards = tuple(each for each in record.cards if each in posted)
    if previous is None or previous.status == "queued":
        return replace(record, status="refused", reason=_FAILED, written=[], waiters=(), cards=cards)
    return replace(previous, revision=record.revision + 1, cards=cards)


def _summary(record: Record) -> str:
    resolution = record.latest.resolution
    if record.status == "applied" and not record.held:
        outcome = "; ".join(each.strip() for each in plain_lines(resolution.lines, Audience.GM, folded=False))
    else:
        waits = f"waits for action {record.behind}" if record.status == "queued" else "waits for an answer"
        outcome = waits if record.waits else record.status
    return f"#{record.number} {reveal(resolution.title, Audience.GM)}: {outcome}"
