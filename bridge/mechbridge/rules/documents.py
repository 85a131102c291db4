"""Foundry's documents as a ruleset meets them: plain JSON, never to be mutated, and often untidy."""

import math
from typing import Any, Literal, Protocol

Document = dict[str, Any]

Topic = Literal[
    "actor",  # uuid -> the effective actor
    "token",  # token id -> the token without its delta, with its actor's uuid under "uuid"
    "token_of",  # uuid -> the id of one of its tokens on this scene
    "tokens",  # the ids of this scene's tokens that have an actor
    "roster",  # the _id, name, type and ownership of every world actor
    "users",  # user id -> role and character
    "scene",
    "walls",
    "regions",
    "combatants",  # uuid -> {"<combat id>.<combatant id>": defeated}
    "moment",  # "<combat id>.<round>.<turn>" while a combat is under way on this scene
    "earlier",  # the actions applied in this moment
    "module",  # id -> whether it is active
]


class Look(Protocol):
    """A resolution's one window on the world, so that recording its answers records every input."""

    def __call__(self, topic: Topic, key: str = "", /) -> Any: ...


def dig(document: Any, path: str, default: Any = None) -> Any:
    """The value at a dotted `path`. Null counts as absent."""
    for key in path.split("."):
        if not isinstance(document, dict):
            return default
        document = document.get(key)
    return default if document is None else document


def with_value(document: Any, path: str, value: Any) -> Document:
    """A copy of `document` that has `value` at `path`, and shares everything else."""
    key, _, rest = path.partition(".")
    base = document if isinstance(document, dict) else {}
    return {**base, key: with_value(base.get(key), rest, value) if rest else value}


def whole_number(value: Any) -> int | None:
    """A number as sheets hold it (7, 7.5 or "7"), rounded down; None for anything else."""
    if type(value) is int:
        return value if abs(value) < 2**53 else None
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return math.floor(number) if abs(number) < 2**53 else None


def effects_with(actor: Document, status: str) -> list[Document]:
    """The actor's effects that show `status` now."""
    effects = actor.get("effects") or ()
    return [each for each in effects if status in (each.get("statuses") or ()) and not each.get("disabled")]


def is_our_icon(effect: Document) -> bool:
    return bool(dig(effect, "flags.mechbridge.status"))
