"""The moments that belong to players: the choices still open to them, and the die that is theirs to roll."""

from collections.abc import Mapping

from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.record import Record
from mechbridge.rules import Audience
from mechbridge.rules.steps import Taken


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
        return [taken for taken in unmade if taken is record.question and record.status != "queued"]
    if record.status == "applied" and not record.held:
        still_open = [taken for taken in unmade if record.sequence > turns.get(taken.owner or "", 0)]
        return [
            taken for taken in still_open if not (taken.key in record.declined or _overtaken(record, taken))
        ]
    if record.status != "prompt":
        return []
    die = next_roll(record)
    ahead = resolution.steps[: resolution.steps.index(die)] if die else resolution.steps
    reactions = [taken for taken in unmade if taken.owner in resolution.stakes.harm and taken in ahead]
    return [taken for taken in reactions if not _overtaken(record, taken)]


def _overtaken(record: Record, choice: Taken) -> bool:
    """Whether its owner has gone on to roll, and so has passed it up."""
    if not record.revealed:
        return False
    steps = record.resolution.steps
    return any(
        each.owner == choice.owner and _is_revealed(record, each) for each in steps[steps.index(choice) :]
    )


def _is_revealed(record: Record, die: Taken) -> bool:
    return any((shown.key, shown.owner) == (die.key, die.owner) for shown in record.revealed)


def next_roll(record: Record) -> Taken | None:
    """The next die that an owner may show the table while the GM decides."""
    if record.status != "prompt" or record.question:
        return None
    dice = (taken for taken in record.resolution.steps if taken.kind == "roll" and taken.owner)
    return next(
        (die for die in dice if die.audience is Audience.TABLE and not _is_revealed(record, die)), None
    )


def choices_of(desk: Desk, record: Record, user: str | None) -> list[Taken]:
    return [taken for taken in open_choices(record, desk.turns) if _is_for(desk, record, taken, user)]


def roll_of(desk: Desk, record: Record, user: str | None) -> Taken | None:
    die = next_roll(record)
    return die if die and _is_for(desk, record, die, user) else None


def sees_card(desk: Desk, record: Record, user: str | None) -> bool:
    whisper = record.origin.whisper
    return desk.is_gm(user) or (record.status != "offered" and (not whisper or user in whisper))


def _is_for(desk: Desk, record: Record, step: Taken, user: str | None) -> bool:
    """A card that somebody cannot see offers them nothing, or they could probe it for the dice."""
    return desk.owns(user, step.owner) and sees_card(desk, record, user)
