"""Hears what happens in the world, and works through it. Listening never awaits: it only queues a job."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from mechbridge.cards import Cards
from mechbridge.referee.commands.splitting import Typed, command_text
from mechbridge.referee.contract import CHANNEL
from mechbridge.referee.delivery.marks import MARK
from mechbridge.referee.delivery.recovery import recover
from mechbridge.referee.intake.backlog import offer_missed_commands, read_backlog
from mechbridge.referee.intake.dispatching import Dispatcher
from mechbridge.referee.intake.messages import origin_of, speaker_of
from mechbridge.referee.intake.noticing import Noticer
from mechbridge.referee.intake.tracker import Tracker
from mechbridge.referee.jobs import Job
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.ports import JournalError, Link, Storage
from mechbridge.referee.questions import house_rules
from mechbridge.referee.services import Services
from mechbridge.referee.waiting import DiceRolling
from mechbridge.rules import Ruleset, dig
from mechbridge.settings import Settings
from mechbridge.world import (
    ActorChanged,
    CombatChanged,
    Event,
    FoundryError,
    MessagePosted,
    ModuleMessage,
    TokenChanged,
)

_LULL = 0.5


class Referee:
    """`say` takes a line for the host's own log."""

    def __init__(
        self,
        link: Link,
        storage: Storage,
        rulesets: Mapping[str, Ruleset[Any]],
        settings: Settings,
        cards: Cards,
        say: Callable[[str], None],
    ) -> None:
        self._services = services = Services(link, Journal(storage), rulesets, settings, cards, say)
        self._jobs, self._chat, self._waiting = services.jobs, services.chat, services.waiting
        self._dispatcher = Dispatcher(services)
        self._noticer = Noticer(services)
        self._tracker = Tracker(services, self._noticer)
        self._leaving = False
        self._counted = self._waiting.version

    async def run(self, faults: Sequence[str] = ()) -> None:
        """Referee until told to `leave`. `faults` are for the GM to hear of."""
        await self._catch_up(faults)
        while not self._leaving:
            if job := await self._jobs.next():
                await self._do(job)
            else:
                await self._rest()
        await self._services.land_dice()

    def leave(self) -> None:
        """Stop once the action in hand is finished."""
        self._leaving = True
        self._jobs.stirred.set()

    async def _rest(self) -> None:
        lull = asyncio.get_running_loop().call_later(_LULL, self._services.journal.storage.secure)
        try:
            if not self._leaving:
                await self._jobs.stirred.wait()
        finally:
            lull.cancel()

    async def _catch_up(self, faults: Sequence[str]) -> None:
        services, chat = self._services, self._chat
        journal, resolver = services.journal, services.resolver
        resolver.settings = house_rules.with_stored_settings(resolver.settings, journal, chat.say)
        backlog = read_backlog(services, services.link.take_history())
        journal.highest_number = max(journal.highest_number, backlog.highest_number)
        self._dispatcher.answered_elsewhere = backlog.answered
        services.link.listen(self._hear)
        await recover(
            services.deliverer, services.poster, self._waiting, journal, services.world, backlog.cards
        )
        await self._do(partial(offer_missed_commands, services, backlog.commands))
        if faults:
            await chat.tell(None, "A ruleset was not loaded", *faults)
        count = len(self._waiting.actions)
        chat.say(f"Ready, with {count} waiting: type !pending in Foundry." if count else "Ready.")

    def _hear(self, event: Event) -> None:
        match event:
            case ModuleMessage(channel, {"kind": "request"} as payload, user) if channel == CHANNEL:
                self._dispatcher.from_socket(dict(payload), user)
            case MessagePosted(message, user) if message.get("author") == user:
                if not dig(message, "flags.mechbridge"):
                    self._hear_message(event)
            case ActorChanged():
                self._services.deliverer.writer.overhear(event)
                if not self._is_own_late_write(event):
                    self._jobs.add(partial(self._noticer.sheet_edited, event))
            case TokenChanged() if self._waiting.asking:
                self._jobs.add(partial(self._noticer.token_changed, event))
            case CombatChanged():
                self._tracker.hear(event)

    def _is_own_late_write(self, event: ActorChanged) -> bool:
        """One that was sent on an earlier link arrives as a broadcast, but is no hand edit."""
        return event.user == self._services.world.user_id and dig(event.before, MARK) != dig(
            event.after, MARK
        )

    def _hear_message(self, event: MessagePosted) -> None:
        message, user = event.message, event.user
        text = command_text(message.get("content"))
        if text is None:
            self._jobs.add(partial(self._noticer.message_posted, event))
        elif event.created:
            # Targets are read now: by the time the queue gets here, the user may have moved on.
            typed = Typed(text, user, speaker_of(message), self._services.world.activity(user))
            self._dispatcher.admit(origin_of(message, user), typed)

    async def _follow_up(self) -> None:
        """A wish may free an action that waits, and that action may leave another wish."""
        starter, advancer = self._services.starter, self._services.advancer
        await starter.grant_wishes()
        await advancer.catch_up()
        while await starter.grant_wishes():
            await advancer.catch_up()

    async def _do(self, job: Job) -> None:
        for step in (job, self._follow_up):
            try:
                await step()
            except DiceRolling:
                self._waiting.put_off.append(job)
            except FoundryError:
                raise
            except Exception as error:
                if self._services.deliverer.is_midway:
                    raise
                if isinstance(error, JournalError):
                    await self._dispatcher.warn_of(error)
                else:
                    await self._chat.report_fault(error)
        if self._counted != self._waiting.version:
            self._counted = self._waiting.version
            self._chat.push(self._chat.people.gms, "waiting", count=len(self._waiting.actions))
