"""What a token can do, for the companion module's menu."""

from collections.abc import Iterator
from functools import partial

from mechbridge.rules import Entry, Input, Option

from .cockpit import NOBODY, pilots_for
from .combat.blast import bystanders, is_nearby
from .settings import Fight
from .sheets.burns import burn_due
from .sheets.crew import is_empty, linked_pilot, pilot_of
from .sheets.parts import Condition
from .sheets.sheet import Sheet, reads
from .sheets.states import SHUTDOWN, VULNERABLE, is_dead, why_helpless
from .weapons import Weapon, unarmed, weapons_of, why_unusable
from .workshop.patching import MAINTENANCE, why_unpatchable
from .workshop.repair import MASS_REPAIR, damaged_on, jobs_on
from .workshop.tools import PART_COST, PATCH_COST, ability_of, tools_of


def menu(fight: Fight) -> Iterator[Entry]:
    sheet = Sheet(fight.unit, fight.settings)
    target = next((Sheet(unit, fight.settings) for unit in fight.targets if reads(unit)), None)
    for weapon in (*weapons_of(sheet), unarmed(sheet)):
        yield _attack(fight, sheet, weapon)
    if target and why_helpless(target) and not is_dead(target):
        yield Entry(
            "death_blow", "Death Blow", f"Finish off {target}", "Weapons", unusable=why_helpless(sheet)
        )
    if sheet.is_mech or sheet.type == "pilot":
        yield from _repairs(sheet, target)
    if sheet.is_mech:
        yield from _reactor(sheet)
        yield from _crew(fight, sheet)
    yield Entry("status", "Status", "Pools, parts and pilot", on_self=True)
    if fight.by_gm:
        yield from _gm_tools(fight, sheet)


def _attack(fight: Fight, sheet: Sheet, weapon: Weapon) -> Entry:
    part = weapon.part
    facts = [str(weapon.damage or "The GM gives the damage"), *(t.text for t in weapon.traits.values())]
    if part and part.full_uses:
        facts.append(f"{part.uses}/{part.full_uses} Uses")
    return Entry(
        "attack",
        weapon.name,
        " · ".join(facts),
        "Weapons",
        weapon.id,
        inputs=tuple(_attack_inputs(fight, weapon)),
        unusable=why_helpless(sheet) or why_unusable(weapon, sheet),
    )


def _attack_inputs(fight: Fight, weapon: Weapon) -> Iterator[Input]:
    if weapon.needs_x:
        yield Input("x", "X", "number", 1)
    if weapon.shots > 1:
        yield Input("shots", "Shots", "number", hint=f"Up to {weapon.shots}, shared among your targets.")
    if weapon.amount("explosive") and fight.targets:
        target = fight.targets[0]
        choices = tuple(
            Option(unit.id, f"{unit} (nearby)" if is_nearby(fight, target, unit) else str(unit))
            for unit in bystanders(fight, target)[:12]
        )
        if choices:
            yield Input("victims", "Close to the target", "multiple", [], choices, "The blast catches these.")


def _repairs(worker: Sheet, target: Sheet | None) -> Iterator[Entry]:
    """For the target, or else for the unit itself; and only what there is call for."""
    machine = target or worker
    if not machine.is_machine:
        return
    entry = partial(Entry, group=f"Repairs to {machine}", on_self=target is None)
    helpless, tools = why_helpless(worker), tools_of(worker)
    if not why_unpatchable(machine):
        scrap = Input("scrap", "Tech Level of the Scrap", "number", machine.tech_level or 1)
        yield entry("patch_up", "Patch Up", "1 hour · 1 Scrap", inputs=(scrap,), unusable=helpless)
        for tool in tools:
            unusable = helpless or tool.why_unusable(PATCH_COST)
            detail = f"Up to {tool.rating.patch} SP"
            yield entry(
                "patch_up", f"Patch with {tool}", detail, options={"tool": tool.id}, unusable=unusable
            )
        if ability_of(worker, MAINTENANCE):
            ap = Input("ap", "AP to spend", "number", hint="Blank spends what the work needs.")
            yield entry("mass_field_maintenance", "Mass Field Maintenance", "4 SP for each AP", inputs=(ap,))
    if jobs := tuple(Option(job.id, job.name) for job in damaged_on(machine)):
        inputs = (Input("part", "What to repair", "select", jobs[0].id, jobs),)
        yield entry("repair", "Repair", "1 hour · Scrap", inputs=inputs, unusable=helpless)
        for tool in tools:
            unusable = helpless or tool.why_unusable(PART_COST)
            label, detail = f"Repair with {tool}", f"Up to Tech {tool.rating.tech_level}"
            yield entry("repair", label, detail, options={"tool": tool.id}, inputs=inputs, unusable=unusable)
        if ability_of(worker, MASS_REPAIR):
            parts = Input("parts", "What to repair", "multiple", [], jobs, "Leave blank for everything.")
            yield entry("mass_field_repair", "Mass Field Repair", "1 AP each", inputs=(parts,))


