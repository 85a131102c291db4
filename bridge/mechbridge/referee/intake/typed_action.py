"""Reads the words of a ruleset's action: `!attack Red Laser at Raider modifier=2`."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from pydantic import BaseModel

from mechbridge.referee.actions.judging import readers
from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.command import Command, Typed, cuts, unquoted
from mechbridge.referee.intake.requests import MOST_TARGETS
from mechbridge.rules import Action, Board, Refusal, Ruleset, Unit, fold
from mechbridge.rules.units import OWNER

_AT = re.compile(r"(?:^| )(?:at|on|to|vs\.?|against)(?: |$)", re.IGNORECASE)
_WITH = re.compile(r"(?:^| )with ", re.IGNORECASE)
_AND = re.compile(r" ?[,;] ?(?:and )?| (?:and|&) ", re.IGNORECASE)


def action_fields(desk: Desk, typed: Typed, scene: str | None, name: str, command: Command) -> dict[str, Any]:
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
        "weapon": subject if subject and action.subject == "weapon" else None,
        "options": options,
        "pins": pins,
        **dict.fromkeys(command.flags, True),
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
            return unquoted(subject), named_targets(board, named, targeted)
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


def named_targets(board: Board, names: str, targeted: tuple[str, ...]) -> list[str]:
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
    return [board.find(unquoted(first), targeted).id, *(named_targets(board, rest, targeted) if rest else ())]
