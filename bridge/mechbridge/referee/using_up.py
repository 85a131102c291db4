"""Whether a player still has the item or the pool that an option on an earlier action would use."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from mechbridge.referee.blame import RulesetFailure
from mechbridge.referee.journal.record import Record
from mechbridge.referee.resolving import Resolver
from mechbridge.referee.settling import settle
from mechbridge.rules import Option, Refusal, Reserve, dig
from mechbridge.rules.changes import Cell
from mechbridge.rules.sandbox import Sandbox
from mechbridge.rules.steps import Taken
from mechbridge.world import World


def without_spent(world: World, record: Record, choices: list[Taken]) -> list[Taken]:
    """A reserve that the action itself drew on does not count: the choice may be what prevents that."""

    def is_spent(reserve: Reserve | None) -> bool:
        if reserve is None or any(
            each.cell == Cell("field", reserve.actor, reserve.path) for each in record.written
        ):
            return False
        actor = world.actor(reserve.actor)
        now, empty = dig(actor, reserve.path), reserve.empty
        return now is not None and str(now) == str(dig(actor, empty) if isinstance(empty, str) else empty)

    return _keeping(
        choices,
        lambda choice: [o for o in choice.options if not is_spent((choice.paid_from or {}).get(o.id))],
    )


def without_lost_items(resolver: Resolver, record: Record, choices: list[Taken]) -> list[Taken]:
    def left(choice: Taken) -> list[Option]:
        had = dig(record.inputs.get(f"actor {choice.owner}"), "items")
        if had == dig(resolver.world.actor(choice.owner or ""), "items"):
            return choice.options
        with suppress(Refusal, RulesetFailure):
            if now := _with_items_now(resolver, record, choice):
                return [each for each in choice.options if any(each.id == other.id for other in now.options)]
        return []

    return _keeping(choices, left)


def _keeping(choices: list[Taken], left: Callable[[Taken], list[Option]]) -> list[Taken]:
    """A choice that is down to one option is none."""
    pairs = ((choice, left(choice)) for choice in choices)
    return [
        choice if options == choice.options else replace(choice, options=options)
        for choice, options in pairs
        if len(options) > 1
    ]


def _with_items_now(resolver: Resolver, record: Record, choice: Taken) -> Taken | None:
    """What the action itself did to an item does not count: the choice may be what prevents it."""
    now, name = Sandbox(resolver.lookup(record.terms.request.scene)), f"actor {choice.owner}"
    now.apply(settle([each for each in record.written if each.cell.item], [], now.present).writes)
    actor = now("actor", choice.owner or "")
    if not actor or not record.inputs.get(name):
        return None
    # Only an item that is itself an option counts as it is now. Any other need merely still be there.
    has = {item["_id"]: item for item in actor.get("items") or ()}
    offered = {each.id for each in choice.options}
    had = [item for item in record.inputs[name].get("items") or () if item["_id"] in has]
    items = [has[item["_id"]] if item["_id"] in offered else item for item in had]
    inputs = record.inputs | {name: record.inputs[name] | {"items": items}}
    return resolver.as_it_was(replace(record, inputs=inputs), record.terms).resolution.step(choice.key)
