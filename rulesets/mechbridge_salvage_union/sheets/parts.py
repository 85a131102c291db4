"""The items on a sheet, with their conditions and Uses."""

from collections.abc import Mapping
from enum import IntEnum

from mechbridge.rules import Item, Unit
from mechbridge_salvage_union.settings import Settings

from .notation import Trait, name_key, read_tech_level, read_traits

FLAGS = "flags.mechbridge"
CONDITION = f"{FLAGS}.condition"
_USES_SPENT = f"{FLAGS}.uses_spent"


class Condition(IntEnum):
    INTACT = 0
    DAMAGED = 1
    DESTROYED = 2

    def __str__(self) -> str:
        return self.name.capitalize()

    @classmethod
    def at(cls, holder: Unit | Item, path: str) -> "Condition":
        stored = holder.get(path)
        if not stored:
            return cls.INTACT
        named = cls.__members__.get(str(stored).strip().upper())
        return named or cls(min(max(holder.number(path) or 0, 0), 2))


DAMAGED, DESTROYED = Condition.DAMAGED, Condition.DESTROYED


class Part:
    """A chassis, System, Module, piece of equipment or ability."""

    def __init__(self, item: Item, settings: Settings) -> None:
        self.item = item
        self.paths = settings.paths
        self.id, self.name, self.type = item.id, item.name, item.type
        self.key = name_key(self.name)

    def __str__(self) -> str:
        return self.name

    @property
    def traits(self) -> Mapping[str, Trait]:
        return read_traits(self.item.get(self.paths.traits))

    @property
    def _condition_path(self) -> str:
        # The system gives no condition to equipment, though a pilot's shield can be destroyed.
        return self.paths.condition if self.type in ("chassis", "system", "module") else CONDITION

    @property
    def condition(self) -> Condition:
        return Condition.at(self.item, self._condition_path) or Condition.at(self.item, self.paths.condition)

    def set_condition(self, condition: Condition) -> None:
        path = self.paths.condition if self.item.get(self.paths.condition) else self._condition_path
        self.item.set(path, int(condition), "condition")

    @property
    def intact(self) -> bool:
        return self.condition is Condition.INTACT

    @property
    def tech_level(self) -> int | None:
        return read_tech_level(self.item.get(self.paths.tech_level))

    @property
    def salvage_value(self) -> int | None:
        return self.item.number(self.paths.salvage_value)

    @property
    def full_uses(self) -> int:
        """0 means unlimited. NPCs' items may give theirs as a trait, and Armour Plating in its name."""
        if (listed := self.item.number(self.paths.uses_max) or 0) > 0:
            return listed
        layered = self.key == "armourplating" and self.type == "npc-ability"
        trait = read_traits(self.name).get(self.key) if layered else self.traits.get("uses")
        return trait.amount if trait and isinstance(trait.amount, int) else 0

    @property
    def _counts_down(self) -> bool:
        return (self.item.number(self.paths.uses_max) or 0) > 0

    @property
    def uses(self) -> int:
        if not self._counts_down:
            return max(self.full_uses - (self.item.number(_USES_SPENT) or 0), 0)
        left = self.item.number(self.paths.uses)
        return self.full_uses if left is None else max(left, 0)

    def set_uses(self, left: int) -> None:
        full, left = self.full_uses, max(left, 0)
        if not self._counts_down:
            self.item.set_gauge(_USES_SPENT, full - left, "Uses spent", high=full)
        elif self.item.number(self.paths.uses) is None:
            self.item.set(self.paths.uses, left, "Uses")
        else:
            self.item.set_gauge(self.paths.uses, left, "Uses", high=max(full, self.uses))
