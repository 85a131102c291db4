"""Who is Close to the target of an Explosive weapon. Range bands have no size, so a person must say."""

import math

from mechbridge.rules import Unit, dig, whole_number
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.sheet import Sheet, each_once, reads
from mechbridge_salvage_union.sheets.states import is_dead
from mechbridge_salvage_union.steps import CAUGHT

MOST_SUGGESTIONS = 4


def spaces_between(one: Unit, other: Unit) -> float:
    """In grid spaces, where 1 is side by side."""
    if not one.token or not other.token:
        return math.inf
    size = whole_number(dig(one.board.scene, "grid.size")) or 100
    gaps = []
    for place, extent in (("x", "width"), ("y", "height")):
        spans = [(dig(t, place, 0) / size, dig(t, extent, 1)) for t in (one.token, other.token)]
        gaps.append(max(start for start, _ in spans) - min(start + length for start, length in spans) + 1)
    return float(max(gaps))


def bystanders(fight: Fight, target: Unit) -> list[Unit]:
    """The other units on the map that are neither hidden nor past harm, nearest first."""
    seen = (unit for unit in fight.board.units() if unit.uuid != target.uuid and not unit.hidden)
    others = [unit for unit in seen if reads(unit) and not is_dead(Sheet(unit, fight.settings))]
    return sorted(others, key=lambda unit: spaces_between(target, unit))


def is_nearby(fight: Fight, target: Unit, unit: Unit) -> bool:
    return fight.settings.nearby > 0 and spaces_between(target, unit) <= fight.settings.nearby


def suggested_victims(fight: Fight, attacker: Sheet, target: Unit) -> list[Unit]:
    """Offers each nearby token on the card. Nobody is caught unless somebody says so."""
    nearby = [unit for unit in bystanders(fight, target) if is_nearby(fight, target, unit)]
    caught = []
    for unit in each_once(nearby)[:MOST_SUGGESTIONS]:
        options = {"no": f"{unit} is clear", "yes": f"{unit} is Close"}
        with fight.steps.at(unit):
            if fight.steps.choose(CAUGHT, "no", options=options, by=attacker.player, offer=True) == "yes":
                caught.append(unit)
    return caught
