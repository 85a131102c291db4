"""The answers to a hit, from its target and from allies nearby. Nobody reacts unless they choose to."""

from dataclasses import dataclass, replace

from mechbridge.rules import Choice
from mechbridge_salvage_union.costs import Bill, bill_for, pay, why_unpayable
from mechbridge_salvage_union.harm.heat import heat_check
from mechbridge_salvage_union.harm.reminders import judged
from mechbridge_salvage_union.moments import Source, sources
from mechbridge_salvage_union.registry import Reaction
from mechbridge_salvage_union.sheets.sheet import Sheet
from mechbridge_salvage_union.sheets.sides import in_bands
from mechbridge_salvage_union.sheets.states import why_helpless
from mechbridge_salvage_union.steps import COVER, REACTION

from .shot import Shot

MOST_ALLIES_ASKED = 4
_FURTHEST_BAND = 2


@dataclass(frozen=True, slots=True)
class Answer:
    source: Source
    reaction: Reaction
    bill: Bill


def choose_reactions(shot: Shot) -> list[Answer]:
    """Those that change the roll are made at once. The rest are returned, to be made against the damage."""
    target = shot.target
    with shot.fight.steps.at(target.unit):
        own = _choose(shot, target, REACTION, band=0)
        if own and own.reaction.on_roll:
            own.reaction.on_roll(shot, own.source)
            _pay(shot, own)
            own = None
    answers = [own]
    for ally, band in _allies(shot) if shot.band.hits else ():
        with shot.fight.steps.at(ally.unit):
            answers.append(_choose(shot, ally, COVER, band))
    return [answer for answer in answers if answer]


def _allies(shot: Shot) -> list[tuple[Sheet, int]]:
    """With the range band of each. Only the players' units guard each other, so few hits read the map."""
    target = shot.target
    if shot.fight.rehearsal or not target.unit.owners or not shot.fight.settings.nearby:
        return []
    engaged = shot.attacker.unit.uuid, target.unit.uuid
    if not (party := [unit for unit in shot.fight.board.party() if unit.uuid not in engaged]):
        return []
    able = [
        (each, band) for each, band in in_bands(target, party, _FURTHEST_BAND) if sources(each, "reaction")
    ]
    return able[:MOST_ALLIES_ASKED]


def _choose(shot: Shot, sheet: Sheet, step: Choice, band: int) -> Answer | None:
    answers = (_answer(shot, source, band) for source in sources(sheet, "reaction"))
    ready = {answer.source.id: answer for answer in answers if answer}
    if not ready or why_helpless(sheet):
        return None
    options = {"none": "No reaction", **{key: _name(answer) for key, answer in ready.items()}}
    label = shot.label(replace(step, label=f"{sheet} shields {shot.target}") if band else step)
    reserves = {key: answer.bill.reserve for key, answer in ready.items()}
    chosen = shot.fight.steps.choose(
        step, "none", options=options, by=sheet.player, offer=True, label=label, paid_from=reserves
    )
    return ready.get(chosen)


def _answer(shot: Shot, source: Source, band: int) -> Answer | None:
    reaction = source.rule.reaction
    if (
        reaction is None
        or reaction.reach < band
        or (reaction.against and not any(map(shot.has, reaction.against)))
    ):
        return None
    bill = bill_for(source, reaction.cost, reaction.name or source.name)
    pointless = (
        shot.roll is None if reaction.on_roll else "shield" in bill.needs and shot.has("antishielding")
    )
    return None if pointless or why_unpayable(bill, on_its_turn=False) else Answer(source, reaction, bill)


def _name(answer: Answer) -> str:
    price = "EP as needed" if answer.reaction.points and answer.bill.price else answer.bill.price
    return f"{answer.bill.name} ({price})" if price else answer.bill.name


def answer_damage(shot: Shot, answers: list[Answer]) -> None:
    """Each in turn, for as long as something of the hit is left."""
    fight, target = shot.fight, shot.target
    for answer in answers:
        holder = answer.source.holder
        if shot.blow is None:
            return
        if holder is target:
            _make(shot, answer)
            continue
        heading = fight.report.section(f"{holder} shields {target}")
        with fight.steps.scope("cover"), fight.steps.at(holder.unit), heading:
            _make(shot, answer)


def _make(shot: Shot, answer: Answer) -> None:
    reaction = answer.reaction
    if reaction.points:
        answer = replace(answer, bill=replace(answer.bill, points=reaction.points(shot, answer.source)))
    if reaction.on_damage:
        reaction.on_damage(shot, answer.source)
    shot.attack.reminders += judged([answer.source], "reaction")
    _pay(shot, answer)


def _pay(shot: Shot, answer: Answer) -> None:
    if pay(shot.fight, answer.bill):
        with shot.fight.steps.scope("reaction"):
            heat_check(shot.fight, answer.bill.payer)
