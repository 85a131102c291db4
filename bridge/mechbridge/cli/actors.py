"""What commands need in order to read a world's actors, and to make new ones that its system accepts."""

import secrets
from collections import Counter
from collections.abc import Iterable
from typing import Any

from mechbridge.foundry import Document, World
from mechbridge.rules import Board, Unit
from mechbridge.rules.board import Names


def new_id() -> str:
    return secrets.token_hex(8)


def commonest_types(documents: Iterable[Document]) -> list[str]:
    counts = Counter(document["type"] for document in documents if document.get("type"))
    return [type for type, _ in counts.most_common()]


def unit_of(world: World, uuid: str, token: Document | None = None, names: Names = "display") -> Unit:
    """The actor as a ruleset meets it, on a board that holds nothing else."""

    def look(topic: str, key: str = "", /) -> Any:
        return {"actor": world.actor(key), "users": world.users}.get(topic)

    return Unit(Board(look, names=names), uuid, token)
