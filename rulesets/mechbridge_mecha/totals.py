"""Keeps a card short, however many units and dice an action has.

The table's lines and the GM's are counted apart, so that no count gives a hidden unit away.
"""

from collections import Counter
from collections.abc import Collection, Iterable

from mechbridge.rules import Audience, Line, Report, listed

from . import lines
from .damage import Blow
from .mecha import Mecha
from .words import counted

MOST_VICTIMS_SHOWN = 12
MOST_WORKING_SHOWN = 50


def blasts(report: Report, wrecks: list[Mecha], blows: list[Blow]) -> None:
    """One heading for the whole chain, and one line for each unit that it hurt."""
    seen = [wreck for wreck in wrecks if not wreck.unit.hidden]
    title, detail = "Explosion", ""
    if len(seen) > 1:
        title, detail = f"{len(seen)} explosions", listed(seen, most=4)
    elif seen:
        size = seen[0].structure
        detail = seen[0].unit.figure(f"{size} Hits if adjacent, {size} Damage within {size} hexes")
    report.add(Line("blast", title, "grave", data={"detail": detail}))
    victims(report, blows, wrecks)


def victims(report: Report, blows: Iterable[Blow], wrecks: Collection[Mecha]) -> None:
    """All that each unit suffered, the players' units first."""
    suffered: dict[str, list[Blow]] = {}
    for blow in sorted(blows, key=lambda blow: not blow.mecha.unit.owners):
        if blow.hits:
            suffered.setdefault(blow.mecha.unit.uuid, []).append(blow)
    exploded = {wreck.unit.uuid for wreck in wrecks}
    told = [lines.victim(taken, exploded=uuid in exploded) for uuid, taken in suffered.items()]
    seen = [line for line in told if line.audience is Audience.TABLE]
    if not seen:
        report.note("Nobody in sight is hurt.")
    _roll_call(report, seen, gm_only=False)
    _roll_call(report, [line for line in told if line.audience is Audience.GM], gm_only=True)


def _roll_call(report: Report, told: list[Line], *, gm_only: bool) -> None:
    """The first few in full, and the rest by their fate."""
    for line in told[:MOST_VICTIMS_SHOWN]:
        report.add(line)
    by_fate: dict[str, list[str]] = {}
    for line in told[MOST_VICTIMS_SHOWN:]:
        by_fate.setdefault(line.data["fate"], []).append(line.data["unit"])
    for fate, names in by_fate.items():
        report.note(f"Also {fate}: {listed(names)}.", "harm", gm_only=gm_only)


def abridge(report: Report) -> None:
    """Cut the working short. A step that somebody set is always shown."""
    counts: Counter[Audience] = Counter()
    _cut(report.lines, Audience.TABLE, counts)
    for audience, count in counts.items():
        if count > MOST_WORKING_SHOWN:
            gm_only = audience is not Audience.TABLE
            more = counted(count - MOST_WORKING_SHOWN, "more line")
            report.working(f"And {more}{' for the GM' * gm_only}, not shown.", gm_only=gm_only)


def _cut(told: list[Line], outer: Audience, counts: Counter[Audience]) -> None:
    kept = []
    for line in told:
        audience = max(outer, line.audience)
        if line.children:
            _cut(line.children, audience, counts)
        spare = line.folded and not line.data.get("by")
        counts[audience] += spare
        if not spare or counts[audience] <= MOST_WORKING_SHOWN:
            kept.append(line)
    told[:] = kept
