"""Puts an action's cards in the chat log, or edits them in place."""

import hashlib
from collections.abc import Awaitable, Collection
from typing import Any

from mechbridge.cards import foundry_rolls
from mechbridge.foundry import Document, Write, WriteRefused
from mechbridge.referee.chat.layout import dice_on_table, gm_card, table_card
from mechbridge.referee.chat.replies import status_of
from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.record import Origin, Readers, Record
from mechbridge.rules import excerpt


def request_digest(origin: Origin) -> str:
    """Lets a bridge that takes over, with another journal, recognise a retry from the card that it led to."""
    return hashlib.blake2b(f"{origin.sender} {origin.id}".encode(), digest_size=8).hexdigest()


def unseen_by_gm(desk: Desk, record: Record) -> bool:
    """Whether the table card is whispered to players alone."""
    return bool(record.origin.whisper) and set(desk.gms).isdisjoint(record.origin.whisper)


def new_dice(record: Record, previous: Record | None) -> tuple[list[str], int]:
    """The table card's rolls, and how many at their end have not been seen to fall."""
    rolls = foundry_rolls(dice_on_table(record))
    unseen, seen = list(rolls), []
    for roll in foundry_rolls(dice_on_table(previous)) if previous else ():
        if roll in unseen:
            unseen.remove(roll)
            seen.append(roll)
    return seen + unseen, len(unseen)


def card_writes(
    desk: Desk, record: Record, previous: Record | None, posted: Collection[Readers]
) -> dict[Readers, Write]:
    """A create for each of the record's cards, or an update for those that are `posted`."""
    writes = {}
    for readers in record.cards:
        message, options = _message(desk, record, readers), {}
        if readers == "table":
            message["rolls"], fresh = new_dice(record, previous)
            if fresh and readers in posted:
                # Dice So Nice has the editing browser count the added rolls, and here there is none.
                options = {"dsnCountAddedRoll": fresh, "dsnIndexAddedRoll": len(message["rolls"]) - fresh}
            elif fresh:
                message["sound"] = "sounds/dice.wav"
        writes[readers] = Write(
            "ChatMessage", "update" if readers in posted else "create", None, [message], options
        )
    return writes


def _message(desk: Desk, record: Record, readers: Readers) -> Document:
    origin = record.origin
    flags = {
        "number": record.number,
        "uid": record.uid,
        "revision": record.revision,
        "audience": readers,
        "status": status_of(record),
        "request": request_digest(origin),
        **({"source": origin.source} if origin.source else {}),
    }
    if readers == "table":
        card, whisper = table_card(record, desk.turns), origin.whisper
    else:
        card = gm_card(record, unseen_by_gm(desk, record))
        whisper = tuple(gm for gm in desk.gms if gm in origin.whisper) or desk.gms
    ruleset = desk.rulesets.get(record.ruleset)
    return desk.message(
        card,
        ruleset.title if ruleset else "mechbridge",
        _id=record.card_ids[readers],
        whisper=list(whisper),
        blind=origin.blind and readers == "table",
        flags={"mechbridge": flags},
    )


async def post(desk: Desk, writes: dict[Readers, Write]) -> dict[Readers, str]:
    """Send them together, and return what Foundry said of each one that it refused."""
    sent = {readers: desk.link.write(write) for readers, write in writes.items()}
    refusals = {}
    for readers, ack in sent.items():
        try:
            await _see_through(desk, writes[readers], ack)
        except WriteRefused as refusal:
            refusals[readers] = f"Foundry refused the card ({excerpt(str(refusal), 200)})"
    return refusals


async def _see_through(desk: Desk, write: Write, ack: Awaitable[list[Any]]) -> None:
    """A card that was deleted is posted anew, and one that an earlier link did post is edited."""
    creating = write.action == "create"
    try:
        # Some builds answer an update of a missing document with nothing, and not with an error.
        if await ack or creating or await _exists(desk, write):
            return
    except WriteRefused:
        if await _exists(desk, write) != creating:
            raise
    await desk.link.write(Write("ChatMessage", "update" if creating else "create", None, write.payload))


async def _exists(desk: Desk, write: Write) -> bool:
    try:
        return await desk.link.get("ChatMessage", write.payload[0]["_id"]) is not None
    except WriteRefused:
        return False
