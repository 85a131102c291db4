"""Sockets.

A socket's events are handled one at a time, in the order sent, and sending never yields to another
task. So every client hears of changes, by ack or by broadcast, in the order that they were made.

socket.io's packets are handled here rather than by its ready-made server, which acknowledges every
event and runs each as a task of its own.
"""

import asyncio
import itertools
import json
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NoReturn

import engineio
from aiohttp import web
from socketio import packet

log = logging.getLogger(__name__)


def _reject(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


class Packet(packet.Packet):  # type: ignore[misc]
    uses_binary_events = False
    json = SimpleNamespace(dumps=json.dumps, loads=lambda text: json.loads(text, parse_constant=_reject))


@dataclass
class Event:
    link: "Link"
    name: str
    arguments: list[Any]
    ack_id: int | None
    arrived: float

    def argument(self, position: int) -> Any:
        return self.arguments[position] if position < len(self.arguments) else None

    def options(self, position: int) -> dict[str, Any]:
        value = self.argument(position)
        return value if isinstance(value, dict) else {}

    def reply(self, *values: object) -> str | None:
        """The ack as it would go on the wire, if the sender asked for one."""
        return None if self.ack_id is None else Packet(packet.ACK, list(values), id=self.ack_id).encode()

    async def ack(self, *values: object) -> None:
        await self.link.send(self.reply(*values))


class Link:
    """One socket. Its session and user are bound when it connects, and a later login changes neither."""

    def __init__(self, request: web.Request, write: Callable[[str], Awaitable[None]]) -> None:
        self.request = request
        self.session: str | None = None
        self.user: str | None = None
        self.dead = False
        self.inbox: asyncio.Queue[Event | None] = asyncio.Queue()
        self._write = write
        self._ack_ids = itertools.count()
        self._answers: dict[int, asyncio.Future[Any]] = {}

    async def send(self, text: str | None) -> None:
        if text and not self.dead:
            await self._write(text)

    async def emit(self, name: str, *arguments: object) -> None:
        await self.send(Packet(packet.EVENT, [name, *arguments]).encode())

    async def ask(self, answer: asyncio.Future[Any], name: str, *arguments: object) -> None:
        """Emit an event whose ack settles `answer`, unless something else has done so first."""
        ack_id = next(self._ack_ids)
        self._answers[ack_id] = answer
        answer.add_done_callback(lambda _: self._answers.pop(ack_id))
        await self.send(Packet(packet.EVENT, [name, *arguments], id=ack_id).encode())

    def answered(self, ack_id: int, values: list[Any]) -> None:
        answer = self._answers.get(ack_id)
        if answer and not answer.done():
            answer.set_result(values[0] if values else None)

    def cut(self) -> None:
        """Break the connection with no goodbye, and with it whatever is still on its way."""
        self.dead = True
        if self.request.transport:
            self.request.transport.abort()

    def silence(self) -> None:
        """Stop reading as well as writing, so that not even the far end's close is noticed."""
        self.dead = True
        if self.request.transport:
            self.request.transport.pause_reading()


class Switchboard:
    """Accepts sockets and feeds their events to the three methods that a subclass supplies."""

    def __init__(self) -> None:
        self.latency = 0.0
        self._links: dict[str, Link] = {}
        self._tasks: set[asyncio.Future[None]] = set()
        # Foundry's long ping timeout is what lets a dead link go unnoticed.
        self._engine = engineio.AsyncServer(
            async_mode="aiohttp",
            async_handlers=False,
            transports=["websocket"],
            cors_allowed_origins=[],
            max_http_buffer_size=100_000_000,
            monitor_clients=False,
            ping_timeout=600,
        )
        self._engine.on("connect", self._opened)
        self._engine.on("message", self._received)
        self._engine.on("disconnect", self._closed)

    async def _greet(self, link: Link) -> None:
        raise NotImplementedError

    async def _handle(self, event: Event) -> None:
        raise NotImplementedError

    async def _part(self, link: Link) -> None:
        raise NotImplementedError

    def _spawn(self, work: Awaitable[None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _cut(self, *links: Link) -> None:
        for link in links:
            link.cut()
        for sid in [sid for sid, link in self._links.items() if link in links]:
            await self._closed(sid)

    async def _hang_up(self) -> None:
        await self._cut(*self._links.values())
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _opened(self, sid: str, environ: dict[str, Any]) -> None:
        link = self._links[sid] = Link(environ["aiohttp.request"], lambda text: self._engine.send(sid, text))
        self._spawn(self._serve(link))

    async def _received(self, sid: str, text: str) -> None:
        link = self._links.get(sid)
        if link is None or link.dead:
            return
        try:
            received = Packet(encoded_packet=text)
        except ValueError:
            await self._cut(link)
            return
        match received.packet_type, received.data:
            case packet.CONNECT, _:
                await link.send(Packet(packet.CONNECT, {"sid": sid}).encode())
                await self._greet(link)
            case packet.EVENT, [str(name), *arguments]:
                link.inbox.put_nowait(Event(link, name, arguments, received.id, time.monotonic()))
            case packet.ACK, [*values]:
                link.answered(received.id, values)

    async def _closed(self, sid: str, _reason: str = "") -> None:
        if link := self._links.pop(sid, None):
            # What a client sent before it left is still carried out.
            link.inbox.put_nowait(None)
            await self._part(link)

    async def _serve(self, link: Link) -> None:
        while event := await link.inbox.get():
            # Counted from arrival, so that requests sent together wait together.
            if (wait := event.arrived + self.latency - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            try:
                if not link.dead:
                    await self._handle(event)
            except Exception:
                log.exception("The practice table could not handle %r", event.name)
