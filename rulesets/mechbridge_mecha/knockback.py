"""Knockback and Knockdown."""

import math
import re

from mechbridge.rules import PRONE, Document, Harm, Unit, dig
from mechbridge.rules.geometry import Push, push

from . import lines
from .battle import Battle
from .damage import deal_damage, deal_hits
from .locations import arc_of
from .mecha import Mecha
from .powerplant import strain_powerplant
from .steps import KNOCKBACK, KNOCKDOWN
from .words import Arc, added, counted, total

POINTS_PER_HEX = 5
_SECRET_DOOR = 2
_TERRAIN = {
    "woods": re.compile(r"(?<![a-z])(wood|forest|tree|jungle)s?(?![a-z])", re.IGNORECASE),
    "a building": re.compile(r"(?<![a-z])buildings?(?![a-z])", re.IGNORECASE),
    "something solid": re.compile(r"(?<![a-z])solid(?![a-z])", re.IGNORECASE),
}


def knock_back(battle: Battle, mecha: Mecha, shooter: Unit, effect: int) -> None:
    check = battle.check(KNOCKBACK, mecha, mecha.structure, effect)
    if check.passed:
        lines.check(battle.report, mecha, check, "stands firm")
        return
    rounded = math.floor if battle.settings.knockback_rounding == "down" else math.ceil
    hexes = rounded(-check.margin / POINTS_PER_HEX)
    lines.check(battle.report, mecha, check, failed=f"back {_hexes(hexes)}" if hexes else "staggers")
    _knock_down(battle, mecha, effect)
    if hexes:
        _move(battle, mecha, shooter, hexes)


def _knock_down(battle: Battle, mecha: Mecha, effect: int) -> None:
    pilot = mecha.sheet.pilot
    rating = ("Pursuit", pilot.pursuit), ("Agility", pilot.agility), ("Maneuver", mecha.sheet.maneuver)
    check = battle.check(KNOCKDOWN, mecha, total(*rating), effect)
    lines.working(battle.report, mecha, f"Knockdown: {added(*rating)} against Effect {effect}")
    lines.check(battle.report, mecha, check, "stays up", "falls prone")
    if not check.passed:
        mecha.unit.add_status(PRONE)
        mecha.unit.suffer(Harm.HURT)


def _move(battle: Battle, mecha: Mecha, shooter: Unit, hexes: int) -> None:
    unit, board = mecha.unit, battle.fight.board
    if not (unit.token and shooter.token):
        return
    bearing = battle.bearing(unit, shooter)
    solid = [region for region in board.regions if _terrain(region)]
    pushed = push(battle.grid, unit.token, shooter.token, hexes, board.walls, solid)
    if pushed.moved:
        unit.move_to(pushed.x, pushed.y)
        unit.suffer(Harm.HURT)
    if obstacle := _obstacle(pushed):
        left = hexes - pushed.moved
        battle.report.note(f"{mecha} slams into {obstacle} with {_hexes(left)} to go.", "harm")
        _collide(battle, mecha, left, arc_of(bearing.opposite if bearing else None, battle.settings))
    elif pushed.at_edge:
        battle.report.note(f"{mecha} stops at the edge of the map.")


def _collide(battle: Battle, mecha: Mecha, hexes: int, arc: Arc) -> None:
    with battle.within("collision"):
        if battle.settings.soak_collisions:
            blow = deal_damage(
                battle, mecha, hexes * POINTS_PER_HEX, arc, f"{_hexes(hexes)} × {POINTS_PER_HEX}"
            )
        else:
            blow = deal_hits(battle, mecha, hexes, arc)
        lines.blow(battle.report, blow)
        strain_powerplant(battle, blow)


def _obstacle(pushed: Push) -> str | None:
    if pushed.wall:
        return "a wall" if pushed.wall.get("door") in (None, 0, _SECRET_DOOR) else "a door"
    return _terrain(pushed.region) if pushed.region else None


def _terrain(region: Document) -> str | None:
    """What makes a region solid: its flag or, since Foundry has no form for flags, its name."""
    flag = dig(region, "flags.mechbridge.terrain")
    text = "solid" if flag is True else str(region.get("name") if flag is None else flag)
    return next((terrain for terrain, pattern in _TERRAIN.items() if pattern.search(text)), None)


def _hexes(number: int) -> str:
    return counted(number, "hex", "hexes")
