"""Carries each change of an action out to the world exactly once: journal, writes, cards, reply.

A delivery stays in the journal until all of it is acknowledged, and can be picked up again at any point.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from mechbridge.foundry import Document
from mechbridge.referee.chat.layout import cards_needed
from mechbridge.referee.chat.posting import card_writes, new_dice, post, request_digest, unseen_by_gm
from mechbridge.referee.chat.replies import refuse, reply, reply_with_status
from mechbridge.referee.chat.summary import summary
from mechbridge.referee.delivery.parcels import Parcel, parcels_of
from mechbridge.referee.delivery.recovery import remainder_of, warnings_of, without
from mechbridge.referee.delivery.retreat import restored, retreat_from, stranded
from mechbridge.referee.delivery.rolling import Rolling
from mechbridge.referee.delivery.sending import Sender
from mechbridge.referee.delivery.takeover import DONE_ELSEWHERE, refuse_if_begun_elsewhere, was_done_elsewhere
from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.journal import Delivery
from mechbridge.referee.journal.record import Origin, Readers, Record
from mechbridge.referee.journal.storage import JournalError
from mechbridge.rules import Refusal
from mechbridge.rules.changes import Change


class NotYet(Exception):
    """The request concerns units whose dice are still rolling. It is to be made again when they land."""


class Courier:
    """`on_dice_landed` is told an action's number when it is time to `land` it.

    After an error that leaves it `is_midway`, nothing more may be written until a `recover`.
    """

    def __init__(self, desk: Desk, on_dice_landed: Callable[[int], None]) -> None:
        self.sender = Sender(desk.link)
        self.rolling = Rolling(on_dice_landed)
        self.is_midway = False
        self._desk = desk

    def wait_for_dice(self, units: Collection[str]) -> None:
        if self.rolling.puts_off(units):
            raise NotYet

    async def deliver(
        self,
        record: Record,
        previous: Record | None,
        changes: Iterable[Change],
        asker: Origin | None,
        *,
        same_outcome: bool = False,
    ) -> None:
        """Take an action from its `previous` state to this one.

        With the `same_outcome` it keeps its revision, so an answer that is on its way is still good.
        """
        desk = self._desk
        if previous is None and record.origin.channel == "socket":
            refuse_if_begun_elsewhere(record, desk.world)
        record.revision += not same_outcome
        record.cards = cards_needed(record, unseen_by_gm(desk, record))
        owed = (*record.waiters, *([asker] if asker and asker.channel == "socket" else []))
        record.waiters = owed if record.waits else ()
        delivery = Delivery(
            parcels_of(changes, request_digest(record.origin)), record.number, previous, asker
        )
        desk.journal.commit(delivery, record)
        self.is_midway = True
        posted = previous.cards if previous else ()
        if delivery.parcels and self._dice_wait() and new_dice(record, previous)[1]:
            await self._throw_dice(delivery, record, posted)
        else:
            await self._complete(delivery, record, delivery.parcels, posted)
        self.is_midway = False

    async def tidy(self, changes: Iterable[Change], asker: Origin | None = None) -> None:
        """Write changes that belong to no action."""
        delivery = Delivery(parcels_of(changes), asker=asker)
        if delivery.parcels or asker:
            self._desk.journal.commit(delivery)
            self.is_midway = True
            await self._complete(delivery, None, delivery.parcels, ())
            self.is_midway = False

    async def recover(self, cards: Mapping[str, Document]) -> None:
        """Finish what an earlier link left undone. `cards` has the flags of those in the chat log, by id."""
        journal = self._desk.journal
        for delivery in journal.undelivered():
            record = journal.record(delivery.number) if delivery.number else None
            if record is None:
                await self._resume(delivery, None, (), dice_seen=False)
                continue
            posted = [each for each in record.cards if record.card_ids[each] in cards]
            if not (delivery.previous or posted) and was_done_elsewhere(record, cards.values()):
                await self._abandon(delivery, record)
            else:
                shown = cards.get(record.card_ids["table"], {}).get("revision")
                await self._resume(delivery, record, posted, dice_seen=shown == record.revision)

    async def land(self, number: int) -> None:
        if number in self.rolling:
            delivery, record = self.rolling.take(number)
            earlier = delivery.previous.cards if delivery.previous else ()
            await self._resume(delivery, record, {*earlier, "table"}, dice_seen=True)

    def _dice_wait(self) -> float:
        return self._desk.settings.own.dice_wait if self._desk.world.module_active("dice-so-nice") else 0

    async def _throw_dice(self, delivery: Delivery, record: Record, posted: Collection[Readers]) -> None:
        write = card_writes(self._desk, record, delivery.previous, posted)["table"]
        if refusals := await post(self._desk, {"table": write}):
            await self._retreat(delivery, record, posted, refusals["table"])
        else:
            self.rolling.park(delivery, record, self._dice_wait())
            self._file(record)

    async def _resume(
        self, delivery: Delivery, record: Record | None, posted: Collection[Readers], *, dice_seen: bool
    ) -> None:
        self.is_midway = True
        remainder = remainder_of(delivery, self._desk.world)
        delivery.parcels = remainder.landed + remainder.due
        if remainder.overtaken:
            record = record and without(record, delivery.previous, remainder.overtaken)
            delivery.warnings += warnings_of(remainder.overtaken, delivery.number)
            self._desk.journal.commit(delivery, record, replacing=delivery.id)
        await self._complete(delivery, record, remainder.due, posted, dice_seen)
        self.is_midway = False

    async def _abandon(self, delivery: Delivery, record: Record) -> None:
        """With the request forgotten, a retry is answered from the other bridge's card."""
        self._desk.journal.forget(record.origin)
        dropped = replace(record, status="cancelled", reason=DONE_ELSEWHERE, written=[], waiters=(), cards=())
        nothing = Delivery([], record.number)
        self._desk.journal.commit(nothing, dropped, replacing=delivery.id)
        await self._finish(nothing, dropped)

    async def _complete(
        self,
        delivery: Delivery,
        record: Record | None,
        parcels: list[Parcel],
        posted: Collection[Readers],
        dice_seen: bool = False,
    ) -> None:
        desk = self._desk
        self.sender.send(parcels)
        # The cards are drawn while the writes are on their way.
        shown = record if dice_seen else delivery.previous
        cards = card_writes(desk, record, shown, posted) if record else {}
        receipt = await self.sender.receipt()
        if receipt.lost and not delivery.failure:
            await self._retreat(delivery, record, posted, receipt.fault)
            return
        if receipt.lost:
            await self._turn_to(*stranded(delivery, record, receipt), posted, instead_of=delivery)
            return
        for user, deed in receipt.crossings:
            delivery.warnings.append(
                ["Two writes crossed", f"{desk.name_of(user)} {deed}. The bridge's value stands."]
            )
        if cards and (receipt.crossings or not all(parcel.is_marked for parcel in parcels)):
            self._note_acknowledged(delivery)
        refusals = await post(desk, cards)
        if refusals and not delivery.failure:
            posted = {*posted, *(cards.keys() - refusals.keys())}
            await self._retreat(delivery, record, posted, next(iter(refusals.values())))
        else:
            await self._finish(delivery, record)

    def _note_acknowledged(self, delivery: Delivery) -> None:
        """A status that somebody takes off from now on must not pass for one that never landed."""
        delivery.acknowledged = True
        with suppress(JournalError):  # The delivery is still owed, which is enough to finish it.
            self._desk.journal.revise(delivery)

    async def _retreat(
        self, delivery: Delivery, record: Record | None, posted: Collection[Readers], fault: str
    ) -> None:
        retreat = retreat_from(delivery, record, self._desk.world, fault)
        record = record and restored(record, delivery.previous, posted)
        await self._turn_to(retreat, record, posted, instead_of=delivery)

    async def _turn_to(
        self, delivery: Delivery, record: Record | None, posted: Collection[Readers], instead_of: Delivery
    ) -> None:
        self._desk.journal.commit(delivery, record, replacing=instead_of.id)
        await self._complete(delivery, record, delivery.parcels, posted, dice_seen=True)

    async def _finish(self, delivery: Delivery, record: Record | None) -> None:
        desk, asker = self._desk, delivery.asker
        for warning in delivery.warnings:
            await desk.warn_gm(*warning)
        if asker and delivery.failure:
            await refuse(desk, asker, Refusal(delivery.failure, "failed"))
        elif asker and record:
            reply_with_status(desk, asker, record)
        elif asker:
            reply(desk, asker, "ready")
        if record:
            self._file(record)
            for waiter in delivery.previous.waiters if delivery.previous and not record.waits else ():
                reply_with_status(desk, waiter, record)
            desk.say(summary(record))
        try:
            desk.journal.delivered(delivery)
        except JournalError as error:
            desk.say(f"Warning: {error}")

    def _file(self, record: Record) -> None:
        if record.waits:
            self._desk.waiting[record.number] = record
        else:
            self._desk.waiting.pop(record.number, None)
