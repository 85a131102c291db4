"""What each trait does to a target that is hit. A new trait is one entry in `TRAITS`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mechbridge.rules import Harm, fold
from mechbridge_salvage_union.harm.damage import Blow, take_damage
from mechbridge_salvage_union.harm.injury import MAJOR, injure
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.burns import burn_due, set_alight
from mechbridge_salvage_union.sheets.notation import Points, Trait
from mechbridge_salvage_union.sheets.sheet import Sheet
from mechbridge_salvage_union.steps import BURN
from mechbridge_salvage_union.weapons import Weapon


@dataclass(frozen=True, slots=True)
class Wound:
    """A hit that got through. `amount` is the trait's own, in the weapon's `points`."""

    fight: Fight
    target: Sheet
    amount: int
    points: Points


@dataclass(frozen=True, slots=True)
class Rule:
    """An empty rule is a mere tag, or a trait that the attack itself reads.

    applies     whether it has any effect on this target
    doubles     the damage
    effect      follows the damage
    by_hand     what the GM must see to on a hit
    as_setback  what the GM may impose on a Tough Choice or a 1
    """

    applies: Callable[[Sheet], bool] = lambda target: True
    needs_amount: bool = False
    doubles: bool = False
    effect: Callable[[Wound], None] | None = None
    by_hand: str = ""
    as_setback: str = ""


def _burn(wound: Wound) -> None:
    fight, target = wound.fight, wound.target
    amount = Blow(wound.amount, wound.points).against(target)
    if not amount or not target.health.value:
        return
    if fight.board.is_combatant(target.unit):
        set_alight(target, amount)
        due = burn_due(fight, target)
        target.unit.suffer(Harm.HURT)
        fight.report.note(f"{target} will Burn for {due} {target.points} when its turn ends.", "harm")
    elif fight.steps.choose(BURN, "later", offer=True) == "now":
        with fight.steps.scope("burn"), fight.report.section("Burn"):
            take_damage(fight, target, Blow(amount, target.points))
    else:
        fight.report.note(
            f"Burn of {amount} {target.points} is due, but {target} is in no combat.", gm_only=True
        )


def _poison(wound: Wound) -> None:
    wound.fight.report.note(f"Poison gives {wound.target} a Major Injury: 2 less maximum HP.", "harm")
    injure(wound.fight, wound.target, MAJOR)


_TAGS = (
    *("ballistic", "energy", "missile", "melee", "guided", "targeter", "wield", "heavy", "silent"),
    *("dependable", "rigging", "salvaging", "load", "shield", "armour", "escape", "scanner", "hacking"),
    *(
        "blackmarket",
        "recommendedsystem",
        "passive",
        "range",
        "nsalvage",
        "pilotequipment",
        "bioequipment",
        "deployable",
    ),
)
TRAITS = {
    **dict.fromkeys((*_TAGS, "heatspike", "antishielding", "deadly"), Rule()),
    **dict.fromkeys(("hot", "uses", "explosive", "multiattack"), Rule(needs_amount=True)),
    "antiorganic": Rule(lambda target: target.is_organic, doubles=True),
    "burn": Rule(needs_amount=True, effect=_burn),
    "poison": Rule(lambda target: target.is_creature, effect=_poison),
    "ion": Rule(lambda target: target.is_machine, by_hand="nothing that costs EP on its next turn"),
    "overheat": Rule(lambda target: target.is_mech, by_hand="nothing that makes Heat on its next turn"),
    "pinning": Rule(lambda target: target.is_creature, by_hand="it cannot move on its next turn"),
    "meldinfection": Rule(by_hand="at 0 it joins the Meld"),
    "irradiated": Rule(by_hand="the area is Irradiated"),
    "jamming": Rule(as_setback="it may jam"),
    "unwieldy": Rule(as_setback="it may cause a mishap"),
}


def is_understood(trait: Trait) -> bool:
    rule = TRAITS.get(trait.key)
    if rule is None or trait.key == "deadly":
        return rule is not None and (not trait.detail or _creatures_only(trait))
    counted = trait.key in ("uses", "multiattack")
    return not rule.needs_amount or (isinstance(trait.amount, int) if counted else trait.amount is not None)


def _creatures_only(trait: Trait) -> bool:
    return fold(trait.detail).startswith("creature")


def rules_against(weapon: Weapon, target: Sheet) -> list[tuple[Trait, Rule]]:
    understood = [(trait, TRAITS[key]) for key, trait in weapon.traits.items() if is_understood(trait)]
    return [(trait, rule) for trait, rule in understood if rule.applies(target)]


def is_deadly(weapon: Weapon, target: Sheet) -> bool:
    trait = weapon.traits.get("deadly")
    return trait is not None and (not trait.detail or (_creatures_only(trait) and target.is_creature))


def not_understood(weapon: Weapon) -> Iterator[str]:
    return (trait.text for trait in weapon.traits.values() if not is_understood(trait))


def setbacks(weapon: Weapon) -> Iterator[str]:
    if "dependable" not in weapon.traits:
        rules = ((trait, TRAITS[key]) for key, trait in weapon.traits.items() if key in TRAITS)
        yield from (f"{trait.text} ({rule.as_setback})" for trait, rule in rules if rule.as_setback)
