"""The defender's reactions to a hit: shields, chaff and the like. A new one is one entry in `SHIELDS`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mechbridge.rules import Harm, Table
from mechbridge_salvage_union.harm.damage import HALF, PILOT_ARMOUR, Blow, Factor, take_damage
from mechbridge_salvage_union.harm.heat import current_heat, gain_heat, has_room, heat_check, show_heat
from mechbridge_salvage_union.harm.reminders import OF_TARGET, fitted
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.chassis import chassis_of
from mechbridge_salvage_union.sheets.parts import DAMAGED, DESTROYED, Condition, Part
from mechbridge_salvage_union.sheets.sheet import Pool, Sheet
from mechbridge_salvage_union.sheets.states import move, why_helpless
from mechbridge_salvage_union.steps import ABSORB, REACTION, SHIELD
from mechbridge_salvage_union.weapons import Weapon


@dataclass(frozen=True, slots=True)
class Row:
    """The shares of the damage that the defender `takes`, and that go `back` to the attacker."""

    takes: Factor
    text: str = ""
    back: Factor = 0
    leaves: Condition = Condition.INTACT
    for_heat: bool = False
    heat: int = 0
    melts_melee: bool = False
    stops_effects: bool = False


@dataclass(frozen=True, slots=True)
class Shield:
    """`against` lists the traits that it answers, or is empty for any. `cost` is in EP, or a pilot's AP."""

    result: Table[Row] | Row
    against: tuple[str, ...] = ()
    cost: int = 0
    is_shield: bool = True


_GUARDS = {"shield", "armour"}
_BLOCKED, _FAILED = Row(0), Row(1)
_PROJECTOR = Table(
    {
        20: Row(0, back=1),
        (11, 19): _BLOCKED,
        (6, 10): Row(1, for_heat=True),
        (2, 5): _FAILED,
        1: Row(1, heat=2),
    }
)
SHIELDS = {
    "armouredshield": Shield(
        Table(
            {
                20: Row(0, "It may attack back at once."),
                (11, 19): _BLOCKED,
                (6, 10): Row(0, leaves=DESTROYED),
                (2, 5): Row(1, leaves=DAMAGED),
                1: Row(1, leaves=DESTROYED),
            }
        ),
        ("melee",),
    ),
    "refractiveshieldprojector": Shield(_PROJECTOR, ("energy",), cost=2),
    "electromagneticshieldprojector": Shield(_PROJECTOR, ("ballistic",), cost=2),
    "multiphaseshield": Shield(_PROJECTOR, cost=3),
    "reflectiveshielding": Shield(
        Table(
            {
                20: Row(0, back=2),
                (11, 19): Row(HALF, back=1),
                (6, 10): Row(1, back=HALF),
                (2, 5): _FAILED,
                1: Row(0, "The GM gives the hit to a random target within Medium range.", leaves=DAMAGED),
            }
        ),
        ("ballistic", "energy"),
        cost=2,
    ),
    "matterphaseshield": Shield(
        Table(
            {
                20: Row(0, "It is free to use for 10 minutes.", melts_melee=True),
                (11, 19): Row(0, melts_melee=True),
                (6, 10): Row(HALF, melts_melee=True),
                (2, 5): _FAILED,
                1: Row(1, "It is offline for 10 minutes."),
            }
        ),
        ("ballistic", "missile", "melee"),
        cost=2,
    ),
    "portablemultiphaseshield": Shield(
        Table(
            {
                20: _BLOCKED,
                (11, 19): Row(HALF),
                (6, 10): Row(0, leaves=DESTROYED),
                (2, 5): _FAILED,
                1: Row(1, leaves=DESTROYED),
            }
        ),
        cost=2,
    ),
    "reinforcedpolycarbonateshield": Shield(Row(HALF, leaves=DESTROYED, stops_effects=True)),
    "chafflauncher": Shield(_BLOCKED, ("missile", "targeter"), is_shield=False),
    "laserantimissilesystem": Shield(_BLOCKED, ("missile",), cost=1, is_shield=False),
}


@dataclass(frozen=True, slots=True)
class Hit:
    attacker: Sheet
    weapon: Weapon
    target: Sheet
    blow: Blow | None
    """None once it has been stopped."""
    has_effects: bool = True


def react(fight: Fight, hit: Hit, blow: Blow) -> Hit:
    """The hit as the defender's reaction leaves it. Nobody reacts unless they choose to."""
    ready = {part.id: part for part in hit.target.parts if _answers(part, hit)}
    if not ready or why_helpless(hit.target):
        return hit
    options = {"none": "No reaction", **{part.id: _label(part, hit.target, blow) for part in ready.values()}}
    chosen = fight.steps.choose(REACTION, "none", options=options, by=hit.target.player, offer=True)
    if chosen == "none":
        return hit
    part = ready[chosen]
    return _project(fight, hit, blow) if part.type == "chassis" else _raise_shield(fight, hit, blow, part)


def _power(target: Sheet) -> Pool | None:
    return target.ep or target.ap


