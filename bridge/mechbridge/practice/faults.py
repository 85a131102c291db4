"""What can go wrong at a table, on demand."""

import inspect
from collections.abc import Awaitable, Callable
from copy import deepcopy
from enum import Enum, auto

from mechbridge.practice.links import Event, Link
from mechbridge.practice.merging import Document
from mechbridge.practice.table import Table
from mechbridge.practice.writes import failure


class Fault(Enum):
    CUT_BEFORE = auto()
    """Drop the socket, and save nothing."""
    CUT_AFTER = auto()
    """Save and broadcast, then drop the socket with no ack."""
    LOSE_ACK = auto()
    """Save and broadcast, and never ack. The socket stays."""
    REFUSE = auto()
    """Ack with an error."""
    FORGET = auto()
    """Ack as a success, but save and broadcast nothing."""


class FaultyTable(Table):
    intercept: Callable[[Document, str], Awaitable[Fault | None] | Fault | None] | None = None
    """Sees each `modifyDocument` request, reads too, and its sender. That socket waits meanwhile."""

    before_world_reply: Callable[[], Awaitable[object]] | None = None
    """Runs between taking the snapshot for a `world` request and sending it."""

    async def drop(self, user_id: str) -> None:
        """Cut a user's sockets. Their session survives."""
        await self._cut(*self._links_of([user_id]))

    def go_silent(self, user_id: str) -> None:
        """Turn a user's present sockets into dead links that never close, and still count as presence."""
        for link in self._links_of([user_id]):
            link.silence()

    async def restart(self) -> None:
        """Forget every session and cut every socket."""
        self.sessions.clear()
        await self._cut(*self._links.values())

    async def shut_down_world(self) -> None:
        """Return to setup. Sockets stay open, but are no longer at this world or any later one."""
        await self._broadcast(None, "shutdown", {"world": self.world["world"]["id"], "userId": None})
        self.running = False
        self._activity.clear()
        for link in self._links.values():
            link.user = None

    async def launch_world(self, world: Document | None = None) -> None:
        """Launch another world, or the last one as it was left."""
        if self.running:
            await self.shut_down_world()
        if world is not None:
            self.world = self._loaded(world)
        self.running = True

    async def _send_world(self, link: Link, reply: str | None) -> None:
        if self.before_world_reply:
            await self.before_world_reply()
        await super()._send_world(link, reply)

    async def _modify(self, event: Event, user: str) -> None:
        verdict = self.intercept(event.options(0), user) if self.intercept else None
        fault = await verdict if inspect.isawaitable(verdict) else verdict
        if event.link.user is None:
            return  # The world shut down while the request was held.
        match fault:
            case None:
                await super()._modify(event, user)
            case Fault.REFUSE:
                await event.ack(failure(event.options(0), user, "The server refused this operation"))
            case Fault.FORGET:
                await event.ack(self._acknowledgement(self._write(deepcopy(self.world), event, user)))
            case Fault.CUT_AFTER | Fault.LOSE_ACK:
                await self._announce(event.link, self._write(self.world, event, user))
        if fault in (Fault.CUT_BEFORE, Fault.CUT_AFTER):
            await self._cut(event.link)
