"""One attack that has hit: the reaction, the damage, the weapon's traits and its blast."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from mechbridge.rules import Dice, Unit
from mechbridge_salvage_union.harm.damage import Blow, take_damage
from mechbridge_salvage_union.harm.reminders import (
    OF_ATTACKER,
    OF_PILOT,
    OF_PILOT_IN_MELEE,
    OF_WEAPON,
    fitted,
)
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.chassis import chassis_of
from mechbridge_salvage_union.sheets.notation import Quantity, Trait
from mechbridge_salvage_union.sheets.sheet import Sheet, each_once
from mechbridge_salvage_union.sheets.states import is_dead, is_vulnerable
from mechbridge_salvage_union.steps import DAMAGE_DICE, RANGE, TRAIT_DICE
from mechbridge_salvage_union.weapons import Weapon

from .blast import suggested_victims
from .shields import Hit, react, unautomated_defences
from .traits import Wound, rules_against


@dataclass(slots=True)
class Attack:
    """What the shots of one action share.

    pilot      whose abilities count for the attacker
    victims    who is Close to each target, by its uuid, once that is known
    ruled      the GM's figure for a weapon whose damage cannot be read
    heat       the attacker's, as the card last showed it
    reminders  for the GM, who is told each of them once
    """

    fight: Fight
    attacker: Sheet
    pilot: Sheet | None
    weapon: Weapon
    x: int = 0
    victims: dict[str, list[Unit]] = field(default_factory=dict)
    ruled: Blow | None = None
    heat: int = 0
    reminders: list[str] = field(default_factory=list)

    def amount_of(self, trait: Trait) -> int:
        if not isinstance(trait.amount, Dice):
            return self._fixed(trait.amount)
        with self.fight.steps.scope(trait.key):
            return max(self.fight.steps.roll(TRAIT_DICE, dice=trait.amount, label=trait.text), 0)

    def listed_blow(self, target: Sheet) -> Blow:
        """The weapon's own damage."""
        damage = self.weapon.damage
        if damage is None:
            return self.ruled or Blow(0, target.points)
        if isinstance(damage.amount, Dice):
            amount = max(self.fight.steps.roll(DAMAGE_DICE, dice=damage.amount), 0)
        else:
            amount = self._fixed(damage.amount)
        return Blow(amount, damage.points or target.points)

    def _fixed(self, amount: Quantity | None) -> int:
        return amount if isinstance(amount, int) else self.x if amount == "X" else 0


def at_range(attack: Attack, blow: Blow) -> Blow:
    """Range matters only to the few weapons and chassis that hit harder at Close."""
    fight, weapon, bonus = attack.fight, attack.weapon, chassis_of(attack.attacker).close_bonus
    if blow.final or not (bonus or weapon.doubles_at_close):
        return blow
    certain = weapon.close_only and not weapon.doubles_at_close
    if not certain and fight.steps.choose(RANGE, "further", by=attack.attacker.player, offer=True) != "close":
        return blow
    if bonus:
        added = bonus if blow.points == "SP" else bonus * 2
        fight.report.working(f"{blow.amount} {blow.points} + {bonus} SP (chassis, at Close range)")
        blow = replace(blow, amount=blow.amount + added)
    return blow.times(2, "Close range") if weapon.doubles_at_close else blow


def land(attack: Attack, target: Sheet, blow: Blow) -> None:
    fight, weapon = attack.fight, attack.weapon
    attack.reminders += _left_to_the_gm(attack, target)
    blow = _against(weapon, target, blow)
    hit = react(fight, Hit(attack.attacker, weapon, target, blow), blow)
    if hit.blow and take_damage(fight, target, hit.blow) and hit.has_effects:
        _trait_effects(attack, target, blow)
    # Armour Plating saves only its own mech, but a shield that stops the attack stops its blast.
    if hit.blow and weapon.amount("explosive"):
        _explode(attack, target, blow)


def _left_to_the_gm(attack: Attack, target: Sheet) -> Iterator[str]:
    attacker, weapon = attack.attacker, attack.weapon
    yield chassis_of(attacker).when_attacking
    yield from fitted(attacker, OF_ATTACKER)
    yield from unautomated_defences(target)
    if attack.pilot:
        yield from fitted(attack.pilot, OF_PILOT)
    if attacker.type == "pilot" and "melee" in weapon.traits:
        yield from fitted(attacker, OF_PILOT_IN_MELEE)
    if weapon.key in OF_WEAPON:
        yield f"{weapon} ({OF_WEAPON[weapon.key]})"
    if weapon.key == "sandblaster" and any("targeter" in part.traits for part in target.parts):
        yield f"{weapon} (no Targeter can be used for a turn)"
    if "antiorganic" in weapon.traits and target.may_be_organic:
        yield f"Anti-Organic (double damage, if {target} is flesh and blood)"


def _against(weapon: Weapon, target: Sheet, blow: Blow) -> Blow:
    for trait, rule in rules_against(weapon, target):
        if rule.doubles:
            blow = blow.times(2, trait.text)
    return blow.times(2, "Vulnerable") if is_vulnerable(target) else blow


def _trait_effects(attack: Attack, target: Sheet, blow: Blow) -> None:
    points = blow.points if attack.weapon.damage else "SP"
    for trait, rule in rules_against(attack.weapon, target):
        if rule.by_hand:
            attack.reminders.append(f"{trait.text} ({rule.by_hand})")
        if rule.effect and not is_dead(target):
            rule.effect(Wound(attack.fight, target, attack.amount_of(trait), points))


def _explode(attack: Attack, target: Sheet, blow: Blow) -> None:
    fight, weapon, centre = attack.fight, attack.weapon, target.unit
    if centre.uuid not in attack.victims:
        attack.victims[centre.uuid] = suggested_victims(fight, attack.attacker, centre)
    victims = [unit for unit in each_once(attack.victims[centre.uuid]) if unit.uuid != centre.uuid]
    if not victims:
        fight.report.working(f"{weapon.traits['explosive'].text}: nobody was named as Close to {target}")
        return
    blast = Blow(attack.amount_of(weapon.traits["explosive"]), blow.points if weapon.damage else "SP")
    for unit in victims:
        victim = Sheet(unit, fight.settings)
        if fault := victim.fault_in(victim.health):
            fight.report.note(f"Left out of the blast. {fault}", gm_only=True)
            continue
        with fight.steps.at(unit), fight.report.section(f"The blast catches {unit}", about=unit):
            take_damage(fight, victim, _against(weapon, victim, blast))
