"""Takes one request from whoever sent it to whatever deals with it, and sees that it gets one answer."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from mechbridge.referee.commands.splitting import Typed
from mechbridge.referee.contract import (
    COMMAND,
    MOST_ID,
    RULINGS,
    ActionPayload,
    Payload,
    RulingPayload,
    checked,
    request_id,
)
from mechbridge.referee.ids import request_digest
from mechbridge.referee.intake.reading import read
from mechbridge.referee.intake.throttle import PER_SECOND, Throttle
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.ports import JournalError
from mechbridge.referee.questions import inspecting
from mechbridge.referee.questions.answering import QUESTIONS, answer
from mechbridge.referee.services import Services
from mechbridge.referee.waiting import DiceRolling
from mechbridge.rules import Refusal
from mechbridge.world import FoundryError

_TOO_OFTEN = Refusal(f"Too many requests: the limit is {PER_SECOND} a second. Try again shortly.", "limit")
_NO_ID = Refusal(f"A request needs an id: text of at most {MOST_ID} characters, unique to it.", "invalid")
_QUIET_SECONDS = 10


@dataclass(frozen=True, slots=True)
class _Arrival:
    """How things stood when a GM's ruling arrived: the actions that waited, and the last ruling made."""

    waiting: Collection[int] = ()
    last_ruling: tuple[Origin, int] | None = None


