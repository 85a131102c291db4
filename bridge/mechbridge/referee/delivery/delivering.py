"""Carries each change of an action out to the world exactly once: journal, writes, cards, reply.

A delivery stays in the journal until all of it is acknowledged, and can be picked up again at any point.
Below, `records` are the action as it now is and then its followers, and `posted` the ids of cards in chat.
"""

import asyncio
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from mechbridge.referee.chat.posting import Poster, card_ids, new_dice
from mechbridge.referee.delivery import other_journals
from mechbridge.referee.delivery.announcing import Announcer
from mechbridge.referee.delivery.marks import versions_now, versions_of
from mechbridge.referee.delivery.patches import patches_of
from mechbridge.referee.delivery.remainder import remainder_of, warnings_of, without
from mechbridge.referee.delivery.retreat import account_with, restored, retreat_from, stranded
from mechbridge.referee.delivery.writing import Receipt, Writer
from mechbridge.referee.ids import request_digest
from mechbridge.referee.journal.delivery import Delivery, Patch, Wish
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.referee.journal.turns import Turn
from mechbridge.referee.ports import JournalError, Link
from mechbridge.rules.changes import Change
from mechbridge.world import Write


class Deliverer:
    """`dice_wait` tells how long 3D dice roll, and `on_dice_landed` is then told the number to `land`.

    After an error that leaves it `is_midway`, nothing more may be written until a recovery.
    """

    def __init__(
        self,
        link: Link,
        journal: Journal,
        poster: Poster,
        announcer: Announcer,
        dice_wait: Callable[[], float],
        on_dice_landed: Callable[[int], None],
    ) -> None:
        self.writer = Writer(link)
        self.is_midway = False
        self.rolling: dict[int, tuple[Delivery, list[Record], asyncio.TimerHandle]] = {}
        self._world = link.world
        self._journal = journal
        self._poster = poster
        self._announcer = announcer
        self._dice_wait = dice_wait
        self._on_dice_landed = on_dice_landed

    async def deliver(
        self,
        record: Record,
        previous: Record | None,
        changes: Iterable[Change] = (),
        asker: Origin | None = None,
        *,
        followers: Sequence[tuple[Record, Record]] = (),
        wishes: Iterable[Wish] = (),
        turns: Iterable[Turn] = (),
        same_outcome: bool = False,
    ) -> None:
        """Take an action from its `previous` state to this one, and its `followers` likewise.

        With the `same_outcome` it keeps its revision, so an answer that is on its way is still good.
        """
        if previous is None and record.origin.channel == "socket":
            other_journals.refuse_if_begun_elsewhere(record, self._world)
        sequence = max(record.sequence, self._journal.sequence)
        patches = patches_of(changes, self._world, request_digest(record.origin), sequence)
        records = [self._ready(record, patches, asker, same_outcome)]
        for now, before in followers:
            records.append(now if now.reads_as(before) else self._ready(now, patches))
        were = [before for _, before in followers]
        delivery = Delivery(
            patches, record.number, previous, asker, followers=were, wishes=list(wishes), turns=list(turns)
        )
        await self._journal.commit(delivery, records)
        self.is_midway = True
        posted = card_ids([previous, *delivery.followers])
        if patches and self._dice_wait() and new_dice(record, previous)[1]:
            await self._throw_dice(delivery, records, posted)
        else:
            await self._complete(delivery, records, patches, posted)
        self.is_midway = False

    def _ready(
        self, record: Record, patches: list[Patch], asker: Origin | None = None, same_outcome: bool = False
    ) -> Record:
        owed = (*record.waiters, *([asker] if asker and asker.channel == "socket" else []))
        return record.but(
            revision=record.revision + (not same_outcome),
            cards=self._poster.cards_needed(record),
            waiters=owed if record.waits else (),
            versions=record.versions | versions_of(patches) or versions_now(record.written, self._world),
        )

    async def tidy(self, changes: Iterable[Change], asker: Origin | None = None) -> None:
        """Write changes that belong to no action."""
        delivery = Delivery(patches_of(changes, self._world, sequence=self._journal.sequence), asker=asker)
        if delivery.patches or asker:
            await self._journal.commit(delivery)
            self.is_midway = True
            await self._complete(delivery, [], delivery.patches, ())
            self.is_midway = False

    async def land(self, number: int) -> None:
        if number in self.rolling:
            delivery, records, timer = self.rolling.pop(number)
            timer.cancel()
            posted = {records[0].card_ids["table"], *card_ids([delivery.previous, *delivery.followers])}
            await self.resume(delivery, records, posted, dice_seen=True)

    async def _throw_dice(self, delivery: Delivery, records: list[Record], posted: Collection[str]) -> None:
        record, id = records[0], records[0].card_ids["table"]
        write = self._poster.writes(record, delivery.previous, posted)[id]
        if refusals := await self._poster.post({id: write}):
            await self._retreat(delivery, records, posted, refusals[id])
        else:
            timer = asyncio.get_running_loop().call_later(
                self._dice_wait(), self._on_dice_landed, record.number
            )
            self.rolling[record.number] = delivery, records, timer
            self._announcer.rolling(delivery, records)

    async def resume(
        self, delivery: Delivery, records: list[Record], posted: Collection[str], *, dice_seen: bool
    ) -> None:
        self.is_midway = True
        remainder = remainder_of(delivery, self._world)
        delivery.patches = remainder.landed + remainder.due
        if remainder.overtaken or remainder.unwritten:
            records = [without(record, delivery.before(record), remainder) for record in records]
            delivery.warnings += warnings_of(remainder.overtaken, delivery.number)
            await self._journal.commit(delivery, records)
        await self._complete(delivery, records, remainder.due, posted, dice_seen)
        self.is_midway = False

    async def _complete(
        self,
        delivery: Delivery,
        records: list[Record],
        patches: list[Patch],
        posted: Collection[str],
        dice_seen: bool = False,
    ) -> None:
        self.writer.send(patches)
        # The cards are drawn while the writes are on their way.
        cards = self._cards(delivery, records, posted, dice_seen)
        # A plain new hit saves the table a round trip. Should it fail after all, its cards are struck out.
        is_plain = not (delivery.previous or delivery.failure) and self.writer.is_routine
        sent = self._poster.send(cards) if is_plain else None
        receipt = await self.writer.receipt()
        if receipt.lost and not delivery.failure:
            if sent:
                posted = {*posted, *(cards.keys() - await self._poster.post(cards, sent))}
            await self._retreat(delivery, records, posted, receipt.fault)
            return
        if receipt.lost:
            await self.turn_to(*stranded(delivery, records, receipt), posted)
            return
        delivery.warnings += self._announcer.warnings_of(receipt)
        if receipt.altered:
            records = await self._take_as_altered(delivery, records, receipt)
        elif cards and (receipt.crossings or not all(patch.is_marked for patch in patches)):
            # A status that somebody takes off from now on must not pass for one that never landed.
            delivery.acknowledged = True
            with suppress(JournalError):  # The delivery is still owed, which is enough to finish it.
                await self._journal.revise(delivery)
        refusals = await self._poster.post(cards, sent)
        if (
            refusals
            and not delivery.failure
            and (delivery.patches or delivery.asker or not delivery.warnings)
        ):
            posted = {*posted, *(cards.keys() - refusals.keys())}
            await self._retreat(delivery, records, posted, next(iter(refusals.values())))
        else:
            await self._finish(delivery, records)

    def _cards(
        self, delivery: Delivery, records: list[Record], posted: Collection[str], dice_seen: bool
    ) -> dict[str, Write]:
        cards: dict[str, Write] = {}
        for record in records:
            before = delivery.before(record)
            if record is records[0]:
                cards |= self._poster.writes(record, record if dice_seen else before, posted)
            elif before and before.revision != record.revision:
                cards |= self._poster.writes(record, record, posted)
        return cards

    async def _take_as_altered(
        self, delivery: Delivery, records: list[Record], receipt: Receipt
    ) -> list[Record]:
        if records and records[0].stands:
            records = [
                replace(records[0], written=account_with(records[0].written, receipt.altered)),
                *records[1:],
            ]
        delivery.acknowledged = True
        await self._journal.commit(delivery, records)
        return records

    async def _retreat(
        self, delivery: Delivery, records: list[Record], posted: Collection[str], fault: str
    ) -> None:
        retreat = retreat_from(delivery, next(iter(records), None), self._world, fault)
        records = [restored(record, delivery.before(record), posted, self._world) for record in records]
        await self.turn_to(retreat, records, posted)

    async def turn_to(self, delivery: Delivery, records: list[Record], posted: Collection[str]) -> None:
        """Carry out `delivery` in place of the one whose id it has, if any."""
        await self._journal.commit(delivery, records)
        await self._complete(delivery, records, delivery.patches, posted, dice_seen=True)

    async def _finish(self, delivery: Delivery, records: list[Record]) -> None:
        await self._announcer.announce(delivery, records)
        try:
            await self._journal.delivered(delivery)
        except JournalError as error:
            self._announcer.chat.say(f"Warning: {error}")
