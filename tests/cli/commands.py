"""Runs `mechbridge` in this process, with the practice table in a thread beside it."""

import asyncio
import threading
from typing import Literal

from click.testing import CliRunner
from pydantic import Field, model_validator

from mechbridge.cli import main
from mechbridge.rules import Ruleset, Strict

STATE = {"state": True}


def mechbridge(*arguments, input=None, env=None):
    return CliRunner().invoke(main, [str(each) for each in arguments], input, env, catch_exceptions=False)


class Elsewhere:
    """An event loop in another thread, since a command runs its own in this one."""

    def __init__(self):
        self.loop, self.done = asyncio.new_event_loop(), asyncio.Event()
        self.thread = threading.Thread(target=self._serve)
        self.thread.start()

    def _serve(self):
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self.done.wait())

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(30)

    def close(self):
        self.loop.call_soon_threadsafe(self.done.set)
        self.thread.join()


class Gun(Strict):
    calibre: int
    side: Literal["port", "starboard"] = "port"
    jammed: int = Field(0, json_schema_extra=STATE)


class Spent(Strict):
    rum: int = 0
    shot: int = 0


class Ship(Strict):
    hull: int = Field(ge=1)
    top_speed: int = 0
    holes: int = Field(0, json_schema_extra=STATE)
    spent: Spent = Field(Spent(), json_schema_extra=STATE)
    guns: dict[str, Gun] = Field(default_factory=dict)

    @model_validator(mode="after")
    def afloat(self):
        if self.holes > self.hull:
            raise ValueError("it has more holes than hull")
        return self


class Weather(Strict):
    wind: bool = Field(True, description="Wind matters.", json_schema_extra={"ask": "Is there wind?"})
    sea: Literal["calm", "rough"] = Field("calm", json_schema_extra={"ask": "How is the sea?"})
    knots: int = 5
    ports: list[str] = Field(default_factory=list)


#: A game that the bridge has never heard of.
SHIPS = Ruleset(
    id="tall-ships",
    title="Tall Ships",
    reads=lambda unit: unit.get("flags.mechbridge.tall-ships") is not None,
    actions=[],
    steps=[],
    settings=Weather,
    sheet=Ship,
)