class Dispatcher:
    """`answered_elsewhere` has the status and number of requests that another referee dealt with."""

    def __init__(self, services: Services) -> None:
        self.answered_elsewhere: dict[str, tuple[str, int]] = {}
        self._services = services
        self._journal, self._chat, self._people = services.journal, services.chat, services.people
        self._throttle = Throttle()
        #: Each with what it was taken to mean, if it has been put off.
        self._unanswered: dict[Origin, Payload | None] = {}
        #: The journal keeps only a refusal's reason and code, and a retry is owed its `faults` too.
        self._last_refused: dict[str | None, tuple[Origin, Refusal]] = {}
        self._last_ruling: tuple[Origin, int] | None = None
        self._last_warned: dict[str | None, float] = {}

    def from_socket(self, fields: dict[str, Any], sender: str) -> None:
        id = request_id(fields)
        if id is None:
            echo = fields.get("id")
            self._chat.reply_with_refusal(
                Origin(sender, echo if isinstance(echo, str) else "", "socket"), _NO_ID
            )
        else:
            self.admit(Origin(sender, id, "socket", typed=fields.get("action") == COMMAND), fields)

    def admit(self, origin: Origin, request: dict[str, Any] | Typed) -> None:
        """The rate limit is counted here, on arrival: the queue itself never goes faster than it."""
        services = self._services
        player = None if self._people.is_gm(origin.sender) else origin.sender
        if player and not (self._is_retry(origin) or self._throttle.admits(_purse(player, request))):
            self._slow_down(origin)
            return
        may_rule = not player and (isinstance(request, Typed) or request.get("action") in (COMMAND, *RULINGS))
        self._unanswered.setdefault(origin)
        arrival = _Arrival(set(services.waiting.actions) if may_rule else (), self._last_ruling)
        services.jobs.add(partial(self._serve, origin, request, arrival), player)

    def _is_retry(self, origin: Origin) -> bool:
        try:
            return origin in self._unanswered or self._journal.answer_to(origin) is not None
        except JournalError:
            return False

    async def _serve(self, origin: Origin, request: dict[str, Any] | Typed, arrival: _Arrival) -> None:
        try:
            if not self._repeat_answer(origin):
                await self._serve_once(origin, request, arrival)
        except (FoundryError, DiceRolling):
            raise
        except Exception as error:
            if self._services.deliverer.is_midway:
                raise
            await self._fail(origin, error)
        self._unanswered.pop(origin, None)

    async def _serve_once(self, origin: Origin, request: dict[str, Any] | Typed, arrival: _Arrival) -> None:
        payload, refusal = self._unanswered.get(origin), None
        try:
            payload = payload or read(self._fields_of(origin, request), self._services.resolver.action_names)
            await self._dispatch_or_put_off(origin, payload, arrival)
        except Refusal as error:
            refusal = error
        # A refusal is remembered too, so that a delayed retry cannot succeed behind its sender's back.
        leaves_trace = origin.was_typed or (payload and _has_effect(payload))
        if leaves_trace and (refusal or not self._journal.answer_to(origin)):
            await self._journal.answered([origin], refusal)
        if refusal:
            self._last_refused[origin.sender] = origin, refusal
            await self._chat.refuse(origin, refusal)

    def _fields_of(self, origin: Origin, request: dict[str, Any] | Typed) -> dict[str, Any]:
        services = self._services
        if isinstance(request, Typed):
            return services.commands.understand(request)
        fields = checked(request, by_gm=self._people.is_gm(origin.sender))
        if origin.typed:
            return services.commands.understand_relayed(origin.sender or "", fields)
        # Refusals spell an action as it is typed, so a macro may too.
        name = str(fields.get("action")).replace(" ", "_")
        return fields | {"action": name} if name in services.resolver.action_names else fields

    def _repeat_answer(self, origin: Origin) -> bool:
        if self._services.long_work.is_retry(origin):
            return True
        given, chat = self._journal.answer_to(origin), self._chat
        if given is None:
            elsewhere = self.answered_elsewhere and self.answered_elsewhere.get(request_digest(origin))
            if elsewhere:
                chat.reply(origin, elsewhere[0], number=elsewhere[1])
            return bool(elsewhere)
        number, refusal = given
        if self._services.waiting.is_rolling(number):
            raise DiceRolling
        if refusal:
            asked, whole = self._last_refused.get(origin.sender, (None, refusal))
            chat.reply_with_refusal(origin, whole if asked == origin else refusal)
        elif number:
            chat.reply_with_status(origin, self._services.numbers.numbered(number))
        else:
            chat.reply(origin, "ready")
        return True

    async def _dispatch_or_put_off(self, origin: Origin, payload: Payload, arrival: _Arrival) -> None:
        services = self._services
        try:
            if type(payload) is ActionPayload:
                await services.starter.start(origin, payload)
            elif type(payload) is not RulingPayload:
                await answer(services, origin, payload)
            elif payload.preview:
                inspecting.preview(services, origin, payload)
            else:
                await self._rule(origin, payload, arrival)
        except DiceRolling:
            if isinstance(payload, RulingPayload):
                # By the time that the dice have landed, "the latest" may be another action.
                number = services.numbers.meant(payload.action, payload.number, origin.sender).number
                payload = payload.model_copy(update={"number": number})
            self._unanswered[origin] = payload
            raise

    async def _rule(self, origin: Origin, ruling: RulingPayload, arrival: _Arrival) -> None:
        """Of two GMs who rule at once, the second must neither add to the first nor mean another action."""
        last, is_gm = self._last_ruling, self._people.is_gm(origin.sender)
        if (
            is_gm
            and last
            and last != arrival.last_ruling
            and last[0].sender != origin.sender
            and ruling.number in (None, last[1])
        ):
            rival = self._people.name_of(last[0].sender)
            raise Refusal(f"Action {last[1]} has changed since you saw it. {rival} answered it.", "stale")
        number = await self._services.rulings.hear(origin, ruling, arrival.waiting)
        if is_gm:
            self._last_ruling = origin, number

    def _slow_down(self, origin: Origin) -> None:
        is_due = self._is_time_to_warn(origin.sender)
        if origin.channel == "chat":
            self._services.jobs.add(partial(self._journal.answered, [origin], _TOO_OFTEN), origin.sender)
        if is_due:
            self._services.jobs.add(partial(self._chat.refuse, origin, _TOO_OFTEN))
        else:
            self._chat.reply_with_refusal(origin, _TOO_OFTEN)

    async def _fail(self, origin: Origin, error: Exception) -> None:
        if isinstance(error, JournalError):  # An action that cannot be journalled is not made.
            await self.warn_of(error)
            reason = "mechbridge cannot save its history, so it changes nothing until that is mended."
            reason += f" {error}" if self._people.is_gm(origin.sender) else ""
        else:
            what = await self._chat.report_fault(error)
            reason = f"{what} failed, and changed nothing. The GM has the details."
        await self._chat.refuse(origin, Refusal(reason, "failed"))

    async def warn_of(self, error: JournalError) -> None:
        if self._is_time_to_warn(None):
            await self._chat.warn_gm("Actions have stopped", str(error))

    def _is_time_to_warn(self, user: str | None) -> bool:
        now = time.monotonic()
        due = now - self._last_warned.get(user, now - _QUIET_SECONDS) >= _QUIET_SECONDS
        if due:
            self._last_warned[user] = now
        return due


def _purse(player: str, request: dict[str, Any] | Typed) -> str:
    """An open menu asks the odds of every weapon, which must not use up the attack that follows."""
    is_menus = isinstance(request, dict) and request.get("action") == "odds" and request.get("quiet") is True
    return f"{player} odds" if is_menus else player


def _has_effect(payload: Payload) -> bool:
    """Any other request leaves no trace, so a retry of it is answered afresh."""
    if type(payload) is RulingPayload:
        return not payload.preview
    return type(payload) is ActionPayload or QUESTIONS[payload.action].has_effect(payload)
