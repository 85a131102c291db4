"""Carries out a plan whole, or takes back every part of it.

Foundry has no transaction across requests, so the result is read back. What is to be taken back is also found
by reading, since a write whose answer was lost may have been saved.
"""

import asyncio
from contextlib import suppress

from mechbridge.cli.importing.planning import Plan, Step, refreshed, sheet_of
from mechbridge.cli.importing.reading import NOTHING_CHANGED
from mechbridge.cli.terminal import complain
from mechbridge.cli.troubles import Trouble
from mechbridge.foundry import (
    Disconnected,
    FoundryError,
    Link,
    Login,
    Write,
    WriteRefused,
    connect,
    replacing,
)
from mechbridge.foundry.world import by_id
from mechbridge.referee import save_sheets
from mechbridge.rules import Refusal, listed
from mechbridge.settings import Settings


async def carry_out(plan: Plan, link: Link, login: Login, settings: Settings) -> Plan:
    """Gives the plan as it was carried out."""
    begun = Plan(plan.new_actors, [step for step in plan.steps if step.actor in plan.new_actors])
    try:
        await _create(plan, link)
        # A hit may have landed while the new actors were made.
        begun = plan = refreshed(plan, link.world)
        await _save(plan, link, settings)
    except (FoundryError, Refusal, Trouble) as fault:
        causes = [f"Foundry refused a sheet ({fault})."] if isinstance(fault, WriteRefused) else fault.args
        raise Trouble(*causes, await _take_back(begun, link, login)) from fault
    except BaseException:
        complain(await _take_back(begun, link, login))
        raise
    return plan


async def _create(plan: Plan, link: Link) -> None:
    if not plan.new_actors:
        return
    try:
        await link.write(Write("Actor", "create", None, plan.new_actors))
    except WriteRefused as refusal:
        types = listed({actor["type"] for actor in plan.new_actors})
        raise Trouble(
            f"Foundry would not create actors of type {types} ({refusal}). Name another type with "
            "--actor-type, or create the actors in Foundry first."
        ) from refusal


async def _save(plan: Plan, link: Link, settings: Settings) -> None:
    for ruleset in {step.entry.ruleset.id: step.entry.ruleset for step in plan.steps}.values():
        sheets = {
            f"Actor.{step.actor_id}": step.sheet for step in plan.steps if step.entry.ruleset is ruleset
        }
        await save_sheets(link, ruleset, settings, sheets)
    stored = await asyncio.gather(*(link.get("Actor", step.actor_id) for step in plan.steps))
    for step, actor in zip(plan.steps, stored, strict=True):
        # The mirror has the write, and also any hit that has landed since.
        acknowledged = sheet_of(link.world.actors.get(step.actor_id), step.entry.ruleset)
        if not actor or sheet_of(actor, step.entry.ruleset) not in (step.sheet, acknowledged):
            raise Trouble(f"Foundry accepted the sheet of {step.entry.name}, but did not save it.")


async def _take_back(plan: Plan, link: Link, login: Login) -> str:
    """Tells how the world is left."""
    with suppress(FoundryError):
        try:
            return await _restore(plan, link)
        except Disconnected:
            async with await connect(login) as fresh:
                if fresh.world.id == link.world.id:
                    return await _restore(plan, fresh)
    return _not_taken_back(plan.steps)


async def _restore(plan: Plan, link: Link) -> str:
    for step in plan.steps:
        for write in await _undoing(step, plan, link):
            with suppress(WriteRefused):
                await link.write(write)
    left = [step for step in plan.steps if await _undoing(step, plan, link)]
    return _not_taken_back(left) if left else NOTHING_CHANGED


async def _undoing(step: Step, plan: Plan, link: Link) -> list[Write]:
    """The writes that would put this actor back."""
    now = await link.get("Actor", step.actor_id)
    if now and any(actor["_id"] == step.actor_id for actor in plan.new_actors):
        return [Write("Actor", "delete", None, [step.actor_id])]
    if now is None or sheet_of(now, step.entry.ruleset) == step.before:
        return []
    # The ruleset's tidying went with the sheet: a token bar under `system`, and status icons.
    held, wanted = ({key: actor.get(key) or {} for key in ("system", "flags")} for actor in (now, step.actor))
    change = replacing(held, wanted, link.world.generation) | {"_id": step.actor_id}
    icons, old_icons = by_id(now.get("effects")), by_id(step.actor.get("effects"))
    parent = f"Actor.{step.actor_id}"
    writes = [
        Write("ActiveEffect", "delete", parent, [id for id in icons if id not in old_icons]),
        Write("ActiveEffect", "create", parent, [icon for id, icon in old_icons.items() if id not in icons]),
        Write("Actor", "update", None, [change]),
    ]
    return [write for write in writes if write.payload]


def _not_taken_back(steps: list[Step]) -> str:
    names = listed(step.entry.name for step in steps)
    return f"The import could not be taken back for certain: look at {names}, or import again."
