"""The moments that belong to players: the choices still open to them, and the die that is theirs to roll."""

from collections.abc import Mapping

from ..rules import Audience
from ..rules.steps import Taken
from .record import Record


def open_choices(record: Record, turns: Mapping[str, int]) -> list[Taken]:
    """The choices that a unit's owner may still make.

    While the GM decides, they are only the reactions of units about to be harmed, up to the first die that
    an owner rolls: any other would give the outcome away.
    """
    resolution = record.latest.resolution
    unmade = [
        taken
        for taken in resolution.steps
        if taken.kind == "choice" and taken.owner and not taken.pin and taken.audience is Audience.TABLE
    ]
    if record.waits and record.question:
        return [taken for taken in unmade if taken is record.question]
    if record.status == "applied" and not record.held:
        still_open = [taken for taken in unmade if record.sequence > turns.get(taken.owner or "", 0)]
        return [taken for taken in still_open if not _overtaken(record, taken)]
    if record.status != "prompt":
        return []
    die = next_roll(record)
    ahead = resolution.steps[: resolution.steps.index(die)] if die else resolution.steps
    reactions = [taken for taken in unmade if taken.owner in resolution.stakes.harm and taken in ahead]
    return [taken for taken in reactions if not _overtaken(record, taken)]


def _overtaken(record: Record, choice: Taken) -> bool:
    """Whether its owner has gone on to roll, and so has passed it up."""
    steps = record.resolution.steps
    later = steps[steps.index(choice) :]
    return any(taken.key in record.revealed and taken.owner == choice.owner for taken in later)


def next_roll(record: Record) -> Taken | None:
    """The next die that an owner may show the table while the GM decides."""
    if record.status != "prompt" or record.question:
        return None
    dice = (taken for taken in record.resolution.steps if taken.kind == "roll" and taken.owner)
    return next(
        (die for die in dice if die.key not in record.revealed and die.audience is Audience.TABLE), None
    )


def revealed_rolls(record: Record) -> list[Taken]:
    return [taken for taken in record.resolution.steps if taken.key in record.revealed]
