"""All that the referee says apart from an action's cards: replies on the socket, whispers and warnings."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from mechbridge.cards import Card, Cards
from mechbridge.referee.blame import RulesetFailure
from mechbridge.referee.contract import CHANNEL, VERSION
from mechbridge.referee.ids import new_id
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.referee.people import People
from mechbridge.referee.ports import Link
from mechbridge.rules import Audience, Line, Refusal
from mechbridge.rules.errors import FormRefusal
from mechbridge.rules.secrecy import reveal
from mechbridge.world import Document, Write, WriteRefused

log = logging.getLogger(__name__)


class Conflict(Refusal):
    """With `replay`, only later actions stand in the way."""

    def __init__(self, reason: str, *, replay: bool) -> None:
        super().__init__(reason, "conflict")
        self.replay = replay


def status_of(record: Record) -> str:
    """In the socket contract's words."""
    return "waiting" if record.waits else "undone" if record.status == "cancelled" else record.status


class Chat:
    """`say` is for the host's own log, such as a terminal."""

    def __init__(self, link: Link, people: People, cards: Cards, say: Callable[[str], None]) -> None:
        self.people = people
        self.cards = cards
        self.say = say
        self._link = link
        self._reported: set[str] = set()

    def reply(self, origin: Origin, status: str, **fields: Any) -> None:
        if origin.channel == "socket" and origin.sender:
            self.push([origin.sender], "reply", id=origin.id, status=status, **fields)

    def push(self, users: Sequence[str], kind: str, **fields: Any) -> None:
        self._link.send(CHANNEL, {"v": VERSION, "kind": kind, **fields}, list(users))

    def reply_with_status(self, origin: Origin, record: Record, **fields: Any) -> None:
        is_gm = self.people.is_gm(origin.sender)
        if record.status == "refused":
            # The reason is worded for whoever made the action, who may know more than another player.
            is_theirs = is_gm or origin.sender == record.origin.sender
            reason = record.reason if is_theirs else reveal(record.reason, Audience.TABLE)
            self.reply_with_refusal(origin, Refusal(reason, record.code), number=record.number)
        else:
            status = status_of(record if is_gm else record.as_players_see_it)
            self.reply(origin, status, number=record.number, **fields)

    def reply_with_refusal(self, origin: Origin, refusal: Refusal, **fields: Any) -> None:
        if isinstance(refusal, Conflict) and refusal.replay:
            fields["replay"] = True
        if isinstance(refusal, FormRefusal):
            fields["faults"] = refusal.faults
        reason = reveal(refusal.reason, self.people.audience(origin.sender))
        self.reply(origin, "refused", code=refusal.code, reason=reason, **fields)

    async def refuse(self, origin: Origin, refusal: Refusal) -> None:
        """On the socket if they came by it, and otherwise with a whisper."""
        self.say(f"Refused {self.people.name_of(origin.sender)}: {reveal(refusal.reason, Audience.GM)}")
        if origin.channel == "socket":
            self.reply_with_refusal(origin, refusal)
            return
        hints = []
        if isinstance(refusal, Conflict) and refusal.replay:
            hints.append('To work the later actions out again, type it again with "replay" at the end.')
        if (
            origin.channel == "chat"
            and refusal.code in ("rules", "conflict")
            and self.people.is_gm(origin.sender)
        ):
            hints.append('To do it anyway, type it again with "force" at the end.')
        await self.tell(origin.sender, "Not done", refusal.reason, *hints)

    def message(self, card: Card, speaker: str = "mechbridge", **fields: Any) -> Document:
        return {
            "_id": fields.get("_id") or new_id(),
            "author": self._link.world.user_id,
            "speaker": {"alias": speaker},
            "content": self.cards.draw(card),
            "flags": {"mechbridge": {"note": True}},
            **fields,
        }

    async def post(self, card: Card, whisper: Sequence[str]) -> str:
        """Returns the message's id."""
        message = self.message(card, whisper=list(whisper))
        try:
            await self._link.write(Write("ChatMessage", "create", None, [message]))
        except WriteRefused as refusal:
            self.say(f"Warning: Foundry would not take a {'whisper' if whisper else 'card'} ({refusal}).")
        return str(message["_id"])

    async def edit(self, id: str, card: Card | None) -> bool:
        """With None, delete it. Returns whether it was still there."""
        change = {"_id": id, "content": self.cards.draw(card)} if card else id
        with suppress(WriteRefused):
            return bool(
                await self._link.write(Write("ChatMessage", "update" if card else "delete", None, [change]))
            )
        return False

    async def whisper(self, user: str | None, card: Card) -> str:
        """To one user, or with None to the GMs."""
        return await self.post(card, [user] if user else self.people.gms)

    async def tell(self, user: str | None, title: str, *texts: str) -> None:
        await self.whisper(
            user, Card(self.people.audience(user), title, [Line("note", text) for text in texts])
        )

    async def warn_gm(self, title: str, *texts: str) -> None:
        self.say(f"Warning: {reveal(' '.join([f'{title}.', *texts]), Audience.GM)}")
        await self.tell(None, title, *texts)

    async def report_fault(self, error: Exception) -> str:
        """Tell the GM of a failure, but not of the same one over and over. Returns whose it was."""
        what, error = (
            (error.what, error.cause) if isinstance(error, RulesetFailure) else ("mechbridge", error)
        )
        log.debug("%s failed", what, exc_info=error)
        text = f"{what} failed, and changed nothing: {type(error).__name__}: {error}"[:500]
        if text not in self._reported:
            self._reported = {text} if len(self._reported) > 100 else self._reported | {text}
            await self.warn_gm("Something went wrong", text)
        return what
