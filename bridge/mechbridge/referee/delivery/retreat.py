"""Plans the way back when Foundry will not take all of a delivery, so that no action is left half applied."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from mechbridge.foundry import World
from mechbridge.referee.delivery.cells import present
from mechbridge.referee.delivery.parcels import parcels_of
from mechbridge.referee.delivery.sending import Receipt
from mechbridge.referee.delivery.settling import settle
from mechbridge.referee.journal.journal import Delivery
from mechbridge.referee.journal.record import Readers, Record
from mechbridge.rules import Audience, whole_number
from mechbridge.rules.changes import Change
from mechbridge.rules.secrecy import reveal

_FAILED = "Foundry would not take the changes, so none were made. The GM has the details."
_STRANDED = "Foundry took only some of the changes, and would not take them back. The GM has the details."


def retreat_from(delivery: Delivery, record: Record | None, world: World, fault: str) -> Delivery:
    """The delivery that takes back whatever did land."""
    landed = [change for parcel in delivery.parcels if parcel.landed(world) for change in parcel.changes]
    undo = settle(landed, [], partial(present, world))
    what = f"Action {record.number} ({record.resolution.title})" if record else "A change to a sheet"
    warning = ["Nothing was changed", f"{fault}.", f"{reveal(what, Audience.GM)} did not go through."]
    return Delivery(
        parcels_of(undo.writes), delivery.number, delivery.previous, delivery.asker, _FAILED, [warning]
    )


def restored(record: Record, previous: Record | None, posted: Collection[Readers]) -> Record:
    """The action as it was before, or refused if it has no state to go back to."""
    cards = tuple(each for each in record.cards if each in posted)
    if previous is None or previous.status == "queued":
        refused = replace(record, status="refused", reason=_FAILED, written=[], waiters=())
        return replace(refused, revision=record.revision + 1, cards=cards)
    return replace(previous, revision=record.revision + 1, cards=cards)


def stranded(retreat: Delivery, record: Record | None, receipt: Receipt) -> tuple[Delivery, Record | None]:
    """Give up a retreat that Foundry would not take either.

    What it has left in the world goes on the action's account, so that an undo takes back just that.
    """
    left = [change for parcel in receipt.lost for change in parcel.changes]
    warning = ["Some changes could not be taken back", f"{receipt.fault}. Check these:"]
    warning += [change.label for change in left]
    if record:
        warning.append(f"Once Foundry allows it, !undo {record.number} takes back all that the action did.")
        record = replace(record, written=_account(record.written, left))
        if record.status != "applied":
            # A prompt that stayed open would land a second time on top of these.
            record = replace(record, status="refused", reason=_STRANDED, waiters=())
    return replace(retreat, parcels=[], failure=_STRANDED, warnings=[warning]), record


def _account(written: Iterable[Change], not_taken_back: Iterable[Change]) -> list[Change]:
    account = {change.cell: change for change in written}
    for step in not_taken_back:
        entry = account.get(step.cell, replace(step, before=step.after))
        reached, stuck_at, due_at = map(whole_number, (entry.after, step.before, step.after))
        if step.gauge and reached is not None and stuck_at is not None and due_at is not None:
            account[step.cell] = replace(entry, after=reached + stuck_at - due_at)
        else:
            account[step.cell] = replace(entry, after=step.before)
    return list(account.values())
