"""An attack, from the roll to all that follows from it."""

from typing import Any

from pydantic import Field, field_validator

from mechbridge.rules import Audience, Fight, Refusal

from . import lines, totals
from .battle import Battle
from .damage import deal_damage
from .knockback import knock_back
from .locations import arc_of
from .mecha import Fitted, Mecha
from .powerplant import resolve_blasts, strain_powerplant
from .settings import Settings
from .sheet import Lenient
from .steps import ARC, ATTACK, EFFECT, Check, action_dice
from .weapons import (
    PHYSICAL,
    Terms,
    attack_terms,
    choose_weapon,
    damage_terms,
    defense_terms,
    profile,
    why_not,
)
from .words import Arc, Kind, added, signed, total

BY_THE_MAP = "map"


class AttackOptions(Lenient):
    modifier: int = Field(0, ge=-99, le=99)
    bonus_dice: int = Field(0, ge=0, le=10)
    arc: Arc | None = None

    @field_validator("arc", mode="before")
    @classmethod
    def _unless_by_the_map(cls, arc: Any) -> Any:
        return None if arc == BY_THE_MAP else arc


def attack(fight: Fight[Settings]) -> None:
    battle, options = Battle(fight), fight.options(AttackOptions)
    attacker, target = battle.mecha(fight.unit), battle.mecha(fight.targets[0])
    weapon = choose_weapon(attacker, fight.request.weapon)
    kind = profile(weapon).kind
    fight.report.title = f"{attacker} attacks {target} with {weapon.name}"
    if reason := why_not(attacker, weapon):
        fight.forbid(reason)
    if attacker.unit is target.unit:
        fight.forbid(f"{attacker} cannot attack itself. Target another token.")
    arc = _arc(battle, attacker, target, options.arc)

    check = _roll(battle, attacker, target, kind, options)
    if attacker.defending:
        attacker.set_defending(False)
        fight.report.note(f"{attacker} drops its Active Defense.")
    if check.passed:
        with battle.about(target):
            if kind in PHYSICAL:
                _strike(battle, attacker, target, weapon, check.margin, arc)
            else:
                _affect(battle, attacker, weapon, check.margin)
        resolve_blasts(battle)
        totals.abridge(fight.report)


def may_choose_arc(fight: Fight[Settings]) -> bool:
    return fight.by_gm or fight.settings.players_choose_arc


def _arc(battle: Battle, attacker: Mecha, target: Mecha, named: Arc | None) -> Arc:
    mapped = arc_of(battle.bearing(target.unit, attacker.unit), battle.settings)
    if named not in (None, mapped) and not may_choose_arc(battle.fight):
        raise Refusal(
            f"The map makes this attack {mapped.label}. Only a GM can name another arc.", "forbidden"
        )
    return named or mapped


def _roll(battle: Battle, attacker: Mecha, target: Mecha, kind: Kind, options: AttackOptions) -> Check:
    dice = battle.steps.roll(ATTACK, dice=action_dice(battle.settings.open_dice, options.bonus_dice))
    skill, defense = attack_terms(attacker, kind), defense_terms(target, kind)
    luck = ("dice", dice), ("modifier", options.modifier)
    check = Check(ATTACK.label, total(*skill, *luck), total(*defense))
    made = added(*_itemised(attacker, "skill", skill), *luck)
    battle.report.working(f"Attack: {made} = {signed(check.total)}")
    if _open(target):
        battle.report.working(f"Defense: {added(*defense)} = {signed(check.against)}")
    detail = f"{check}{' with Active Defense' * target.defending}"
    if options.modifier:
        detail += f", modifier {options.modifier:+}".replace("-", "−")
    if check.passed:
        battle.report.outcome("Strikes home", f"{detail}, Outcome {check.margin}", "good")
    else:
        battle.report.outcome("Fumble" if check.total < 0 else "Miss", detail)
    return check


def _strike(battle: Battle, attacker: Mecha, target: Mecha, weapon: Fitted, outcome: int, arc: Arc) -> None:
    if not target.human:
        arc = Arc(battle.steps.choose(ARC, arc.value))
    scale = (profile(weapon).scale or attacker.sheet.scale).over(target.sheet.scale)
    damage = _itemised(attacker, "Damage", damage_terms(attacker, weapon))
    terms = ("Outcome", outcome), *damage, ("scale", scale)
    blow = deal_damage(battle, target, total(*terms), arc, added(*terms))
    lines.blow(battle.report, blow)
    exploded = strain_powerplant(battle, blow)
    if battle.settings.knockback and blow.effect and not exploded:
        knock_back(battle, target, attacker.unit, blow.effect)


def _affect(battle: Battle, attacker: Mecha, weapon: Fitted, outcome: int) -> None:
    """The rules give electronic and Presence attacks no result but their Effect."""
    terms = ("Outcome", outcome), *damage_terms(attacker, weapon)
    battle.report.working(f"Effect: {added(*terms)}")
    effect = battle.steps.amount(EFFECT, max(0, total(*terms)))
    battle.report.outcome(f"Effect {effect}", "No Hits. The GM says what it does.")


def _open(mecha: Mecha) -> bool:
    return mecha.unit.figures_known_to is Audience.TABLE


def _itemised(mecha: Mecha, name: str, terms: Terms) -> Terms:
    """An NPC's ratings are shown as one sum, which spares the GM a second card for every miss."""
    return terms if _open(mecha) else ((name, total(*terms)),)
