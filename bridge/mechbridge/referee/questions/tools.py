"""What a GM would otherwise need a terminal for: checking sheets, the log, and files of units."""

import base64
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from pydantic import Field

from mechbridge import rosters
from mechbridge.referee.checkup import checkup
from mechbridge.referee.contract import Payload, Text
from mechbridge.referee.ids import request_digest
from mechbridge.referee.journal.log import LogFormat, log_of
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.services import Services
from mechbridge.rules import Audience, Document, Refusal
from mechbridge.rules.secrecy import reveal
from mechbridge.world import Disconnected

_MOST_MISTAKES = 30


class LogPayload(Payload):
    format: LogFormat = "text"
    last: int | None = Field(None, ge=1)


class ImportPayload(Payload):
    name: Text
    content: str
    apply: bool = False


class ExportPayload(Payload):
    format: Text = rosters.FORMATS[0]


async def check_sheets(services: Services, origin: Origin, _: Payload) -> Document:
    return asdict(checkup(services.world, services.resolver.rulesets, services.resolver.settings))


async def read_log(services: Services, origin: Origin, payload: LogPayload) -> Document:
    return {"text": "\n".join(log_of(services.journal, payload.last, format=payload.format))}


async def export_file(services: Services, origin: Origin, payload: ExportPayload) -> Document:
    with _as_refusal():
        name, text = rosters.export_roster(services.world, services.resolver.rulesets, payload.format.lower())
    return {"name": name, "text": text}


async def import_file(services: Services, origin: Origin, payload: ImportPayload) -> Document:
    if payload.apply:
        return {"lines": await _import_once(services, origin, payload)}
    with _as_refusal():
        return {"lines": _plan(services, payload).lines(done=False)}


async def _import_once(services: Services, origin: Origin, payload: ImportPayload) -> list[str]:
    """What it said is kept whole, since a retry is owed the same lines."""
    journal, digest = services.journal, request_digest(origin)
    lines: list[str] | None = journal.note(f"import {digest}")
    if lines is None:
        try:
            with _as_refusal():
                lines = await _carry_out(services, _plan(services, payload), digest)
        except Refusal as refusal:
            await journal.answered([origin], refusal)
            raise
        await journal.keep_note(f"import {digest}", lines)
    return lines


def _plan(services: Services, payload: ImportPayload) -> rosters.Plan:
    try:
        content = base64.b64decode("".join(payload.content.split()), validate=True)
    except ValueError:
        raise Refusal("The file did not arrive whole: its content must be base64.", "invalid") from None
    world, rulesets = services.world, services.resolver.rulesets
    return rosters.plan_import(rosters.read_roster(payload.name, content, rulesets, world), world, rulesets)


async def _carry_out(services: Services, plan: rosters.Plan, digest: str) -> list[str]:
    # A retry asks for the same ids, so that a create which is still on its way cannot double an actor.
    for actor in plan.new_actors:
        id = hashlib.blake2b(f"{digest} {actor['name']!a}".encode(), digest_size=8).hexdigest()
        if id not in services.world.actors:
            actor["_id"] = id
    units = [f"Actor.{step.actor_id}" for step in plan.steps]
    services.waiting.wait_for_dice(units)
    done = await rosters.carry_out(plan, services.world, services.resolver.settings, services.link.write)
    services.waiting.touch(units)
    return done.lines(done=True)


@contextmanager
def _as_refusal() -> Iterator[None]:
    try:
        yield
    except rosters.RosterError as error:
        if isinstance(error.__cause__, Disconnected):
            raise error.__cause__ from None
        said = [reveal(str(each), Audience.GM) for each in error.args]
        if len(said) > _MOST_MISTAKES + 2:
            said[_MOST_MISTAKES:-1] = [f"There are {len(said) - _MOST_MISTAKES - 1} more mistakes."]
        raise Refusal("\n".join(said), "invalid") from None
