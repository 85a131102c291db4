"""The sheet, as it is stored in `flags.mechbridge.mecha`. The module's editor is drawn from its schema."""

from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator, model_validator

from mechbridge.rules import Strict

from .words import Kind, Location, Scale, gist

PATH = "flags.mechbridge.mecha"
MOST = 999
#: Marks what play changes. An import leaves it as it is, unless the file gives it.
_STATE: dict[str, Any] = {"state": True}
Rating = Annotated[int, Field(ge=-99, le=MOST)]
Count = Annotated[int, Field(ge=0, le=MOST)]


class Lenient(Strict):
    """Takes its keys in any case or spacing, and a null or a blank as absent."""

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        if isinstance(data, cls):
            return data
        if not isinstance(data, dict):
            raise ValueError("should be a table of keys and values")
        names = _field_names(cls)
        tidy = {}
        for key, value in data.items():
            if isinstance(value, str):
                value = value.strip().replace("−", "-") or None
            if value is None:
                continue
            name = names.get(gist(str(key)), key)
            if name in tidy:
                raise ValueError(f"{name} is given twice")
            tidy[name] = value
        return tidy


@cache
def _field_names(model: type[Lenient]) -> dict[str, str]:
    return {gist(name): name for name in model.model_fields}


class Pilot(Lenient):
    agility: Rating = Field(0, title="Agility", description="Added to attacks, Dodge and Pursuit.")
    guns: Rating = Field(0, title="Guns", description="The skill for ranged attacks.")
    close_combat: Rating = Field(0, title="Close Combat", description="The skill for close attacks.")
    dodge: Rating = Field(0, title="Dodge", description="Defends against ranged and close attacks.")
    pursuit: Rating = Field(0, title="Pursuit", description="Rolled to stay upright after knockback.")
    electronics: Rating = Field(0, title="Electronics", description="Makes and resists electronic attacks.")
    perception: Rating = Field(0, title="Perception", description="The pilot's own. It adds no Damage.")
    presence: Rating = Field(0, title="Presence", description="Makes and resists Presence attacks.")
    shots: Count = Field(0, title="Shot Count", description="Before Mecha Actions are added.")
    focus: Count | None = Field(None, title="Focus", description="Leave blank to use all the mecha allows.")


class Armor(Lenient):
    skull: Count = Field(0, title="Skull")
    face: Count = Field(0, title="Face")
    chest: Count = Field(0, title="Chest", description="A human's armor goes here.")
    back: Count | None = Field(None, title="Back", description="Leave blank to use the Chest's.")
    stomach: Count = Field(0, title="Stomach")
    hip: Count = Field(0, title="Hip")
    l_arm: Count = Field(0, title="L Arm")
    r_arm: Count = Field(0, title="R Arm")
    l_leg: Count = Field(0, title="L Leg")
    r_leg: Count = Field(0, title="R Leg")

    def at(self, location: Location) -> int:
        points: int | None = getattr(self, location)
        return self.chest if points is None else points


class Weapon(Lenient):
    kind: Kind = Field(Kind.RANGED, title="Kind", description="Only ranged and close attacks cause Hits.")
    damage: Rating = Field(0, title="Damage", description="Before Perception, Strength and scale.")
    scale: Scale | None = Field(None, title="Scale", description="Leave blank for the unit's own.")


class System(Lenient):
    name: str = Field("", title="Name", description="Leave blank to use its key.", max_length=80)
    location: Location = Field(Location.CHEST, title="Location", description="Where a Crit can reach it.")
    schticks: int = Field(1, title="Schticks", description="It works until all have failed.", ge=1, le=99)
    failed: Count = Field(
        0, title="Failed", description="How many of its schticks have failed.", json_schema_extra=_STATE
    )
    slots: Count | None = Field(
        None, title="Slots", description="Its share of Crits. Leave blank for one a working schtick."
    )
    weapon: Weapon | None = Field(None, title="Weapon", description="Only for a system that attacks.")


class Spent(Lenient):
    luck: Count = Field(0, title="Luck spent")
    focus: Count = Field(0, title="Focus spent")
    power: Count = Field(0, title="Power spent")


def _storable(key: str) -> str:
    # Foundry reads a dot in a key as a path, and a leading -= or == as an order.
    if not key.strip() or "." in key or key.startswith(("-=", "==")):
        raise ValueError("a system's key needs letters and no full stop; put the full title in its name")
    return key


class Sheet(Lenient):
    """A mecha, a suit of Powered Armor or a human."""

    scale: Scale = Field(Scale.MECHA, title="Scale", description="Each step up is worth 10 Damage.")
    strength: Rating = Field(0, title="Strength", description="Added to close combat Damage.")
    maneuver: Rating = Field(0, title="Maneuver", description="Added to the pilot's Agility.")
    structure: int = Field(
        title="Structure",
        description="Soaks Damage, and is the Hits it can take. A human's Toughness.",
        ge=1,
        le=MOST,
    )
    movement: Count = Field(0, title="Movement", description="A Move Action covers half of it.")
    actions: Rating = Field(0, title="Mecha Actions", description="Added to the pilot's Shot Count.")
    perception: Rating = Field(0, title="Perception", description="Added to ranged Damage.")
    ecm: Rating = Field(0, title="ECM", description="Attack and defense in electronic attacks.")
    presence: Rating = Field(0, title="Presence", description="Added to the pilot's Presence.")
    luck: Count = Field(0, title="Luck", description="The size of its Luck pool.")
    focus: Count = Field(0, title="Focus", description="The most Focus that its pilot can use.")
    power: Count = Field(0, title="Power", description="The size of its Power pool.")
    hits: Count = Field(
        0, title="Hits", description="It breaks down when these reach Structure.", json_schema_extra=_STATE
    )
    hot_powerplant: bool = Field(True, title="Hot powerplant", description="It may explode on breakdown.")
    active_defense: bool = Field(
        False, title="Active Defense", description="+5 Defense until it next acts.", json_schema_extra=_STATE
    )
    pilot: Pilot = Field(default_factory=Pilot, title="Pilot", description="A human's own skills go here.")
    armor: Armor = Field(default_factory=Armor, title="Armor", description="Soaks Damage at each location.")
    systems: dict[Annotated[str, AfterValidator(_storable)], System] = Field(
        default_factory=dict,
        title="Systems",
        description="Weapons and all else that can fail.",
        max_length=100,
    )
    spent: Spent = Field(
        default_factory=Spent,
        title="Pools",
        description="Points spent since the last refill.",
        json_schema_extra=_STATE,
    )

    @field_validator("armor", mode="before")
    @classmethod
    def _same_all_over(cls, armor: Any) -> Any:
        if isinstance(armor, int | float | str):
            return {location.value: armor for location in Location if location is not Location.BACK}
        return armor

    @field_validator("systems", mode="before")
    @classmethod
    def _without_removed(cls, systems: Any) -> Any:
        if isinstance(systems, dict):
            return {key: system for key, system in systems.items() if system is not None}
        return systems
