"""Works out all that an import will write, before any of it is written."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mechbridge.cli.documents import commonest_types, new_id
from mechbridge.cli.importing.reading import NOTHING_CHANGED, Entry, name_key, schema_of
from mechbridge.cli.schemas import Schema
from mechbridge.cli.troubles import Trouble
from mechbridge.foundry import Document, World
from mechbridge.referee.sheets import sheet_path
from mechbridge.referee.window import Window
from mechbridge.rules import Board, Ruleset, dig, fold, listed

_HOVERED_BY_ANYONE = 30
#: For a world with no actor to go by: most systems have a type of this name.
_LIKELIEST_TYPE = "character"


@dataclass(frozen=True)
class Step:
    entry: Entry
    #: As it was before.
    actor: Document
    sheet: Document
    #: What play has changed, as "key = value": that which is kept, and that whose part is gone.
    kept: list[str]
    lost: list[str]

    @property
    def actor_id(self) -> str:
        return str(self.actor["_id"])

    @property
    def before(self) -> Any:
        return sheet_of(self.actor, self.entry.ruleset)


@dataclass(frozen=True)
class Plan:
    new_actors: list[Document] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


def sheet_of(actor: Document | None, ruleset: Ruleset[Any]) -> Any:
    return dig(actor, sheet_path(ruleset))


def plan_import(
    entries: Sequence[Entry], world: World, rulesets: Mapping[str, Ruleset[Any]], actor_type: str | None
) -> Plan:
    named: dict[str, list[Document]] = {}
    for actor in world.actors.values():
        named.setdefault(name_key(actor.get("name") or ""), []).append(actor)
    types = {
        id: _actor_type(world, rulesets[id], rulesets, actor_type) for id in {e.ruleset.id for e in entries}
    }
    plan = Plan()
    mistakes: list[str] = []
    for entry in entries:
        actors = named.setdefault(name_key(entry.name), [])
        if not actors:
            actors.append(_new_actor(entry.name, types[entry.ruleset.id]))
            plan.new_actors.append(actors[0])
        try:
            plan.steps.append(_step(entry, actors))
        except Trouble as trouble:
            mistakes += trouble.args
    if mistakes:
        raise Trouble(*mistakes, NOTHING_CHANGED)
    return plan


def refreshed(plan: Plan, world: World) -> Plan:
    """The plan, with whatever play has changed since it was made."""
    if gone := [step.entry.name for step in plan.steps if step.actor_id not in world.actors]:
        raise Trouble(f"Foundry has no actor {listed(gone)} under the id that the import expected.")
    return Plan(plan.new_actors, [_step(step.entry, [world.actors[step.actor_id]]) for step in plan.steps])


def _actor_type(
    world: World, ruleset: Ruleset[Any], rulesets: Mapping[str, Ruleset[Any]], asked: str | None
) -> str:
    """That of the ruleset's other units or, failing that, one that no other ruleset takes for its own."""
    actors = list(world.actors.values())
    if asked:
        return next((type for type in commonest_types(actors) if fold(type) == fold(asked)), asked.strip())
    fellows = [actor for actor in actors if sheet_of(actor, ruleset)]
    free = (actor for actor in actors if not _is_read(world, actor, rulesets))
    return (
        commonest_types(fellows) or commonest_types(free) or commonest_types(actors) or [_LIKELIEST_TYPE]
    )[0]


def _is_read(world: World, actor: Document, rulesets: Mapping[str, Ruleset[Any]]) -> bool:
    unit = Board(Window(world, None)).actor(actor["_id"])
    return any(unit and ruleset.reads(unit) for ruleset in rulesets.values() if not ruleset.sheet)


def _new_actor(name: str, type: str) -> Document:
    token = {"name": name, "actorLink": True, "displayName": _HOVERED_BY_ANYONE}
    return {"_id": new_id(), "name": name, "type": type, "prototypeToken": token}


def _step(entry: Entry, actors: list[Document]) -> Step:
    if len(actors) > 1:
        raise Trouble(f"{entry.name}: the world has {len(actors)} actors of this name; rename all but one.")
    before = sheet_of(actors[0], entry.ruleset)
    state = _State()
    table = state.carried(entry.table, before, schema_of(entry.model), "")
    try:
        sheet = entry.sheet_from(table)
    except Trouble as trouble:
        cause = f"That is with {', '.join(state.kept)} kept from the world; give other values in the file."
        raise Trouble(*(f"{line} {cause}" for line in trouble.args)) from None
    return Step(entry, actors[0], sheet, state.kept, state.lost)


class _State:
    """Carries what play has changed into the file's sheet, so that an import heals nobody."""

    def __init__(self) -> None:
        self.kept: list[str] = []
        self.lost: list[str] = []

    def carried(
        self, table: Document, held: Any, schema: Schema, path: str, *, within: bool = False
    ) -> Document:
        table = dict(table)
        spellings = {fold(key): key for key in (*schema.fields, *table)}
        for old_key, value in held.items() if isinstance(held, dict) else ():
            key = old_key if old_key in table else spellings.get(fold(old_key)) or str(old_key)
            child, place = schema.child(key), f"{path}{key}"
            is_state = within or child.is_state
            if isinstance(table.get(key), dict):
                table[key] = self.carried(table[key], value, child, f"{place}.", within=is_state)
            elif table.get(key, "") != "" or value is None:
                continue
            elif is_state:
                table[key] = value
                self.kept += _played(value, child, place, within=True)
            elif key in schema.fields and not child.node.get("required"):
                if inner := self.carried({}, value, child, f"{place}."):
                    table[key] = inner
            else:
                self.lost += _played(value, child, place, within=False)
        return table


def _played(value: Any, schema: Schema, path: str, *, within: bool) -> Iterator[str]:
    """The state in `value` that is not at rest."""
    within = within or schema.is_state
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _played(each, schema.child(key), f"{path}.{key}", within=within)
    elif within and value and value != schema.node.get("default"):
        yield f"{path} = {json.dumps(value, ensure_ascii=False)}"
