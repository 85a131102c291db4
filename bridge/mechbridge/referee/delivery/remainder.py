"""Works out what is left of a delivery that was interrupted.

The world itself says which patches landed. A value that somebody has changed meanwhile is left as they set
it, and leaves the action's account, so that an undo gives back only what was really written.
"""

from dataclasses import dataclass, replace

from mechbridge.referee.cells import holder, present
from mechbridge.referee.delivery.marks import key_of, version_on
from mechbridge.referee.delivery.patches import has_landed
from mechbridge.referee.journal.delivery import Delivery, Patch
from mechbridge.referee.journal.record import Record
from mechbridge.rules.changes import Change
from mechbridge.rules.sandbox import GONE
from mechbridge.world import World


@dataclass(slots=True)
class Remainder:
    landed: list[Patch]
    due: list[Patch]
    overtaken: list[Change]
    #: The documents that need no write after all, with the versions that they stay at.
    unwritten: dict[str, int]


def remainder_of(delivery: Delivery, world: World) -> Remainder:
    remainder = Remainder([], [], [], {})
    for patch in delivery.patches:
        if delivery.acknowledged or has_landed(patch, world):
            remainder.landed.append(patch)
            continue
        now = [(change, present(world, change)) for change in patch.changes]
        if owed := [replace(each, before=value) for each, value in now if _is_at(each, value, each.before)]:
            remainder.due.append(Patch(owed, patch.mark))
        else:
            remainder.unwritten[key_of(patch.cell)] = version_on(holder(world, patch.cell))
        remainder.overtaken += [
            each for each, value in now if not _is_at(each, value, each.before, each.after)
        ]
    return remainder


def _is_at(change: Change, now: object, *values: object) -> bool:
    return now is not GONE and any(change.same(now, value) for value in values)


def without(record: Record, previous: Record | None, remainder: Remainder) -> Record:
    """The record, with its account of the overtaken cells as it was before this delivery."""
    cells = {change.cell for change in remainder.overtaken}
    kept = [change for change in record.written if change.cell not in cells]
    earlier = [change for change in (previous.written if previous else ()) if change.cell in cells]
    versions = record.versions | remainder.unwritten
    return replace(record, written=kept + earlier if record.stands else record.written, versions=versions)


def warnings_of(overtaken: list[Change], number: int | None) -> list[list[str]]:
    # A combat that has ended took its marks with it, and nobody misses them.
    left = [_not_done(change) for change in overtaken if change.cell.kind != "defeated"]
    title = f"Action {number} met a later edit" if number else "A sheet was edited meanwhile"
    why = "These changed before mechbridge could write them, and were left alone."
    return [[title, why, *left]] if left else []


def _not_done(change: Change) -> str:
    return (
        f"{change.label} was not set to {change.after}."
        if change.gauge
        else f"{change.label} was not changed."
    )
