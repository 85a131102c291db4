"""Reads a cell's present value from the mirror."""

from typing import Any

from mechbridge.foundry import Document, World
from mechbridge.rules import dig
from mechbridge.rules.changes import Cell, Change
from mechbridge.rules.documents import effects_with

GONE = object()
"""The value of a cell whose token, actor, item or combatant has been deleted."""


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
    cell, document = change.cell, holder(world, change.cell)
    if document is None:
        return GONE
    match cell.kind:
        case "field":
            return dig(document, cell.name, 0 if change.gauge else None)
        case "item":
            return _with_id(document.get("items"), cell.item)
        case "status":
            return effects_with(document, cell.name)
        case "position":
            return [document.get("x"), document.get("y")]
        case "defeated":
            return bool(document.get("defeated"))


def _with_id(documents: list[Document] | None, wanted: str) -> Document | None:
    return next((each for each in documents or () if each.get("_id") == wanted), None)
