"""Finds the action that somebody means."""

from mechbridge.referee.chat.moments import choices_of, roll_of
from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.record import Record
from mechbridge.rules import Refusal, listed

_RECENT = 20


def numbered(desk: Desk, number: int) -> Record:
    record = desk.waiting.get(number) or desk.journal.record(number)
    if record is None:
        raise Refusal(f"This bridge has no action {number}.", "unknown")
    return record


def meant(desk: Desk, verb: str, number: int | None, sender: str | None) -> Record:
    """The action with that number. Without one, the only one that the sender can mean."""
    if number is not None:
        return numbered(desk, number)
    found = _candidates(desk, verb, sender)
    if not found:
        raise Refusal(
            f"There is nothing to {verb}. To name an action, give the number on its card.", "unknown"
        )
    if len(found) > 1:
        raise Refusal(
            f"Actions {listed(each.number for each in found)} are waiting. Give a number.", "ambiguous"
        )
    return found[0]


def _candidates(desk: Desk, verb: str, sender: str | None) -> list[Record]:
    waiting = [record for _, record in sorted(desk.waiting.items()) if record.status != "queued"]
    prompts = [each for each in waiting if each.status != "offered"]
    if verb == "roll":
        return [each for each in prompts if roll_of(desk, each, sender)][:1]
    if not desk.is_gm(sender):
        recent = [*prompts, *reversed(desk.journal.applied_since(0, _RECENT))]
        return [each for each in recent if choices_of(desk, each, sender)][:1]
    if verb in ("approve", "cancel") or (verb == "rule" and prompts):
        return prompts or waiting
    latest = desk.journal.latest()
    # An offer that the fight has gone on without must not be set off by a ruling meant for the last hit.
    offers = [each for each in waiting if not latest or each.sequence > latest.sequence]
    return offers if verb == "rule" and offers else [latest] if latest else []
