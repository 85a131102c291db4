"""Actors of the Foundry system `salvage-union`, in the game's own words.

Every read sees what the action has changed so far, so two sheets of one actor always agree.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mechbridge.rules import Refusal, Reserve, Unit, excerpt, fold, whole_number
from mechbridge_salvage_union.settings import Fight, Settings

from .loadout import Listing, loadout_of
from .notation import Points, Trait, read_tech_level, read_traits
from .parts import CONDITION, Condition, Part

if TYPE_CHECKING:
    from mechbridge_salvage_union.moments import Source

MECHS = ("mech", "npc-mech")
PEOPLE = ("pilot", "npc")
CRAWLER = "union-crawler"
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


@dataclass(slots=True)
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
        value = self.unit.number(self.path)
        return value if value and value > 0 else 0

    @property
    def maximum(self) -> int:
        return self.value if self.listed_maximum is None else self.listed_maximum

    @property
    def reserve(self) -> Reserve:
        return Reserve(self.unit.uuid, self.path)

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
        self.has_reactor = self.type == "mech" or (self.type == "npc-mech" and settings.npc_mech_heat)
        # A hidden unit is in the GM's hands, whoever owns it.
        self.player = unit if unit.owners and not unit.hidden else None
        self.loadout = loadout_of(unit, self.paths)
        self._parts: dict[str, Part] = {}
        self.chassis = self.part(self.loadout.chassis) if self.loadout.chassis else None
        self._pools: dict[str, Pool] = {}
        # `moments` fills these when it is first asked, as every moment of an attack goes through them.
        self.held: list[Source] | None = None
        self.hooks: frozenset[str] | None = None
        self.crew: list[Sheet] | None = None

    def __str__(self) -> str:
        return str(self.unit)

    def part(self, listing: Listing) -> Part:
        """Made when it is first wanted, since most actions touch few of them."""
        if listing.id not in self._parts:
            self._parts[listing.id] = Part(self.unit, listing, self.paths)
        return self._parts[listing.id]

    @cached_property
    def parts(self) -> list[Part]:
        return [self.part(listing) for listing in self.loadout.listings]

    def called(self, text: str | None) -> list[Part]:
        """Those that have exactly this id or name."""
        return list(map(self.part, self.loadout.called.get(text, ())))

    def of_type(self, *types: str) -> list[Part]:
        return [part for part in self.parts if part.type in types]

    @property
    def names(self) -> tuple[str, ...]:
        """The actor's own, and the one that it had before it was translated."""
        names = (self.unit.get("name"), self.unit.get("flags.babele.originalName"))
        return tuple(name for name in names if isinstance(name, str))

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
    def is_meld(self) -> bool:
        return "meld" in self.traits or "meld" in map(fold, " ".join(self.names).split())

    @property
    def is_creature(self) -> bool:
        if self.points == "HP":
            return self.type == "pilot" or not self.is_meld
        return self.type in PEOPLE and (
            self.type == "pilot" or any(rule.creature for _, rule in self.loadout.entries)
        )

    @property
    def may_be_organic(self) -> bool:
        """An `npc` with SP is as likely to be a Bio-Titan's spawn as a machine."""
        return self.type == "npc" and self.points == "SP" and not (self.is_meld or self.is_creature)

    @property
    def is_organic(self) -> bool:
        return self.is_creature or (self.type == "bio-titan" and not self.is_meld)

    @property
    def points(self) -> Points:
        """What its health counts as, wherever the number is kept."""
        if self.type not in PEOPLE:
            return "SP"
        return "SP" if str(self.unit.get(self.paths.health_type)).strip().lower() == "sp" else "HP"

    @property
    def health(self) -> Pool:
        if self.type not in PEOPLE:
            return self._pools.get("SP") or self._pool(
                "SP", self.paths.sp, self.paths.chassis_sp, self.paths.sp_max
            )
        # An injury lowers the maximum in the middle of an action, so it is read each time.
        return Pool(self.unit, self.points, self.paths.hp, _above_0(self.unit, self.paths.hp_max), brink=0)

    @property
    def ep(self) -> Pool | None:
        return self._energy if self.has_reactor else None

    @property
    def heat(self) -> Pool | None:
        heat = (self._pools.get("Heat") or self._heat) if self.has_reactor else None
        return heat if heat and heat.listed_maximum else None

    @property
    def _energy(self) -> Pool:
        return self._pools.get("EP") or self._pool(
            "EP", self.paths.ep, self.paths.chassis_ep, self.paths.ep_max
        )

    @property
    def _heat(self) -> Pool:
        return self._pool("Heat", self.paths.heat, self.paths.chassis_heat, self.paths.heat_max)

    @property
    def heat_capacity(self) -> int:
        """Even of a mech that tracks no Heat."""
        return self._heat.listed_maximum or 0

    @property
    def energy_capacity(self) -> int:
        return self._energy.listed_maximum or 0

    @property
    def power(self) -> Pool | None:
        """What it pays for things with."""
        return self.ep or self.ap

    @property
    def ap(self) -> Pool | None:
        maximum = _above_0(self.unit, self.paths.ap_max)
        return Pool(self.unit, "AP", self.paths.ap, maximum) if self.type == "pilot" else None

    @property
    def pools(self) -> list[Pool]:
        return [pool for pool in (self.health, self.ep, self.heat, self.ap) if pool]

    def _pool(self, label: str, path: str, on_chassis: str, on_actor: str) -> Pool:
        """The maximum on the sheet is taken to include what items add, so a broken one lowers it."""
        maximum = self._maximum(on_chassis, on_actor)
        for listing, raised, amount in self.loadout.raisers:
            if maximum and raised == label and not self.part(listing).intact:
                maximum = max(maximum - amount, 1)
        pool = Pool(self.unit, label, path, maximum, 0 if label == "SP" else None)
        if not self.loadout.raisers:
            self._pools[label] = pool
        return pool

    def _maximum(self, on_chassis: str, on_actor: str) -> int | None:
        # The browser works a mech's maxima out from its chassis, so the stored ones may be stale.
        if not (self.chassis and (listed := self.chassis.listed(on_chassis))):
            return _above_0(self.unit, on_actor)
        shown, stored = self.unit.get(on_actor), self.unit.stored(on_actor)
        if shown is stored:
            return listed
        return max(listed + (whole_number(shown) or 0) - (whole_number(stored) or 0), 1)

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


def _above_0(unit: Unit, path: str) -> int | None:
    number = unit.number(path)
    return number if number and number > 0 else None


def each_once(units: Iterable[Unit]) -> list[Unit]:
    """Two tokens of one linked actor are one unit."""
    first: dict[str, Unit] = {}
    for unit in units:
        first.setdefault(unit.uuid, unit)
    return list(first.values())


def targets_of(fight: Fight) -> list[Sheet]:
    return [Sheet(unit, fight.settings) for unit in each_once(fight.targets)]
