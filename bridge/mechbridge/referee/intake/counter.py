"""Takes one request from whoever sent it to whatever deals with it, and sees that it gets one answer."""

import time
from collections.abc import Collection
from typing import Any

from mechbridge import __version__
from mechbridge.foundry import FoundryError
from mechbridge.referee import house_rules
from mechbridge.referee.actions.acting import Actions
from mechbridge.referee.actions.judging import RulesetFailure
from mechbridge.referee.actions.numbering import meant, numbered
from mechbridge.referee.actions.ruling import Rulings
from mechbridge.referee.chat import lists
from mechbridge.referee.chat.posting import request_digest
from mechbridge.referee.chat.replies import refuse, reply, reply_with_refusal, reply_with_status
from mechbridge.referee.delivery.courier import Courier, NotYet
from mechbridge.referee.desk import Desk
from mechbridge.referee.intake import questions
from mechbridge.referee.intake.command import Typed
from mechbridge.referee.intake.requests import (
    MOST_ID,
    Act,
    Ask,
    OnScene,
    Ruling,
    SettingsAsk,
    SheetAsk,
    read_request,
    request_id,
)
from mechbridge.referee.intake.throttle import PER_SECOND, Throttle
from mechbridge.referee.intake.typed import understand
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.journal.storage import JournalError
from mechbridge.rules import Refusal

_TOO_OFTEN = Refusal(f"Too many requests: the limit is {PER_SECOND} a second. Try again shortly.", "limit")
_NO_ID = Refusal(f"A request needs an id: text of at most {MOST_ID} characters, unique to it.", "invalid")
_QUIET_SECONDS = 10


