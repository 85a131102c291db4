"""A unit with a Mecha! sheet.

`sheet` is validated once, for what a fight cannot change. Hits, wear and pools are read from the
board each time, so two tokens of one actor always agree.
"""

import pickle
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from mechbridge.rules import DEAD, Refusal, Reserve, Status, Unit, validated, whole_number

from .settings import Settings
from .sheet import PATH, Sheet, System
from .words import Location, Pool, Scale, gist

ACTIVE_DEFENSE = Status("active-defense", "Active Defense", "icons/svg/shield.svg")
IMPAIRED = Status("impaired", "Impaired", "icons/svg/lightning.svg")
#: The Hits and the bar as the bridge last set them, which shows which of the two has been edited since.
#: Both are gauges, so that an undo moves them too.
MIRRORED_HITS, MIRRORED_BAR = "flags.mechbridge.mirrored.hits", "flags.mechbridge.mirrored.bar"


def has_sheet(unit: Unit) -> bool:
    return unit.stored(PATH) is not None


@lru_cache(maxsize=512)
def _read(pickled: bytes) -> Sheet:
    """A forecast meets the same few sheets many thousands of times, and a pickle is the quickest key."""
    return validated(Sheet, pickle.loads(pickled), "is wrong")


@dataclass(frozen=True, slots=True)
class Fitted:
    """A system as it stands now."""

    id: str
    system: System
    working: int

    @property
    def name(self) -> str:
        return self.system.name_under(self.id)

    @property
    def slots(self) -> int:
        """Its share of the Crits in its location."""
        return self.working if self.system.slots is None or not self.working else self.system.slots


