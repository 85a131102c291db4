"""Sheets that a ruleset keeps in an actor's flags, for a game that has no Foundry system."""

from typing import Any

from pydantic import ValidationError

from mechbridge.lookup import Lookup
from mechbridge.rules import Board, Document, Refusal, Request, Ruleset, SheetEdited, dig
from mechbridge.rules.changes import Change
from mechbridge.rules.errors import FormRefusal
from mechbridge.rules.faults import Fault, fault_of
from mechbridge.rules.resolution import changes_on, open_fight
from mechbridge.settings import Settings
from mechbridge.world import World

#: The validation context of a sheet that is about to be stored. Its model may then be stricter.
SAVING = {"saving": True}
_MOST_FAULTS_TOLD = 5


def sheet_path(ruleset: Ruleset[Any]) -> str:
    return f"flags.mechbridge.{ruleset.id}"


def sheet_of(actor: Document | None, ruleset: Ruleset[Any]) -> Any:
    return dig(actor, sheet_path(ruleset))


def sheet_changes(
    world: World, ruleset: Ruleset[Any], settings: Settings, request: Request, sheet: Document
) -> list[Change]:
    """What saving `sheet` on the request's token comes to, with the ruleset's own tidying."""
    board = Board(Lookup(world, request.scene), request.sender, private=True)
    fight = open_fight(ruleset, request, board, settings.of(ruleset.id))
    unit, before = fight.unit, fight.unit.document
    if ruleset.sheet is None:
        raise Refusal(f"{ruleset.title} uses the Foundry system's own sheets.", "invalid")
    try:
        model = ruleset.sheet.model_validate(sheet, context=SAVING)
    except ValidationError as error:
        faults = {fault_of(ruleset.sheet, each): each["loc"] for each in error.errors()}
        told = "; ".join(map(str, list(faults)[:_MOST_FAULTS_TOLD]))
        located = [_located(*each) for each in faults.items()]
        raise FormRefusal(f"The sheet of {unit} was not saved: {told}.", located) from None
    unit.store(sheet_path(ruleset), model.model_dump(mode="json", by_alias=True, exclude_unset=True), "sheet")
    if ruleset.notice:
        list(ruleset.notice(SheetEdited(before, unit.document), fight))
    return changes_on(board)


def _located(fault: Fault, path: tuple[str | int, ...]) -> Document:
    """Its text stands beside the field, which it need not name."""
    text = (fault.kind == "wrong" and fault.cure) or str(fault)
    return {"path": [key for key in path if key != "[key]"], "text": f"{text[:1].upper()}{text[1:]}."}
