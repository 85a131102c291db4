"""Brings journal and world into step on connecting. Rules are not run."""

from collections.abc import Mapping

from mechbridge.referee.chat.posting import Poster, card_ids
from mechbridge.referee.delivery import other_journals
from mechbridge.referee.delivery.delivering import Deliverer
from mechbridge.referee.journal.delivery import Delivery
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Record
from mechbridge.referee.lifecycle import Move
from mechbridge.referee.waiting import Waiting
from mechbridge.rules import listed
from mechbridge.world import Document, World

_WARNING = (
    "The world and the journal do not match",
    "It looks as if one of them was restored from a backup. Nothing on the sheets has been changed.",
)


async def recover(
    deliverer: Deliverer,
    poster: Poster,
    waiting: Waiting,
    journal: Journal,
    world: World,
    cards: Mapping[str, Document],
) -> None:
    """`cards` has the flags of those in the chat log, by id."""
    owed, lost = journal.undelivered(), other_journals.first_lost_turn(journal, world)
    under_way = {number for each in owed for number in each.numbers}
    if strays := list(other_journals.strays(journal, world, cards, under_way, lost)):
        records = [now.but(revision=now.revision + 1, waiters=()) for now, _ in strays]
        first, *followers = (was for _, was in strays)
        numbers = listed(each.number for each in records)
        what = f"These actions are set aside, and can no longer be approved, changed or undone: {numbers}."
        delivery = Delivery([], first.number, first, warnings=[[*_WARNING, what]], followers=followers)
        await deliverer.turn_to(delivery, records, cards)
    if lost:
        await journal.forget_turns(lost)
    for delivery in owed:
        await _finish(delivery, deliverer, journal, cards)
    # A restored chat log may show a prompt as it once was.
    others = (each for each in waiting.actions.values() if each.number not in under_way)
    await poster.redraw(each for each in others if _revision_shown(each, cards) not in (None, each.revision))


async def _finish(
    delivery: Delivery, deliverer: Deliverer, journal: Journal, cards: Mapping[str, Document]
) -> None:
    records = [record for number in delivery.numbers if (record := journal.record(number))]
    is_new = records and not delivery.previous and cards.keys().isdisjoint(card_ids(records))
    if is_new and other_journals.was_done_elsewhere(records[0], cards.values()):
        # With the request forgotten, a retry is answered from the other referee's card.
        await journal.forget(records[0].origin)
        dropped = records[0].after(Move.SET_ASIDE, reason=other_journals.DONE_ELSEWHERE, waiters=(), cards=())
        await deliverer.turn_to(Delivery([], dropped.number, id=delivery.id), [dropped], cards)
    elif delivery.patches and any(each.reason == other_journals.JOURNAL_IS_OLDER for each in records):
        await deliverer.turn_to(Delivery([], id=delivery.id), [], cards)
    else:
        dice_seen = bool(records) and _revision_shown(records[0], cards) == records[0].revision
        await deliverer.resume(delivery, records, cards, dice_seen=dice_seen)


def _revision_shown(record: Record, cards: Mapping[str, Document]) -> object:
    return cards.get(record.card_ids["table"], {}).get("revision")
