"""From a weapon's number to the target's pool, and what follows at 0.

The order is: multiply, convert between HP and SP, round down once, subtract armour.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from mechbridge.rules import Harm
from mechbridge_salvage_union.settings import Fight, Settings
from mechbridge_salvage_union.sheets.chassis import chassis_of
from mechbridge_salvage_union.sheets.crew import at_the_controls
from mechbridge_salvage_union.sheets.notation import MOST, Points, name_key
from mechbridge_salvage_union.sheets.parts import Condition
from mechbridge_salvage_union.sheets.sheet import CRAWLER, Sheet
from mechbridge_salvage_union.sheets.states import is_dead, mark_down, move, past_help
from mechbridge_salvage_union.steps import CRITICAL_AGAIN, DAMAGE, DEFY_DEATH, PLATING

from .critical import critical_damage, wreck
from .escape import Fate
from .injury import critical_injury, kill
from .reminders import OF_FALLEN, remind

Factor = int | Fraction
HALF = Fraction(1, 2)
PILOT_ARMOUR = {"reactivearmour": 1, "polycarbonatecarapacearmour": 2}
DEFY_DEATH_AP = 3


@dataclass(frozen=True, slots=True)
class Blow:
    """Damage on its way. The GM has already ruled a `final` amount, so only a player's choice lessens it."""

    amount: int
    points: Points
    factors: tuple[tuple[str, Factor], ...] = ()
    absorbed: int = 0
    deadly: bool = False
    final: bool = False

    def times(self, factor: Factor, cause: str) -> "Blow":
        return self if self.final and factor > 1 else replace(self, factors=(*self.factors, (cause, factor)))

    def counted(self, settings: Settings) -> list[tuple[str, Factor]]:
        raising = [each for each in self.factors if each[1] > 1]
        if not settings.stack_doublings:
            raising = sorted(raising, key=lambda each: each[1])[-1:]
        return raising + [each for each in self.factors if each[1] < 1]

    def against(self, target: Sheet) -> int:
        """What it comes to in the target's own points, before armour."""
        converted = self.amount * _rate(self.points, target.points)
        if target.settings.convert_first:
            converted = math.floor(converted)
        return math.floor(converted * math.prod(factor for _, factor in self.counted(target.settings)))


def _rate(listed: Points, pool: Points) -> Factor:
    return 1 if listed == pool else 2 if pool == "HP" else HALF


def take_damage(fight: Fight, target: Sheet, blow: Blow) -> bool:
    """Whether the blow got through, so that its other effects follow."""
    if is_dead(target):
        fight.report.note(past_help(target))
        return False
    if _plating_holds(fight, target):
        return False
    if blow.final:
        amount = blow.against(target) - blow.absorbed
    else:
        amount = fight.steps.amount(DAMAGE, _worked_out(fight, target, blow))
    lose_points(fight, target, amount, deadly=blow.deadly)
    return True


def _plating_holds(fight: Fight, target: Sheet) -> bool:
    fitted = (part for part in target.parts if part.key == "armourplating" and part.intact)
    plating = next((part for part in fitted if part.uses or not part.full_uses), None)
    if plating is None or fight.steps.choose(PLATING, "holds") != "holds":
        return False
    if plating.full_uses:
        plating.set_uses(plating.uses - 1)
        lost = "loses a layer" + target.unit.figure(f" ({plating.uses} left)")
    else:
        plating.set_condition(Condition.DESTROYED)
        lost = "is Destroyed"
    target.unit.suffer(Harm.HURT)
    fight.report.note(f"The Armour Plating of {target} stops it all, and {lost}.", "harm")
    return True


def _worked_out(fight: Fight, target: Sheet, blow: Blow) -> int:
    amount = blow.against(target)
    terms = [
        f"× {'½' if factor == HALF else factor} ({cause})" for cause, factor in blow.counted(fight.settings)
    ]
    if blow.points != target.points:
        conversion = "× 2 (SP against HP)" if target.points == "HP" else "× ½ (HP against SP)"
        terms.insert(0 if fight.settings.convert_first else len(terms), conversion)
    for name, points, least in _armour(target, blow):
        amount = max(amount - points, min(amount, least))
        terms.append(f"− {points} ({name}{', to no less than 1' * least})")
    if terms:
        fight.report.working(f"{blow.amount} {blow.points} {' '.join(terms)} = {amount} {target.points}")
    return min(max(amount, target.health.value) if blow.deadly else amount, MOST)


