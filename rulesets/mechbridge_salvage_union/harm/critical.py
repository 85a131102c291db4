"""A mech at 0 SP: the Critical Damage table (Workshop Manual, p. 239)."""

from dataclasses import dataclass

from mechbridge.rules import Harm, Option, Table, Tone, listed
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.chassis import chassis_of
from mechbridge_salvage_union.sheets.parts import DAMAGED, DESTROYED, Condition, Part
from mechbridge_salvage_union.sheets.sheet import CARGO, Sheet
from mechbridge_salvage_union.sheets.states import mark_down, mark_up, move, shut_down
from mechbridge_salvage_union.steps import CRITICAL, PART

from .escape import Fate, imperil_pilot
from .reminders import OF_CRITICAL, OF_LOST_PART, fitted, remind


@dataclass(frozen=True, slots=True)
class Loss:
    """One System or Module, by its item type, is left in this condition."""

    type: str
    condition: Condition = DESTROYED


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    text: str
    tone: Tone = "grave"
    chassis: Condition = Condition.INTACT
    loss: Loss | None = None
    loses_all: bool = False
    pilot: Fate | None = None
    shuts_down: bool = False


_SURVIVAL = Row("Miraculous Survival", "It is still Intact and working. The pilot is unhurt.", "good")
_CRIPPLED = "The chassis is Damaged. The pilot is unhurt."
CRITICAL_DAMAGE = Table(
    {
        20: _SURVIVAL,
        (11, 19): Row("Core Damage", "The chassis is Damaged.", chassis=DAMAGED, pilot=Fate.KNOCKED_OUT),
        (6, 10): Row("Module Destruction", _CRIPPLED, chassis=DAMAGED, loss=Loss("module")),
        (2, 5): Row("System Destruction", _CRIPPLED, chassis=DAMAGED, loss=Loss("system")),
        1: Row(
            "Catastrophic Damage",
            "The mech is Destroyed.",
            chassis=DESTROYED,
            loses_all=True,
            pilot=Fate.KILLED,
        ),
    }
)
_STALLED = "It restarts with 1 SP when its next turn ends. The pilot is unhurt."
REINFORCED_CHASSIS = Table(
    {
        20: _SURVIVAL,
        (11, 19): Row("Shutdown", _STALLED, "harm", shuts_down=True),
        (6, 10): Row("Shutdown", _STALLED, "harm", loss=Loss("module", DAMAGED), shuts_down=True),
        (2, 5): Row("Shutdown", _STALLED, "harm", loss=Loss("system", DAMAGED), shuts_down=True),
        1: Row("Gutted", _CRIPPLED, chassis=DAMAGED, loses_all=True),
    }
)


def critical_damage(fight: Fight, mech: Sheet) -> None:
    chassis = chassis_of(mech)
    mech.unit.suffer(Harm.DOWN)
    roll = fight.steps.roll(CRITICAL, by=mech.unit)
    row = (REINFORCED_CHASSIS if chassis.reinforced else CRITICAL_DAMAGE)[roll]
    table = "Reinforced Chassis" if chassis.reinforced else CRITICAL.label
    fight.report.outcome(row.name, row.text, row.tone, roll=roll, table=table)
    remind(fight, [chassis.when_critical, *fitted(mech, OF_CRITICAL)])
    if row.chassis:
        wreck(fight, mech, row.chassis, row.pilot)
    elif row.shuts_down:
        _stall(mech)
    else:
        _survive(fight, mech)
    if row.loss:
        lose_part(fight, mech, row.loss)
    if row.loses_all:
        lose_everything(fight, mech)


def _stall(mech: Sheet) -> None:
    if not mech.condition:
        shut_down(mech, "turn")


def _survive(fight: Fight, mech: Sheet) -> None:
    if mech.health.value == 0:
        move(fight, mech.health, 1)
    if mech.condition is DAMAGED:
        mech.set_condition(Condition.INTACT)
    if not mech.condition:
        mark_up(mech)


def wreck(fight: Fight, machine: Sheet, condition: Condition, pilot: Fate | None = None) -> None:
    """Call this before any part is lost, as the pilot may need one to get out."""
    if condition is DESTROYED and machine.health.value:
        move(fight, machine.health, 0)
    machine.set_condition(max(condition, machine.condition))
    mark_down(machine, Harm.DEAD if condition is DESTROYED else Harm.DOWN)
    if pilot and machine.is_mech:
        imperil_pilot(fight, machine, pilot)


def lose_part(fight: Fight, mech: Sheet, loss: Loss) -> None:
    part = pick_part(fight, mech, loss.type, below=loss.condition)
    if part is None:
        fight.report.note(f"It has no {loss.type.capitalize()} left to lose.")
        return
    part.set_condition(loss.condition)
    mech.unit.suffer(Harm.HURT)
    fight.report.note(f"{loss.condition}: {part}.", "grave")
    if part.key in OF_LOST_PART:
        remind(fight, [f"{part} ({OF_LOST_PART[part.key]})"])


def pick_part(fight: Fight, mech: Sheet, kind: str, below: Condition) -> Part | None:
    """The GM's pick, or else at random."""
    parts = [part for part in mech.of_type(kind) if part.condition < below]
    if not fight.settings.lose_damaged_parts:
        parts = [part for part in parts if part.intact] or parts
    if not parts:
        return None
    options = [Option(part.id, part.name if part.intact else f"{part} (Damaged)") for part in parts]
    return parts[options.index(fight.steps.pick(PART, options, label=kind.capitalize()))]


def lose_everything(fight: Fight, mech: Sheet) -> None:
    parts = [part for part in mech.of_type("system", "module") if part.condition < DESTROYED]
    for part in parts:
        part.set_condition(DESTROYED)
    if parts:
        fight.report.note(f"Destroyed: {listed(parts)}.", "grave")
    cargo = mech.unit.items(CARGO)
    if cargo:
        fight.report.note(f"Cargo lost: {listed(cargo)}.", "grave")
    for item in cargo:
        item.remove()
