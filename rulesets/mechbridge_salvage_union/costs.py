"""What it takes to fire or use something: EP or AP, Heat and Uses."""

from collections.abc import Collection
from dataclasses import dataclass

from mechbridge.rules import Reserve

from .harm.heat import current_heat, gain_heat, heat_from, show_heat
from .moments import Source
from .registry import Cost
from .settings import Fight
from .sheets.lasting import why_barred
from .sheets.parts import Condition, Part
from .sheets.sheet import Sheet
from .sheets.states import move


@dataclass(slots=True)
class Bill:
    """`heat` is the least that it can be, since a refusal may not depend on a die.

    `needs` is what a condition might forbid, beyond EP and Heat.
    """

    name: str
    payer: Sheet
    part: Part | None = None
    points: int = 0
    heat: int = 0
    uses: int = 1
    heat_check: bool = False
    needs: Collection[str] = ()

    @property
    def reserve(self) -> Reserve | None:
        power = self.payer.power
        return power.reserve if self.points and power else None

    @property
    def price(self) -> str:
        power = self.payer.power
        terms = [f"{self.points} {power.label}"] if self.points and power else []
        if self.payer.heat:
            terms += [f"+{self.heat} Heat"] * bool(self.heat) + ["Heat Check"] * self.heat_check
        return ", ".join(terms)


def tags_of(source: Source) -> set[str]:
    return {*source.rule.tags, *(source.part.traits if source.part else ())}


def bill_for(source: Source, cost: Cost, name: str, *, x: int = 1, times: int = 1) -> Bill:
    """Where an item does one thing, the figures on its sheet outrank the book's."""
    part, points, heat, check = source.part, x if cost.points == "X" else cost.points, cost.heat, False
    if part and part.does_one_thing:
        hot, check = part.traits.get("hot"), "heatspike" in part.traits
        heat = hot.amount if hot and isinstance(hot.amount, int) else heat
        points = points if cost.points == "X" or cost.each else part.listed_cost or points
    times = times if cost.each else 1
    needs = {"action", *tags_of(source)}
    return Bill(name, source.holder, part, points * times, heat * times, 1, check or cost.heat_check, needs)


def why_broken(part: Part | None) -> str:
    if part is None or part.intact:
        return ""
    ever = "can never be used again" if part.condition is Condition.DESTROYED else "must be repaired first"
    return f"{part} is {part.condition}, and {ever}."


def why_forbidden(bill: Bill, *, on_its_turn: bool = True) -> str:
    """Ion and Overheat bite on the unit's own turn, so they stop no Reaction."""
    needs = set(bill.needs)
    if on_its_turn:
        needs.update(["ep"] * bool(bill.points and bill.payer.is_machine), ["heat"] * bool(bill.heat))
    return why_broken(bill.part) or why_barred(bill.payer, bill.name, needs, bill.part)


def why_unpayable(*bills: Bill, on_its_turn: bool = True) -> str:
    """Why these cannot all be paid, or else empty. A total goes by the name of the first."""
    for bill in bills:
        part = bill.part
        if reason := why_forbidden(bill, on_its_turn=on_its_turn):
            return reason
        if part and part.full_uses and part.uses < bill.uses:
            return f"{bill.name} has {f'only {part.uses}' if part.uses else 'no'} Uses left."
    payers = {bill.payer.unit.uuid: bill.payer for bill in bills if bill.points or bill.heat}
    for uuid, payer in payers.items():
        if reason := _why_short(payer, bills[0].name, [b for b in bills if b.payer.unit.uuid == uuid]):
            return reason
    return ""


def _why_short(payer: Sheet, name: str, bills: list[Bill]) -> str:
    points, hot = sum(bill.points for bill in bills), sum(heat_from(payer, bill.heat) for bill in bills)
    if points and (power := payer.power) and power.value < points:
        return f"{name} costs {points} {power.label}, and {payer} has {power.value}."
    if hot and (heat := payer.heat) and hot > heat.room:
        return f"{name} would take {payer} past its Heat Capacity ({heat.value} + {hot} of {heat.maximum})."
    return ""


def spend(fight: Fight, bill: Bill) -> None:
    """The points and the Uses."""
    payer, part = bill.payer, bill.part
    if bill.points and (power := payer.power):
        move(fight, power, power.value - bill.points)
    if part and part.full_uses and bill.uses:
        part.set_uses(part.uses - bill.uses)
        left = f": {part.uses} of {part.full_uses} left" if payer.player else ""
        fight.report.working(f"{bill.name} spends {bill.uses} of its Uses{left}")


def pay(fight: Fight, bill: Bill) -> bool:
    """All of it. Says whether a Heat Check is then due."""
    spend(fight, bill)
    before = current_heat(bill.payer)
    at_capacity = gain_heat(bill.payer, bill.heat)
    show_heat(fight, bill.payer, before)
    return at_capacity or bill.heat_check
