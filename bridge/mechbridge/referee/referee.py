"""The one queue. Listening never awaits, and one consumer does each job to its end, so hits add up."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from mechbridge.foundry import ActorChanged, CombatChanged, Event, FoundryError, MessagePosted, ModuleMessage
from mechbridge.referee import house_rules
from mechbridge.referee.actions.acting import Actions
from mechbridge.referee.actions.amending import Amender
from mechbridge.referee.actions.judging import RulesetFailure
from mechbridge.referee.actions.noticing import Noticer
from mechbridge.referee.actions.ruling import Rulings
from mechbridge.referee.chat.messages import origin_of, speaker_of
from mechbridge.referee.delivery.courier import Courier, NotYet
from mechbridge.referee.delivery.parcels import MARK
from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.backlog import offer_missed_commands, read_backlog
from mechbridge.referee.intake.command import Typed, command_text
from mechbridge.referee.intake.counter import Counter
from mechbridge.referee.intake.requests import CHANNEL
from mechbridge.referee.journal.storage import JournalError
from mechbridge.rules import dig

Job = Callable[[], Awaitable[None]]
_LULL = 0.5


class Referee:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._jobs: deque[Job] = deque()
        self._put_off: list[Job] = []
        self._stirred = asyncio.Event()
        self._leaving = False
        self._courier = courier = Courier(desk, lambda number: self._enqueue(partial(self._land, number)))
        amender = Amender(desk, courier)
        self._actions = actions = Actions(desk, courier, amender)
        self._counter = Counter(desk, courier, actions, Rulings(desk, courier, actions, amender))
        self._noticer = Noticer(desk, courier, actions)

    async def run(self, faults: Sequence[str]) -> None:
        """Referee until told to `leave`. `faults` are for the GM to hear of."""
        await self._catch_up(faults)
        while not self._leaving:
            if self._jobs:
                await self._do(self._jobs.popleft())
            else:
                await self._rest()
        for number in list(self._courier.rolling):
            await self._courier.land(number)

    def leave(self) -> None:
        """Stop once the action in hand is finished."""
        self._leaving = True
        self._stirred.set()

    async def _rest(self) -> None:
        self._stirred.clear()
        lull = asyncio.get_running_loop().call_later(_LULL, self._desk.journal.secure)
        try:
            await self._stirred.wait()
        finally:
            lull.cancel()

    async def _catch_up(self, faults: Sequence[str]) -> None:
        desk = self._desk
        house_rules.recall(desk)
        backlog = read_backlog(desk, desk.link.take_history())
        desk.journal.highest_number = max(desk.journal.highest_number, backlog.highest_number)
        self._counter.answered_elsewhere = backlog.answered
        desk.link.listen(self._hear)
        await self._courier.recover(backlog.cards)
        await self._do(partial(offer_missed_commands, desk, self._actions, backlog.commands))
        if faults:
            await desk.tell(None, "A ruleset was not loaded", *faults)
        desk.say(
            f"Ready, with {len(desk.waiting)} waiting: type !pending in Foundry."
            if desk.waiting
            else "Ready."
        )

    def _hear(self, event: Event) -> None:
        match event:
            case ModuleMessage(channel, {"kind": "request"} as payload, user) if channel == CHANNEL:
                self._enqueue(
                    partial(self._counter.from_socket, dict(payload), user, set(self._desk.waiting))
                )
            case MessagePosted(message, user) if message.get("author") == user and not dig(
                message, "flags.mechbridge"
            ):
                self._hear_message(event)
            case ActorChanged():
                self._courier.sender.overhear(event)
                if not self._is_own_late_write(event):
                    self._enqueue(partial(self._noticer.sheet_edited, event))
            case CombatChanged():
                self._enqueue(partial(self._noticer.combat_changed, event))

    def _is_own_late_write(self, event: ActorChanged) -> bool:
        """One that was sent on an earlier link arrives as a broadcast, but is no hand edit."""
        return event.user == self._desk.world.user_id and dig(event.before, MARK) != dig(event.after, MARK)

    def _hear_message(self, event: MessagePosted) -> None:
        message, user = event.message, event.user
        text = command_text(message.get("content"))
        if text is None:
            self._enqueue(partial(self._noticer.message_posted, event))
        elif event.created:
            # Targets are read now: by the time the queue gets here, the user may have moved on.
            typed = Typed(text, user, speaker_of(message), self._desk.world.activity(user))
            self._enqueue(
                partial(self._counter.serve, origin_of(message, user), typed, set(self._desk.waiting))
            )

    def _enqueue(self, job: Job) -> None:
        self._jobs.append(job)
        self._stirred.set()

    async def _do(self, job: Job) -> None:
        desk = self._desk
        try:
            try:
                await job()
            except NotYet:
                self._put_off.append(job)
            if desk.waiting:
                await self._actions.release_queue()
        except FoundryError:
            raise
        except Exception as error:
            if self._courier.is_midway:
                raise
            if isinstance(error, JournalError):
                await self._counter.warn_of(error)
            else:
                await desk.report_fault(*RulesetFailure.blame(error))

    async def _land(self, number: int) -> None:
        await self._courier.land(number)
        self._jobs.extendleft(reversed(self._put_off))
        self._put_off.clear()
