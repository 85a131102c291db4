"""What every part of the referee works with, for as long as one link to Foundry lasts."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mechbridge.cards import Card, Cards
from mechbridge.foundry import Document, Link, World, Write, WriteRefused
from mechbridge.referee.delivery.parcels import new_id
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Record
from mechbridge.referee.window import Window
from mechbridge.rules import Audience, Board, Line, Refusal, Ruleset
from mechbridge.rules.board import GM_ROLE
from mechbridge.rules.units import OWNER
from mechbridge.settings import Settings

log = logging.getLogger(__name__)
_MOST_IN_A_TURN = 50


@dataclass
class Desk:
    """`waiting` has the actions that wait, by number. `turns` has the journal's sequence as each unit's last
    turn began, which is when its owner's choices close."""

    link: Link
    journal: Journal
    rulesets: Mapping[str, Ruleset[Any]]
    settings: Settings
    cards: Cards
    say: Callable[[str], None]
    waiting: dict[int, Record] = field(init=False)
    turns: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self.waiting = {record.number: record for record in self.journal.waiting()}
        self.turns = self.journal.note("turns", {})
        self._reported: set[str] = set()

    @property
    def world(self) -> World:
        return self.link.world

    @property
    def gms(self) -> tuple[str, ...]:
        """Never empty, since a whisper to nobody is public."""
        own = self.world.user_id
        return tuple(user for user in self.world.users if user != own and self.is_gm(user)) or (own,)

    def is_gm(self, user: str | None) -> bool:
        return user is None or (self.world.users.get(user, {}).get("role") or 0) >= GM_ROLE

    def require_gm(self, user: str | None, deed: str) -> None:
        if not self.is_gm(user):
            raise Refusal(f"Only a GM may {deed}.", "forbidden")

    def audience(self, user: str | None) -> Audience:
        return Audience.GM if self.is_gm(user) else Audience.SENDER

    def name_of(self, user: str | None) -> str:
        return "the bridge" if user is None else str(self.world.users.get(user, {}).get("name") or user)

    def owns(self, user: str | None, uuid: str | None) -> bool:
        actor = self.world.actor(uuid) if uuid else None
        return actor is not None and self.board(None, user).permission(actor, user) >= OWNER

    def scene_for(self, user: str | None, named: str | None = None) -> str | None:
        """The scene that was named, or else the one that the user is looking at, or else the active one."""
        if named is not None and named not in self.world.scenes:
            raise Refusal("That scene does not exist.", "unknown")
        return self.likeliest_scene(named, self.world.activity(user or "").scene)

    def likeliest_scene(self, *hints: object) -> str | None:
        """The first of the `hints` that is a scene's id, or else the active scene."""
        scenes = self.world.scenes
        hinted = next((each for each in hints if isinstance(each, str) and each in scenes), None)
        return hinted or next((scene_id for scene_id, scene in scenes.items() if scene.get("active")), None)

    def window(self, scene: str | None, recorded: Mapping[str, Any] | None = None) -> Window:
        return Window(self.world, scene, recorded, self._applied_in)

    def board(self, scene: str | None, sender: str | None) -> Board:
        """The world as it is now, for a question whose answer goes to `sender` alone."""
        return Board(self.window(scene), sender, self.settings.own.names, private=True)

    def _applied_in(self, moment: str) -> list[Document]:
        return [
            {
                "number": record.number,
                "values": {taken.key: taken.value for taken in record.resolution.steps},
                **{
                    name: getattr(record.terms.request, name)
                    for name in ("action", "token", "weapon", "context")
                },
                "targets": list(record.terms.request.targets),
            }
            for record in self.journal.applied_since(0, _MOST_IN_A_TURN, moment)
        ]

    def message(self, card: Card, speaker: str = "mechbridge", **fields: Any) -> Document:
        return {
            "_id": new_id(),
            "author": self.world.user_id,
            "speaker": {"alias": speaker},
            "content": self.cards.draw(card),
            "flags": {"mechbridge": {"note": True}},
            **fields,
        }

    async def whisper(self, users: Sequence[str], card: Card) -> None:
        message = self.message(card, whisper=list(users))
        try:
            await self.link.write(Write("ChatMessage", "create", None, [message]))
        except WriteRefused as refusal:
            self.say(f"Warning: Foundry would not take a whisper ({refusal}).")

    async def tell(self, user: str | None, title: str, *texts: str) -> None:
        """Whisper to one user, or with None to the GMs."""
        card = Card(self.audience(user), title, [Line("note", text) for text in texts])
        await self.whisper([user] if user else self.gms, card)

    async def warn_gm(self, title: str, *texts: str) -> None:
        self.say(f"Warning: {' '.join([f'{title}.', *texts])}")
        await self.tell(None, title, *texts)

    async def report_fault(self, what: str, error: Exception) -> None:
        """Name a ruleset's or the bridge's own failure, but not the same one over and over."""
        log.debug("%s failed", what, exc_info=error)
        text = f"{what} failed, and changed nothing: {type(error).__name__}: {error}"[:500]
        if text not in self._reported:
            self._reported = {text} if len(self._reported) > 100 else self._reported | {text}
            await self.warn_gm("Something went wrong", text)
