"""Works out what is left of a delivery that was interrupted.

The world itself says which parcels landed. A value that somebody has changed meanwhile is left as they set
it, and leaves the action's account, so that an undo gives back only what was really written.
"""

from dataclasses import dataclass, replace

from mechbridge.foundry import World
from mechbridge.referee.delivery.cells import GONE, present
from mechbridge.referee.delivery.parcels import Parcel
from mechbridge.referee.journal.journal import Delivery
from mechbridge.referee.journal.record import Record
from mechbridge.rules.changes import Change


@dataclass(slots=True)
class Remainder:
    landed: list[Parcel]
    due: list[Parcel]
    overtaken: list[Change]


def remainder_of(delivery: Delivery, world: World) -> Remainder:
    remainder = Remainder([], [], [])
    for parcel in delivery.parcels:
        if delivery.acknowledged or parcel.landed(world):
            remainder.landed.append(parcel)
            continue
        now = [(change, present(world, change)) for change in parcel.changes]
        if owed := [replace(each, before=value) for each, value in now if _is_at(each, value, each.before)]:
            remainder.due.append(Parcel(owed, parcel.mark))
        remainder.overtaken += [
            each for each, value in now if not _is_at(each, value, each.before, each.after)
        ]
    return remainder


def _is_at(change: Change, now: object, *values: object) -> bool:
    return now is not GONE and any(change.same(now, value) for value in values)


def without(record: Record, previous: Record | None, overtaken: list[Change]) -> Record:
    """The record, with its account of those cells as it was before this delivery."""
    cells = {change.cell for change in overtaken}
    kept = [change for change in record.written if change.cell not in cells]
    earlier = [change for change in (previous.written if previous else ()) if change.cell in cells]
    return replace(record, written=kept + earlier)


def warnings_of(overtaken: list[Change], number: int | None) -> list[list[str]]:
    # A combat that has ended took its marks with it, and nobody misses them.
    left = [_not_done(change) for change in overtaken if change.cell.kind != "defeated"]
    title = f"Action {number} met a later edit" if number else "A sheet was edited meanwhile"
    why = "These changed before the bridge could write them, and were left alone."
    return [[title, why, *left]] if left else []


def _not_done(change: Change) -> str:
    plain = change.cell.kind == "field" and isinstance(change.after, int | str)
    return f"{change.label} was not set to {change.after}." if plain else f"{change.label} was not changed."
