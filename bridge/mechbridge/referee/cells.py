"""Where a cell is in the world, and its present value."""

from collections.abc import Iterable
from typing import Any

from mechbridge.lookup import Lookup
from mechbridge.rules.changes import Cell, Change
from mechbridge.rules.sandbox import Sandbox
from mechbridge.world import Document, World


def holder(world: World, cell: Cell) -> Document | None:
    """The document that an update of this cell goes to."""
    parent, _, child = cell.name.partition(".")
    if cell.kind == "position":
        return world.tokens(parent).get(child)
    if cell.kind == "defeated":
        return _with_id(world.combats.get(parent, {}).get("combatants"), child)
    return field_holder(world.actor(cell.actor), cell)


def field_holder(actor: Document | None, cell: Cell) -> Document | None:
    return _with_id(actor.get("items"), cell.item) if actor and cell.kind == "field" and cell.item else actor


def present(world: World, change: Change) -> Any:
    return Sandbox(Lookup(world, scene_of(change.cell))).present(change)


def uuids_of(world: World, scene: str | None, tokens: Iterable[str | None]) -> set[str]:
    """The uuids for what a request names, which may be uuids already."""
    return {world.actor_uuid(scene or "", each) or each for each in tokens if each}


def scene_of(cell: Cell) -> str | None:
    """Only a position belongs to one."""
    return cell.name.partition(".")[0] if cell.kind == "position" else None


def _with_id(documents: list[Document] | None, wanted: str) -> Document | None:
    return next((each for each in documents or () if each.get("_id") == wanted), None)
