"""Turns a typed command into the request that the companion module would have sent."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel

from ..foundry import Activity, Document
from ..rules import Action, Board, Refusal, Ruleset, Unit, dig, excerpt, fold
from ..rules.units import OWNER
from .command import Command, cuts, split, unquoted
from .desk import Desk
from .judging import readers
from .moments import open_choices
from .offers import is_gm_choice
from .record import Record
from .requests import MOST_TARGETS, Ask, as_model
from .ruling import meant

_RULINGS = {"rule": "rule", "choose": "rule", "reroll": "rule"} | {
    name: name for name in ("approve", "undo", "cancel", "roll")
}
_OWN = (*_RULINGS, "pending", "help", "set", "settings")
_AT = re.compile(r"(?:^| )(?:at|on|to|vs\.?|against)(?: |$)", re.IGNORECASE)
_WITH = re.compile(r"(?:^| )with ", re.IGNORECASE)
_AND = re.compile(r" ?[,;] ?(?:and )?| (?:and|&) ", re.IGNORECASE)
_NUMBER = re.compile(r"#? ?([0-9]{1,15})(?:[ :,.]+|$)")


@dataclass(frozen=True, slots=True)
class Typed:
    """A command, with the targets that its author had at the moment of typing it."""

    text: str
    sender: str
    speaker: Document
    activity: Activity


def understand(desk: Desk, typed: Typed) -> Ask:
    command = split(typed.text)
    known = {*_OWN, *(name for ruleset in desk.rulesets.values() for name in ruleset.action_named)}
    name, words = _name(command.words, known)
    command = Command(words, command.values, command.flags)
    spoken_on = typed.speaker.get("scene")
    spoken_on = spoken_on if isinstance(spoken_on, str) and spoken_on in desk.world.scenes else None
    scene = desk.scene_for(typed.sender, spoken_on or _existing(desk, typed.activity.scene))
    if name in _RULINGS:
        return as_model(_ruling(desk, typed, name, command))
    if name in ("set", "settings"):
        pairs = command.values or ([(words.partition(" ")[0], words.partition(" ")[2])] if words else [])
        return as_model({"action": "settings", "values": {key: unquoted(value) for key, value in pairs}})
    if name in _OWN:
        return as_model({"action": name, "scene": scene})
    return as_model({"action": name, "scene": scene, **_act(desk, typed, scene, name, command)})


def _existing(desk: Desk, scene: str | None) -> str | None:
    return scene if scene in desk.world.scenes else None


def _name(words: str, known: Iterable[str]) -> tuple[str, str]:
    """The command's name, which may be typed as several words, and the words after it."""
    names = {fold(name): name for name in known}
    parts = words.split(" ")
    for length in (3, 2, 1):
        if (
            len(parts) >= length
            and fold(parts[length - 1])
            and (name := names.get(fold(" ".join(parts[:length]))))
        ):
            return name, " ".join(parts[length:])
    near = get_close_matches(fold(parts[0])[:40], names, 1)
    hint = f"Did you mean !{names[near[0]]}?" if near else "Type !help for a list."
    raise Refusal(f"There is no command !{excerpt(parts[0], 30)}. {hint}", "unknown")


def _act(desk: Desk, typed: Typed, scene: str | None, name: str, command: Command) -> dict[str, Any]:
    """Games may word one action differently, so each reading is tried until one fits the units it names."""
    board = desk.board(scene, typed.sender)
    speaker = _speaker(board, typed)
    targeted = typed.activity.targets if typed.activity.scene in (None, scene) else ()
    targeted = tuple(each for each in targeted if board.unit(each))
    games = [each for each in desk.rulesets.values() if name in each.action_named]
    games.sort(key=lambda each: not (speaker and _reads(desk, each, [speaker])))
    outcomes: list[dict[str, Any] | Refusal] = []
    for game in games:
        try:
            fields = _fields(game.action_named[name], command, board, speaker, targeted)
        except Refusal as refusal:
            outcomes.append(refusal)
            continue
        if _reads(desk, game, [unit for each in fields["targets"] if (unit := board.unit(each))]):
            return fields
        outcomes.append(fields)
    if isinstance(outcomes[0], Refusal):
        raise outcomes[0]
    return outcomes[0]


def _reads(desk: Desk, game: Ruleset[Any], units: list[Unit]) -> bool:
    return game in readers(desk.rulesets, desk.settings.own.ruleset, units)


def _speaker(board: Board, typed: Typed) -> Unit | None:
    """The selected token. A player with just one token on the scene need not select it."""
    token, actor = typed.speaker.get("token"), typed.speaker.get("actor")
    if isinstance(token, str) and (unit := board.unit(token)):
        return unit
    if not board.is_gm(typed.sender):
        owned = [unit for unit in board.units() if unit.permission(typed.sender) >= OWNER]
        if len(owned) == 1:
            return owned[0]
    return board.unit(f"Actor.{actor}") if isinstance(actor, str) else None


