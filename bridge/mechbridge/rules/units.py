"""Units and their items. Setting anything on one notes a change; nothing is written from here."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .changes import Cell, Gauge, Harm
from .documents import Document, dig, effects_with, is_our_icon, whole_number, with_value
from .secrecy import Audience, secret, unmarked

if TYPE_CHECKING:
    from .board import Board

OBSERVER, OWNER = 2, 3
_NAME_SHOWN_TO_ALL = (30, 50)  # Foundry's "Hovered by Anyone" and "Always for Everyone"


@dataclass(frozen=True, slots=True)
class Status:
    """An icon on a token. An `overlay` covers the whole token.

    Several actions can share an icon that `follows` the path of an object in which each sets a key of its
    own: an undo or an amendment leaves it on for as long as any of those keys is set.
    """

    id: str
    name: str
    icon: str
    overlay: bool = False
    follows: str = ""


DEAD = Status("dead", "Dead", "icons/svg/skull.svg", overlay=True)
PRONE = Status("prone", "Prone", "icons/svg/falling.svg")


class Fields:
    """Dotted-path access to an actor or an item. A read sees what this action has set so far."""

    @property
    def document(self) -> Document:
        raise NotImplementedError

    def _change(self, path: str, before: Any, after: Any, label: str, gauge: Gauge | None) -> None:
        raise NotImplementedError

    @property
    def type(self) -> str:
        return str(self.document.get("type") or "")

    def get(self, path: str, default: Any = None) -> Any:
        return dig(self.document, path, default)

    def number(self, path: str) -> int | None:
        return whole_number(self.get(path))

    def set(self, path: str, value: Any, label: str) -> None:
        """Set a JSON value. `label` names it to the GM if it has changed again by the time of an undo."""
        self._change(path, self.get(path), json.loads(json.dumps(value, allow_nan=False)), label, None)

    def set_gauge(
        self,
        path: str,
        value: int,
        label: str,
        *,
        low: int = 0,
        high: int | None = None,
        brink: int | None = None,
    ) -> None:
        """Set a number that an undo gives its difference back to. Call it even if the value stays put."""
        self._change(path, self.get(path, 0), value, label, Gauge(low, high, brink))


class Item(Fields):
    def __init__(self, unit: Unit, item_id: str) -> None:
        self.unit = unit
        self.id = item_id
        self._held = unit.board.items(unit.uuid)

    def __str__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Item) and (other.unit.uuid, other.id) == (self.unit.uuid, self.id)

    def __hash__(self) -> int:
        return hash((self.unit.uuid, self.id))

    @property
    def document(self) -> Document:
        return self._held[self.id]

    @property
    def name(self) -> str:
        return unmarked(str(self.document.get("name") or "Unnamed item"))

    def remove(self) -> None:
        self._note(Cell("item", self.unit.uuid, item=self.id), self.document, None, self.name)
        self.unit.board.removed.add((self.unit.uuid, self.id))

    def _change(self, path: str, before: Any, after: Any, label: str, gauge: Gauge | None) -> None:
        self._note(Cell("field", self.unit.uuid, path, self.id), before, after, f"{self} ({label})", gauge)
        self._held[self.id] = with_value(self.document, path, after)

    def _note(self, cell: Cell, before: Any, after: Any, label: str, gauge: Gauge | None = None) -> None:
        self.unit.board.note(self.unit, cell, before, after, label, gauge)


class Unit(Fields):
    """An actor, with the token that stands for it if there is one.

    Put the unit itself in text, as in `f"{unit} is hit"`: each audience then reads the name that it may know.
    """

    def __init__(self, board: Board, uuid: str, token: Document | None) -> None:
        self.board = board
        self.uuid = uuid
        self.token = token
        self.id: str = token["_id"] if token else uuid
        self.alias = "Unseen unit" if self.hidden else "Unknown unit"
        self._owners: list[str] | None = None

    def __str__(self) -> str:
        return secret(self.name, self.alias, known_to=self.name_known_to)

    @property
    def document(self) -> Document:
        return self.board.sheets.get(self.uuid) or self.board.sheet(self.uuid)

    @property
    def name(self) -> str:
        """The true name, for matching. It may be a secret, so keep it out of text."""
        return unmarked(str((self.token or {}).get("name") or self.document.get("name") or "Unnamed"))

    @property
    def hidden(self) -> bool:
        return bool(self.token and self.token.get("hidden"))

    @property
    def owners(self) -> list[str]:
        """The ids of the players who own it. GMs are left out, since they own everything."""
        if self._owners is None:
            self._owners = [user for user in self.board.players if self.permission(user) >= OWNER]
        return self._owners

    def permission(self, user: str | None) -> int:
        return self.board.permission(self.document, user)

    @property
    def name_known_to(self) -> Audience:
        policy = self.board.names
        shown = self.token is not None and (
            policy == "all" or self.token.get("displayName") in _NAME_SHOWN_TO_ALL
        )
        if not self.hidden and (shown or ((policy != "display" or not self.token) and self.owners)):
            return Audience.TABLE
        return Audience.SENDER if self.permission(self.board.sender) >= OWNER else Audience.GM

    @property
    def figures_known_to(self) -> Audience:
        if self.board.private:
            return Audience.SENDER if self.permission(self.board.sender) >= OBSERVER else Audience.GM
        return Audience.TABLE if self.owners else Audience.GM

    def figure(self, text: object, instead: str = "") -> str:
        """Text that gives away this unit's numbers: open for a player's unit, the GM's alone for an NPC."""
        return secret(text, instead, known_to=self.figures_known_to)

    def items(self, *types: str) -> list[Item]:
        """Its items of the given types, or all of them."""
        return [
            Item(self, item_id)
            for item_id, item in self.board.items(self.uuid).items()
            if (not types or item.get("type") in types) and (self.uuid, item_id) not in self.board.removed
        ]

    def suffer(self, harm: Harm) -> None:
        """Say how badly it fares, so that the `confirm` setting can do its job."""
        self.board.harm[self] = max(harm, self.board.harm.get(self, Harm.NONE))

    def has_status(self, status: Status | str, *, ours: bool = False) -> bool:
        """With `ours`, only an icon that the bridge put there counts."""
        effects = effects_with(self.document, status if isinstance(status, str) else status.id)
        return any(not ours or is_our_icon(effect) for effect in effects)

    def add_status(self, status: Status) -> None:
        flags = {"core": {"overlay": status.overlay}, "mechbridge": {"status": status.id}}
        effect = {"name": status.name, "img": status.icon, "statuses": [status.id], "flags": flags}
        self._show(status, effects_with(self.document, status.id) or [effect])

    def clear_status(self, status: Status, *, ours: bool = False) -> None:
        """With `ours`, only if the bridge put it there."""
        if self.has_status(status, ours=ours):
            self._show(status, [])

    def _show(self, status: Status, effects: list[Document]) -> None:
        before = effects_with(self.document, status.id)
        others: Iterable[Document] = (e for e in self.get("effects", ()) if e not in before)
        cell = Cell("status", self.uuid, status.id)
        self.board.note(self, cell, before, effects, f"{status.name} icon", follows=status.follows)
        self.board.sheets[self.uuid] = {**self.document, "effects": [*others, *effects]}

    def set_defeated(self, defeated: bool) -> None:
        """Set the combat tracker's mark, wherever this unit is a combatant."""
        for combatant, before in self.board.look("combatants", self.uuid).items():
            self.board.note(self, Cell("defeated", self.uuid, combatant), before, defeated, "defeated mark")

    def move_to(self, x: int, y: int) -> None:
        """Put its token's top left corner at these pixels."""
        if self.token:
            cell = Cell("position", self.uuid, f"{self.board.scene['_id']}.{self.id}")
            self.board.note(self, cell, [self.token.get("x"), self.token.get("y")], [x, y], "position")
            self.token = {**self.token, "x": x, "y": y}

    def _change(self, path: str, before: Any, after: Any, label: str, gauge: Gauge | None) -> None:
        self.board.note(self, Cell("field", self.uuid, path), before, after, label, gauge)
        self.board.sheets[self.uuid] = with_value(self.document, path, after)
