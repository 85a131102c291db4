"""Stores the bulky inputs of a resolution once each: a mech's items rarely change between two shots."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

from .storage import pack

_DIGEST = "$stored"
_BULKY = ("walls", "regions", "roster", "settings", "users")


def split(inputs: Mapping[str, Any]) -> tuple[dict[str, Any], list[tuple[str, bytes]]]:
    """`inputs` with digests in place of their bulky parts, and those parts by digest."""
    parts: list[tuple[str, bytes]] = []

    def stored(value: Any) -> dict[str, str]:
        packed = pack(value)
        parts.append((hashlib.blake2b(packed, digest_size=16).hexdigest(), packed))
        return {_DIGEST: parts[-1][0]}

    def slimmed(name: str, value: Any) -> Any:
        if name.startswith("actor ") and value:
            return {**value, "items": stored(value.get("items") or [])}
        return stored(value) if name in _BULKY else value

    return {name: slimmed(name, value) for name, value in inputs.items()}, parts


def joined(slim: Mapping[str, Any], fetch: Callable[[str], Any]) -> dict[str, Any]:
    def whole(name: str, value: Any) -> Any:
        if name.startswith("actor ") and value:
            return {**value, "items": fetch(value["items"][_DIGEST])}
        return fetch(value[_DIGEST]) if name in _BULKY else value

    return {name: whole(name, value) for name, value in slim.items()}