class Mecha:
    def __init__(self, unit: Unit, settings: Settings) -> None:
        if not has_sheet(unit):
            raise Refusal(f"{unit} has no Mecha! sheet. Give it one in the sheet editor.", "invalid")
        self.unit = unit
        try:
            self.sheet = _read(pickle.dumps(unit.get(PATH)))
        except Refusal as refusal:
            raise Refusal(f"The Mecha! sheet of {unit} {refusal.reason}", "invalid") from None
        self.structure = self.sheet.structure
        self.human = self.sheet.scale is Scale.HUMAN
        self.bar = settings.bar if settings.bar and _is_bar(unit.get(settings.bar)) else None
        self._defending = self.sheet.active_defense

    def __str__(self) -> str:
        return str(self.unit)

    @property
    def hit_word(self) -> str:
        return "Wound" if self.human else "Hit"

    @property
    def structure_word(self) -> str:
        return "Toughness" if self.human else "Structure"

    @property
    def down_words(self) -> str:
        return "down" if self.human else "broken down"

    @property
    def hot(self) -> bool:
        return self.sheet.hot_powerplant and not self.human

    @property
    def hits(self) -> int:
        """By the sheet, unless the bar alone was edited while the bridge was away."""
        hits = self.hits_by_sheet
        mirrored = self.unit.number(MIRRORED_HITS) or 0, self.unit.number(MIRRORED_BAR) or 0
        return self.hits_by_bar if mirrored == (hits, self.structure - hits) else hits

    @property
    def hits_by_sheet(self) -> int:
        return min(self.count("hits"), self.structure)

    @property
    def hits_by_bar(self) -> int:
        left = self.unit.number(f"{self.bar}.value") if self.bar else None
        return self.hits_by_sheet if left is None else max(0, min(self.structure - left, self.structure))

    @property
    def broken(self) -> bool:
        return self.hits >= self.structure

    def set_hits(self, hits: int) -> None:
        """Move the sheet and the bar together. Hits beyond Structure stay, as that may be a typing slip."""
        unit, most = self.unit, self.structure
        hits = max(0, min(hits, most))
        stored = max(hits, self.count("hits")) if hits == most else hits
        self.set_count(("hits",), stored, f"{self.hit_word}s", high=most, brink=most)
        if self.bar:
            unit.set_gauge(f"{self.bar}.value", most - hits, "token bar", high=most, brink=0)
            if unit.number(f"{self.bar}.max") != most:
                unit.set(f"{self.bar}.max", most, "token bar's maximum")
            unit.set_gauge(MIRRORED_HITS, hits, "mirrored Hits")
            unit.set_gauge(MIRRORED_BAR, most - hits, "mirrored bar")
        # A skull that the GM put on a working mecha is theirs to take off.
        if hits < most and unit.has_status(DEAD, ours=True):
            self.mark_broken(False)

    def mark_broken(self, broken: bool) -> None:
        (self.unit.add_status if broken else self.unit.clear_status)(DEAD)
        self.unit.set_defeated(broken)
        if broken:
            self.set_defending(False)

    @property
    def defending(self) -> bool:
        return self._defending and not self.broken

    def set_defending(self, defending: bool) -> None:
        if defending != self._defending:
            self.unit.set(self.path("active_defense"), defending, "Active Defense")
        self._defending = defending
        (self.unit.add_status if defending else self.unit.clear_status)(ACTIVE_DEFENSE)

    @property
    def impairment(self) -> int:
        return self.count("impairment")

    def set_impairment(self, points: int) -> None:
        if points or self.impairment:
            self.set_count(("impairment",), points, "Impairment")
        (self.unit.add_status if points else self.unit.clear_status)(IMPAIRED)

    def systems(self) -> list[Fitted]:
        return [self.fitted(key) for key in self.sheet.systems]

    def systems_at(self, location: Location) -> list[Fitted]:
        """The Back shares the Chest's systems unless it has some of its own."""
        keys = [key for key, system in self.sheet.systems.items() if system.location is location]
        if location is Location.BACK and not keys:
            return self.systems_at(Location.CHEST)
        return [self.fitted(key) for key in keys]

    def fitted(self, key: str) -> Fitted:
        system = self.sheet.systems[key]
        return Fitted(key, system, max(0, system.schticks - self.count("systems", key, "failed")))

    def set_working(self, fitted: Fitted, working: int) -> Fitted:
        most = fitted.system.schticks
        keys = "systems", fitted.id, "failed"
        self.set_count(keys, most - working, f"failed schticks of {fitted.name}", high=most, brink=most)
        return self.fitted(fitted.id)

    def shots_left(self, fitted: Fitted) -> int | None:
        """In a weapon that carries only so many."""
        carried = fitted.system.weapon.shots if fitted.system.weapon else None
        return (
            None if carried is None else max(0, carried - self.count("systems", fitted.id, "weapon", "fired"))
        )

    def set_shots_left(self, fitted: Fitted, left: int) -> None:
        if fitted.system.weapon and (carried := fitted.system.weapon.shots) is not None:
            keys = "systems", fitted.id, "weapon", "fired"
            self.set_count(keys, carried - left, f"shots fired by {fitted.name}", high=carried)

    def cap(self, pool: Pool) -> int:
        size: int = getattr(self.sheet, pool)
        own = self.sheet.pilot.focus if pool is Pool.FOCUS else None
        return size if own is None else min(own, size)

    def reserve(self, pool: Pool) -> Reserve:
        limit = (pool.value,) if self.cap(pool) == getattr(self.sheet, pool) else ("pilot", pool.value)
        return Reserve(self.unit.uuid, self.path("spent", pool.value), self.path(*limit))

    def left(self, pool: Pool) -> int:
        return max(0, self.cap(pool) - self.count("spent", pool.value))

    def set_left(self, pool: Pool, left: int) -> None:
        cap = self.cap(pool)
        self.set_count(("spent", pool.value), cap - left, f"{pool.label} spent", high=cap)

    @property
    def shot_count(self) -> int:
        return self.sheet.pilot.shots + self.sheet.actions

    def field(self, *keys: str) -> Any:
        return self._find(keys)[1]

    def count(self, *keys: str) -> int:
        """A number on the sheet that play changes."""
        return whole_number(self.field(*keys)) or 0

    def set_count(
        self, keys: tuple[str, ...], value: int, label: str, high: int | None = None, brink: int | None = None
    ) -> None:
        self.unit.set_gauge(self.path(*keys), value, label, high=high, brink=brink)

    def path(self, *keys: str) -> str:
        return ".".join((PATH, *self._find(keys)[0]))

    def _find(self, keys: tuple[str, ...]) -> tuple[list[str], Any]:
        """The keys as this sheet spells them, so that a write makes no second copy, and the value there."""
        spelt, node = [], self.unit.get(PATH)
        for key in keys:
            holder = node if isinstance(node, dict) else {}
            if holder.get(key) is None:
                key = next((each for each in _spellings(key, *holder) if holder[each] is not None), key)
            spelt.append(key)
            node = holder.get(key)
        return spelt, node


@lru_cache(maxsize=1024)
def _spellings(word: str, *among: str) -> tuple[str, ...]:
    return tuple(each for each in among if gist(each) == gist(word))


def _is_bar(field: object) -> bool:
    return isinstance(field, dict) and "value" in field
