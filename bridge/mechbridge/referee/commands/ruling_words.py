"""Reads the words of a ruling: `!rule 7 critical=20`, `!reroll 7 attack`, `!undo 7 force`."""

import re
from dataclasses import dataclass
from typing import Any

from mechbridge.referee.actions.numbering import Numbers
from mechbridge.referee.chat.offers import is_gm_choice
from mechbridge.referee.choices import Choices
from mechbridge.referee.commands.action_words import named_targets
from mechbridge.referee.commands.splitting import Command, Typed, unquoted
from mechbridge.referee.journal.record import Record
from mechbridge.referee.people import People
from mechbridge.referee.resolving import Resolver
from mechbridge.rules import Refusal
from mechbridge.rules.steps import Taken

VERBS = {"rule": "rule", "choose": "rule", "reroll": "rule"} | {
    name: name for name in ("approve", "undo", "redo", "cancel", "roll")
}
_PARTS = ("at", "target", "weapon")
_NUMBER = re.compile(r"#? ?([0-9]{1,15})(?:[ :,.]+|$)")


@dataclass(frozen=True)
class RulingWords:
    _resolver: Resolver
    _people: People
    _numbers: Numbers
    _choices: Choices

    def fields(self, typed: Typed, name: str, command: Command) -> dict[str, Any]:
        action, found = VERBS[name], _NUMBER.match(command.words)
        number, words = (int(found[1]), command.words[found.end() :]) if found else (None, command.words)
        fields = {"action": action, "number": number, **dict.fromkeys(command.flags, True)}
        if action != "rule":
            if words or command.values:
                raise Refusal(f"Type !{name} and the number on the card, as in !{name} 7.", "invalid")
            return fields
        record = self._numbers.meant(action, number, typed.sender)
        if name == "choose" and not (words or command.values):
            raise Refusal(f"Say what you choose. Card {record.number} spells out each command.", "invalid")
        changes = self._changes(typed, record, [*self._bare(typed, record, name, words), *command.values])
        return fields | changes

    def _bare(self, typed: Typed, record: Record, name: str, words: str) -> list[tuple[str, str]]:
        """What bare words mean: `!reroll 7 attack`, `!rule 7 at Raider`, `damage: 3`, or just `Winch`."""
        first, _, rest = words.replace(":", " ", 1).partition(" ")
        if name == "reroll" or first.lower() == "reroll":
            return [("reroll", words if name == "reroll" else rest)]
        if not words:
            return []
        if rest.strip() and first.lower() in (*_PARTS, *self._resolver.ruleset_of(record).step_named):
            return [("target" if first.lower() == "at" else first, rest.strip())]
        asked = self._open_to(record, typed.sender, scaling=words.lower() in ("half", "halve", "double"))
        if len(asked) != 1:
            raise Refusal(f"Say which step you mean: !{name} {record.number} step=value.", "ambiguous")
        return [(asked[0].key, words)]

    def _open_to(self, record: Record, sender: str, *, scaling: bool) -> list[Taken]:
        if not self._people.is_gm(sender):
            return self._choices.of(record, sender)
        if record.question:
            return [record.question]
        steps = record.latest.resolution.steps
        if scaling:
            return [each for each in steps if each.kind == "amount"]
        return [each for each in steps if each.kind == "pick" or is_gm_choice(each)]

    def _changes(self, typed: Typed, record: Record, values: list[tuple[str, str]]) -> dict[str, Any]:
        changes: dict[str, Any] = {"pins": {}, "reroll": []}
        for key, value in values:
            if key.lower() == "reroll":
                changes["reroll"] += value.replace(",", " ").split() or [_first_roll(record)]
            elif value.lower() == "reroll":
                changes["reroll"].append(key)
            elif key.lower() in ("target", "targets"):
                board = self._resolver.board(record.terms.request.scene, typed.sender)
                changes["targets"] = named_targets(board, value, typed.activity.targets)
            elif key.lower() == "weapon":
                changes["weapon"] = unquoted(value)
            else:
                changes["pins"][key] = None if value.lower() in ("null", "unpin") else unquoted(value)
        return changes


def _first_roll(record: Record) -> str:
    for taken in record.latest.resolution.steps:
        if taken.kind == "roll":
            return taken.key
    raise Refusal(f"Action {record.number} rolled no dice, so there is nothing to reroll.", "invalid")
