"""Stores the bulky inputs of a resolution once each: a mech's items rarely change between two shots."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

from mechbridge.referee.journal.storage import pack

_DIGEST = "$stored"
_MOST_REMEMBERED = 64
_BULKY = ("walls", "regions", "roster", "settings", "users")


class Splitter:
    """The mirror never mutates a document, so a list that was seen lately need not be packed again."""

    def __init__(self) -> None:
        self._lately: dict[int, tuple[Any, str, bytes]] = {}

    def split(self, inputs: Mapping[str, Any]) -> tuple[dict[str, Any], list[tuple[str, bytes]]]:
        """`inputs` with digests in place of their bulky parts, and those parts by digest."""
        parts: list[tuple[str, bytes]] = []

        def stored(value: Any) -> dict[str, str]:
            parts.append(self._packed(value))
            return {_DIGEST: parts[-1][0]}

        def slimmed(name: str, value: Any) -> Any:
            if name.startswith("actor ") and value:
                return {**value, "items": stored(value.get("items") or [])}
            return stored(value) if name in _BULKY else value

        return {name: slimmed(name, value) for name, value in inputs.items()}, parts

    def _packed(self, value: Any) -> tuple[str, bytes]:
        known = self._lately.pop(id(value), None)
        if known is None:
            packed = pack(value)
            known = value, hashlib.blake2b(packed, digest_size=16).hexdigest(), packed
        # Holding the value keeps its id from being given to another.
        self._lately[id(value)] = known
        if len(self._lately) > _MOST_REMEMBERED:
            del self._lately[next(iter(self._lately))]
        return known[1:]


def joined(slim: Mapping[str, Any], fetch: Callable[[str], Any]) -> dict[str, Any]:
    def whole(name: str, value: Any) -> Any:
        if name.startswith("actor ") and value:
            return {**value, "items": fetch(value["items"][_DIGEST])}
        return fetch(value[_DIGEST]) if name in _BULKY else value

    return {name: whole(name, value) for name, value in slim.items()}
