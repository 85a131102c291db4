"""Actors of the Foundry system `salvage-union`, in the game's own words.

Every read sees what the action has changed so far, so two sheets of one actor always agree.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from mechbridge.rules import Item, Refusal, Unit, excerpt, fold
from mechbridge_salvage_union.settings import Fight, Settings

from .notation import Points, Trait, read_tech_level, read_traits
from .parts import CONDITION, Condition, Part

MECHS = ("mech", "npc-mech")
PEOPLE = ("pilot", "npc")
CRAWLER = "union-crawler"
CARGO = "salvage"
_NPC_FIELDS = {"hp", "traits", "description"}


def reads(unit: Unit) -> bool:
    """Other systems have a `mech`, a `pilot`, an `npc` or a `vehicle`, so the fields must fit too."""
    if unit.type in ("npc-mech", "bio-titan", CRAWLER):
        return True
    if unit.type in PEOPLE:
        fields = set(unit.get("system", ()))
        marks = "healthType" in fields or "ability-points" in fields or {"hp"} <= fields <= _NPC_FIELDS
        return marks or bool(unit.items("npc-ability"))
    if unit.type in ("mech", "vehicle"):
        marks = isinstance(unit.get("system.sp"), dict) or unit.get("system.energy-points") is not None
        return marks or unit.get("system.salvageValue") is not None
    return False


@dataclass(frozen=True, slots=True)
class Pool:
    """SP, HP, EP, AP or Heat. Reaching the `brink` sets off more than a change of number.

    `listed_maximum` is None if the sheet gives none, or only the 0 that a new sheet starts with.
    """

    unit: Unit
    label: str
    path: str
    listed_maximum: int | None
    brink: int | None = None

    @property
    def readable(self) -> bool:
        return self.unit.number(self.path) is not None

    @property
    def value(self) -> int:
        return max(self.unit.number(self.path) or 0, 0)

    @property
    def maximum(self) -> int:
        return self.value if self.listed_maximum is None else self.listed_maximum

    @property
    def room(self) -> int:
        return max(self.maximum - self.value, 0)

    def set(self, value: int) -> None:
        """A pool that somebody has put above its maximum may stay there, but goes no higher."""
        stored = self.unit.number(self.path)
        high = None if self.listed_maximum is None else max(self.listed_maximum, stored or 0)
        value = max(value if high is None else min(value, high), 0)
        if stored is not None:
            self.unit.set_gauge(self.path, value, self.label, high=high, brink=self.brink)
        else:
            self.unit.set(self.path, value, self.label)


class Sheet:
    """Any actor. Put it in text as it is, and each audience reads the name that it may know.

    `player` is the unit if a player makes its choices, and otherwise None.
    """

    def __init__(self, unit: Unit, settings: Settings) -> None:
        self.unit = unit
        self.settings = settings
        self.paths = settings.paths
        self.type = unit.type
        # A hidden unit is in the GM's hands, whoever owns it.
        self.player = unit if unit.owners and not unit.hidden else None
        # Cargo is left out: a salvaged Escape Hatch in the hold lets nobody out.
        self.parts = [part for item in unit.items() if (part := Part(item, settings)).type != CARGO]
        self.chassis = next((part for part in self.parts if part.type == "chassis"), None)

    def __str__(self) -> str:
        return str(self.unit)

    def of_type(self, *types: str) -> list[Part]:
        return [part for part in self.parts if part.type in types]

    def working(self, key: str) -> Part | None:
        return next((part for part in self.parts if part.key == key and part.intact), None)

    @property
    def traits(self) -> Mapping[str, Trait]:
        return read_traits(self.unit.get(self.paths.traits))

    @property
    def condition(self) -> Condition:
        """That of its chassis. The system has no place for a vehicle's, so a flag holds it."""
        return self.chassis.condition if self.chassis else Condition.at(self.unit, CONDITION)

    def set_condition(self, condition: Condition) -> None:
        if self.chassis:
            self.chassis.set_condition(condition)
        elif condition is not self.condition:
            self.unit.set(CONDITION, int(condition) or None, "condition")

    @property
    def tech_level(self) -> int | None:
        return (
            self.chassis.tech_level if self.chassis else read_tech_level(self.unit.get(self.paths.tech_level))
        )

    @property
    def salvage_value(self) -> int | None:
        return self.chassis.salvage_value if self.chassis else self.unit.number(self.paths.salvage_value)

    @property
    def is_mech(self) -> bool:
        return self.type in MECHS

    @property
    def is_machine(self) -> bool:
        """Whether it is patched and repaired, rather than healed."""
        return self.type not in (*PEOPLE, "bio-titan")

    @property
    def _is_meld(self) -> bool:
        return "meld" in self.traits or "meld" in map(fold, str(self.unit.get("name", "")).split())

    @property
    def is_creature(self) -> bool:
        return self.type == "pilot" or (self.points == "HP" and not self._is_meld)

    @property
    def may_be_organic(self) -> bool:
        """An `npc` with SP is as likely to be a Bio-Titan's spawn as a machine."""
        return self.type == "npc" and self.points == "SP" and not self._is_meld

    @property
    def is_organic(self) -> bool:
        return self.is_creature or (self.type == "bio-titan" and not self._is_meld)

    @property
    def points(self) -> Points:
        """What its health counts as, wherever the number is kept."""
        if self.type not in PEOPLE:
            return "SP"
        return "SP" if str(self.unit.get(self.paths.health_type)).strip().lower() == "sp" else "HP"

    @property
    def health(self) -> Pool:
        if self.type not in PEOPLE:
            return self._structure
        # An injury lowers the maximum in the middle of an action, so it is read each time.
        return Pool(self.unit, self.points, self.paths.hp, _above_0(self.unit, self.paths.hp_max), brink=0)

    @cached_property
    def _structure(self) -> Pool:
        maximum = self._maximum(self.paths.chassis_sp, self.paths.sp_max)
        return Pool(self.unit, "SP", self.paths.sp, maximum, brink=0)

    @property
    def has_reactor(self) -> bool:
        return self.type == "mech" or (self.type == "npc-mech" and self.settings.npc_mech_heat)

    @cached_property
    def ep(self) -> Pool | None:
        maximum = self._maximum(self.paths.chassis_ep, self.paths.ep_max)
        return Pool(self.unit, "EP", self.paths.ep, maximum) if self.has_reactor else None

    @cached_property
    def heat(self) -> Pool | None:
        capacity = self.has_reactor and self._maximum(self.paths.chassis_heat, self.paths.heat_max)
        return Pool(self.unit, "Heat", self.paths.heat, capacity) if capacity else None

    @property
    def ap(self) -> Pool | None:
        maximum = _above_0(self.unit, self.paths.ap_max)
        return Pool(self.unit, "AP", self.paths.ap, maximum) if self.type == "pilot" else None

    @property
    def pools(self) -> list[Pool]:
        return [pool for pool in (self.health, self.ep, self.heat, self.ap) if pool]

    def _maximum(self, on_chassis: str, on_actor: str) -> int | None:
        # The browser works a mech's maxima out from its chassis, so the stored ones may be stale.
        return (self.chassis and _above_0(self.chassis.item, on_chassis)) or _above_0(self.unit, on_actor)

    @property
    def missing_maximum(self) -> str:
        """Why its health cannot be refilled, with the cure; empty if it can."""
        if self.health.listed_maximum:
            return ""
        where = "chassis" if self.chassis else "sheet"
        return f"{self} has no maximum {self.points}. Type one into its {where}."

    def fault_in(self, pool: Pool) -> str:
        """Why a pool cannot be read, with the cure; empty if it can."""
        if pool.readable:
            return ""
        stored = self.unit.get(pool.path)
        found = "is missing" if stored is None else f'is "{excerpt(str(stored), 20)}"'
        return f"The {pool.label} of {self} ({pool.path}) {found}. Type a number into its sheet."

    def checked(self) -> "Sheet":
        """Itself, or a refusal if its health cannot be read."""
        if fault := self.fault_in(self.health):
            raise Refusal(fault, "invalid")
        return self


def _above_0(holder: Unit | Item, path: str) -> int | None:
    return max(holder.number(path) or 0, 0) or None


def each_once(units: Iterable[Unit]) -> list[Unit]:
    """Two tokens of one linked actor are one unit."""
    first: dict[str, Unit] = {}
    for unit in units:
        first.setdefault(unit.uuid, unit)
    return list(first.values())


def targets_of(fight: Fight) -> list[Sheet]:
    return [Sheet(unit, fight.settings) for unit in each_once(fight.targets)]
