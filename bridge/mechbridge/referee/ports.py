"""The two things that a host gives the referee: a link to the world, and storage for its journal."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from mechbridge.world import Document, Event, World, Write


class Link(Protocol):
    """Any call may raise `Disconnected`, which ends the referee. The next one finishes its work."""

    @property
    def world(self) -> World: ...

    @property
    def is_person(self) -> bool:
        """Whether `world.user_id` is a human GM, in whose browser the referee runs."""

    def take_history(self) -> list[Document]:
        """The chat log as it was when the world had loaded."""

    def listen(self, listener: Callable[[Event], None]) -> None:
        """Tell of all that others have done since the load, in order. Our own writes are left out."""

    def write(self, write: Write) -> Awaitable[list[Any]]:
        """Send at once. The result comes when `world` shows the change, or `WriteRefused` is raised."""

    async def get(self, type: str, id: str) -> Document | None:
        """A top-level document as Foundry has stored it."""

    async def reload(self, uuid: str) -> None:
        """Read an Actor or a Scene into `world` again, with no event."""

    def send(self, channel: str, payload: object, recipients: list[str] | None = None) -> None: ...


class JournalError(Exception):
    """The journal cannot be read or written. The message says why, and what to do."""


@dataclass(frozen=True, slots=True)
class StoredAction:
    """`record` is the action itself. The rest lets it be found without being unpacked."""

    number: int
    sequence: int
    status: str
    waits: bool
    moment: str | None
    cells: str
    record: bytes

    @property
    def stands(self) -> bool:
        return self.status == "applied"


#: The number of the action that a request led to, and its packed refusal.
StoredAnswer = tuple[int | None, bytes | None]


@dataclass(slots=True)
class Batch:
    """What one commit stores, each in place of any with the same key. None removes."""

    actions: list[StoredAction] = field(default_factory=list)
    answers: dict[tuple[str, str], StoredAnswer | None] = field(default_factory=dict)
    inputs: dict[str, bytes] = field(default_factory=dict)
    outbox: dict[int, bytes | None] = field(default_factory=dict)
    notes: dict[str, bytes] = field(default_factory=dict)


class Storage(Protocol):
    """One world's journal. Reads see every commit that has returned. Any call may raise `JournalError`."""

    def action(self, number: int) -> StoredAction | None: ...

    def actions(self) -> Iterator[StoredAction]:
        """All of them, the highest `sequence` first. Most callers want only the first few."""

    def waiting_actions(self) -> list[StoredAction]: ...

    def highest_number(self) -> int: ...

    def answer(self, sender: str, id: str) -> StoredAnswer | None: ...

    def input(self, digest: str) -> bytes | None: ...

    def outbox(self) -> dict[int, bytes]: ...

    def note(self, key: str) -> bytes | None: ...

    def packed(self, value: object) -> bytes:
        """A record or a delivery as JSON, by the quickest library that the host has."""

    async def commit(self, batch: Batch) -> None:
        """Store all of it or none, so that it outlives the host."""

    def secure(self) -> None:
        """Called in a lull: do what is too slow for a commit, such as waiting for the disk."""

    def damaged(self, cause: object) -> JournalError:
        """What to tell the GM when something that was stored cannot be unpacked."""
