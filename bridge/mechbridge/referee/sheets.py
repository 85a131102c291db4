"""Sheets that a ruleset keeps in an actor's flags, for a game that has no Foundry system."""

import asyncio
from collections.abc import Mapping
from typing import Any

from mechbridge.foundry import Document, Link, World
from mechbridge.referee.actions.judging import blaming
from mechbridge.referee.delivery.parcels import batched, parcels_of
from mechbridge.referee.window import Window
from mechbridge.rules import Board, Refusal, Request, Ruleset, SheetEdited, validated
from mechbridge.rules.changes import Change
from mechbridge.rules.resolution import changes_on, open_fight
from mechbridge.settings import Settings


def sheet_path(ruleset: Ruleset[Any]) -> str:
    return f"flags.mechbridge.{ruleset.id}"


def sheet_changes(
    world: World, ruleset: Ruleset[Any], settings: Settings, request: Request, sheet: Document
) -> list[Change]:
    """What saving `sheet` on the request's token comes to, with the ruleset's own tidying."""
    board = Board(Window(world, request.scene), request.sender, private=True)
    with blaming(ruleset):
        fight = open_fight(ruleset, request, board, settings.of(ruleset.id))
        unit, before = fight.unit, fight.unit.document
        if ruleset.sheet is None:
            raise Refusal(f"{ruleset.title} uses the Foundry system's own sheets.", "invalid")
        model = validated(ruleset.sheet, sheet, f"The sheet of {unit} has a mistake")
        unit.set(
            sheet_path(ruleset), model.model_dump(mode="json", by_alias=True, exclude_unset=True), "sheet"
        )
        if ruleset.notice:
            list(ruleset.notice(SheetEdited(before, unit.document), fight))
    return changes_on(board)


async def save_sheets(
    link: Link, ruleset: Ruleset[Any], settings: Settings, sheets: Mapping[str, Document]
) -> None:
    """Replace the sheets of world actors, by uuid. One request carries them all."""
    changes = [
        change
        for uuid, sheet in sheets.items()
        for change in sheet_changes(link.world, ruleset, settings, Request("sheet", token=uuid), sheet)
    ]
    writes = [write for write, _ in batched(link.world, parcels_of(changes))]
    if writes:
        await link.write(writes[0])
        await asyncio.gather(*map(link.write, writes[1:]))
