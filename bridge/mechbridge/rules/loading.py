"""Finds the installed rulesets, and checks each before it is trusted with a fight."""

import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import entry_points
from typing import Any

from pydantic import BaseModel

from .errors import RulesetError
from .pins import STEP_NAME
from .ruleset import Ruleset

GROUP = "mechbridge.rulesets"
BRIDGE_ACTIONS = frozenset(
    {"ping", "rule", "approve", "undo", "cancel", "choose", "reroll", "roll", "pending", "help", "force"}
    | {"menu", "inspect", "sheet", "settings", "set"}
)


def load_rulesets() -> tuple[dict[str, Ruleset[Any]], list[str]]:
    """The rulesets that work, by id, and a sentence on each that does not."""
    rulesets: dict[str, Ruleset[Any]] = {}
    faults = []
    for entry in sorted(entry_points(group=GROUP), key=lambda each: each.name):
        try:
            if entry.name in rulesets:
                raise RulesetError("another installed ruleset has the same id")
            rulesets[entry.name] = checked(entry.load(), entry.name)
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, RulesetError) else f"{type(error).__name__}: {error}"
            faults.append(f"The ruleset {entry.name} ({entry.value}) was not loaded: {cause}.")
    return rulesets, faults


def checked(ruleset: object, name: str) -> Ruleset[Any]:
    if not isinstance(ruleset, Ruleset):
        raise RulesetError(f"it is a {type(ruleset).__name__}, not a Ruleset")
    if faults := [*_naming_faults(ruleset, name), *_action_faults(ruleset)]:
        raise RulesetError("; ".join(faults))
    if not (isinstance(ruleset.settings, type) and issubclass(ruleset.settings, BaseModel)):
        raise RulesetError("its settings are not a pydantic model")
    if required := [key for key, field in ruleset.settings.model_fields.items() if field.is_required()]:
        raise RulesetError(f"the setting {required[0]} has no default")
    return ruleset


def _naming_faults(ruleset: Ruleset[Any], name: str) -> Iterator[str]:
    if ruleset.id != name or not re.fullmatch(r"[a-z][a-z0-9-]*", name):
        yield f"its id {ruleset.id!r} must be its entry point's name, in lower case with hyphens"
    for kind, things in (("action", ruleset.actions), ("step", ruleset.steps)):
        for each, times in Counter(thing.name for thing in things).items():
            if times > 1:
                yield f"the {kind} {each} is declared twice"
            if not STEP_NAME.fullmatch(each):
                yield f"the {kind} name {each!r} must be lower-case letters, digits and underscores"


def _action_faults(ruleset: Ruleset[Any]) -> Iterator[str]:
    for action in ruleset.actions:
        if action.name in BRIDGE_ACTIONS:
            yield f"the action name {action.name} is the bridge's own"
        if not callable(action.resolve):
            yield f"the action {action.name} has no function to resolve it"
        if action.subject not in (None, "weapon", *action.options.model_fields):
            yield f"the subject of {action.name} is not one of its options"
        if action.who == "owner" and action.token == "none":
            yield f"the action {action.name} is for an owner, but has no token to own"
