"""One action's private copy of the world: read on demand, changed freely, and thrown away."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .changes import Cell, Change, Gauge, Harm
from .documents import Document, Look
from .errors import Refusal
from .names import find, fold, matches
from .secrecy import Audience
from .units import OWNER, Unit

GM_ROLE = 3
Names = Literal["display", "players", "all"]


@dataclass(frozen=True, slots=True)
class Earlier:
    """An action applied earlier in this combat turn. `values` has the value of each step it took."""

    number: int
    action: str
    token: str | None
    targets: list[str]
    weapon: str | None
    context: Document = field(default_factory=dict)
    values: dict[str, int | str | None] = field(default_factory=dict)


class Board:
    def __init__(
        self, look: Look, sender: str | None = None, names: Names = "display", private: bool = False
    ) -> None:
        self.look = look
        self.sender = sender
        self.names = names
        self.private = private
        #: Each user's `role` and assigned `character`, by id.
        self.users: dict[str, Document] = look("users")
        self.players = [user for user, entry in self.users.items() if 0 < entry["role"] < GM_ROLE]
        self.sheets: dict[str, Document] = {}
        self.removed: set[tuple[str, str]] = set()
        self.changes: dict[Cell, Change] = {}
        self.harm: dict[Unit, Harm] = {}
        self._items: dict[str, dict[str, Document]] = {}
        self._units: dict[str, Unit] = {}

    def unit(self, reference: str) -> Unit | None:
        """The unit with this token id or actor uuid, with its token on this scene if it has one."""
        token_id = self.look("token_of", reference) if "." in reference else reference
        if token_id is None:
            return self._tokenless(reference)
        if token_id not in self._units and (token := self.look("token", token_id)):
            self._units[token_id] = Unit(self, token["uuid"], token)
        return self._units.get(token_id)

    def actor(self, actor_id: str) -> Unit | None:
        """A world actor as a unit off the map, such as a pilot inside a mech."""
        return self._tokenless(f"Actor.{actor_id}")

    def _tokenless(self, uuid: str) -> Unit | None:
        if uuid not in self._units and self.look("actor", uuid):
            self._units[uuid] = Unit(self, uuid, None)
        return self._units.get(uuid)

    def units(self) -> list[Unit]:
        """Every unit on the scene, hidden ones too."""
        return [unit for token_id in self.look("tokens") if (unit := self.unit(token_id))]

    def actors(self, *types: str, player_owned: bool = False) -> list[Unit]:
        """The world's actors of these types, on the scene or not."""
        return [
            unit
            for entry in self.look("roster")
            if entry["type"] in types
            and (not player_owned or any(self.permission(entry, user) >= OWNER for user in self.players))
            and (unit := self.actor(entry["_id"]))
        ]

    def can_see(self, unit: Unit) -> bool:
        """Whether the sender may know that this unit is there."""
        if unit.permission(self.sender) >= OWNER:
            return True
        return not unit.hidden if unit.token else bool(unit.owners)

    def find(self, text: str, prefer: Iterable[str] = ()) -> Unit:
        """The unit that the sender means by an id or a name. The ids in `prefer` settle a tie."""
        if (unit := self.unit(text)) and self.can_see(unit):
            return unit
        present = [unit for unit in self.units() if self.can_see(unit)]
        gm = self.is_gm(self.sender)
        # A name that the map does not show is accepted whole, and is never completed or offered.
        known = [u for u in present if gm or u.name_known_to < Audience.GM or fold(u.name) == fold(text)]
        found = matches(text, known) or matches(text, self._off_map())
        found = [unit for unit in found if unit.id in prefer] or found
        if len(found) > 1 and len({unit.name for unit in found}) == 1:
            raise Refusal(
                f"{len(found)} tokens are called {found[0].name}. Target or select the one you mean.",
                "ambiguous",
            )
        return find(text, found or known, "token")

    def _off_map(self) -> list[Unit]:
        types = {entry["type"] for entry in self.look("roster")}
        return [u for u in self.actors(*types, player_owned=True) if not self.look("token_of", u.uuid)]

    def is_gm(self, user: str | None) -> bool:
        """None stands for the bridge itself, which has a GM's rights."""
        return user is None or self.users.get(user, {}).get("role", 0) >= GM_ROLE

    def permission(self, actor: Document, user: str | None) -> int:
        if self.is_gm(user):
            return OWNER
        ownership = actor.get("ownership") or {}
        levels = (ownership.get(user), ownership.get("default"))
        return next((level for level in levels if isinstance(level, int) and level >= 0), 0)

    @property
    def scene(self) -> Document:
        """The scene's `_id`, `grid`, `width`, `height` and `padding`; empty if the action has no scene."""
        return self.look("scene") or {}

    @property
    def walls(self) -> list[Document]:
        return list(self.look("walls"))

    @property
    def regions(self) -> list[Document]:
        return list(self.look("regions"))

    def is_combatant(self, unit: Unit) -> bool:
        """Whether the unit takes turns in the combat that is under way here."""
        combat = (self.look("moment") or "").partition(".")[0]
        return any(each.partition(".")[0] == combat for each in self.look("combatants", unit.uuid))

    def earlier(self) -> list[Earlier]:
        """The actions applied so far in this combat turn, oldest first; none outside a combat."""
        return [Earlier(**each) for each in self.look("earlier")]

    def module_active(self, module_id: str) -> bool:
        return bool(self.look("module", module_id))

    def sheet(self, uuid: str) -> Document:
        if uuid not in self.sheets:
            self.sheets[uuid] = self.look("actor", uuid)
        return self.sheets[uuid]

    def items(self, uuid: str) -> dict[str, Document]:
        if uuid not in self._items:
            self._items[uuid] = {item["_id"]: item for item in self.sheet(uuid).get("items") or ()}
        return self._items[uuid]

    def note(
        self,
        unit: Unit,
        cell: Cell,
        before: Any,
        after: Any,
        label: str,
        gauge: Gauge | None = None,
        follows: str = "",
    ) -> None:
        """Keep one change for each cell: from its first value to its last."""
        if first := self.changes.get(cell):
            self.changes[cell] = replace(first, after=after, gauge=gauge or first.gauge)
        else:
            self.changes[cell] = Change(cell, before, after, f"{unit.name}: {label}", gauge, follows)