def _armour(target: Sheet, blow: Blow) -> list[tuple[str, int, int]]:
    """Each protection's name, what it takes off, and the least that it leaves."""
    layers = [("shield", blow.absorbed, 0), ("chassis", chassis_of(target).armour, 0)]
    if not target.is_machine:
        worn = [(p.name, PILOT_ARMOUR[p.key], 1) for p in target.parts if p.key in PILOT_ARMOUR and p.intact]
        layers += sorted(worn, key=lambda layer: layer[1])[-1:]
    return [layer for layer in layers if layer[1]]


def lose_points(fight: Fight, target: Sheet, amount: int, *, deadly: bool = False) -> None:
    health = target.health
    before = health.value
    if amount:
        target.unit.suffer(Harm.HURT)
    if deadly and amount >= before:
        fight.report.note(f"The blow to {target} is Deadly.", "grave")
    else:
        fight.report.note(f"{target} takes {amount} {health.label} damage.", "harm" if amount else "plain")
    spared = amount >= before > 0 and _defies_death(fight, target)
    move(fight, health, 1 if spared else before - amount)
    if health.value:
        _check_morale(fight, target, before)
    elif deadly:
        destroy(fight, target)
    elif before or (amount and _rolls_again(fight, target)):
        go_down(fight, target)


def _defies_death(fight: Fight, target: Sheet) -> bool:
    pilot = at_the_controls(target)
    ap = pilot.ap if pilot and pilot.working("defydeath") and pilot.health.value else None
    if ap is None or ap.value < DEFY_DEATH_AP:
        return False
    if fight.steps.choose(DEFY_DEATH, "no", by=target.player, offer=True) == "no":
        return False
    fight.report.outcome("Defy Death", f"{target} hangs on at 1 {target.points}.", "good")
    move(fight, ap, ap.value - DEFY_DEATH_AP)
    return True


def _check_morale(fight: Fight, target: Sheet, before: int) -> None:
    health = target.health
    if target.type in ("npc", "npc-mech") and before * 2 > health.maximum >= health.value * 2:
        remind(fight, [f"Morale ({target} is down to half)"])


def has_critical_table(sheet: Sheet) -> bool:
    return sheet.type in ("mech", "pilot") or (sheet.type == "npc-mech" and sheet.settings.npc_mech_critical)


def _rolls_again(fight: Fight, target: Sheet) -> bool:
    default = "yes" if fight.settings.critical_at_zero and target.is_mech else "no"
    return has_critical_table(target) and fight.steps.choose(CRITICAL_AGAIN, default, offer=True) == "yes"


def go_down(fight: Fight, target: Sheet) -> None:
    if has_critical_table(target):
        (critical_damage if target.is_mech else critical_injury)(fight, target)
    elif target.type == CRAWLER:
        target.unit.suffer(Harm.DOWN)
        remind(fight, ["the Crawler Damage table, which is now due"])
    elif target.is_machine:
        condition = Condition[fight.settings.wrecks.upper()]
        fight.report.outcome("Wrecked", f"{target} is {condition}.", "grave")
        wreck(fight, target, condition)
    else:
        fight.report.outcome("Down", f"{target} is out of the fight.", "grave")
        mark_down(target, Harm.DEAD)
        remind(fight, [OF_FALLEN.get(name_key(str(target.unit.get("name"))), "")])


def destroy(fight: Fight, target: Sheet) -> None:
    """Outright, with no table."""
    if target.is_machine:
        fight.report.outcome("Destroyed", f"{target} is beyond repair.", "grave")
        wreck(fight, target, Condition.DESTROYED, Fate.KILLED)
    else:
        fight.report.outcome("Killed", f"{target} is dead.", "grave")
        kill(fight, target)
