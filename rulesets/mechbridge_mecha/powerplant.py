"""Hot Powerplants.

Only the blow that breaks a mecha down makes it roll, and a blast passes over wrecks. So each mecha explodes
at most once, and every chain ends.
"""

from collections.abc import Iterator

from mechbridge.rules import Harm, Refusal

from . import lines
from .battle import Battle
from .damage import EFFECT_PER_HIT, Blow, deal_damage, deal_hits
from .locations import arc_of
from .mecha import Mecha, has_sheet
from .steps import POWERPLANT, Check
from .words import Location, added, total

MOST_ROLLS = 200


def strain_powerplant(battle: Battle, blow: Blow) -> bool:
    """Roll for the powerplant if the blow calls for it, and say so on the card. True if it explodes."""
    check = _roll(battle, blow)
    if check:
        lines.check(battle.report, blow.mecha, check, "holds", "explodes", "grave")
    return check is not None and not check.passed


def _roll(battle: Battle, blow: Blow) -> Check | None:
    mecha = blow.mecha
    if not (blow.broke_down and mecha.hot):
        return None
    if battle.powerplant_rolls >= MOST_ROLLS:
        battle.say_once(f"The chain was stopped after {MOST_ROLLS} powerplant rolls.")
        return None
    battle.powerplant_rolls += 1
    by_shots = battle.settings.powerplant_actions == "shot_count"
    actions = mecha.shot_count if by_shots else mecha.sheet.actions
    check = battle.check(POWERPLANT, mecha, mecha.structure, actions + (blow.hits - 1) * 5, grave=True)
    working = f"Structure {mecha.structure} against Actions {actions} + ({blow.hits} − 1) × 5: {check}"
    lines.working(battle.report, mecha, f"{battle.label(mecha, check.label)}: {working}")
    if not check.passed:
        battle.fight.alarm(f"The powerplant of {mecha} explodes.")
        mecha.unit.suffer(Harm.DEAD)
        battle.exploding.append(mecha)
    return check


def resolve_blasts(battle: Battle) -> None:
    """Set off each powerplant that has failed, and those that fail in turn."""
    if not battle.exploding:
        return
    standing = list(_bystanders(battle))
    wrecks: list[Mecha] = []
    blows: list[Blow] = []
    while battle.exploding:
        wrecks.append(battle.exploding.popleft())
        with battle.within("blast", len(wrecks)):
            blows += _blast(battle, wrecks[-1], standing)
        standing = [mecha for mecha in standing if not mecha.broken]
    lines.blasts(battle.report, wrecks, blows)


def _bystanders(battle: Battle) -> Iterator[Mecha]:
    for unit in filter(has_sheet, battle.fight.board.units()):
        try:
            mecha = battle.mecha(unit)
        except Refusal as refusal:
            battle.report.note(f"The blast leaves out {unit}. {refusal.reason}", gm_only=True)
            continue
        if not mecha.broken:
            yield mecha


def _blast(battle: Battle, wreck: Mecha, standing: list[Mecha]) -> Iterator[Blow]:
    for distance, victim in _in_reach(battle, wreck, standing):
        adjacent = distance <= 1
        damage = ("Blast", wreck.structure), ("scale", wreck.sheet.scale.over(victim.sheet.scale))
        if not adjacent and _shrugs_off(victim, total(*damage)):
            continue
        arc = arc_of(battle.bearing(victim.unit, wreck.unit), battle.settings)
        with battle.about(victim):
            if adjacent:
                blow = deal_hits(battle, victim, wreck.structure, arc)
            else:
                blow = deal_damage(
                    battle, victim, total(*damage), arc, wreck.unit.figure(added(*damage), "Blast")
                )
            if battle.settings.chain_reactions:
                _roll(battle, blow)
        yield blow


def _in_reach(battle: Battle, wreck: Mecha, standing: list[Mecha]) -> list[tuple[int, Mecha]]:
    """Nearest first. An actor with several tokens is caught once, where it is nearest."""
    if not (centre := wreck.unit.token):
        return []
    placed = [(battle.grid.distance(centre, each.unit.token), each) for each in standing if each.unit.token]
    nearest: dict[str, tuple[int, Mecha]] = {}
    for distance, mecha in sorted(placed, key=lambda each: (each[0], each[1].unit.id)):
        if distance <= wreck.structure:
            nearest.setdefault(mecha.unit.uuid, (distance, mecha))
    return list(nearest.values())


def _shrugs_off(mecha: Mecha, damage: int) -> bool:
    """Whether no location would let a Hit through, so that none need be rolled."""
    spare = damage - mecha.structure - EFFECT_PER_HIT
    return spare < 0 or all(spare < mecha.sheet.armor.at(location) for location in Location)
