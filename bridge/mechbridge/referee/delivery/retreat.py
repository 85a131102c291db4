"""Plans the way back when Foundry will not take all of a delivery, so that no action is left half applied."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from mechbridge.foundry import World
from mechbridge.referee.delivery.cells import present
from mechbridge.referee.delivery.parcels import parcels_of
from mechbridge.referee.delivery.sending import Receipt
from mechbridge.referee.delivery.settling import settle
from mechbridge.referee.journal.journal import Delivery
from mechbridge.referee.journal.record import Readers, Record
from mechbridge.rules import Audience
from mechbridge.rules.secrecy import reveal

_FAILED = "Foundry would not take the changes, so none were made. The GM has the details."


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


def stranded(receipt: Receipt) -> list[str]:
    """The warning for a retreat that Foundry would not take either."""
    labels = [change.label for parcel in receipt.lost for change in parcel.changes]
    return ["Some changes could not be taken back", f"{receipt.fault}. Check these by hand:", *labels]
