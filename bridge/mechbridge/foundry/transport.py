"""python-socketio, with the path of each packet cut short. Every reach into a library's insides is here.

The library shakes hands and answers pings. Left to itself it would also start a task for each event, so that
one could overtake another; copy and scan each payload several times; and send through a queue. Here events
and acks go to one plain function in wire order, and a packet is on its way when `send_frame_now` returns.
"""

import asyncio
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from ssl import SSLContext
from typing import Any

import aiohttp
import engineio
import socketio
from aiohttp import WSMsgType

#: Engine.IO's digit for a message, then Socket.IO's for its kind.
EVENT, ACK = b"42", b"43"
_FAREWELLS = (b"1", b"41", b"44")
_HOUSEKEEPING = (b"2", b"40")

# The libraries log the socket's URL, which holds the session id.
_SILENT = logging.Logger("silent", logging.CRITICAL + 1)


class _WebSocket(aiohttp.ClientWebSocketResponse):
    """Leaves text as bytes: with one emoji in it, a world would take four times its size as a `str`."""

    bytes_received = 0
    receive_undecoded = aiohttp.ClientWebSocketResponse.receive

    async def receive(self, timeout: float | None = None) -> Any:  # noqa: ASYNC109
        """Only the library's handshake calls this, and it wants text."""
        message: Any = await super().receive(timeout)
        return message._replace(data=message.data.decode()) if message.type is WSMsgType.TEXT else message

    def count_bytes(self) -> None:
        """A world is a single message, so only its bytes can tell a slow download from a dead link."""
        connection = self._response.connection
        if connection is None or connection.protocol is None:
            return
        deliver = connection.protocol.data_received

        def counting(data: bytes) -> None:
            self.bytes_received += len(data)
            deliver(data)

        connection.protocol.data_received = counting  # type: ignore[method-assign]

    def send_frame_now(self, frame: bytes) -> None:
        # With no compression and no limit on its buffer, aiohttp's coroutine has nothing to wait for.
        self._writer._limit = sys.maxsize
        # A broken connection is the reader's to report, after what has already arrived.
        with suppress(StopIteration, OSError):
            self.send_frame(frame, WSMsgType.TEXT).send(None)

    def abort(self) -> None:
        connection = self._response.connection
        if connection and connection.transport:
            connection.transport.abort()


class _Engine(engineio.AsyncClient):  # type: ignore[misc]
    ws: _WebSocket | None
    on_packet: Callable[[bytes], None]
    on_end: Callable[[], None]

    async def _send_packet(self, packet: Any) -> None:
        if self.ws is None:
            self.queue.put_nowait(packet)
        else:
            self.ws.send_frame_now(packet.encode().encode())

    async def _write_loop(self) -> None:
        """Only the greeting is ever queued, since it is made before the socket is known."""
        await self._send_packet(self.queue.get_nowait())

    async def _read_loop_websocket(self) -> None:
        assert self.ws
        self.ws.count_bytes()
        try:
            while await self._read(self.ws):
                pass
        finally:
            self.on_end()

    async def _read(self, ws: _WebSocket) -> bool:
        message: Any = await ws.receive_undecoded()
        if message.type is not WSMsgType.TEXT:
            # Other modules may send binary packets, which are nothing to us.
            return message.type is WSMsgType.BINARY
        frame: bytes = message.data
        if frame.startswith((EVENT, ACK)):
            self.on_packet(frame)
        elif frame.startswith(_HOUSEKEEPING):
            await self._receive_packet(engineio.packet.Packet(encoded_packet=frame.decode()))
        return not frame.startswith(_FAREWELLS)


class Transport(socketio.AsyncClient):  # type: ignore[misc]
    """Good for one connection: the library's own reconnection would lose the cookie, and miss broadcasts."""

    eio: _Engine

    def __init__(self, on_packet: Callable[[bytes], None], on_end: Callable[[], None]) -> None:
        self._http = aiohttp.ClientSession(ws_response_class=_WebSocket, cookie_jar=aiohttp.DummyCookieJar())
        super().__init__(
            reconnection=False,
            handle_sigint=False,
            logger=_SILENT,
            engineio_logger=_SILENT,
            http_session=self._http,
            request_timeout=1,
        )
        self.eio.on_packet, self.eio.on_end = on_packet, on_end

    def _engineio_client_class(self) -> type[_Engine]:
        return _Engine

    @property
    def bytes_received(self) -> int:
        return self.eio.ws.bytes_received if self.eio.ws else 0

    async def open(self, url: str, prefix: str, headers: dict[str, str], ssl: SSLContext | bool) -> None:
        # Headers given to connect() would have their cookie moved into a jar.
        self.eio.websocket_extra_options = {
            "headers": headers,
            "ssl": ssl,
            "max_msg_size": 0,
            "compress": 0,
            "decode_text": False,
        }
        await self.connect(url, transports=["websocket"], socketio_path=f"{prefix}/socket.io", wait=False)

    def send_frame_now(self, frame: bytes) -> None:
        if self.eio.ws:
            self.eio.ws.send_frame_now(frame)

    def abort(self) -> None:
        """Cut the connection, so that nothing still in our buffers can reach the server later."""
        if self.eio.ws:
            self.eio.ws.abort()

    async def release(self) -> None:
        try:
            await self.eio.disconnect()
        finally:
            self.abort()
            await self._http.close()
            # Windows and TLS finish closing on the loop's next turn.
            await asyncio.sleep(0)
