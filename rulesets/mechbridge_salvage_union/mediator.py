"""The GM's tools: damage from nowhere, a crit for the story's sake, and setting things by hand."""

import re
from typing import Annotated, Literal

from pydantic import Field

from mechbridge.rules import Dice, Harm, Refusal, Strict, find, listed

from . import registry
from .harm.conditions import inflict
from .harm.critical import cap_pools, wreck
from .harm.damage import Blow, has_critical_table, roll_critical, table_name, take_damage
from .harm.heat import heat_up
from .harm.morale import roll_morale_unseen
from .options import UNASKED, WORD, Text, not_due
from .settings import Fight
from .sheets.burns import burn_due, put_out
from .sheets.lasting import marks, put_on, take_off
from .sheets.notation import MOST, Damage, damage_from
from .sheets.parts import Condition
from .sheets.sheet import Pool, Sheet, targets_of
from .sheets.states import DOWN, KILLED, is_dead, mark_down, mark_up, move, past_help
from .steps import DAMAGE_DICE, RESTORED
from .using import one_by_one
from .workshop.repair import Job, find_job

HAZARD_DAMAGE = "2"


class DamageOptions(Strict):
    amount: Text = HAZARD_DAMAGE


class RestoreOptions(Strict):
    pool: Annotated[Literal["sp", "hp", "ep", "ap", "heat", "uses"] | None, WORD] = None
    amount: int | None = Field(None, ge=0, le=MOST)
    part: Text | None = None


class ConditionOptions(Strict):
    condition: Annotated[Literal["intact", "damaged", "destroyed"], WORD]
    part: Text | None = None


class HeatOptions(Strict):
    amount: int = Field(2, ge=1, le=MOST)


class InflictOptions(Strict):
    condition: Text
    off: bool = False


class VulnerableOptions(Strict):
    off: bool = False


def damage(fight: Fight) -> None:
    given = damage_from(fight.options(DamageOptions).amount)
    targets = [target.checked() for target in targets_of(fight)]
    fight.report.title = f"Damage to {listed(targets)}"
    amount = _rolled(fight, given)
    for target in one_by_one(fight, targets):
        take_damage(fight, target, Blow(amount, given.points or target.points))


def _rolled(fight: Fight, given: Damage) -> int:
    if isinstance(given.amount, Dice):
        return max(fight.steps.roll(DAMAGE_DICE, dice=given.amount), 0)
    return int(given.amount)


def burn(fight: Fight) -> None:
    targets = [target.checked() for target in targets_of(fight) if burn_due(fight, target)]
    if not targets:
        raise not_due(fight.request, f"No Burn is due on {listed(fight.targets)}.")
    fight.report.title = f"Burn on {listed(targets)}"
    for target in one_by_one(fight, targets):
        due = burn_due(fight, target)
        put_out(target)
        take_damage(fight, target, Blow(due, target.points))


def critical(fight: Fight) -> None:
    targets = [target.checked() for target in targets_of(fight)]
    for target in targets:
        if UNASKED in fight.request.context and (target.health.value or target.unit.get(DOWN)):
            raise not_due(fight.request, f"{target} no longer needs that roll.")
        if not target.is_mech and not has_critical_table(target):
            fight.forbid(
                f"Only a mech, a pilot or a crawler has a critical table, and {target} is none of those."
            )
        if is_dead(target):
            fight.forbid(past_help(target))
    fight.report.title = f"{listed(dict.fromkeys(map(table_name, targets)))} for {listed(targets)}"
    for target in one_by_one(fight, targets):
        if (target.unit.number(target.health.path) or 0) < 0:
            target.health.set(0)
        roll_critical(fight, target)


def restore(fight: Fight) -> None:
    options, targets = fight.options(RestoreOptions), targets_of(fight)
    fight.report.title = f"The GM restores {listed(targets)}"
    for target in one_by_one(fight, targets):
        if options.pool == "uses" or options.part:
            _restore_uses(fight, target, options)
        else:
            _restore_pool(fight, target, _pool(target, options.pool), options.amount)


def _pool(target: Sheet, name: str | None) -> Pool:
    pools = {pool.label.lower(): pool for pool in target.pools}
    if name and name not in pools:
        has = listed(pool.label for pool in pools.values())
        raise Refusal(f"{target} has no {'Heat' if name == 'heat' else name.upper()}, only {has}.", "invalid")
    return pools[name] if name else target.health


