"""Answers whoever asked: on the socket if they came by it, and otherwise with a whisper."""

from typing import Any

from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.requests import CHANNEL, VERSION
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.rules import Audience, Refusal
from mechbridge.rules.secrecy import reveal


def status_of(record: Record) -> str:
    return "waiting" if record.waits else "undone" if record.status == "cancelled" else record.status


def reply(desk: Desk, origin: Origin, status: str, **fields: Any) -> None:
    if origin.channel == "socket" and origin.sender:
        payload = {"v": VERSION, "kind": "reply", "id": origin.id, "status": status, **fields}
        desk.link.send(CHANNEL, payload, [origin.sender])


def reply_with_status(desk: Desk, origin: Origin, record: Record) -> None:
    if record.status == "refused":
        # The reason is worded for whoever made the action, who may know more than another player.
        is_theirs = origin.sender == record.origin.sender or desk.is_gm(origin.sender)
        reason = record.reason if is_theirs else reveal(record.reason, Audience.TABLE)
        reply_with_refusal(desk, origin, Refusal(reason, record.code), number=record.number)
    else:
        reply(desk, origin, status_of(record), number=record.number)


def reply_with_refusal(desk: Desk, origin: Origin, refusal: Refusal, **fields: Any) -> None:
    reason = reveal(refusal.reason, desk.audience(origin.sender))
    reply(desk, origin, "refused", code=refusal.code, reason=reason, **fields)


async def refuse(desk: Desk, origin: Origin, refusal: Refusal) -> None:
    desk.say(f"Refused {desk.name_of(origin.sender)}: {reveal(refusal.reason, desk.audience(None))}")
    if origin.channel == "socket":
        reply_with_refusal(desk, origin, refusal)
        return
    forceable = (
        origin.channel == "chat" and refusal.code in ("rules", "conflict") and desk.is_gm(origin.sender)
    )
    hint = ['To do it anyway, type it again with "force" at the end.'] if forceable else []
    await desk.tell(origin.sender, "Not done", refusal.reason, *hint)