def _fields(
    action: Action, command: Command, board: Board, speaker: Unit | None, targeted: tuple[str, ...]
) -> dict[str, Any]:
    words, pins = command.words, {}
    options: dict[str, Any] = {}
    names = _option_names(action.options)
    for typed_key, value in command.values:
        words, key = _whole_key(words, typed_key, names)
        # "!attack Laser modifier=2 at Raider" names its target after an option.
        if (cut := cuts(value, _AT)) and cut[0][0] and not cuts(words, _AT):
            value, words = cut[0][0], f"{words} at {cut[0][1]}".strip()
        if fold(key) in names:
            options[names[fold(key)]] = unquoted(value)
        else:
            pins[key] = unquoted(value)
    toggles = {
        fold(name): name for name, field in action.options.model_fields.items() if field.annotation is bool
    }
    while (last := fold(words.rpartition(" ")[2])) in toggles:
        options[toggles[last]], words = True, words.rpartition(" ")[0]
    subject, targets = _subject_and_targets(action, words, board, targeted)
    if subject and action.subject != "weapon":
        options[action.subject or ""] = subject
    return {
        "token": speaker and speaker.id,
        "targets": targets,
        "weapon": subject or None if action.subject == "weapon" else None,
        "options": options,
        "pins": pins,
        "force": "force" in command.flags,
    }


def _whole_key(words: str, key: str, names: Collection[str]) -> tuple[str, str]:
    """In `bonus dice=1` the key begins a word early."""
    head, _, last = words.rpartition(" ")
    return (head, f"{last} {key}") if fold(key) not in names and fold(last + key) in names else (words, key)


def _option_names(model: type[BaseModel]) -> dict[str, str]:
    """Each spelling that the model takes, by its folded form."""
    spellings: list[object] = []
    for name, field in model.model_fields.items():
        alias = field.validation_alias
        spellings += [alias] if isinstance(alias, str) else getattr(alias, "choices", [name])
    return {fold(each): each for each in spellings if isinstance(each, str)}


def _subject_and_targets(
    action: Action, words: str, board: Board, targeted: tuple[str, ...]
) -> tuple[str, list[str]]:
    if action.targets == "none":
        return unquoted(words) if action.subject else "", []
    refusals = []
    for subject, named in _readings(action, words):
        try:
            return unquoted(subject), _targets(board, named, targeted)
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return unquoted(words), list(targeted)


def _readings(action: Action, words: str) -> Iterator[tuple[str, str]]:
    """Each way to read the words as a subject and its targets, since a name may itself hold "at"."""
    if action.subject is None:
        yield from (("", named) for before, named in cuts(words, _AT) if not before)
        yield from [("", words)] if words else []
    else:
        yield from cuts(words, _AT)
        yield from ((subject, named) for named, subject in cuts(words, _WITH))


def _targets(board: Board, names: str, targeted: tuple[str, ...]) -> list[str]:
    if not names.strip():
        return list(targeted)
    try:
        return [board.find(unquoted(names), targeted).id]
    except Refusal:
        if not (parts := cuts(names, _AND)):
            raise
        if len(parts) >= MOST_TARGETS:
            raise Refusal(f"That is too many targets: the limit is {MOST_TARGETS}.", "limit") from None
    first, rest = parts[0]
    return [board.find(unquoted(first), targeted).id, *(_targets(board, rest, targeted) if rest else ())]


def _ruling(desk: Desk, typed: Typed, name: str, command: Command) -> dict[str, Any]:
    action, found = _RULINGS[name], _NUMBER.match(command.words)
    number, words = (int(found[1]), command.words[found.end() :]) if found else (None, command.words)
    fields = {"action": action, "number": number, **dict.fromkeys(command.flags, True)}
    if action != "rule":
        if words or command.values:
            raise Refusal(f"Type !{name} and the number on the card, as in !{name} 7.", "invalid")
        return fields
    record = meant(desk, action, number, typed.sender)
    changes = _changes(desk, typed, record, [*_bare(desk, typed, record, name, words), *command.values])
    return fields | {"number": record.number} | changes


def _bare(desk: Desk, typed: Typed, record: Record, name: str, words: str) -> list[tuple[str, str]]:
    """What bare words mean: `!reroll 7 attack`, `!rule 7 at Raider` or the answer `!rule 7 Winch`."""
    verb, _, rest = words.partition(" ")
    if name == "reroll" or verb.lower() == "reroll":
        return [("reroll", words if name == "reroll" else rest)]
    if not words:
        return []
    if verb.lower() == "at" and rest:
        return [("target", rest)]
    if desk.is_gm(typed.sender):
        steps = record.latest.resolution.steps
        asked = (
            [record.question]
            if record.question
            else [each for each in steps if each.kind == "pick" or is_gm_choice(each)]
        )
    else:
        asked = [each for each in open_choices(record, desk.turns) if desk.owns(typed.sender, each.owner)]
    if len(asked) != 1:
        raise Refusal(f"Say which step you mean: !{name} {record.number} step=value.", "ambiguous")
    return [(asked[0].key, words)]


def _changes(desk: Desk, typed: Typed, record: Record, values: list[tuple[str, str]]) -> dict[str, Any]:
    changes: dict[str, Any] = {"pins": {}, "reroll": []}
    for key, value in values:
        if key.lower() == "reroll":
            changes["reroll"] += value.replace(",", " ").split() or [_first_roll(record)]
        elif value.lower() == "reroll":
            changes["reroll"].append(key)
        elif key.lower() in ("target", "targets"):
            board = desk.board(record.terms.request.scene, typed.sender)
            changes["targets"] = _targets(board, value, typed.activity.targets)
        elif key.lower() == "weapon":
            changes["weapon"] = unquoted(value)
        else:
            changes["pins"][key] = None if value.lower() in ("null", "unpin") else unquoted(value)
    return changes


def _first_roll(record: Record) -> str:
    return next((taken.key for taken in record.latest.resolution.steps if taken.kind == "roll"), "roll")


def speaker_of(message: Document) -> Document:
    speaker = dig(message, "speaker")
    return speaker if isinstance(speaker, dict) else {}
