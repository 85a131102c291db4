"""The one queue. Jobs are done one at a time, each to its end, so that hits add up."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable

Job = Callable[[], Awaitable[None]]
#: So many of one player's requests keep their places. The rest of a burst gives way to everybody else.
FAIR_SHARE = 20
#: A message takes several turns of the event loop to get from the socket to the queue, or back.
_TURNS_BETWEEN_SLICES = 8


class Jobs:
    def __init__(self) -> None:
        self.stirred = asyncio.Event()
        self._usual: deque[tuple[Job, str | None]] = deque()
        self._burst: deque[tuple[Job, str | None]] = deque()
        self._idle: deque[Job] = deque()
        self._shares: Counter[str | None] = Counter()

    def add(self, job: Job, player: str | None = None) -> None:
        is_burst = player and (self._shares[player] >= FAIR_SHARE or any(p == player for _, p in self._burst))
        (self._burst if is_burst else self._usual).append((job, player))
        self._shares[player] += 1
        self.stirred.set()

    def when_idle(self, job: Job) -> None:
        """For a short slice of long work. It may add the next slice."""
        self._idle.append(job)
        self.stirred.set()

    def take_up(self, put_off: list[Job]) -> None:
        """These go first, in their old order."""
        self._usual.extendleft((job, None) for job in reversed(put_off))
        self._shares[None] += len(put_off)

    async def next(self) -> Job | None:
        for _ in range(_TURNS_BETWEEN_SLICES):
            if self._idle and not (self._usual or self._burst):
                await asyncio.sleep(0)
        if line := self._usual or self._burst:
            job, player = line.popleft()
            self._shares[player] -= 1
            return job
        self.stirred.clear()
        return self._idle.popleft() if self._idle else None
