"""Heat, the Heat Check and Reactor Overload (Workshop Manual, pp. 233-235)."""

import math
from dataclasses import dataclass

from mechbridge.rules import Harm, Table, Tone
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.chassis import chassis_of
from mechbridge_salvage_union.sheets.notation import MOST
from mechbridge_salvage_union.sheets.parts import DAMAGED, DESTROYED, Condition
from mechbridge_salvage_union.sheets.sheet import Pool, Sheet
from mechbridge_salvage_union.sheets.states import move, show, shut_down
from mechbridge_salvage_union.steps import HEAT_CHECK, OVERLOAD

from .critical import Loss, lose_everything, lose_part, pick_part, wreck
from .damage import HALF, Blow, Factor, take_damage
from .escape import Fate
from .reminders import remind

PUSH_HEAT = 2


@dataclass(frozen=True, slots=True)
class Row:
    """`burns` is the share of its Heat that the mech takes as SP, and `stalls` a type of part."""

    name: str
    text: str
    tone: Tone = "grave"
    burns: Factor = 0
    cools: int = 0
    shuts_down: bool = False
    for_an_hour: bool = False
    loss: Loss | None = None
    stalls: str = ""
    chassis: Condition = Condition.INTACT


_OVERHEATED = "It is shut down, and Vulnerable, until its next turn ends."
REACTOR_OVERLOAD = Table(
    {
        20: Row("Reactor Overdrive", "Act once more now, or Push for free in the next 10 minutes.", "good"),
        (11, 19): Row("Reactor Overheat", _OVERHEATED, burns=1, shuts_down=True),
        (6, 10): Row("Module Overload", "A Module burns out.", loss=Loss("module")),
        (2, 5): Row("System Overload", "A System burns out.", loss=Loss("system")),
        1: Row("Meltdown", "The reactor explodes, and the mech is Destroyed.", chassis=DESTROYED),
    }
)
SAFETY_PROTOCOLS = {
    "advreactorsafetyprotocols": Table(
        {
            20: Row("Stabilised", "All Heat is gone, and its next Push is free.", "good", cools=MOST),
            (11, 19): Row("Reactor Overheat", _OVERHEATED, "harm", cools=MOST, shuts_down=True),
            (6, 10): Row("Module Overheat", "A Module stops working.", "harm", stalls="module"),
            (2, 5): Row("System Overheat", "A System stops working.", "harm", stalls="system"),
            1: Row(
                "Forced Shutdown",
                "It is Vulnerable for an hour.",
                cools=MOST,
                shuts_down=True,
                for_an_hour=True,
            ),
        }
    ),
    "reactorsafetyprotocols": Table(
        {
            20: Row("Stabilised", "All Heat is gone.", "good", cools=MOST),
            (11, 19): Row("Reactor Overheat", _OVERHEATED, burns=HALF, cools=2, shuts_down=True),
            (6, 10): Row("Module Overheat", "A Module overheats.", loss=Loss("module", DAMAGED)),
            (2, 5): Row("System Overheat", "A System overheats.", loss=Loss("system", DAMAGED)),
            1: Row("Chassis Overheat", "The chassis is Damaged.", chassis=DAMAGED),
        }
    ),
}
"""Best first."""


def heat_from(mech: Sheet, amount: int) -> int:
    """What this mech really gains from one source of Heat."""
    return min(amount, chassis_of(mech).most_heat or amount)


def has_room(mech: Sheet, amount: int) -> bool:
    heat = mech.heat
    return heat is not None and heat_from(mech, amount) <= heat.room


def gain_heat(mech: Sheet, amount: int) -> bool:
    """Whether that brings it to its Heat Capacity, which calls for a Heat Check."""
    heat = mech.heat
    if heat is None or amount <= 0:
        return False
    heat.set(heat.value + heat_from(mech, amount))
    return heat.room == 0


def current_heat(mech: Sheet) -> int:
    return heat.value if (heat := mech.heat) else 0


def show_heat(fight: Fight, mech: Sheet, before: int) -> None:
    heat = mech.heat
    if heat is None or heat.value == before:
        return
    if mech.player:
        show(fight, heat, before)
    else:
        # No figures, which would cost the GM a card of their own on every shot.
        fight.report.working(f"{mech} gains {heat.value - before} Heat")


def heat_check(fight: Fight, mech: Sheet) -> None:
    heat = mech.heat
    if heat is None or mech.condition:
        return
    roll = fight.steps.roll(HEAT_CHECK)
    safe = roll == 20 or roll > heat.value
    against = mech.unit.figure(f"{mech} is at {heat.value} Heat.")
    name = "Reactor holds" if safe else "Reactor overloads"
    fight.report.outcome(name, against, "good" if safe else "harm", roll=roll)
    if not safe:
        _overload(fight, mech, heat)


def _overload(fight: Fight, mech: Sheet, heat: Pool) -> None:
    protocols = next(filter(None, map(mech.working, SAFETY_PROTOCOLS)), None)
    roll = fight.steps.roll(OVERLOAD, by=mech.unit)
    row = (SAFETY_PROTOCOLS[protocols.key] if protocols else REACTOR_OVERLOAD)[roll]
    fight.report.outcome(row.name, row.text, row.tone, roll=roll, table=str(protocols or OVERLOAD.label))
    if row.tone != "good":
        mech.unit.suffer(Harm.HURT)
    with fight.steps.scope("reactor"):
        _suffer(fight, mech, heat, row)


def _suffer(fight: Fight, mech: Sheet, heat: Pool, row: Row) -> None:
    if row.shuts_down:
        shut_down(mech, "hour" if row.for_an_hour else "turn")
    if row.burns:
        take_damage(fight, mech, Blow(math.floor(heat.value * row.burns), "SP"))
    if row.cools:
        move(fight, heat, heat.value - row.cools)
    if row.loss:
        lose_part(fight, mech, row.loss)
    if row.stalls and (part := pick_part(fight, mech, row.stalls, below=DAMAGED)):
        fight.report.note(f"Out of use for 10 minutes: {part}.", "harm")
    if row.chassis is DESTROYED:
        _melt_down(fight, mech, heat.maximum)
    elif row.chassis:
        wreck(fight, mech, row.chassis)


def _melt_down(fight: Fight, mech: Sheet, capacity: int) -> None:
    fight.alarm("A reactor melts down")
    wreck(fight, mech, DESTROYED, Fate.KILLED)
    lose_everything(fight, mech)
    fight.report.note(
        "Everything at Close range may act to avoid the blast. The area is Irradiated.", "grave"
    )
    remind(fight, [f"the blast (target those it catches, and type !damage {capacity} SP)"])
