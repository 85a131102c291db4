"""The odds of an attack, and the forecast of a fight."""

import secrets
import time
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import Field

from mechbridge import odds
from mechbridge.cards import Card
from mechbridge.odds import Forecast, ForecastOptions, Game, Odds, Work
from mechbridge.referee.admitting import read_pins
from mechbridge.referee.blame import blaming
from mechbridge.referee.chat.offers import button
from mechbridge.referee.chat.speaking import Chat
from mechbridge.referee.contract import ActionPayload, Payload, Text
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.long_work import Task
from mechbridge.referee.services import Services
from mechbridge.rules import Audience, Document, Refusal, Ruleset
from mechbridge.rules.errors import read_options
from mechbridge.rules.pins import THE_GM

T = TypeVar("T")
_FORECAST = "forecast"
_STOP = button("Stop", "cancel-forecast", "!forecast cancel")
_PROGRESS_SECONDS = 1.5


class OddsPayload(ActionPayload):
    quiet: bool = False
    hit_only: bool = False


class ForecastPayload(Payload):
    scene: Text | None = None
    options: dict[Text, Any] = Field(default_factory=dict)


async def attack_odds(services: Services, origin: Origin, payload: OddsPayload) -> Task:
    resolver, chat = services.resolver, services.chat
    attack = payload.model_copy(update={"action": odds.ATTACK})
    ruleset, request = services.starter.admit(origin.sender, attack)
    # A player may ask "what if" of any step, since nothing comes of it.
    pins = {key: pin for key, pin in read_pins(ruleset, request, payload.pins, THE_GM).items() if pin}
    game, look = Game(ruleset, resolver.settings.of(ruleset.id)), resolver.lookup(request.scene)
    audience = services.people.audience(origin.sender)

    async def tell(found: Odds) -> Document:
        card = Card(audience, f"Odds: {found.title or 'Attack'}", odds.odds_lines(found), ruleset.id)
        data = odds.odds_data(found, audience)
        if payload.quiet:
            chart = replace(card, title="", lines=odds.harm_lines(found))
            return data | {"html": chat.cards.draw(chart) if chart.lines else ""}
        await chat.whisper(origin.sender, card)
        return data

    names = resolver.settings.own.names
    work = _blamed(ruleset, odds.odds(game, look, request, pins, names, hit_only=payload.hit_only))
    # Its first piece reads the units as they are now, and makes the attack's own refusals.
    next(work)
    return Task("answer", work, tell)


async def forecast(services: Services, origin: Origin, payload: ForecastPayload) -> Task:
    resolver = services.resolver
    if _running_forecast(services):
        raise Refusal("A forecast is under way. Wait for it, or type !forecast cancel.", "limit")
    given = {name: value for name, value in payload.options.items() if value not in (None, "")}
    options = read_options(ForecastOptions, given)
    look = resolver.lookup(services.people.scene_for(origin.sender, payload.scene))
    game = odds.game_on(look, odds.games_of(resolver.rulesets, resolver.settings))
    with blaming(game.ruleset):
        fights = Forecast(game, look, options, secrets.randbelow(10**6))
    card = _ForecastCard(services.chat, origin.sender, fights, game.ruleset.id)
    return Task(
        _FORECAST, _blamed(game.ruleset, fights.play()), card.finish, card.show_progress, card.withdraw
    )


async def stop_forecast(services: Services, origin: Origin, _: Payload) -> None:
    task = _running_forecast(services)
    if task is None:
        raise Refusal("No forecast is under way.", "stale")
    task.stopped = True


def _running_forecast(services: Services) -> Task | None:
    return next((task for task in services.long_work.running.values() if task.name == _FORECAST), None)


def _blamed(ruleset: Ruleset[Any], work: Work[T]) -> Work[T]:
    with blaming(ruleset):
        return (yield from work)


class _ForecastCard:
    """One whisper, which shows the progress of a long forecast and is then edited into its result."""

    def __init__(self, chat: Chat, gm: str | None, forecast: Forecast, ruleset: str) -> None:
        self._chat, self._gm, self._forecast, self._ruleset = chat, gm, forecast, ruleset
        self._id: str | None = None
        self._due = time.monotonic() + _PROGRESS_SECONDS / 3

    async def show_progress(self) -> None:
        if time.monotonic() < self._due:
            return
        card = Card(
            Audience.GM, "Forecast", odds.progress_lines(self._forecast), self._ruleset, buttons=[_STOP]
        )
        if self._id:
            await self._chat.edit(self._id, card)
        else:
            self._id = await self._chat.whisper(self._gm, card)
        self._due = time.monotonic() + _PROGRESS_SECONDS

    async def finish(self, _: None) -> Document:
        card = Card(Audience.GM, "Forecast", odds.forecast_lines(self._forecast), self._ruleset)
        if not (self._id and await self._chat.edit(self._id, card)):
            await self._chat.whisper(self._gm, card)
        return odds.forecast_data(self._forecast)

    async def withdraw(self) -> None:
        if self._id:
            await self._chat.edit(self._id, None)
