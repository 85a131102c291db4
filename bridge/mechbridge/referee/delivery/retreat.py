"""Plans the way back when Foundry will not take all of a delivery, so that no action is left half applied."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from mechbridge.referee.cells import present
from mechbridge.referee.delivery.marks import landed_versions
from mechbridge.referee.delivery.patches import has_landed, patches_of
from mechbridge.referee.delivery.writing import Receipt
from mechbridge.referee.journal.delivery import Delivery
from mechbridge.referee.journal.record import Record
from mechbridge.referee.lifecycle import Move, State
from mechbridge.referee.settling import settle
from mechbridge.rules import Audience, whole_number
from mechbridge.rules.changes import Change
from mechbridge.rules.secrecy import reveal
from mechbridge.world import World

_FAILED = "Foundry would not take the changes, so none were made. The GM has the details."
_STRANDED = "Foundry took only some of the changes, and would not take them back. The GM has the details."


def retreat_from(delivery: Delivery, record: Record | None, world: World, fault: str) -> Delivery:
    """The delivery that takes back whatever did land."""
    landed = [change for patch in delivery.patches if has_landed(patch, world) for change in patch.changes]
    undo = settle(landed, [], partial(present, world))
    what = f"Action {record.number} ({record.resolution.title})" if record else "A change to a sheet"
    warning = ["Nothing was changed", f"{fault}.", f"{reveal(what, Audience.GM)} did not go through."]
    patches = patches_of(undo.writes, world)
    return replace(delivery, patches=patches, failure=_FAILED, warnings=[warning], acknowledged=False)


def restored(record: Record, previous: Record | None, posted: Collection[str], world: World) -> Record:
    """The action as it was before, or refused if it has no state to go back to."""
    cards = tuple(kind for kind in record.cards if record.card_ids[kind] in posted)
    if previous is None or (previous.state is State.QUEUED and record.can(Move.REFUSE)):
        previous = record.after(Move.REFUSE, reason=_FAILED, waiters=())
    is_redrawn = previous.revision != record.revision or previous.state is State.REFUSED
    versions = landed_versions(record.versions, world)
    return replace(previous, revision=record.revision + is_redrawn, cards=cards, versions=versions)


def stranded(retreat: Delivery, records: list[Record], receipt: Receipt) -> tuple[Delivery, list[Record]]:
    """Give up a retreat that Foundry would not take either.

    What it has left in the world goes on the action's account, so that an undo takes back just that.
    """
    left = [change for patch in receipt.lost for change in patch.changes]
    warning = ["Some changes could not be taken back", f"{receipt.fault}. Check these:"]
    warning += [change.label for change in left]
    for record in records[:1]:
        warning.append(f"Once Foundry allows it, !undo {record.number} takes back all that the action did.")
        written = account_with(record.written, left)
        if record.stands:
            records = [replace(record, written=written), *records[1:]]
        else:  # A prompt that stayed open would land a second time on top of these.
            records = [record.after(Move.STRAND, written=written, reason=_STRANDED, waiters=()), *records[1:]]
    return replace(retreat, patches=[], failure=_STRANDED, warnings=[warning]), records


def account_with(written: Iterable[Change], shortfalls: Iterable[Change]) -> list[Change]:
    """Each of the `shortfalls` goes from where a cell really is to where it should have been."""
    account = {change.cell: change for change in written}
    for step in shortfalls:
        entry = account.get(step.cell, replace(step, before=step.after))
        reached, stuck_at, due_at = map(whole_number, (entry.after, step.before, step.after))
        if step.gauge and reached is not None and stuck_at is not None and due_at is not None:
            account[step.cell] = replace(entry, after=reached + stuck_at - due_at)
        else:
            account[step.cell] = replace(entry, after=step.before)
    return list(account.values())
