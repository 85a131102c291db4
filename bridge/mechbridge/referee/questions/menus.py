"""Answers the companion module's questions, so that it can draw its dialogs without knowing any game."""

from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, ValidationError

from mechbridge.referee.admitting import spoken, unit_on
from mechbridge.referee.blame import blaming
from mechbridge.referee.contract import ScenePayload, Text
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.resolving import Resolver
from mechbridge.referee.services import Services
from mechbridge.rosters import sheet_changes, sheet_path
from mechbridge.rules import Audience, Entry, Refusal, Request, Ruleset, Unit
from mechbridge.rules.secrecy import reveal
from mechbridge.rules.units import OWNER
from mechbridge.world import Document


class SheetPayload(ScenePayload):
    ruleset: Text
    value: dict[str, Any] | None = None


async def menu(services: Services, origin: Origin, payload: ScenePayload) -> Any:
    resolver, sender = services.resolver, origin.sender
    scene = services.people.scene_for(sender, payload.scene)
    unit = _own_unit(resolver, scene, payload.token, sender)
    targets = tuple(
        each for each in payload.targets if (found := unit.board.unit(each)) and unit.board.can_see(found)
    )
    ruleset = next(iter(resolver.reading([unit])), None)
    request = Request("menu", scene, unit.id, targets, sender=sender)
    entries = [_entry(ruleset, each) for each in _entries(resolver, ruleset, request)] if ruleset else []
    # A unit that some game reads already is not offered a second sheet.
    editable = [each for each in ([ruleset] if ruleset else resolver.rulesets.values()) if each.sheet]
    data = {
        "ruleset": ruleset.title if ruleset else "",
        "entries": entries,
        "sheets": [{"id": each.id, "title": each.title} for each in editable],
    }
    return _revealed(data, services.people.audience(sender))


def _entries(resolver: Resolver, ruleset: Ruleset[Any], request: Request) -> list[Entry]:
    with blaming(ruleset):
        fight = resolver.fight(ruleset, request)
        try:
            plain = (
                Entry(each.name, spoken(each.name).capitalize(), each.summary) for each in ruleset.actions
            )
            entries = list(ruleset.menu(fight) if ruleset.menu else plain)
        except Refusal as refusal:
            # The menu must still open, since it is the way to the editor of a broken sheet.
            return [Entry(ruleset.actions[0].name, ruleset.title, unusable=refusal.reason)]
        return [entry for entry in entries if fight.by_gm or ruleset.action_named[entry.action].who != "gm"]


def _entry(ruleset: Ruleset[Any], entry: Entry) -> Document:
    needs_target = ruleset.action_named[entry.action].targets in ("some", "one") and not entry.on_self
    return asdict(entry) | {"needs_target": needs_target}


async def sheet(services: Services, origin: Origin, payload: SheetPayload) -> Document | None:
    resolver, scene = services.resolver, services.people.scene_for(origin.sender, payload.scene)
    ruleset = resolver.rulesets.get(payload.ruleset)
    unit = _own_unit(resolver, scene, payload.token, origin.sender)
    if ruleset is None or ruleset.sheet is None:
        raise Refusal("No ruleset of that name keeps a sheet of its own.", "unknown")
    if payload.value is None:
        value = _spelt_out(ruleset.sheet, unit.stored(sheet_path(ruleset)))
        return {"schema": ruleset.sheet.model_json_schema(), "value": value}
    request = Request("sheet", scene, unit.id, sender=origin.sender)
    with blaming(ruleset):
        changes = sheet_changes(resolver.world, ruleset, resolver.settings, request, payload.value)
    await services.deliverer.tidy(changes, origin)
    return None


def _spelt_out(model: type[BaseModel], stored: Any) -> Any:
    """The editor knows no shorthand. A broken sheet is given as it is, to be mended."""
    try:
        return model.model_validate(stored).model_dump(mode="json", by_alias=True, exclude_unset=True)
    except ValidationError:
        return stored


def _own_unit(resolver: Resolver, scene: str | None, token: str | None, sender: str | None) -> Unit:
    unit = unit_on(resolver.board(scene, sender), token or "", "token")
    if unit.permission(sender) < OWNER:
        raise Refusal(f"You do not own {unit}.", "forbidden")
    return unit


def _revealed(value: Any, audience: Audience) -> Any:
    if isinstance(value, dict):
        return {key: _revealed(each, audience) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_revealed(each, audience) for each in value]
    return reveal(value, audience) if isinstance(value, str) else value