def _answers(part: Part, hit: Hit) -> bool:
    shield = SHIELDS.get(part.key)
    if part.type == "chassis" and chassis_of(hit.target).shield_per_ep:
        shield = Shield(_BLOCKED, cost=1)
    if shield is None or not part.intact or (part.full_uses and not part.uses):
        return False
    traits, power = hit.weapon.traits, _power(hit.target)
    if (shield.is_shield and "antishielding" in traits) or (power and power.value < shield.cost):
        return False
    return not shield.against or any(tag in traits for tag in shield.against)


def _label(part: Part, target: Sheet, blow: Blow) -> str:
    power = _power(target)
    if part.type == "chassis":
        name, cost = "Shield Projector", _projector_ep(target, blow)
    else:
        name, cost = part.name, SHIELDS[part.key].cost
    return f"{name} ({cost} {power.label})" if cost and power else name


def _pay(fight: Fight, target: Sheet, cost: int) -> None:
    if cost and (power := _power(target)):
        move(fight, power, power.value - cost)


def _projector_ep(target: Sheet, blow: Blow) -> int:
    needed = math.ceil(blow.against(target) / chassis_of(target).shield_per_ep)
    return min(needed, target.ep.value) if target.ep else needed


def _project(fight: Fight, hit: Hit, blow: Blow) -> Hit:
    spent = _projector_ep(hit.target, blow)
    absorbed = spent * chassis_of(hit.target).shield_per_ep
    stopped = absorbed >= blow.against(hit.target)
    fight.report.outcome(
        "Blocked" if stopped else f"{absorbed} absorbed", tone="good", table="Shield Projector"
    )
    _pay(fight, hit.target, spent)
    return replace(hit, blow=None if stopped else replace(blow, absorbed=absorbed))


def _raise_shield(fight: Fight, hit: Hit, blow: Blow, part: Part) -> Hit:
    shield, roll = SHIELDS[part.key], None
    if isinstance(shield.result, Table):
        roll = fight.steps.roll(SHIELD, label=part.name)
        row = shield.result[roll]
    else:
        row = shield.result
    strain = Blow(blow.amount, blow.points).against(hit.target)
    if row.for_heat and _takes_it_as_heat(fight, hit.target, strain):
        row = Row(0, heat=strain)
    _announce(fight, part, row, roll)
    _pay(fight, hit.target, shield.cost)
    if part.full_uses:
        part.set_uses(part.uses - 1)
    with fight.steps.scope("shield"):
        _side_effects(fight, hit, blow, part, row)
    if row.takes == 0:
        return replace(hit, blow=None)
    weakened = replace(blow.times(row.takes, part.name), deadly=blow.deadly and not row.stops_effects)
    return replace(hit, blow=weakened, has_effects=not row.stops_effects)


def _takes_it_as_heat(fight: Fight, target: Sheet, strain: int) -> bool:
    if target.heat and not has_room(target, strain):
        return False
    # The defender has already chosen the shield, so it goes on working unless they say otherwise.
    return fight.steps.choose(ABSORB, "yes", by=target.player, offer=True) == "yes"


def _announce(fight: Fight, part: Part, row: Row, roll: int | None) -> None:
    name = "Blocked" if row.takes == 0 else "Halved" if row.takes == HALF else "Not stopped"
    text = f"{row.text} It is {row.leaves}." if row.leaves else row.text
    fight.report.outcome(name, text.strip(), "good" if row.takes < 1 else "harm", roll=roll, table=part.name)


def _side_effects(fight: Fight, hit: Hit, blow: Blow, part: Part, row: Row) -> None:
    if row.leaves:
        part.set_condition(row.leaves)
        hit.target.unit.suffer(Harm.HURT)
    if row.heat:
        _strain(fight, hit.target, row)
    if row.melts_melee and "melee" in hit.weapon.traits and hit.weapon.part:
        hit.weapon.part.set_condition(DESTROYED)
        hit.attacker.unit.suffer(Harm.HURT)
        fight.report.note(f"Destroyed: {hit.weapon}.", "grave")
    if row.back and hit.attacker.health.readable:
        with fight.report.section("Reflected", about=hit.attacker.unit):
            take_damage(fight, hit.attacker, Blow(blow.amount, blow.points).times(row.back, "reflected"))


def _strain(fight: Fight, mech: Sheet, row: Row) -> None:
    """A shield that fails and heats the mech has overloaded, which calls for a Heat Check at any Heat."""
    before = current_heat(mech)
    at_capacity = gain_heat(mech, row.heat)
    show_heat(fight, mech, before)
    if at_capacity or row.takes:
        heat_check(fight, mech)


def unautomated_defences(target: Sheet) -> Iterator[str]:
    yield chassis_of(target).when_hit
    yield from fitted(target, OF_TARGET)
    for part in target.parts:
        known = part.key in SHIELDS or part.key in PILOT_ARMOUR or part.key in OF_TARGET
        if not _GUARDS.isdisjoint(part.traits) and not known and part.key != "armourplating" and part.intact:
            yield part.name
