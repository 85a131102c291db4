"""Keeps one player's runaway macro from burying everybody else's attacks."""

import time
from collections.abc import Callable

PER_SECOND = 20
BURST = 100


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._allowance: dict[str, tuple[float, float]] = {}

    def admits(self, user: str) -> bool:
        now = self._clock()
        left, then = self._allowance.get(user, (BURST, now))
        left = min(BURST, left + (now - then) * PER_SECOND)
        self._allowance[user] = left - 1 if left >= 1 else left, now
        return left >= 1
