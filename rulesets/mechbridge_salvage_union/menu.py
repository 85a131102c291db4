"""What a token can do, for the companion module's menu."""

from collections.abc import Iterator

from mechbridge.rules import Entry, Input, Option

from .blast import bystanders, is_nearby
from .settings import Fight
from .sheet import Sheet
from .states import why_helpless
from .weapons import Weapon, unarmed, weapons_of, why_unusable


def menu(fight: Fight) -> Iterator[Entry]:
    sheet = Sheet(fight.unit, fight.settings)
    for weapon in (*weapons_of(sheet), unarmed(sheet)):
        yield _attack(fight, sheet, weapon)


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
