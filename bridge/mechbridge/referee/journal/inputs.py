"""Stores the bulky inputs of a resolution once each: a mech's items rarely change between two shots."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

from mechbridge.referee.journal.packing import pack
from mechbridge.rules.documents import Lately

_DIGEST = "$stored"
_BULKY = ("walls", "regions", "places", "roster", "settings", "users")


@Lately
def _packed(value: Any) -> tuple[str, bytes]:
    packed = pack(value)
    return hashlib.blake2b(packed, digest_size=16).hexdigest(), packed


def split(inputs: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, bytes]]:
    """`inputs` with digests in place of their bulky parts, and those parts by digest."""
    slim, parts = dict(inputs), {}
    for name, value in inputs.items():
        if name in _BULKY:
            digest, parts[digest] = _packed(value)
            slim[name] = {_DIGEST: digest}
        elif value and name.startswith("actor "):
            digest, parts[digest] = _packed(value.get("items") or ())
            slim[name] = value | {"items": {_DIGEST: digest}}
    return slim, parts


def joined(slim: Mapping[str, Any], fetch: Callable[[str], Any]) -> dict[str, Any]:
    def whole(name: str, value: Any) -> Any:
        if name.startswith("actor ") and value:
            return {**value, "items": fetch(value["items"][_DIGEST])}
        return fetch(value[_DIGEST]) if name in _BULKY else value

    return {name: whole(name, value) for name, value in slim.items()}
