"""Foundry's documents as a ruleset meets them: plain JSON, never to be mutated, and often untidy."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, Literal, Protocol, TypeVar

Document = dict[str, Any]
T = TypeVar("T")

Topic = Literal[
    "actor",  # uuid -> the effective actor
    "token",  # token id -> the token without its delta, with its actor's uuid under "uuid"
    "token_of",  # uuid -> the id of one of its tokens on this scene; an actor's bare id -> of its only one
    "tokens",  # the ids of this scene's tokens that have an actor; "party" -> at least those that players own
    "places",  # token id -> where it stood. No rule asks, but a ruling may bring about a blast that does
    "roster",  # the _id, name, type and ownership of every world actor
    "users",  # user id -> role and character
    "scene",
    "walls",
    "wall_across",  # a sightline -> a wall that blocks it
    "regions",
    "combatants",  # uuid -> {"<combat id>.<combatant id>": defeated}
    "moment",  # "<combat id>.<round>.<turn>" while a combat is under way on this scene
    "earlier",  # the actions applied in this moment
    "module",  # id -> if it is active, its version and Foundry's generation
]


class Look(Protocol):
    """A resolution's one window on the world, so that recording its answers records every input."""

    def __call__(self, topic: Topic, key: str = "", /) -> Any: ...


class Lately(Generic[T]):
    """What was worked out from the latest few documents. None is ever mutated, so each is known by its id."""

    def __init__(self, work_out: Callable[..., T], most: int = 256) -> None:
        self._work_out, self._most = work_out, most
        self._kept: dict[tuple[int, ...], tuple[object, T]] = {}

    def __call__(self, *documents: Any) -> T:
        key = tuple(map(id, documents))
        # Holding the documents keeps their ids from being given to others.
        kept = self._kept.pop(key) if key in self._kept else (documents, self._work_out(*documents))
        self._kept[key] = kept
        if len(self._kept) > self._most:
            del self._kept[next(iter(self._kept))]
        return kept[1]


def dig(document: Any, path: str, default: Any = None) -> Any:
    """The value at a dotted `path`. Null counts as absent."""
    try:
        for key in _keys(path):
            document = document.get(key)
            if document is None:
                return default
    except AttributeError:
        return default
    return document


@lru_cache(4096)
def _keys(path: str) -> tuple[str, ...]:
    """Kept, as a string that is split afresh must also be hashed afresh."""
    return tuple(path.split("."))


def with_value(document: Any, path: str, value: Any) -> Document:
    """A copy of `document` that has `value` at `path`, and shares everything else."""
    key, _, rest = path.partition(".")
    base = document if isinstance(document, dict) else {}
    return {**base, key: with_value(base.get(key), rest, value) if rest else value}


def whole_number(value: Any) -> int | None:
    """A number as sheets hold it (7, 7.5 or "7"), rounded down; None for anything else."""
    if type(value) is int:
        return value if abs(value) < 2**53 else None
    if isinstance(value, bool) or not isinstance(value, (int, float, str)):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return math.floor(number) if abs(number) < 2**53 else None


def effects_with(actor: Document, status: str) -> list[Document]:
    """The actor's own effects that show `status` now. Those on its items are not its to delete."""
    effects = actor.get("effects") or ()
    return [each for each in effects if status in (each.get("statuses") or ()) and is_in_force(each)]


def is_in_force(effect: Document) -> bool:
    """Version 14 keeps an effect after it has expired."""
    return not effect.get("disabled") and not dig(effect, "duration.expired")


def is_our_icon(effect: Document) -> bool:
    return bool(dig(effect, "flags.mechbridge.status"))
