"""Answers the companion module's questions, so that it can draw its dialogs without knowing any game."""

from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, ValidationError

from mechbridge.foundry import Document
from mechbridge.referee.actions.judging import blaming, readers, unit_on
from mechbridge.referee.chat.replies import reply, status_of
from mechbridge.referee.delivery.courier import Courier
from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.requests import OnScene, SheetAsk
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.referee.sheets import sheet_changes, sheet_path
from mechbridge.rules import Audience, Entry, Option, Refusal, Request, Ruleset, Unit, matches
from mechbridge.rules.resolution import open_fight
from mechbridge.rules.secrecy import reveal
from mechbridge.rules.units import OWNER


def menu(desk: Desk, sender: str | None, ask: OnScene) -> Document:
    scene = desk.scene_for(sender, ask.scene)
    unit = _own_unit(desk, scene, ask.token, sender)
    targets = tuple(
        each for each in ask.targets if (found := unit.board.unit(each)) and unit.board.can_see(found)
    )
    ruleset = next(iter(readers(desk.rulesets, desk.settings.own.ruleset, [unit])), None)
    entries = (
        _entries(desk, ruleset, Request("menu", scene, unit.id, targets, sender=sender)) if ruleset else []
    )
    # A unit that some game reads already is not offered a second sheet.
    editable = [each for each in ([ruleset] if ruleset else desk.rulesets.values()) if each.sheet]
    data = {
        "ruleset": ruleset.title if ruleset else "",
        "entries": [_entry(ruleset, entry) for entry in entries if ruleset],
        "sheets": [{"id": each.id, "title": each.title} for each in editable],
    }
    return dict(_revealed(data, desk.audience(sender)))


def _entries(desk: Desk, ruleset: Ruleset[Any], request: Request) -> list[Entry]:
    with blaming(ruleset):
        fight = open_fight(
            ruleset, request, desk.board(request.scene, request.sender), desk.settings.of(ruleset.id)
        )
        try:
            entries = list(ruleset.menu(fight)) if ruleset.menu else _plain_entries(ruleset)
        except Refusal as refusal:
            # The menu must still open, since it is the way to the editor of a broken sheet.
            return [Entry(ruleset.actions[0].name, ruleset.title, unusable=refusal.reason)]
        return [entry for entry in entries if fight.by_gm or ruleset.action_named[entry.action].who != "gm"]


def _plain_entries(ruleset: Ruleset[Any]) -> list[Entry]:
    return [
        Entry(each.name, each.name.replace("_", " ").capitalize(), each.summary) for each in ruleset.actions
    ]


def _entry(ruleset: Ruleset[Any], entry: Entry) -> Document:
    needs_target = ruleset.action_named[entry.action].targets in ("some", "one") and not entry.on_self
    return asdict(entry) | {"needs_target": needs_target}


def inspect(desk: Desk, record: Record) -> Document:
    latest = record.latest
    request, ruleset = latest.terms.request, desk.rulesets.get(record.ruleset)
    board = desk.board(request.scene, None)
    can_ask = ruleset and request.token and board.unit(request.token)
    entries = (
        _entries(desk, ruleset, Request("menu", request.scene, request.token)) if ruleset and can_ask else []
    )
    weapons = [
        Option(each.weapon, each.label) for each in entries if each.weapon and each.action == request.action
    ]
    used = matches(request.weapon or "", weapons)
    data = {
        "title": latest.resolution.title,
        "status": status_of(record),
        **{name: getattr(record, name) for name in ("uid", "revision")},
        **{name: getattr(request, name) for name in ("scene", "token", "targets")},
        "weapon": used[0].id if len(used) == 1 else request.weapon,
        "weapons": [asdict(weapon) for weapon in weapons],
        "steps": [
            {name: getattr(taken, name) for name in ("key", "kind", "label", "value", "bounds")}
            | {"pinned": taken.pin is not None, "options": [asdict(option) for option in taken.options]}
            for taken in latest.resolution.steps
        ],
    }
    return dict(_revealed(data, Audience.GM))


async def sheet(desk: Desk, courier: Courier, origin: Origin, ask: SheetAsk) -> None:
    scene, ruleset = desk.scene_for(origin.sender, ask.scene), desk.rulesets.get(ask.ruleset)
    unit = _own_unit(desk, scene, ask.token, origin.sender)
    if ruleset is None or ruleset.sheet is None:
        raise Refusal("No ruleset of that name keeps a sheet of its own.", "unknown")
    if ask.value is None:
        data = {
            "schema": ruleset.sheet.model_json_schema(),
            "value": _spelt_out(ruleset.sheet, unit.get(sheet_path(ruleset))),
        }
        reply(desk, origin, "ready", data=data)
    else:
        request = Request("sheet", scene, unit.id, sender=origin.sender)
        await courier.tidy(sheet_changes(desk.world, ruleset, desk.settings, request, ask.value), origin)


def _spelt_out(model: type[BaseModel], stored: Any) -> Any:
    """The editor knows no shorthand. A broken sheet is given as it is, to be mended."""
    try:
        return model.model_validate(stored).model_dump(mode="json", by_alias=True, exclude_unset=True)
    except ValidationError:
        return stored


def _own_unit(desk: Desk, scene: str | None, token: str | None, sender: str | None) -> Unit:
    unit = unit_on(desk.board(scene, sender), token or "", "token")
    if unit.permission(sender) < OWNER:
        raise Refusal(f"You do not own {unit}.", "forbidden")
    return unit


def _revealed(value: Any, audience: Audience) -> Any:
    if isinstance(value, dict):
        return {key: _revealed(each, audience) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_revealed(each, audience) for each in value]
    return reveal(value, audience) if isinstance(value, str) else value
