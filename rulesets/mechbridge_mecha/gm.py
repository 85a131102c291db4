"""The GM's tools: Damage and Hits from nowhere, and repairs."""

from collections.abc import Callable

from pydantic import Field

from mechbridge.rules import Fight, Refusal, find, listed

from . import lines, totals
from .battle import Battle
from .damage import Blow, deal_damage, deal_hits
from .mecha import Fitted, Mecha
from .powerplant import resolve_blasts, roll_powerplant, strain_powerplant
from .settings import Settings
from .sheet import MOST, Lenient
from .steps import ARC
from .words import Arc, Scale, added, counted, gist, total

EVERY_SYSTEM = "all"
MOST_TOLD_IN_FULL = 4


class DamageOptions(Lenient):
    amount: int = Field(ge=1, le=MOST)
    scale: Scale | None = None


class HitsOptions(Lenient):
    amount: int = Field(1, ge=1, le=MOST)


class RepairOptions(Lenient):
    hits: int | None = Field(None, ge=0, le=MOST)
    system: str | None = None


def damage(fight: Fight[Settings]) -> None:
    battle, options = Battle(fight), fight.options(DamageOptions)
    fight.report.title = f"{options.amount} Damage to {listed(fight.targets)}"

    def deal(mecha: Mecha, arc: Arc) -> Blow:
        scale = options.scale.over(mecha.sheet.scale) if options.scale else 0
        terms = ("Damage", options.amount), ("scale", scale)
        return deal_damage(battle, mecha, total(*terms), arc, added(*terms))

    _strike_each(battle, deal)


def hits(fight: Fight[Settings]) -> None:
    battle, amount = Battle(fight), fight.options(HitsOptions).amount
    fight.report.title = f"{counted(amount, 'Hit')} to {listed(fight.targets)}"
    _strike_each(battle, lambda mecha, arc: deal_hits(battle, mecha, amount, arc))


def _strike_each(battle: Battle, deal: Callable[[Mecha, Arc], Blow]) -> None:
    targets, blows = battle.targets(), []
    in_full = len(targets) <= MOST_TOLD_IN_FULL
    for mecha in targets:
        with battle.about(mecha, headed=in_full and len(targets) > 1):
            label = battle.label(mecha, ARC.label)
            arc = Arc.FRONT if mecha.human else Arc(battle.steps.choose(ARC, Arc.FRONT.value, label=label))
            blows.append(blow := deal(mecha, arc))
            if in_full:
                lines.blow(battle.report, blow)
                strain_powerplant(battle, blow)
            else:
                roll_powerplant(battle, blow)
    if not in_full:
        totals.victims(battle.report, blows, battle.exploding)
    resolve_blasts(battle)
    totals.abridge(battle.report)


def repair(fight: Fight[Settings]) -> None:
    """With no option it repairs everything. With one, only what that names."""
    battle, options = Battle(fight), fight.options(RepairOptions)
    if options.hits is None and options.system is None:
        options = RepairOptions(hits=MOST, system=EVERY_SYSTEM)
    fight.report.title = f"Repairs to {listed(fight.targets)}"
    work = [
        (mecha, min(options.hits or 0, mecha.hits), _to_restore(mecha, options.system))
        for mecha in battle.targets()
    ]
    if not any(mended or systems for _, mended, systems in work):
        raise Refusal(f"There is nothing of that kind to repair on {listed(fight.targets)}.", "invalid")
    for mecha, mended, systems in work:
        with battle.about(mecha):
            _mend(battle, mecha, mended, systems)


def _to_restore(mecha: Mecha, name: str | None) -> list[Fitted]:
    if name is None:
        return []
    named = mecha.systems() if gist(name) == EVERY_SYSTEM else [find(name, mecha.systems(), "system")]
    return [fitted for fitted in named if fitted.working < fitted.system.schticks]


def _mend(battle: Battle, mecha: Mecha, mended: int, systems: list[Fitted]) -> None:
    before, was_broken = mecha.hits, mecha.broken
    if mended:
        mecha.set_hits(before - mended)
        lines.track(battle.report, mecha, before, mecha.hits)
    for fitted in systems:
        mecha.set_working(fitted, fitted.system.schticks)
    if systems:
        battle.report.note(f"{mecha}: {listed([each.name for each in systems])} restored.", "good")
    if was_broken and mended:
        mecha.mark_broken(False)
        battle.report.outcome(f"{mecha} is back in the fight", tone="good")
