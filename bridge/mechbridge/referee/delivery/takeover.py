"""Recognises the work of a bridge with another journal, so that a request retried on both lands once."""

from collections.abc import Iterable

from mechbridge.foundry import Document, World
from mechbridge.referee.chat.posting import request_digest
from mechbridge.referee.delivery.parcels import bears_stamp
from mechbridge.referee.journal.record import Record
from mechbridge.rules import Refusal

DONE_ELSEWHERE = "Another bridge carried out this request."


def refuse_if_begun_elsewhere(record: Record, world: World) -> None:
    """Only the units that the request names are looked at, since no refusal may depend on a die."""
    request, stamp = record.terms.request, request_digest(record.origin)
    for token in filter(None, (request.token, *request.targets)):
        if bears_stamp(world.actor(world.actor_uuid(request.scene or "", token) or token), stamp):
            raise Refusal(
                "Another bridge began this request, and was stopped before its card. "
                "Start that one again to finish it, or have the GM check the sheets.",
                "failed",
            )


def was_done_elsewhere(record: Record, cards: Iterable[Document]) -> bool:
    """`cards` are the flags of those in the chat log."""
    digest = request_digest(record.origin)
    return any(
        each.get("request") == digest and each.get("uid") != record.uid and each.get("status") != "refused"
        for each in cards
    )
