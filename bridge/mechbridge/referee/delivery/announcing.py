"""Lets all who are concerned know that a delivery is done: whoever asked, the GM, and what was waiting."""

from collections.abc import Sequence
from dataclasses import dataclass

from mechbridge.referee.chat.speaking import Chat
from mechbridge.referee.chat.summary import summary
from mechbridge.referee.choices import Choices
from mechbridge.referee.delivery.writing import Receipt
from mechbridge.referee.journal.delivery import Delivery
from mechbridge.referee.journal.record import Draft, Origin, Record
from mechbridge.referee.lifecycle import State
from mechbridge.referee.waiting import Waiting
from mechbridge.rules import Refusal
from mechbridge.rules.pins import THE_GM


@dataclass(frozen=True)
class Announcer:
    chat: Chat
    _waiting: Waiting
    _choices: Choices

    def rolling(self, delivery: Delivery, records: Sequence[Record]) -> None:
        for record in records:
            self._waiting.file(record, rolling_for={change.cell.actor for change in delivery.changes})
            self._choices.watch(record)

    def warnings_of(self, receipt: Receipt) -> list[list[str]]:
        crossed = [
            ["Two changes crossed", f"{self.chat.people.name_of(user)} {deed}. mechbridge's value stands."]
            for user, deed in receipt.crossings
        ]
        altered = [
            f"{each.label} became {each.before}, not {each.after}."
            if each.gauge
            else f"{each.label} differs."
            for each in receipt.altered
        ]
        return [*crossed, ["Foundry or another module altered a write", *altered]] if altered else crossed

    async def announce(self, delivery: Delivery, records: Sequence[Record]) -> None:
        for warning in delivery.warnings:
            await self.chat.warn_gm(*warning)
        if delivery.asker:
            await self._answer(delivery.asker, delivery, next(iter(records), None))
        for record in records:
            self._waiting.file(record)
            self._choices.watch(record)
            before = delivery.before(record)
            for waiter in before.waiters if before and not record.waits else ():
                self.chat.reply_with_status(waiter, record)
            if record is records[0] or (before and before.revision != record.revision):
                self.chat.say(summary(record))
            if not record.waits:  # Even with no write, it is now one of its turn's actions, or is not.
                self._waiting.touch(record.units)
        await self._tell_of_lapses(delivery, records)
        self._waiting.touch({change.cell.actor for change in delivery.changes})
        for change in delivery.changes:
            if not change.gauge or change.gauge.brink is None:
                self._choices.recheck(change.cell.actor, items=bool(change.cell.item and not change.gauge))

    async def _tell_of_lapses(self, delivery: Delivery, records: Sequence[Record]) -> None:
        """Of those whose GM's cards were edited where they stand, which may be far up the log."""
        had_card = {each.number for each in delivery.followers if each.stands and "gm" in each.cards}
        lapsed = [each for each in records if each.state is State.LAPSED and each.number in had_card]
        if lapsed:
            lines = (f"#{each.number} {each.resolution.title}. {each.reason}" for each in lapsed)
            await self.chat.tell(None, "The replay has undone later actions", *lines)

    async def _answer(self, asker: Origin, delivery: Delivery, record: Record | None) -> None:
        if delivery.failure:
            await self.chat.refuse(asker, Refusal(delivery.failure, "failed"))
        elif record is None:
            self.chat.reply(asker, "ready")
        else:
            unused = (
                unused_pins(record.latest, delivery.previous) if self.chat.people.is_gm(asker.sender) else []
            )
            self.chat.reply_with_status(asker, record, **({"unused": unused} if unused else {}))
            if unused and asker.was_typed and delivery.previous is None:
                await self.chat.tell(asker.sender, f"Action {record.number}", *unused)


def unused_pins(draft: Draft, previous: Record | None) -> list[str]:
    """A sentence on each step that the GM has just set in vain."""
    earlier, resolution = previous.latest.terms.pins if previous else {}, draft.resolution
    fresh = [key for key, pin in draft.terms.pins.items() if pin.by == THE_GM and pin != earlier.get(key)]
    idle = [] if resolution.question else [key for key in fresh if not resolution.step(key)]
    taken = [step.key for step in resolution.steps]
    return [f"It never came to {key}, so that changed nothing.{_meant(key, taken)}" for key in sorted(idle)]


def _meant(key: str, taken: list[str]) -> str:
    """The card may show a step of that name, which belongs to a later part of the action."""
    return next((f" Did you mean {each}?" for each in taken if each.endswith(f"/{key}")), "")
