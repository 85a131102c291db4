"""Recognises what does not belong to this journal: another referee's work, or a restored backup's."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from mechbridge.referee.cells import uuids_of
from mechbridge.referee.delivery.marks import (
    document_at,
    is_stamped,
    key_of,
    sequence_on,
    version_on,
    versions_now,
)
from mechbridge.referee.ids import request_digest
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Record
from mechbridge.referee.journal.turns import Turn
from mechbridge.referee.lifecycle import Move
from mechbridge.referee.resolving import TURNS_NOTE
from mechbridge.rules import Refusal
from mechbridge.rules.changes import Cell
from mechbridge.world import Document, World
from mechbridge.world.turns import Turns, last_changed

DONE_ELSEWHERE = "mechbridge carried out this request in another browser or program."
WORLD_IS_OLDER = "Set aside: the world has been restored to a time before this was written."
JOURNAL_IS_OLDER = "Set aside: this has been changed since, and the journal is too old to know how."
#: The search ends after so many actions in a row that do belong.
_ENOUGH = 50


def refuse_if_begun_elsewhere(record: Record, world: World) -> None:
    """Only the units that the request names are looked at, since no refusal may depend on a die."""
    request, stamp = record.terms.request, request_digest(record.origin)
    for uuid in uuids_of(world, request.scene, (request.token, *request.targets)):
        actor = world.actor(uuid) or {}
        flagged = [each for each in (actor, *(actor.get("items") or ())) if each.get("flags")]
        if any(is_stamped(each, stamp) for each in flagged):
            raise Refusal(
                "mechbridge began this in another browser or program, and was stopped before its card. "
                "Start that one again to finish it, or have the GM check the sheets.",
                "failed",
            )


def was_done_elsewhere(record: Record, cards: Iterable[Document]) -> bool:
    """`cards` are the flags of those in the chat log."""
    digest = request_digest(record.origin)
    return any(
        each.get("request") == digest and each.get("uid") != record.uid and each.get("status") != "refused"
        for each in cards
    )


def first_lost_turn(journal: Journal, world: World) -> Turn | None:
    """The first of those that passed after the day to which the world has been restored."""
    turns, first = Turns(journal.note(TURNS_NOTE, {})), None
    moved = {id: last_changed(each) for id, each in world.combats.items() if not turns.is_as_last_seen(each)}
    for turn in journal.last_turns() if moved else ():
        combat = turn.moment.partition(".")[0]
        if combat in moved and moved[combat] < turn.time:
            first = turn
        elif combat in world.combats:
            break
    return first


def strays(
    journal: Journal,
    world: World,
    cards: Mapping[str, Document],
    owed: Collection[int],
    lost_turn: Turn | None,
) -> Iterator[tuple[Record, Record]]:
    """Each action that the world contradicts: set aside, and as it was. The `owed` are still under way."""
    lost_units: set[str] = set()
    for record in _suspects(journal, world, cards):
        known = tuple(kind for kind in record.cards if record.card_ids[kind] in cards)
        # One sheet that was put back is too little to throw out another unit's prompt for.
        follows_a_loss = lost_units & record.units if record.waits else lost_units
        follows_a_turn = lost_turn and record.sequence > lost_turn.sequence
        if record.number in owed:
            reason = _why_journal_is_older(record, world, cards)
        elif (follows_a_loss or follows_a_turn) and not (known or record.versions):
            # It left no mark, but its cards are missing.
            reason = WORLD_IS_OLDER
        else:
            is_doubtful = _may_have_been_answered(record, journal, world, cards)
            reason = why_it_strays(record, world, cards) or (JOURNAL_IS_OLDER if is_doubtful else "")
        if reason == WORLD_IS_OLDER:
            lost_units |= record.units
        if reason and record.can(Move.SET_ASIDE):
            # Only cards that are there and older are redrawn: a newer one tells what the journal cannot.
            previous = replace(record, cards=known if reason == WORLD_IS_OLDER else ())
            yield previous.after(Move.SET_ASIDE, reason=reason), previous


def _may_have_been_answered(
    record: Record, journal: Journal, world: World, cards: Mapping[str, Document]
) -> bool:
    """It waits, no card is left to vouch for that, and its units have seen actions unknown here."""
    if not record.waits or not cards.keys().isdisjoint(record.card_ids.values()):
        return False
    return any(
        sequence_on(world.actor(unit))
        > max(journal.sequence, sequence_on(record.inputs.get(f"actor {unit}")))
        for unit in record.units
    )


def _suspects(journal: Journal, world: World, cards: Mapping[str, Document]) -> list[Record]:
    suspects, in_a_row = {record.number: record for record in journal.waiting()}, 0
    for record in journal.newest():
        suspects[record.number] = record
        in_a_row = 0 if why_it_strays(record, world, cards) else in_a_row + 1
        if in_a_row == _ENOUGH:
            break
    return [record for _, record in sorted(suspects.items())]


def why_it_strays(record: Record, world: World, cards: Mapping[str, Document]) -> str:
    """A missing card proves nothing, since the chat log may have been cleared. The marks do."""
    if not record.can(Move.SET_ASIDE):
        return ""
    for key, version in _versions(record, world).items():
        if (document := document_at(world, key)) and version_on(document) < version:
            return WORLD_IS_OLDER
    return _why_journal_is_older(record, world, cards)


def _versions(record: Record, world: World) -> dict[str, int]:
    """The first release kept none, but whatever it wrote to bears a mark."""
    return record.versions or dict.fromkeys(versions_now(record.written, world), 0)


def _why_journal_is_older(record: Record, world: World, cards: Mapping[str, Document]) -> str:
    revisions = (cards.get(id, {}).get("revision") for id in record.card_ids.values())
    if any(type(each) is int and each > record.revision for each in revisions):
        return JOURNAL_IS_OLDER
    stamp, versions = request_digest(record.origin), _versions(record, world)
    for key in {*versions, *(key_of(Cell("field", unit)) for unit in record.units)}:
        document = document_at(world, key)
        if is_stamped(document, stamp) and version_on(document) > versions.get(key, 0):
            return JOURNAL_IS_OLDER
    return ""
