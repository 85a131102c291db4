"""Which items are weapons, and what each one's sheet says."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mechbridge.rules import Dice, Refusal, excerpt, find, fold, listed, matches

from .harm.heat import has_room
from .sheets.notation import Damage, Quantity, Trait, is_blank, plain, read_damage, read_traits
from .sheets.parts import Condition, Part
from .sheets.sheet import Sheet

UNARMED = "unarmed"
MOST_SHOTS = 20
_MARKS_OF_A_WEAPON = {"ballistic", "energy", "melee", "missile", "explosive", "burn", "deadly", "multiattack"}
_DAMAGE_IN_DESCRIPTION = {"teslacoils", "grapplingharpoon", "mechapult"}
_VOLLEYS = {"needlemissilepod": 6}
_DOUBLE_AT_CLOSE = {"snubnosedbluelaser"}


@dataclass(frozen=True, slots=True)
class Weapon:
    """`damage` is None when `text` is blank or cannot be read."""

    id: str
    name: str
    text: str
    damage: Damage | None
    traits: Mapping[str, Trait] = field(default_factory=dict)
    part: Part | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return self.part.key if self.part else UNARMED

    def amount(self, trait: str) -> Quantity | None:
        return self.traits[trait].amount if trait in self.traits else None

    @property
    def volley(self) -> int:
        """How many missiles it can fire at once, each of which hits with no roll and takes a Use."""
        return _VOLLEYS.get(self.key, 0)

    @property
    def close_only(self) -> bool:
        band = self.part.item.get(self.part.paths.range) if self.part else None
        return "melee" in self.traits or str(band).strip().lower() == "close"

    @property
    def doubles_at_close(self) -> bool:
        return self.key in _DOUBLE_AT_CLOSE

    @property
    def shots(self) -> int:
        listed_shots = self.amount("multiattack")
        return self.volley or (min(max(listed_shots, 1), MOST_SHOTS) if isinstance(listed_shots, int) else 1)

    @property
    def needs_x(self) -> bool:
        amounts = [self.damage and self.damage.amount, *map(self.amount, ("hot", "burn", "explosive"))]
        return "X" in amounts

    def least_heat(self, x: int = 1) -> int:
        """A refusal may not depend on a die, so rolled Heat counts as its lowest."""
        hot = self.amount("hot") or 0
        return hot.bounds[0] if isinstance(hot, Dice) else x if hot == "X" else hot

    @property
    def fault(self) -> str:
        """Why the GM must be asked for its damage."""
        if is_blank(self.text):
            return f"{self} lists no damage."
        return f'The damage of {self} cannot be read: "{excerpt(plain(self.text))}".'


def weapon_from(part: Part, owner: Sheet) -> Weapon:
    text = str(part.item.get(part.paths.damage, ""))
    damage = read_damage(text)
    if damage and damage.points is None:
        damage = Damage(damage.amount, owner.points) if owner.settings.missing_unit == "attacker" else None
    return Weapon(part.id, part.name, text, damage, part.traits, part)


def unarmed(owner: Sheet) -> Weapon:
    damage = Damage(1, "HP" if owner.type == "pilot" else owner.points)
    return Weapon(UNARMED, "Unarmed attack", str(damage), damage, read_traits("Melee"))


def _is_weapon(part: Part) -> bool:
    if not is_blank(str(part.item.get(part.paths.damage, ""))) or part.key in _DAMAGE_IN_DESCRIPTION:
        return True
    return "shield" not in part.traits and not _MARKS_OF_A_WEAPON.isdisjoint(part.traits)


def _usable_items(owner: Sheet) -> list[Part]:
    return [part for part in owner.parts if part.type != "chassis"]


def weapons_of(owner: Sheet) -> list[Weapon]:
    return [weapon_from(part, owner) for part in _usable_items(owner) if _is_weapon(part)]


def find_weapon(owner: Sheet, text: str | None) -> Weapon:
    """Any item will do if it is asked for by name, since its damage may be only in its description."""
    items = _usable_items(owner)
    if exact := [part for part in items if text in (part.id, part.name)]:
        return _first_usable([weapon_from(part, owner) for part in exact], owner)
    weapons = weapons_of(owner)
    if not text or not text.strip():
        return _only_weapon(owner, weapons)
    found = matches(text, weapons) or matches(text, [unarmed(owner)])
    found = found or [weapon_from(part, owner) for part in matches(text, items)]
    if len({fold(weapon.name) for weapon in found}) == 1:
        return _first_usable(found, owner)
    return find(text, found or [*weapons, unarmed(owner)], "weapon")


def _only_weapon(owner: Sheet, weapons: list[Weapon]) -> Weapon:
    names = list(dict.fromkeys(weapon.name for weapon in weapons))
    if len(names) > 1:
        raise Refusal(f"Which weapon? {owner} has {listed(names)}.", "ambiguous")
    return _first_usable(weapons, owner) if weapons else unarmed(owner)


def _first_usable(twins: list[Weapon], owner: Sheet) -> Weapon:
    return twins[0] if len(twins) == 1 else min(twins, key=lambda twin: bool(why_unusable(twin, owner)))


def why_broken(part: Part | None) -> str:
    if part is None or part.intact:
        return ""
    ever = "can never be used again" if part.condition is Condition.DESTROYED else "must be repaired first"
    return f"{part} is {part.condition}, and {ever}."


def why_unusable(weapon: Weapon, owner: Sheet, x: int = 1, times: int = 1) -> str:
    """Why it cannot be used, and paid for, this many `times`; or else empty."""
    part = weapon.part
    if broken := why_broken(part):
        return broken
    if part and part.full_uses and part.uses < times:
        return f"{weapon} has {f'only {part.uses}' if part.uses else 'no'} Uses left."
    hot = weapon.least_heat(x) * times
    if hot and (heat := owner.heat) and not has_room(owner, hot):
        return f"{weapon} would take {owner} past its Heat Capacity ({heat.value} + {hot} of {heat.maximum})."
    return ""
