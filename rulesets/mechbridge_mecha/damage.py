"""Attacks against Mecha, and Crit Checks: from Damage to Effect, Hits, failed systems and breakdown."""

from dataclasses import dataclass, field

from mechbridge.rules import Harm

from .battle import Battle
from .locations import roll_location, shared_location
from .mecha import Fitted, Mecha
from .steps import CRIT, EFFECT, LOCATION, SYSTEM, Check
from .words import Arc, Location, added, signed

EFFECT_PER_HIT = 5


@dataclass(frozen=True, slots=True)
class Crit:
    """`lost` is the system that a failed check cost, as it was left."""

    check: Check
    location: Location
    lost: Fitted | None


@dataclass(slots=True)
class Blow:
    """What one attack, blast or collision did to one unit. `hits` may go beyond its Structure."""

    mecha: Mecha
    arc: Arc
    hits: int
    before: int
    location: Location | None = None
    effect: int | None = None
    crits: list[Crit] = field(default_factory=list)

    @property
    def after(self) -> int:
        return min(self.before + self.hits, self.mecha.structure)

    @property
    def broke_down(self) -> bool:
        return self.before < self.after == self.mecha.structure


def deal_damage(battle: Battle, mecha: Mecha, damage: int, arc: Arc, working: str) -> Blow:
    """Soak `damage`, which already includes any scale. `working` says how it was made up."""
    detailed = battle.detailed()
    location = roll_location(battle, mecha, arc) if detailed and not mecha.human else None
    armor = mecha.sheet.armor.at(location or Location.CHEST)
    effect = damage - mecha.structure - armor
    if detailed:
        soak = added((mecha.structure_word, -mecha.structure), ("Armor", -armor))
        rest = mecha.unit.figure(f"{soak} = {signed(effect)}", "less what it soaks")
        label = battle.label(mecha, EFFECT.label)
        battle.report.working(f"{label}: {working} {rest}")
        effect = battle.steps.amount(EFFECT, max(0, effect), label=label)
    blow = Blow(mecha, arc, max(0, effect) // EFFECT_PER_HIT, mecha.hits, location, max(0, effect))
    _land(battle, blow)
    return blow


def deal_hits(battle: Battle, mecha: Mecha, hits: int, arc: Arc) -> Blow:
    """Hits that nothing soaks."""
    blow = Blow(mecha, arc, hits, mecha.hits, shared_location(battle, mecha, arc))
    _land(battle, blow)
    return blow


def _land(battle: Battle, blow: Blow) -> None:
    if not battle.settings.excess_hits:
        blow.hits = blow.after - blow.before
    if not blow.hits:
        return
    mecha = blow.mecha
    mecha.set_hits(blow.after)
    mecha.unit.suffer(Harm.DOWN if blow.broke_down else Harm.HURT)
    if blow.broke_down:
        mecha.mark_broken(True)
    for n in range(1, blow.hits + 1):
        if mecha.human or not battle.detailed():
            break
        blow.crits.append(_crit_check(battle, blow, n))


def _crit_check(battle: Battle, blow: Blow, n: int) -> Crit:
    mecha = blow.mecha
    location = blow.location
    if location is None or (blow.effect is None and battle.steps.is_pinned(LOCATION, n)):
        location = roll_location(battle, mecha, blow.arc, n)
    grave = n == 1 and blow.broke_down and not mecha.hot
    check = battle.check(CRIT, mecha, mecha.structure, _difficulty(battle, blow, n), n, grave=grave)
    return Crit(check, location, None if check.passed else _fail_system(battle, mecha, location, n))


def _difficulty(battle: Battle, blow: Blow, n: int) -> int:
    reading = battle.settings.crit_difficulty
    if reading == "hits_taken":
        return blow.before + n
    if blow.effect is None:
        return battle.settings.bare_hit_difficulty
    return blow.effect if reading == "effect" else EFFECT_PER_HIT * blow.hits


def _fail_system(battle: Battle, mecha: Mecha, location: Location, n: int) -> Fitted | None:
    exposed = [fitted for fitted in mecha.systems_at(location) if fitted.slots]
    if not exposed:
        return None
    label = battle.label(mecha, f"{SYSTEM.label} {n}")
    struck = battle.steps.pick(SYSTEM, exposed, n, weights=[each.slots for each in exposed], label=label)
    return mecha.set_working(struck, struck.working - 1 if battle.settings.crit_takes == "schtick" else 0)