class Counter:
    """`answered_elsewhere` has the status and number of requests that another journal's bridge dealt with."""

    def __init__(self, desk: Desk, courier: Courier, actions: Actions, rulings: Rulings) -> None:
        self.answered_elsewhere: dict[str, tuple[str, int]] = {}
        self._desk = desk
        self._courier = courier
        self._actions = actions
        self._rulings = rulings
        self._throttle = Throttle()
        self._put_off: dict[Origin, Ask] = {}
        self._last_warned: dict[str | None, float] = {}

    async def from_socket(self, payload: dict[str, Any], sender: str, were_waiting: Collection[int]) -> None:
        found = request_id(payload)
        if found is None:
            echo = payload.get("id")
            reply_with_refusal(
                self._desk, Origin(sender, echo if isinstance(echo, str) else "", "socket"), _NO_ID
            )
        else:
            await self.serve(Origin(sender, found, "socket"), payload, were_waiting)

    async def serve(
        self, origin: Origin, request: dict[str, Any] | Typed, were_waiting: Collection[int]
    ) -> None:
        desk = self._desk
        try:
            await self._serve_once(origin, request, were_waiting)
        except (FoundryError, NotYet):
            raise
        except Exception as error:
            if self._courier.is_midway:
                raise
            if isinstance(error, JournalError):
                await self._stop_for(origin, error)
                return
            what, cause = RulesetFailure.blame(error)
            await desk.report_fault(what, cause)
            await refuse(
                desk,
                origin,
                Refusal(f"{what} failed, and changed nothing. The GM has the details.", "failed"),
            )

    async def _serve_once(
        self, origin: Origin, request: dict[str, Any] | Typed, were_waiting: Collection[int]
    ) -> None:
        desk = self._desk
        if self._repeat_answer(origin):
            return
        ask = self._put_off.pop(origin, None)
        if not (ask or desk.is_gm(origin.sender) or self._throttle.admits(origin.sender or "")):
            await self._slow_down(origin)
            return
        try:
            ask = ask or (understand(desk, request) if isinstance(request, Typed) else read_request(request))
            await self._dispatch_or_put_off(origin, ask, were_waiting)
        except Refusal as refusal:
            # Remembered, so that a retry that was delayed cannot succeed behind its sender's back.
            if origin.channel == "chat" or (ask and not _only_reads(ask)):
                desk.journal.answered([origin], refusal)
            await refuse(desk, origin, refusal)
        else:
            if (origin.channel == "chat" or not _only_reads(ask)) and not desk.journal.answer_to(origin):
                desk.journal.answered([origin])

    def _repeat_answer(self, origin: Origin) -> bool:
        desk = self._desk
        answer = desk.journal.answer_to(origin)
        if answer is None:
            elsewhere = (
                self.answered_elsewhere.get(request_digest(origin)) if self.answered_elsewhere else None
            )
            if elsewhere:
                reply(desk, origin, elsewhere[0], number=elsewhere[1])
            return elsewhere is not None
        number, refusal = answer
        if number in self._courier.rolling:
            raise NotYet
        if refusal:
            reply_with_refusal(desk, origin, refusal)
        elif number:
            reply_with_status(desk, origin, numbered(desk, number))
        else:
            reply(desk, origin, "ready")
        return True

    async def _dispatch_or_put_off(self, origin: Origin, ask: Ask, were_waiting: Collection[int]) -> None:
        try:
            await self._dispatch(origin, ask, were_waiting)
        except NotYet:
            if isinstance(ask, Ruling):
                # By the time that the dice have landed, "the latest" may be another action.
                number = meant(self._desk, ask.action, ask.number, origin.sender).number
                ask = ask.model_copy(update={"number": number})
            self._put_off[origin] = ask
            raise

    async def _dispatch(self, origin: Origin, ask: Ask, were_waiting: Collection[int]) -> None:
        desk, sender = self._desk, origin.sender
        match ask:
            case Act():
                await self._actions.ask(origin, ask)
            case Ruling(action="inspect"):
                desk.require_gm(sender, "look inside an action")
                reply(
                    desk,
                    origin,
                    "ready",
                    data=questions.inspect(desk, meant(desk, ask.action, ask.number, sender)),
                )
            case Ruling():
                await self._rulings.hear(origin, ask, were_waiting)
            case SheetAsk():
                await questions.sheet(desk, self._courier, origin, ask)
            case SettingsAsk():
                await house_rules.show_or_change(desk, origin, ask.values)
            case OnScene(action="menu"):
                reply(desk, origin, "ready", data=questions.menu(desk, sender, ask))
            case Ask(action="ping"):
                reply(desk, origin, "ready", data={"version": __version__})
            case _:
                card = (
                    lists.help_card(desk, sender, desk.scene_for(sender, ask.scene))
                    if isinstance(ask, OnScene)
                    else lists.pending_card(desk, sender)
                )
                await desk.whisper([sender] if sender else desk.gms, card)
                reply(desk, origin, "ready")

    async def _slow_down(self, origin: Origin) -> None:
        if origin.channel == "chat":
            self._desk.journal.answered([origin], _TOO_OFTEN)
        if self._is_time_to_warn(origin.sender):
            await refuse(self._desk, origin, _TOO_OFTEN)
        else:
            reply_with_refusal(self._desk, origin, _TOO_OFTEN)

    async def _stop_for(self, origin: Origin, error: JournalError) -> None:
        """An action that cannot be journalled is not made."""
        await self.warn_of(error)
        reason = "The bridge cannot use its journal, so it changes nothing until that is mended."
        await refuse(
            self._desk,
            origin,
            Refusal(f"{reason} {error if self._desk.is_gm(origin.sender) else ''}".strip(), "failed"),
        )

    async def warn_of(self, error: JournalError) -> None:
        if self._is_time_to_warn(None):
            await self._desk.warn_gm("Actions have stopped", str(error))

    def _is_time_to_warn(self, user: str | None) -> bool:
        now = time.monotonic()
        due = now - self._last_warned.get(user, now - _QUIET_SECONDS) >= _QUIET_SECONDS
        if due:
            self._last_warned[user] = now
        return due


def _only_reads(ask: Ask) -> bool:
    """Such a request leaves no trace, so a retry of it is answered afresh."""
    if isinstance(ask, SheetAsk):
        return ask.value is None
    return not ask.values if isinstance(ask, SettingsAsk) else ask.action in ("ping", "menu", "inspect")
