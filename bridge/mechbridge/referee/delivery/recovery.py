"""Brings journal and world into step on connecting. Rules are not run."""

from collections.abc import Mapping

from mechbridge.referee.chat.posting import card_ids
from mechbridge.referee.delivery import other_journals
from mechbridge.referee.delivery.delivering import Deliverer
from mechbridge.referee.journal.delivery import Delivery
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.lifecycle import Move
from mechbridge.rules import listed
from mechbridge.world import Document, World


async def recover(
    deliverer: Deliverer, journal: Journal, world: World, cards: Mapping[str, Document]
) -> None:
    """`cards` has the flags of those in the chat log, by id."""
    owed = journal.undelivered()
    under_way = {number for each in owed for number in each.numbers}
    if strays := list(other_journals.strays(journal, world, cards, under_way)):
        records = [now.but(revision=now.revision + 1, waiters=()) for now, _ in strays]
        first, *followers = (was for _, was in strays)
        warning = [
            "The world and the journal do not match",
            "It looks as if one of them was restored from a backup. Nothing on the sheets has been changed.",
            f"These actions are set aside, and can no longer be approved, changed or undone: "
            f"{listed(each.number for each in records)}.",
        ]
        delivery = Delivery([], first.number, first, warnings=[warning], followers=followers)
        await deliverer.turn_to(delivery, records, cards)
    for delivery in owed:
        records = [record for number in delivery.numbers if (record := journal.record(number))]
        is_new = records and not delivery.previous and cards.keys().isdisjoint(card_ids(records))
        if is_new and other_journals.was_done_elsewhere(records[0], cards.values()):
            # With the request forgotten, a retry is answered from the other referee's card.
            await journal.forget(records[0].origin)
            dropped = records[0].after(
                Move.SET_ASIDE, reason=other_journals.DONE_ELSEWHERE, waiters=(), cards=()
            )
            await deliverer.turn_to(Delivery([], dropped.number, id=delivery.id), [dropped], cards)
        else:
            shown = records and cards.get(records[0].card_ids["table"], {}).get("revision")
            await deliverer.resume(
                delivery, records, cards, dice_seen=bool(records) and shown == records[0].revision
            )
