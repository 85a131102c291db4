"""Getting out of a stricken mech, and what befalls a pilot who does not."""

from dataclasses import dataclass
from enum import Enum

from mechbridge.rules import Harm, Table
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.crew import is_empty, pilot_of, set_aboard
from mechbridge_salvage_union.sheets.parts import Condition, Part
from mechbridge_salvage_union.sheets.sheet import Sheet
from mechbridge_salvage_union.sheets.states import is_dead, move
from mechbridge_salvage_union.steps import ESCAPE, EXIT

from .injury import MINOR, Injury, critical_injury, injure, kill


class Fate(Enum):
    KNOCKED_OUT = "drops to 0 HP"
    KILLED = "dies"


@dataclass(frozen=True, slots=True)
class Row:
    out: bool
    text: str
    rolls_injury: bool = False
    injury: Injury | None = None
    leaves: Condition = Condition.INTACT


@dataclass(frozen=True, slots=True)
class Exit:
    table: Table[Row]
    ep: int = 0
    reminder: str = ""


HATCH = Exit(
    Table(
        {
            20: Row(True, "gets clear, as far as Medium range"),
            (11, 19): Row(True, "climbs out, to Close range"),
            (6, 10): Row(True, "falls out at Close range, and is hurt", rolls_injury=True),
            (2, 5): Row(False, "cannot get out", leaves=Condition.DAMAGED),
            1: Row(False, "is trapped", leaves=Condition.DESTROYED),
        }
    )
)
EXITS = {
    "teleportationpod": Exit(
        Table(
            {
                20: Row(True, "teleports home, and may take one creature along"),
                (11, 19): Row(True, "teleports home"),
                (6, 10): Row(True, "teleports home, and is hurt", rolls_injury=True),
                (2, 5): Row(False, "goes nowhere"),
                1: Row(True, "arrives in some other Teleportation Bay"),
            }
        ),
        ep=2,
        reminder="needs a Teleportation Bay on the crawler, which was not checked",
    ),
    "ejectorpod": Exit(
        Table(
            {
                20: Row(True, "lands anywhere within Far range"),
                (11, 19): Row(True, "lands within Long range"),
                (6, 10): Row(True, "lands hard within Medium range, with a Minor Injury", injury=MINOR),
                (2, 5): Row(False, "is not launched"),
                1: Row(False, "is not launched", leaves=Condition.DAMAGED),
            }
        )
    ),
    "ejectionsystem": Exit(
        Table(
            {
                20: Row(True, "lands anywhere within Far range"),
                (11, 19): Row(True, "lands within Long range"),
                (6, 10): Row(True, "lands within Medium range, and is hurt", rolls_injury=True),
                (2, 5): Row(False, "is not launched", leaves=Condition.DAMAGED),
                1: Row(False, "is trapped", leaves=Condition.DESTROYED),
            }
        )
    ),
    "escapehatch": HATCH,
}
"""Best first."""
_HOMEBREW = Exit(HATCH.table, reminder="has no table here, so it used the Escape Hatch's")


def imperil_pilot(fight: Fight, mech: Sheet, fate: Fate) -> None:
    """The pilot aboard meets this fate unless they escape."""
    pilot = pilot_of(mech)
    if is_empty(mech) or (pilot and is_dead(pilot)):
        fight.report.note("No living pilot is aboard.")
    elif pilot is None or not pilot.health.readable:
        way_out = "".join(f" unless they escape by the {part}" for part in _ways_out(mech)[:1])
        fight.report.note(f"Any pilot aboard {fate.value}{way_out}.", "grave")
        if pilot:
            fight.report.note(pilot.fault_in(pilot.health), gm_only=True)
    elif not _escapes(fight, mech, pilot):
        _meet(fight, pilot, fate)


def _meet(fight: Fight, pilot: Sheet, fate: Fate) -> None:
    """A trapped pilot's injury roll and the one for reaching 0 HP are the same roll."""
    if fate is Fate.KILLED:
        fight.report.note(f"{pilot} dies with the mech.", "grave")
        kill(fight, pilot)
    elif pilot.health.value:
        move(fight, pilot.health, 0)
        critical_injury(fight, pilot)


def _exit(part: Part) -> Exit:
    return EXITS.get(part.key, _HOMEBREW)


def _ways_out(mech: Sheet) -> list[Part]:
    order = [*EXITS.values(), _HOMEBREW]
    fitted = [part for part in mech.parts if part.intact and (part.key in EXITS or "escape" in part.traits)]
    powered = [part for part in fitted if not mech.ep or _exit(part).ep <= mech.ep.value]
    return sorted(powered, key=lambda part: order.index(_exit(part)))


def _escapes(fight: Fight, mech: Sheet, pilot: Sheet) -> bool:
    ways = {part.id: part for part in _ways_out(mech)}
    if not ways or pilot.health.value == 0:
        return False
    chosen = next(iter(ways))
    if len(ways) > 1:
        names = {part.id: part.name for part in ways.values()}
        chosen = fight.steps.choose(EXIT, chosen, options=names, by=mech.player)
    row = _attempt(fight, mech, pilot, ways[chosen])
    if row.out:
        set_aboard(mech, False)
        if row.rolls_injury:
            critical_injury(fight, pilot, drops_hp=fight.settings.injury_drops_hp)
        if row.injury:
            injure(fight, pilot, row.injury)
    return row.out


def _attempt(fight: Fight, mech: Sheet, pilot: Sheet, part: Part) -> Row:
    way = _exit(part)
    pilot.unit.suffer(Harm.HURT)
    if way.ep and mech.ep:
        move(fight, mech.ep, mech.ep.value - way.ep)
    roll = fight.steps.roll(ESCAPE, by=mech.unit) if fight.settings.escape_roll else None
    row = way.table[roll or 11]
    text = f"{pilot} {row.text}." + (f" The {part} is {row.leaves}." if row.leaves else "")
    name = "Escaped" if row.out else "No escape"
    fight.report.outcome(name, text, "good" if row.out else "grave", roll=roll, table=part.name)
    if row.leaves:
        part.set_condition(row.leaves)
    if way.reminder:
        fight.report.note(f"The {part} {way.reminder}.", gm_only=True)
    return row
