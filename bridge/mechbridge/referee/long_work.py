"""Work too long for the queue, done in slices while nothing else waits."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from mechbridge.odds import Work
from mechbridge.referee.chat.speaking import Chat
from mechbridge.referee.jobs import Jobs
from mechbridge.referee.journal.record import Origin
from mechbridge.rules import Document, Refusal

_SLICE_SECONDS = 0.001
_MOST_FOR_ONE_USER = 8
_MOST_REMEMBERED = 16


async def _nothing(*_: object) -> None:
    pass


@dataclass(slots=True)
class Task:
    """`finish` is given what the `work` came to, or None if it was `stopped`, and gives the reply's data."""

    name: str
    work: Work[Any]
    finish: Callable[[Any], Awaitable[Document]]
    after_slice: Callable[[], Awaitable[None]] = _nothing
    abandon: Callable[[], Awaitable[None]] = _nothing
    stopped: bool = False


class LongWork:
    def __init__(self, jobs: Jobs, chat: Chat) -> None:
        self.running: dict[Origin, Task] = {}
        self._jobs = jobs
        self._chat = chat
        self._done: dict[Origin, Document] = {}

    def is_retry(self, origin: Origin) -> bool:
        """One that is done is answered again, and one that is running will be."""
        if origin in self._done:
            self._chat.reply(origin, "ready", data=self._done[origin])
        return origin in self._done or origin in self.running

    def begin(self, origin: Origin, task: Task) -> None:
        if sum(each.sender == origin.sender for each in self.running) >= _MOST_FOR_ONE_USER:
            raise Refusal("Your earlier questions are still being worked out. Try again shortly.", "limit")
        self.running[origin] = task
        self._jobs.when_idle(partial(self._slice, origin, task))

    async def _slice(self, origin: Origin, task: Task) -> None:
        result, until = None, time.perf_counter() + _SLICE_SECONDS
        try:
            while not task.stopped:
                next(task.work)
                if time.perf_counter() > until:
                    break
        except StopIteration as end:
            result = end.value
        except Exception as error:
            await self._fail(origin, task, error)
            return
        else:
            if not task.stopped:
                self._jobs.when_idle(partial(self._slice, origin, task))
                await task.after_slice()
                return
        del self.running[origin]
        data = await task.finish(result)
        self._done = dict(list(self._done.items())[-_MOST_REMEMBERED:]) | {origin: data}
        self._chat.reply(origin, "ready", data=data)

    async def _fail(self, origin: Origin, task: Task, error: Exception) -> None:
        del self.running[origin]
        await task.abandon()
        if not isinstance(error, Refusal):
            what = await self._chat.report_fault(error)
            error = Refusal(f"{what} failed, so there is no {task.name}. The GM has the details.", "failed")
        await self._chat.refuse(origin, error)
