"""How an update changes stored data: objects merge, all else replaces, and null is a value."""

from copy import deepcopy
from typing import Any

from mechbridge.practice.release import Release

Document = dict[str, Any]

OPERATOR = "__$OPERATOR$__"


def merge(stored: Document, changes: Document, release: Release) -> None:
    for key, value in changes.items():
        operator = _operator(value) if release.has_operators else None
        if key.startswith("-="):
            stored.pop(key[2:], None)
        elif key.startswith("==") and release.has_replace_prefix:
            stored[key[2:]] = deepcopy(value)
        elif operator == "ForcedDeletion":
            stored.pop(key, None)
        elif operator == "ForcedReplacement":
            stored[key] = deepcopy(value.get("value"))
        elif isinstance(value, dict):
            merge(_branch(stored, key), value, release)
        else:
            stored[key] = deepcopy(value)


def overlay(base: Document, top: Document) -> Document:
    """Lay one object over another, with no key treated as an instruction."""
    result = base | top
    for key in base.keys() & top.keys():
        if isinstance(base[key], dict) and isinstance(top[key], dict):
            result[key] = overlay(base[key], top[key])
    return result


def nested(changes: Document) -> Document:
    """Spell dotted keys out as objects."""
    result: Document = {}
    for path, value in changes.items():
        *branches, leaf = path.split(".")
        holder = result
        for key in branches:
            holder = _branch(holder, key)
        holder[leaf] = overlay(_branch(holder, leaf), nested(value)) if isinstance(value, dict) else value
    return result


def without_dotted_keys(changes: Document) -> Document:
    return {
        key: without_dotted_keys(value) if isinstance(value, dict) else value
        for key, value in changes.items()
        if "." not in key
    }


def without_deletions(changes: Document) -> Document:
    return {
        key: without_deletions(value) if isinstance(value, dict) else value
        for key, value in changes.items()
        if not key.rpartition(".")[2].startswith("-=") and _operator(value) != "ForcedDeletion"
    }


def _operator(value: object) -> object:
    return value.get(OPERATOR) if isinstance(value, dict) else None


def _branch(holder: Document, key: str) -> Document:
    if not isinstance(holder.get(key), dict):
        holder[key] = {}
    branch: Document = holder[key]
    return branch
