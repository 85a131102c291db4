"""Ends a wire that has died without closing. Socket.IO's own pings can take minutes to notice.

Time is counted in ticks, not read from a clock, so a stall of our own is never held against the server.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from mechbridge.foundry.wire import Wire


@dataclass(frozen=True)
class Timings:
    """In seconds."""

    #: Between asking the server whether its world is still up.
    probe: float = 2.0
    #: Without a byte from the server.
    silence: float = 12.0
    #: For an ack, once a later request has been answered.
    lost_ack: float = 10.0
    #: For an ack from a server that is only slow; also for a page or a handshake.
    answer: float = 30.0
    #: In place of the three above while the world loads, which can keep a server busy for long.
    loading: float = 120.0
    #: Between words of progress while the world loads.
    progress: float = 5.0
    #: The longest pause between attempts to connect.
    retry: float = 3.0


class Watchdog:
    def __init__(self, wire: Wire, timings: Timings) -> None:
        self.loading = True
        self._wire = wire
        self._timings = timings
        self._tick = timings.probe / 4
        self._probe: asyncio.Future[None] | None = None
        self._bytes = self._packets = 0
        self._oldest: int | None = None
        self._since_probe = self._silent_for = self._waited = 0.0

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._tick):
                    await self._wire.ended.wait()
                    return
            self._count()
            if verdict := self._verdict():
                self._wire.end(verdict)
            elif self._since_probe >= self._timings.probe and (self._probe is None or self._probe.done()):
                self._since_probe = 0.0
                self._probe = self._wire.call("getWorldStatus", then=self._check_world)

    def _count(self) -> None:
        wire = self._wire
        heard = wire.bytes_received != self._bytes
        downloading = heard and wire.packets_received == self._packets
        self._since_probe += self._tick
        self._silent_for = 0.0 if heard else self._silent_for + self._tick
        # Only the request at the head of the line is timed, so a long line that moves is no fault.
        if wire.oldest_waiting is None or wire.oldest_waiting != self._oldest:
            self._waited = 0.0
        elif not downloading:
            self._waited += self._tick
        self._bytes, self._packets = wire.bytes_received, wire.packets_received
        self._oldest = wire.oldest_waiting

    def _verdict(self) -> str | None:
        timings = self._timings
        if self.loading:
            return "Foundry did not send the world." if self._waited >= timings.loading else None
        if self._silent_for >= timings.silence:
            return "Foundry stopped answering."
        overtaken = self._oldest is not None and self._wire.newest_answered > self._oldest
        if self._waited >= (timings.lost_ack if overtaken else timings.answer):
            return "Foundry left a request unanswered."
        return None

    def _check_world(self, running: object) -> None:
        if running is False:
            self._wire.end("The world is no longer running.")
