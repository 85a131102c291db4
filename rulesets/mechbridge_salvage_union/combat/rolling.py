"""The attack roll: one d20 with no modifier, and the ways to roll it again."""

from dataclasses import replace

from mechbridge_salvage_union.harm.heat import can_push
from mechbridge_salvage_union.steps import ATTACK, PUSH, SECOND_CHANCE

from .shot import NAILED_IT, SUCCESS, Shot


def roll_to_hit(shot: Shot) -> bool:
    """Settles the shot's band, and says so on the card. Says whether it was Pushed."""
    pushed, how = False, ""
    if shot.lead:
        shot.roll, how = shot.lead.roll, ", by the same roll"
    elif shot.certain:
        how = f", by {shot.certain}"
    else:
        shot.roll = _throw(shot, ATTACK.label)
        pushed = _pushes(shot)
        how = ", Pushed" * pushed + _second_chance(shot)
    read_band(shot)
    if not shot.fight.rehearsal:
        band = shot.band
        shot.fight.report.outcome(band.result, f"{band.name}{how}", band.tone, roll=shot.roll)
    return pushed


def _throw(shot: Shot, label: str) -> int:
    steps = shot.fight.steps
    roll = steps.roll(ATTACK, label=label)
    if bool(shot.best_of_two) == bool(shot.worst_of_two):
        return roll
    with steps.scope("second"):
        other = steps.roll(ATTACK, label=f"Second die ({shot.best_of_two or shot.worst_of_two})")
    return max(roll, other) if shot.best_of_two else min(roll, other)


def _pushes(shot: Shot) -> bool:
    steps = shot.fight.steps
    # Once the die has been rolled again in another way, a Push would come before that and undo it.
    too_late = steps.is_pinned(SECOND_CHANCE) and not steps.is_pinned(PUSH)
    if shot.roll == 20 or too_late or not (shot.can_push and can_push(shot.attacker)):
        return False
    if steps.choose(PUSH, "no", by=shot.attacker.player, label=shot.label(PUSH)) == "no":
        return False
    with steps.scope("push"):
        shot.roll = _throw(shot, "Pushed attack")
    return True


def _second_chance(shot: Shot) -> str:
    """Offered on a miss or a Tough Choice. Says what was spent on it."""
    if not shot.chances or (shot.roll or 0) > 10:
        return ""
    options = {"none": "Keep the roll", **{key: chance.name for key, chance in shot.chances.items()}}
    chosen = shot.choose(
        SECOND_CHANCE, "none", options, {key: each.reserve for key, each in shot.chances.items()}
    )
    if chosen == "none":
        return ""
    shot.chances[chosen].spend()
    with shot.fight.steps.scope("again"):
        shot.roll = _throw(shot, "Attack, rolled again")
    return f", rolled again for {shot.chances[chosen].name}"


def read_band(shot: Shot) -> None:
    roll = shot.roll
    shot.band = SUCCESS if roll is None else NAILED_IT if roll >= shot.nails_on else shot.bands[roll]
    if shot.band is NAILED_IT and shot.no_bonus:
        shot.band = replace(SUCCESS, name=f"No bonus against a {shot.no_bonus}")
