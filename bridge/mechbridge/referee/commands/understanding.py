"""Turns a typed command into the request that the companion module would have sent."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from mechbridge.odds import ATTACK
from mechbridge.referee.admitting import spoken
from mechbridge.referee.commands.acting import Cast
from mechbridge.referee.commands.action_words import action_fields
from mechbridge.referee.commands.names_in_play import NamesInPlay
from mechbridge.referee.commands.ruling_words import VERBS, RulingWords
from mechbridge.referee.commands.splitting import FLAGS, Command, Typed, after_the_mark, split, unquoted
from mechbridge.referee.contract import CommandPayload
from mechbridge.referee.people import People
from mechbridge.referee.resolving import Resolver
from mechbridge.rules import Refusal, excerpt, fold
from mechbridge.world import Activity

_OWN = (*VERBS, "pending", "help", "set", "settings", "odds", "forecast", "recap")


class Commands:
    def __init__(self, resolver: Resolver, people: People, rulings: RulingWords) -> None:
        self.names = sorted({*_OWN, *resolver.action_names})
        self._resolver, self._people, self._rulings = resolver, people, rulings

    def understand(self, typed: Typed) -> dict[str, Any]:
        resolver = self._resolver
        scene = self._people.likeliest_scene(typed.speaker.get("scene"), typed.activity.scene)
        cast = Cast(resolver, typed, scene)
        names = NamesInPlay(resolver.world, scene, cast.board)
        command = split(typed.text, names, FLAGS)
        name, words = _name(command.words, self.names)
        is_action = name in resolver.action_names
        if name in VERBS and not is_action:
            return self._rulings.fields(typed, name, replace(command, words=words))
        if "replay" in command.flags:
            command = split(typed.text, names, FLAGS - {"replay"})
            name, words = _name(command.words, self.names)
        command = replace(command, words=words)
        fields = {"action": name, "scene": scene}
        if is_action or (name == "odds" and ATTACK in resolver.action_names):
            targeted = typed.activity.targets if typed.activity.scene in (None, scene) else ()
            action = name if is_action else ATTACK
            return fields | action_fields(resolver, cast, names, targeted, action, command)
        if name in ("set", "settings"):
            pairs = command.values or ([words.partition(" ")[::2]] if words else [])
            return {"action": "settings", "values": {key: unquoted(value) for key, value in pairs}}
        return fields | _forecast_fields(command) if name == "forecast" else fields

    def understand_relayed(self, sender: str, fields: dict[str, Any]) -> dict[str, Any]:
        """One that the companion module took out of the chat box, with what only its browser knows."""
        payload = CommandPayload.read(fields)
        text = after_the_mark(payload.text)
        if text is None:
            raise Refusal("A command begins with ! and its name. Type !help for a list.", "invalid")
        scene = self._people.scene_for(sender, payload.scene)
        has_aimed = "targets" in payload.model_fields_set
        aim = Activity(scene, tuple(payload.targets)) if has_aimed else self._resolver.world.activity(sender)
        typed = Typed(text, sender, {"scene": scene, "token": payload.token}, aim)
        flags = {name: True for name in ("force", "replay") if getattr(payload, name)}
        return self.understand(typed) | flags | {"mode": payload.mode}


def _forecast_fields(command: Command) -> dict[str, Any]:
    if fold(command.words) in ("cancel", "stop"):
        return {"action": "cancel-forecast"}
    options = {key.lower(): unquoted(value).lower() for key, value in command.values}
    for word in command.words.lower().split():
        if word in ("party", "foes"):
            options["first"] = word
        elif word.replace(",", "").isdecimal():
            options["fights"] = word.replace(",", "")
        elif word not in ("fights", "first"):
            usage = "Type !forecast alone, or as in !forecast 2000 first=foes."
            raise Refusal(f'"{excerpt(word)}" means nothing to a forecast. {usage}', "invalid")
    return {"options": options}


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
    hint = f"Did you mean !{spoken(names[near[0]])}?" if near else "Type !help for a list."
    raise Refusal(f"There is no command !{excerpt(parts[0], 30)}. {hint}", "unknown")
