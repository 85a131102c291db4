"""Reads the words of a ruleset's action: `!attack Red Laser at Raider as Lizzy modifier=2`."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from mechbridge.referee.commands.acting import Cast, without_enemies
from mechbridge.referee.commands.names_in_play import NamesInPlay
from mechbridge.referee.commands.splitting import Command, cuts, unquoted
from mechbridge.referee.contract import MOST_TARGETS
from mechbridge.referee.resolving import Resolver
from mechbridge.rules import Action, Board, Refusal, Ruleset, Unit, fold

_AT = re.compile(r"(?:^| )(?:at|on|to|vs\.?|against)(?: |$)", re.IGNORECASE)
_AS = re.compile(r"(?:^| )as(?: |$)", re.IGNORECASE)
_WITH = re.compile(r"(?:^| )with ", re.IGNORECASE)
_AND = re.compile(r" ?[,;] ?(?:and )?| (?:and|&) ", re.IGNORECASE)
_LONGEST_NAME = 12


@dataclass(frozen=True, slots=True)
class _Reading:
    """The words as one game's action takes them. `unit` and `targets` are those that were named."""

    unit: Unit | None
    subject: str
    targets: list[str]
    options: dict[str, Any]
    pins: dict[str, str]


def action_fields(
    resolver: Resolver, cast: Cast, names: NamesInPlay, targeted: Sequence[str], name: str, command: Command
) -> dict[str, Any]:
    targeted = tuple(each for each in targeted if cast.board.unit(each))
    game, reading = _in_which_game(resolver, cast, names, targeted, name, command)
    action = game.action_named[name]
    weapon = reading.subject if action.subject == "weapon" else ""
    targets = reading.targets or ([] if action.targets == "none" else list(targeted))
    unit = reading.unit or cast.unnamed(game, action, weapon, targets)
    if unit and action.helps and not reading.targets:
        targets = without_enemies(cast.board, unit, targets)
    subject = {action.subject: reading.subject} if reading.subject and not weapon else {}
    return {
        "token": unit and unit.id,
        "targets": targets,
        "weapon": weapon or None,
        "options": reading.options | subject,
        "pins": reading.pins,
        **dict.fromkeys(command.flags, True),
    }


def _in_which_game(
    resolver: Resolver, cast: Cast, names: NamesInPlay, targeted: tuple[str, ...], name: str, command: Command
) -> tuple[Ruleset[Any], _Reading]:
    """Games may word one action differently, so each reading is tried until one fits the units it names."""
    games = [each for each in resolver.rulesets.values() if name in each.action_named]
    if len(games) > 1:
        games.sort(key=lambda each: not cast.plays(each))
    outcomes: list[_Reading | Refusal] = []
    for game in games:
        action = game.action_named[name]
        try:
            reading = _read(action, command, cast, names, targeted)
        except Refusal as refusal:
            outcomes.append(refusal)
            continue
        targets = reading.targets or (() if action.targets == "none" else targeted)
        if game in resolver.reading(list(filter(None, [reading.unit, *map(cast.board.unit, targets)]))):
            return game, reading
        outcomes.append(reading)
    if isinstance(outcomes[0], Refusal):
        raise outcomes[0]
    return games[0], outcomes[0]


def _read(
    action: Action, command: Command, cast: Cast, names: NamesInPlay, targeted: tuple[str, ...]
) -> _Reading:
    spellings, pins = _option_names(action.options), {}
    options: dict[str, Any] = {}
    words, values = _with_whole_keys(command, spellings)
    for key, typed in values:
        # "!attack Laser modifier=2 at Raider as Lizzy" names both units after an option.
        value, who = next(
            ((head, f" as {tail}") for head, tail in _cuts_at_as(typed, names) if head), (typed, "")
        )
        if (cut := cuts(value, _AT)) and cut[0][0] and not cuts(words, _AT):
            value, words = cut[0][0], f"{words} at {cut[0][1]}"
        words = f"{words}{who}".strip()
        if fold(key) in spellings:
            options[spellings[fold(key)]] = unquoted(value)
        else:
            pins[key] = unquoted(value)
    words, unit = _without_toggles(action, words, options), None
    if cut := _cuts_at_as(words, names):
        unit, words = _who_acts(cast, *cut[-1])
        words = _without_toggles(action, words, options)
    return _Reading(unit, *_subject_and_targets(action, words, cast.board, targeted), options, pins)


def _with_whole_keys(command: Command, spellings: Collection[str]) -> tuple[str, list[tuple[str, str]]]:
    """In `bonus dice=1` the key begins a word early."""
    keys, texts = [], [command.words]
    for key, value in command.values:
        head, _, last = texts[-1].rpartition(" ")
        is_cut = fold(key) not in spellings and fold(last + key) in spellings
        keys.append(f"{last} {key}" if is_cut else key)
        texts[-1:] = [head.strip(" ,;") if is_cut else texts[-1], value]
    return texts[0], list(zip(keys, texts[1:], strict=True))


def _without_toggles(action: Action, words: str, options: dict[str, Any]) -> str:
    """Moves each last word that is the name of a yes-or-no option into `options`."""
    toggles = {
        fold(name): name for name, field in action.options.model_fields.items() if field.annotation is bool
    }
    while (last := fold(words.rpartition(" ")[2])) in toggles:
        options[toggles[last]], words = True, words.rpartition(" ")[0]
    return words


def _cuts_at_as(text: str, names: NamesInPlay) -> list[tuple[str, str]]:
    return [(head.strip(" ,;"), tail) for head, tail in cuts(text, _AS) if not names.join_by_as(head, tail)]


def _who_acts(cast: Cast, before: str, after: str) -> tuple[Unit, str]:
    """The unit whose name begins `after`, and the other words. The longest name wins, as it may hold "at"."""
    if not after:
        raise Refusal('Say who acts: put its name after "as".', "invalid")
    stops = {len(head) for separator in (_AT, _WITH) for head, _ in cuts(after, separator)}
    if not before:
        stops |= {at for at, letter in enumerate(after) if letter == " "}
    refusals = []
    for stop in sorted({len(after), *stops} - {0})[:_LONGEST_NAME][::-1]:
        try:
            return cast.named(unquoted(after[:stop].strip(" ,;"))), f"{before}{after[stop:]}".strip()
        except Refusal as refusal:
            refusals.append(refusal)
            if refusal.code == "ambiguous":
                break
    raise refusals[-1]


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
            return unquoted(subject), named_targets(board, named, targeted) if named.strip() else []
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    if words and not _could_be_subject(action, unquoted(words)):
        with suppress(Refusal):  # As in "!restore Raider".
            return "", named_targets(board, words, targeted)
    return unquoted(words), []


def _could_be_subject(action: Action, words: str) -> bool:
    try:
        action.options.model_validate({action.subject: words} if action.subject != "weapon" else {})
    except ValidationError as error:
        return all(fault["loc"][:1] != (action.subject,) for fault in error.errors())
    return True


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
