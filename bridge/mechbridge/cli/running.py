"""Runs a coroutine until it is asked to stop, the same way on Windows as elsewhere."""

import asyncio
import os
import signal
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import click

from mechbridge.cli.terminal import say

T = TypeVar("T")

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
_INTERRUPTED = 130


def until_stopped(work: Callable[[asyncio.Event], Awaitable[T]]) -> T:
    """Run `work(stop)`. Ctrl-C or SIGTERM sets `stop`, and a second Ctrl-C leaves at once."""
    usual = {number: signal.getsignal(number) for number in _SIGNALS}
    try:
        return asyncio.run(_watched(work))
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def unless_stopped(work: Coroutine[Any, Any, T]) -> T:
    """Run `work`. Ctrl-C or SIGTERM cancels it, and waits while it clears up."""

    async def cancellable(stop: asyncio.Event) -> T:
        task, stopping = asyncio.create_task(work), asyncio.create_task(stop.wait())
        stopping.add_done_callback(lambda _: task.cancel())
        try:
            return await task
        except asyncio.CancelledError:
            raise click.exceptions.Exit(_INTERRUPTED) from None

    return until_stopped(cancellable)


async def _watched(work: Callable[[asyncio.Event], Awaitable[T]]) -> T:
    loop, stop, asked = asyncio.get_running_loop(), asyncio.Event(), False

    def wind_down(number: int) -> None:
        stop.set()
        say("Stopping. Press Ctrl-C again to leave at once." if number == signal.SIGINT else "Stopping.")

    def heard(number: int, _: object) -> None:
        nonlocal asked
        if asked and number == signal.SIGINT:
            os._exit(_INTERRUPTED)
        if not asked and not loop.is_closed():
            loop.call_soon_threadsafe(wind_down, number)
        asked = True

    # Windows' event loop has no add_signal_handler.
    for number in _SIGNALS:
        signal.signal(number, heard)
    return await work(stop)
