"""Whether a player still has the item or the pool that an option on an earlier action would use."""

from dataclasses import replace

from mechbridge.referee.cells import present
from mechbridge.referee.journal.record import Record
from mechbridge.referee.people import People
from mechbridge.referee.resolving import Resolver
from mechbridge.referee.settling import settle
from mechbridge.rules import Refusal, whole_number
from mechbridge.rules.changes import Change
from mechbridge.rules.pins import Pin
from mechbridge.rules.sandbox import Sandbox
from mechbridge.rules.steps import Taken


def options_left(resolver: Resolver, people: People, record: Record, choice: Taken) -> list[str]:
    def is_theirs(uuid: str) -> bool:
        return uuid == choice.owner or any(people.owns(user, uuid) for user in choice.players)

    def is_spent(option: str) -> bool:
        reached = {each.cell: each.after for each in record.resolution.changes}
        return any(
            _is_exhausted(each, reached.get(each.cell, each.before), present(resolver.world, each))
            for each in _changes_with(resolver, record, choice.key, option)
            if is_theirs(each.cell.actor)  # Another's pool might give the dice away.
        )

    now = _with_items_now(resolver, record, choice)
    return (
        [each.id for each in now.options if each.id == choice.value or not is_spent(each.id)] if now else []
    )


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


def _changes_with(resolver: Resolver, record: Record, key: str, option: str) -> list[Change]:
    terms = replace(record.terms, pins=record.terms.pins | {key: Pin(option, "")})
    try:
        return resolver.as_it_was(record, terms).resolution.changes
    except Refusal:
        return []  # Whoever presses it is told why.


def _is_exhausted(change: Change, reached: object, now: object) -> bool:
    """Whether `change` draws more than the action has `reached` on a pool that is `now` at its end."""
    gauge, (first, last, reached, now) = (
        change.gauge,
        map(whole_number, (change.before, change.after, reached, now)),
    )
    if (
        not gauge
        or gauge.brink is not None
        or first is None
        or last is None
        or reached is None
        or now is None
    ):
        return False
    if last < min(first, reached):
        return now <= gauge.low
    return last > max(first, reached) and gauge.high is not None and now >= gauge.high
