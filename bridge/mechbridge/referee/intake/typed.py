"""Turns a typed command into the request that the companion module would have sent."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.command import Typed, split, unquoted
from mechbridge.referee.intake.requests import Ask, as_model
from mechbridge.referee.intake.typed_action import action_fields
from mechbridge.referee.intake.typed_ruling import VERBS, ruling_fields
from mechbridge.rules import Refusal, excerpt, fold
from mechbridge.rules.names import words as words_of

_OWN = (*VERBS, "pending", "help", "set", "settings")


def understand(desk: Desk, typed: Typed) -> Ask:
    scene = desk.likeliest_scene(typed.speaker.get("scene"), typed.activity.scene)
    command = split(typed.text, partial(_ends_in_a_name, desk, scene))
    known = {*_OWN, *(name for ruleset in desk.rulesets.values() for name in ruleset.action_named)}
    name, words = _name(command.words, known)
    command = replace(command, words=words)
    if name in VERBS:
        return as_model(ruling_fields(desk, typed, name, command))
    if name in ("set", "settings"):
        pairs = command.values or ([(words.partition(" ")[0], words.partition(" ")[2])] if words else [])
        return as_model({"action": "settings", "values": {key: unquoted(value) for key, value in pairs}})
    fields = {} if name in _OWN else action_fields(desk, typed, scene, name, command)
    return as_model({"action": name, "scene": scene, **fields})


def _ends_in_a_name(desk: Desk, scene: str | None, text: str) -> bool:
    units, typed = desk.board(scene, None).units(), words_of(text)
    names = (words_of(name) for unit in units for name in (unit.name, *map(str, unit.items())))
    return any(len(name) > 1 and typed[-len(name) :] == name for name in names)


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