def _reactor(mech: Sheet) -> Iterator[Entry]:
    if mech.unit.has_status(SHUTDOWN):
        yield Entry("restart", "Restart", "Power up again")
    if (heat := mech.heat) and heat.value and not mech.condition:
        yield Entry("heat_check", "Heat Check", f"At {heat.value} of {heat.maximum} Heat")
        yield Entry("vent", "Vent Heat", "Shut down for an hour")


def _crew(fight: Fight, mech: Sheet) -> Iterator[Entry]:
    pilot, linked = pilot_of(mech), linked_pilot(mech)
    if pilot and not is_dead(mech):
        action = "board" if is_empty(mech) else "dismount"
        yield Entry(action, action.capitalize(), str(pilot), on_self=True)
    if pilots := [Option(unit.get("_id"), unit.name) for unit in pilots_for(fight)]:
        current = linked.unit.get("_id") if linked else pilots[0].id
        picker = Input("pilot", "Pilot", "select", current, (*pilots, Option(NOBODY, "Nobody")))
        yield Entry("pilot", "Choose pilot", f"Now {pilot or 'nobody'}", inputs=(picker,))


def _gm_tools(fight: Fight, sheet: Sheet) -> Iterator[Entry]:
    entry = partial(Entry, group=f"GM's tools for {sheet}", on_self=True)
    amount = Input("amount", "Damage", "text", f"2 {sheet.points}", hint="Such as 3 SP, 5 HP or 2d6.")
    yield entry("damage", "Deal damage", inputs=(amount,))
    names = [pool.label for pool in sheet.pools] + ["Uses"] * any(part.full_uses for part in sheet.parts)
    pool = Input(
        "pool", "What", "select", names[0].lower(), tuple(Option(name.lower(), name) for name in names)
    )
    yield entry(
        "restore", "Restore", inputs=(pool, Input("amount", "How much", "number", hint="Blank is all."))
    )
    if parts := tuple(Option(job.id, f"{job.name} ({job.thing.condition})") for job in jobs_on(sheet)):
        conditions = tuple(Option(each.name.lower(), str(each)) for each in Condition)
        part = Input("part", "Part", "select", parts[0].id, parts)
        condition = Input("condition", "Condition", "select", "damaged", conditions)
        yield entry("condition", "Set a condition", inputs=(part, condition))
    if due := burn_due(fight, sheet):
        yield entry("burn", "Apply the Burn now", f"{due} {sheet.points}")
    marked = sheet.unit.has_status(VULNERABLE)
    yield entry("vulnerable", "End Vulnerable" if marked else "Make Vulnerable", options={"off": marked})
    if sheet.is_mech or sheet.type == "pilot":
        yield entry("critical", "Roll Critical Damage" if sheet.is_mech else "Roll Critical Injury")
        level = Input("tech_level", "Tech Level", "number", hint="Blank is the Union Crawler's.")
        yield entry("downtime", "Downtime", inputs=(level,))
        yield entry("downtime", "Downtime for the whole party", inputs=(level,), options={"party": True})
