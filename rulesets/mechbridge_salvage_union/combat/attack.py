"""The attack: one d20 for each shot, with no modifier and no defence roll."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import cycle, islice

from pydantic import AliasChoices, Field

from mechbridge.rules import Refusal, Strict, Table, Tone, Unit, listed
from mechbridge_salvage_union.harm.damage import HALF, Blow, take_damage
from mechbridge_salvage_union.harm.heat import (
    PUSH_HEAT,
    current_heat,
    gain_heat,
    has_room,
    heat_check,
    show_heat,
)
from mechbridge_salvage_union.harm.reminders import OF_ATTACKER_ON_A_MISS, fitted, remind
from mechbridge_salvage_union.options import Names
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.chassis import chassis_of
from mechbridge_salvage_union.sheets.crew import at_the_controls, is_empty
from mechbridge_salvage_union.sheets.sheet import Sheet, each_once
from mechbridge_salvage_union.sheets.states import require_able, why_helpless
from mechbridge_salvage_union.steps import ATTACK, BONUS, DAMAGE, PUSH, SETBACK, X
from mechbridge_salvage_union.weapons import MOST_SHOTS, Weapon, find_weapon, why_broken, why_unusable

from .automation import give_back, is_automated, settle_repeat
from .hit import Attack, at_range, land
from .traits import is_deadly, not_understood, setbacks

SETBACK_DAMAGE = 2
MOST_X_OFFERED = 12


class AttackOptions(Strict):
    x: int | None = Field(None, ge=1, le=999, validation_alias=AliasChoices("x", "X"))
    shots: int | None = Field(None, ge=1, le=MOST_SHOTS)
    victims: Names = ()
    close: Names = ()
    blast: Names = ()


@dataclass(frozen=True, slots=True)
class Band:
    result: str
    name: str
    tone: Tone

    @property
    def hits(self) -> bool:
        return self.result == "Hit"


NAILED_IT = Band("Hit", "Nailed It", "good")
SUCCESS = Band("Hit", "Success", "good")
TOUGH_CHOICE = Band("Hit", "Tough Choice", "good")
FAILURE = Band("Miss", "Failure", "plain")
CASCADE_FAILURE = Band("Miss", "Cascade Failure", "harm")
BANDS = Table({20: NAILED_IT, (11, 19): SUCCESS, (6, 10): TOUGH_CHOICE, (2, 5): FAILURE, 1: CASCADE_FAILURE})


def attack(fight: Fight) -> None:
    options = fight.options(AttackOptions)
    attacker = Sheet(fight.unit, fight.settings)
    weapon = find_weapon(attacker, fight.request.weapon)
    targets, victims = _aim(fight, weapon, options)
    names = listed(each_once(target.unit for target in targets))
    fight.report.title = f"{attacker} attacks {names} with {weapon}"
    charges = len(targets) if weapon.volley or fight.settings.costs_per_shot else 1
    _check(fight, attacker, weapon, options.x or 1, charges)
    pilot = at_the_controls(attacker)
    _note_the_crew(fight, attacker, pilot)
    if is_automated(fight):
        settle_repeat(fight, attacker, weapon)
        charges = 0
    attack = Attack(fight, attacker, pilot, weapon, options.x or _ask_x(fight, attacker, weapon))
    if victims:
        attack.victims[targets[0].unit.uuid] = victims
    attack.heat = current_heat(attacker)
    check_due = _pay(attack, charges)
    checked = _fire(attack, targets)
    _settle_heat(attack, check=check_due and not checked)
    if is_automated(fight):
        give_back(fight, attacker, weapon)
    remind(fight, [*attack.reminders, *not_understood(weapon)])


def _aim(fight: Fight, weapon: Weapon, options: AttackOptions) -> tuple[list[Sheet], list[Unit]]:
    """The target of each shot, and those named as Close to the first. Shots go round the targets in turn."""
    victims = [fight.board.find(name) for name in (*options.victims, *options.close, *options.blast)]
    explosive = weapon.amount("explosive") is not None
    if victims and not explosive:
        raise Refusal(f"{weapon} is not Explosive, so it has no blast to catch anyone.", "invalid")
    targets, shots = fight.targets, 1 if is_automated(fight) else options.shots or _full_volley(weapon)
    if explosive:
        targets, victims = targets[:shots], [*victims, *targets[shots:]]
    if max(shots, len(targets)) > weapon.shots:
        most = "one attack" if weapon.shots == 1 else f"{weapon.shots} attacks"
        fight.forbid(f"{weapon} makes {most}, not {max(shots, len(targets))}. Choose fewer targets or shots.")
    sheets = [Sheet(unit, fight.settings).checked() for unit in targets]
    return list(islice(cycle(sheets), max(shots, len(sheets)))), victims


def _full_volley(weapon: Weapon) -> int:
    part = weapon.part
    return min(weapon.shots, part.uses or 1) if weapon.volley and part and part.full_uses else weapon.shots


def _check(fight: Fight, attacker: Sheet, weapon: Weapon, x: int, charges: int) -> None:
    require_able(fight, attacker)
    # The other module has already taken the Heat and the Use, so neither can be found wanting now.
    reason = why_broken(weapon.part) if is_automated(fight) else why_unusable(weapon, attacker, x, charges)
    if reason:
        fight.forbid(reason)


def _note_the_crew(fight: Fight, attacker: Sheet, pilot: Sheet | None) -> None:
    """Never a refusal, since tables forget to type !board and anybody may take the seat."""
    if is_empty(attacker):
        fight.report.note(f"The pilot of {attacker} is not aboard. Type !board if they are.")
    elif attacker.is_mech and pilot and why_helpless(pilot):
        fight.report.note(f"The pilot of {attacker} is down, so somebody else must be at the controls.")


def _ask_x(fight: Fight, attacker: Sheet, weapon: Weapon) -> int:
    if not weapon.needs_x:
        return 0
    most = MOST_X_OFFERED
    if (heat := attacker.heat) and weapon.amount("hot") == "X":
        most = max(heat.value if is_automated(fight) else heat.room, 1)
    fight.report.note(f"{weapon} needs a value for X.")
    options = {str(x): f"X = {x}" for x in range(1, most + 1)}
    return int(fight.steps.choose(X, None, options=options, by=attacker.player, offer=True))


def _pay(attack: Attack, charges: int) -> bool:
    """Spend Uses and gain Heat, hit or miss. Says whether a Heat Check is then due."""
    fight, weapon, part = attack.fight, attack.weapon, attack.weapon.part
    if not charges:
        return False
    if part and part.full_uses:
        part.set_uses(part.uses - charges)
        left = f": {part.uses} of {part.full_uses} left" if attack.attacker.player else ""
        fight.report.working(f"{weapon} spends {charges} of its Uses{left}")
    hot = weapon.traits.get("hot") if attack.attacker.has_reactor else None
    at_capacity = hot is not None and gain_heat(attack.attacker, attack.amount_of(hot) * charges)
    return at_capacity or "heatspike" in weapon.traits


def _settle_heat(attack: Attack, *, check: bool) -> None:
    """Heat is gained before the shot, but is told after it, so that the card leads with the hit."""
    show_heat(attack.fight, attack.attacker, attack.heat)
    if check:
        heat_check(attack.fight, attack.attacker)
    attack.heat = current_heat(attack.attacker)


def _fire(attack: Attack, targets: list[Sheet]) -> bool:
    """Says whether a Push has already called for a Heat Check."""
    if len(targets) == 1:
        return _shoot(attack, targets[0])
    fight, checked = attack.fight, False
    for n, target in enumerate(targets, 1):
        if n > 1 and not fight.request.force and why_helpless(attack.attacker):
            fight.report.note(f"{attack.attacker} can fire no more.")
            break
        keys = fight.steps.scope("shot", n) if n > 1 else nullcontext()
        with keys, fight.report.section(f"Attack {n}, at {target}"):
            checked |= _shoot(attack, target)
    return checked


def _shoot(attack: Attack, target: Sheet) -> bool:
    fight, attacker = attack.fight, attack.attacker
    roll, pushed = (None, False) if attack.weapon.volley else _roll(attack)
    band = SUCCESS if roll is None else _band(attack, target, roll)
    fight.report.outcome(band.result, f"{band.name}{', Pushed' * pushed}", band.tone, roll=roll)
    if pushed:
        gain_heat(attacker, PUSH_HEAT)
    ruled = _ask_damage(attack, target, band)
    if band.hits:
        _hit(attack, target, band, ruled)
    else:
        attack.reminders += fitted(attacker, OF_ATTACKER_ON_A_MISS)
    if band is CASCADE_FAILURE:
        fight.report.note(f"{attacker} is owed a severe setback.", "harm")
    if band in (TOUGH_CHOICE, CASCADE_FAILURE):
        attack.reminders += setbacks(attack.weapon)
    if pushed:
        _settle_heat(attack, check=True)
    return pushed


def _roll(attack: Attack) -> tuple[int, bool]:
    """The die that stands, and whether it came of a Push."""
    steps, attacker = attack.fight.steps, attack.attacker
    roll = steps.roll(ATTACK)
    if (
        roll == 20
        or not has_room(attacker, PUSH_HEAT)
        or steps.choose(PUSH, "no", by=attacker.player) == "no"
    ):
        return roll, False
    with steps.scope("push"):
        return steps.roll(ATTACK, label="Pushed attack"), True


def _band(attack: Attack, target: Sheet, roll: int) -> Band:
    band = BANDS[roll]
    if roll == 19 and attack.pilot and attack.pilot.working("criticalstrike"):
        attack.fight.report.working("Critical Strike: a 19 counts as a 20")
        band = NAILED_IT
    if band is NAILED_IT and chassis_of(target).heavily_armoured:
        return replace(SUCCESS, name="No bonus against a Heavily Armoured Chassis")
    return band


def _ask_damage(attack: Attack, target: Sheet, band: Band) -> Blow | None:
    """The GM is asked on a miss too. Otherwise the wait would give the die away, and a Push would stall."""
    fight, weapon = attack.fight, attack.weapon
    if weapon.damage or attack.ruled:
        return None
    hit = "this hit" if band.hits else "a hit"
    fight.report.note(f"{weapon.fault} How many {target.points} does {hit} take from {target}?", gm_only=True)
    with fight.steps.at(target.unit):
        attack.ruled = Blow(fight.steps.amount(DAMAGE, None), target.points)
    return replace(attack.ruled, final=True)


def _hit(attack: Attack, target: Sheet, band: Band, ruled: Blow | None) -> None:
    fight, attacker = attack.fight, attack.attacker
    blow = at_range(attack, ruled or attack.listed_blow(target))
    setback = None
    if band is NAILED_IT:
        blow = _nailed_it(attack, target, blow)
    elif band is TOUGH_CHOICE:
        setback = fight.steps.choose(SETBACK, fight.settings.tough_choice, by=attacker.player, offer=True)
    with fight.steps.at(target.unit):
        land(attack, target, blow.times(HALF, band.name) if setback == "half" else blow)
    if setback == "full":
        fight.report.note(f"{attacker} is owed a setback.")
    elif setback == "hurt" and attacker.health.readable:
        with fight.steps.scope("setback"), fight.report.section("Setback", about=attacker.unit):
            take_damage(fight, attacker, Blow(SETBACK_DAMAGE, attacker.points))


def _nailed_it(attack: Attack, target: Sheet, blow: Blow) -> Blow:
    fight, attacker = attack.fight, attack.attacker
    if is_deadly(attack.weapon, target):
        return replace(blow.times(2, NAILED_IT.name), deadly=True)
    if blow.final:
        return blow
    if fight.steps.choose(BONUS, fight.settings.nailed_it, by=attacker.player, offer=True) == "double":
        return blow.times(chassis_of(attacker).nailed_it, NAILED_IT.name)
    fight.report.note(f"{attacker} has earned a bonus of their choosing.", "good")
    return blow