def _restore_pool(fight: Fight, target: Sheet, pool: Pool, amount: int | None) -> None:
    """Restoring Heat takes it away."""
    cools = pool.label == "Heat"
    if target.is_machine and is_dead(target):
        fight.forbid(f"{target} is Destroyed. Use !condition to bring it back first.")
    elif is_dead(target) and pool.brink is not None and (target.type == "pilot" or target.unit.get(KILLED)):
        fight.forbid(f"{target} is dead, and this would bring them back to life.")
    if amount is None and pool.listed_maximum is None:
        raise Refusal(f"{target} has no maximum {pool.label}. Say how much, as amount=3.", "invalid")
    lacking = pool.value if cools else pool.room
    amount = fight.steps.amount(RESTORED, min(lacking, MOST) if amount is None else amount)
    move(fight, pool, pool.value + (-amount if cools else amount))
    if pool.brink is None or not pool.value:
        return
    if target.condition:
        fight.report.note(f"{target} is still {target.condition}, and cannot act until it is repaired.")
    else:
        mark_up(target)


def _restore_uses(fight: Fight, target: Sheet, options: RestoreOptions) -> None:
    named = find_job(target, options.part).part if options.part else None
    parts = [part for part in target.parts if part.full_uses and (not options.part or part is named)]
    if not parts:
        raise Refusal(f"{named or target} has no Uses to restore.", "invalid")
    for part in parts:
        full = part.full_uses
        part.set_uses(full if options.amount is None else min(part.uses + options.amount, full))
        fight.report.note(part.name + target.unit.figure(f": {part.uses} of {full} Uses", " is restocked"))


def set_condition(fight: Fight) -> None:
    options, targets = fight.options(ConditionOptions), targets_of(fight)
    condition = Condition[options.condition.upper()]
    fight.report.title = f"The GM rules on {listed(targets)}"
    prefer = Condition.INTACT if condition else Condition.DAMAGED
    for target in one_by_one(fight, targets):
        job = find_job(target.checked(), options.part, prefer)
        fight.report.outcome(str(condition), job.name, "harm" if condition else "good")
        _apply(fight, job, condition)


def _apply(fight: Fight, job: Job, condition: Condition) -> None:
    machine = job.machine
    job.thing.set_condition(condition)
    if job.part:
        machine.unit.suffer(Harm.HURT if condition else Harm.NONE)
        if job.part.rule and job.part.rule.raises:
            cap_pools(fight, machine)
    elif condition is Condition.DESTROYED:
        wreck(fight, machine, condition)
    elif condition:
        mark_down(machine, Harm.DOWN)
    else:
        if machine.health.value == 0:
            move(fight, machine.health, 1)
        mark_up(machine)


def vulnerable(fight: Fight) -> None:
    off, targets = fight.options(VulnerableOptions).off, targets_of(fight)
    fight.report.title = f"The GM rules on {listed(targets)}"
    for target in one_by_one(fight, targets):
        (take_off if off else put_on)(target, registry.LASTING["vulnerable"])
    if off:
        fight.report.outcome("No longer Vulnerable", tone="good")
    else:
        fight.report.outcome("Vulnerable", "Attacks deal double damage.", "harm")


def can_be_inflicted(lasting: registry.Lasting, sheet: Sheet) -> bool:
    """Not one that is about some item, or that an item fills with a figure."""
    return (
        lasting.on.includes(sheet)
        and bool(lasting.effect)
        and not re.search("{(item|amount)}", lasting.effect)
    )


def inflict_condition(fight: Fight) -> None:
    options, targets = fight.options(InflictOptions), targets_of(fight)
    lasting = registry.condition_called(options.condition) or find(
        options.condition, registry.LASTING.values(), "condition"
    )
    fight.report.title = f"The GM rules on {listed(targets)}"
    for target in one_by_one(fight, targets):
        if options.off and marks(target, lasting):
            take_off(target, lasting)
            fight.report.outcome(f"{lasting.name} ends", tone="good")
        elif options.off:
            raise Refusal(f"{target} does not have {lasting.name}.", "invalid")
        elif can_be_inflicted(lasting, target) and not is_dead(target):
            inflict(fight, target, lasting)
        else:
            cause = (
                f"works only on {lasting.on.name}"
                if not lasting.on.includes(target)
                else "comes only from an item or a setback"
            )
            raise Refusal(past_help(target) if is_dead(target) else f"{lasting.name} {cause}.", "invalid")


def add_heat(fight: Fight) -> None:
    amount, targets = fight.options(HeatOptions).amount, targets_of(fight)
    if cold := [target for target in targets if target.heat is None]:
        raise Refusal(f"{cold[0]} tracks no Heat.", "invalid")
    fight.report.title = f"Heat for {listed(targets)}"
    for target in one_by_one(fight, targets):
        target.unit.suffer(Harm.HURT)
        heat_up(fight, target, amount)


def morale(fight: Fight) -> None:
    targets = targets_of(fight)
    fight.report.title = f"Morale for {listed(targets)}"
    fight.report.note("Only the GM is told the result.")
    for target in targets:
        with fight.steps.at(target.unit):
            roll_morale_unseen(fight, target)
