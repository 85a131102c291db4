"""Turns changes into Foundry's writes, each recognisable afterwards.

Foundry has no compare-and-set, so an update carries its parcel's mark in `flags.mechbridge.write`, and a new
document has an id that was chosen beforehand. Whether a parcel landed can then be read from the world.
A mark opens with a stamp of the request behind it, which a bridge with another journal can recognise.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from mechbridge.foundry import Document, World, Write, replacing
from mechbridge.referee.delivery.cells import GONE, holder, present
from mechbridge.rules import dig
from mechbridge.rules.changes import Change
from mechbridge.rules.documents import with_value

MARK = "flags.mechbridge.write"
_STAMP_LENGTH = 8
_ALWAYS_SHOWN = 2  # From v14, an effect's icon is otherwise shown only while it has a duration.


def new_id() -> str:
    """A random document id."""
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Parcel:
    """The changes to one document."""

    changes: list[Change]
    mark: str

    @property
    def actor(self) -> str:
        return self.changes[0].cell.actor

    @property
    def is_marked(self) -> bool:
        """Whether the world will show that it landed, whatever is done to the value afterwards."""
        return self.changes[0].cell.kind not in ("item", "status")

    def is_on(self, document: Document | None) -> bool:
        return bool(dig(document, MARK) == self.mark)

    def landed(self, world: World) -> bool:
        change = self.changes[0]
        if not self.is_marked:
            now = present(world, change)
            return now is not GONE and change.same(now, change.after)
        return self.is_on(holder(world, change.cell))

    def write(self, world: World) -> Write:
        change = self.changes[0]
        cell = change.cell
        parent, _, child = cell.name.partition(".")
        match cell.kind:
            case "field" if cell.item:
                update = {"_id": cell.item, **self._fields(world)}
                return Write("Item", "update", world.embedded_parent(cell.actor), [update])
            case "field":
                return world.actor_update(cell.actor, self._fields(world))
            case "position":
                place = self._marked({"_id": child, "x": change.after[0], "y": change.after[1]})
                return Write("Token", "update", f"Scene.{parent}", [place])
            case "defeated":
                mark = self._marked({"_id": child, "defeated": change.after})
                return Write("Combatant", "update", f"Combat.{parent}", [mark])
            case "item":
                return self._embedded(world, "Item", [change.after or change.before])
            case "status":
                return self._embedded(world, "ActiveEffect", change.after or change.before)

    def _fields(self, world: World) -> Document:
        document = holder(world, self.changes[0].cell) or {}
        roots = {change.cell.name.partition(".")[0] for change in self.changes}
        old = new = {root: document[root] for root in roots if root in document}
        for change in self.changes:
            new = with_value(new, change.cell.name, change.after)
        return self._marked(replacing(old, new, world.generation))

    def _marked(self, update: Document) -> Document:
        return with_value(update, MARK, self.mark)

    def _embedded(self, world: World, kind: str, documents: list[Document]) -> Write:
        parent = world.embedded_parent(self.actor)
        if not self.changes[0].after:
            return Write(kind, "delete", parent, [each.get("_id", self.mark) for each in documents])
        shown = {"showIcon": _ALWAYS_SHOWN} if kind == "ActiveEffect" and world.generation >= 14 else {}
        fresh = [each if "_id" in each else {**each, **shown, "_id": self.mark} for each in documents]
        return Write(kind, "create", parent, [_without_stats(each) for each in fresh])


def _without_stats(document: Document) -> Document:
    return {key: value for key, value in document.items() if key != "_stats"}


def bears_stamp(actor: Document | None, stamp: str) -> bool:
    documents = [actor, *(actor.get("items") or ())] if actor else []
    return any(str(dig(each, MARK)).startswith(stamp[:_STAMP_LENGTH]) for each in documents)


def parcels_of(changes: Iterable[Change], stamp: str = "") -> list[Parcel]:
    by_document: dict[Any, list[Change]] = {}
    for change in changes:
        if change.moves:
            cell = change.cell
            by_document.setdefault((cell.actor, cell.item) if cell.kind == "field" else cell, []).append(
                change
            )
    # An actor's own update goes first: on v14 it is what gives an untouched token its delta.
    ordered = sorted(
        by_document.values(), key=lambda each: each[0].cell.kind != "field" or bool(each[0].cell.item)
    )
    opening = stamp[:_STAMP_LENGTH]
    return [Parcel(each, opening + new_id()[len(opening) :]) for each in ordered]


def batched(world: World, parcels: Iterable[Parcel]) -> list[tuple[Write, list[Parcel]]]:
    """The fewest writes that carry these parcels: all of a mech's parts go in one."""
    batches: dict[tuple[str, str, str | None], tuple[Write, list[Parcel]]] = {}
    for parcel in parcels:
        write = parcel.write(world)
        key = write.type, write.action, write.parent
        first, others = batches.get(key) or (replace(write, payload=[]), [])
        batches[key] = first, [*others, parcel]
        first.payload.extend(write.payload)
    return list(batches.values())
