"""The GM's tools: Damage and Hits from nowhere, and a powerplant roll that no blow has made."""

from collections.abc import Callable

from pydantic import Field

from mechbridge.rules import Fight, Refusal, listed

from . import lines, totals
from .battle import Battle
from .blows import Blow, Damage
from .damage import deal_damage, deal_hits
from .fields import MOST, Lenient
from .mecha import Mecha
from .powerplant import resolve_blasts, roll_powerplant, strain_powerplant
from .settings import Settings
from .steps import ARC
from .words import Against, Arc, DamageType, Scale, added, counted

MOST_TOLD_IN_FULL = 4


class DamageOptions(Lenient):
    amount: int = Field(ge=1, le=MOST)
    scale: Scale | None = None
    type: DamageType | None = None


class HitsOptions(Lenient):
    amount: int = Field(1, ge=1, le=MOST)


def damage(fight: Fight[Settings]) -> None:
    battle, options = Battle(fight), fight.options(DamageOptions)
    fight.report.title = f"{options.amount} Damage to {listed(fight.targets)}"

    def deal(mecha: Mecha, arc: Arc) -> Blow:
        scale = options.scale.over(mecha.sheet.scale) if options.scale else 0
        terms = ("Damage", options.amount), ("scale", scale)
        nature = frozenset([Against(options.type)] if options.type else [])
        return deal_damage(battle, mecha, Damage(options.amount, scale, added(*terms), nature), arc)

    _strike_each(battle, deal)


def hits(fight: Fight[Settings]) -> None:
    battle, amount = Battle(fight), fight.options(HitsOptions).amount
    fight.report.title = f"{counted(amount, 'Hit')} to {listed(fight.targets)}"
    _strike_each(battle, lambda mecha, arc: deal_hits(battle, mecha, amount, arc))


def powerplant(fight: Fight[Settings]) -> None:
    battle, amount = Battle(fight), fight.options(HitsOptions).amount
    [mecha] = battle.targets()
    if not (mecha.broken and mecha.hot):
        raise Refusal(f"{mecha} is not a broken mecha with a hot powerplant.", "stale")
    fight.report.title = f"The powerplant of {mecha} is tested"
    with battle.about(mecha):
        strain_powerplant(battle, Blow(mecha, Arc.FRONT, amount, before=mecha.structure - 1))
    resolve_blasts(battle)
    totals.abridge(battle)


def _strike_each(battle: Battle, deal: Callable[[Mecha, Arc], Blow]) -> None:
    targets, blows = battle.targets(), []
    in_full = len(targets) <= MOST_TOLD_IN_FULL
    for mecha in targets:
        with battle.about(mecha, headed=in_full and len(targets) > 1):
            label = battle.label(mecha, ARC.label)
            arc = Arc.FRONT if mecha.human else Arc(battle.steps.choose(ARC, Arc.FRONT.value, label=label))
            blows.append(blow := deal(mecha, arc))
            if in_full:
                lines.blow(battle, blow)
                strain_powerplant(battle, blow)
            else:
                roll_powerplant(battle, blow)
    if not in_full:
        totals.victims(battle.report, blows, battle.exploding)
    resolve_blasts(battle)
    totals.abridge(battle)
