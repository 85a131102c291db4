"""Keeps the sheet, the token bar and the icons in step, and says what is wrong with a sheet."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from mechbridge.rules import (
    Advice,
    CombatEnded,
    Document,
    Event,
    Fight,
    Proposal,
    Refusal,
    Request,
    SheetEdited,
    TurnStarted,
    Vitals,
    dig,
    listed,
    whole_number,
)

from . import sequences
from .mecha import ACTIVE_DEFENSE, IMPAIRED, Mecha
from .repairs import needs
from .settings import Settings
from .sheet import PATH, impossible
from .words import Pool, counted, gist


def notice(event: Event, fight: Fight[Settings]) -> Sequence[Proposal | Advice]:
    if not isinstance(event, SheetEdited | TurnStarted | CombatEnded):
        return []
    if isinstance(event, TurnStarted):
        sequences.catch_up(fight)
    try:
        mecha = Mecha(fight.unit, fight.settings)
    except Refusal as refusal:
        return [Advice(f"sheet {fight.unit.uuid} {refusal.reason}", _with_cure(refusal))]
    if isinstance(event, SheetEdited):
        if _numbers(event.before).get("structure") != mecha.structure:
            _resize_copies(mecha, fight)
        _follow_icons(mecha, event)
        _follow_hits(mecha, event)
        if not sequences.has_met(mecha):
            sequences.meet(mecha)
        # With no sender it is a forced ruling. Whoever edits a sheet by hand means just what they set.
        return [] if fight.request.sender else _owed_roll(mecha, event, fight)
    mecha.set_defending(False)
    return _wind_down(mecha, event) if isinstance(event, CombatEnded) else []


def _owed_roll(mecha: Mecha, edit: SheetEdited, fight: Fight[Settings]) -> list[Proposal]:
    hits = mecha.structure - _numbers(edit.before).get("hits", 0)
    if not (hits > 0 and mecha.broken and mecha.hot):
        return []
    request = Request("powerplant", fight.request.scene, targets=(mecha.unit.id,), options={"amount": hits})
    offer = f"{mecha} has broken down. Roll for its powerplant, as after a blow of {counted(hits, 'Hit')}?"
    return [Proposal(request, offer=offer)]


def _wind_down(mecha: Mecha, ending: CombatEnded) -> list[Advice]:
    """What time mends is mended. The rules do not say when pools refill, so the GM is told of a player's."""
    sequences.end(mecha)
    spent = [pool.label for pool in Pool if mecha.left(pool) < mecha.cap(pool)]
    if not (spent and mecha.unit.owners):
        return []
    text = f"{mecha} ends the combat with {listed(spent)} spent. Its menu has Refill pools."
    return [Advice(f"pools {mecha.unit.uuid} {ending.moment}", text)]


def _follow_hits(mecha: Mecha, edit: SheetEdited) -> None:
    before, after = _numbers(edit.before), _numbers(edit.after)
    if before.get("hits") != after.get("hits") and after.get("hits", 0) > mecha.structure:
        mecha.set_count(("hits",), mecha.structure, f"{mecha.hit_word}s")
    if any(before.get(key) != after.get(key) for key in ("hits", "structure")):
        hits = mecha.hits_by_sheet
    elif mecha.bar and edit.changed(f"{mecha.bar}.value"):
        hits = mecha.hits_by_bar
    elif edit.changed(PATH) or (mecha.bar and edit.changed(mecha.bar)):
        hits = mecha.hits
    else:
        return
    _settle(mecha, hits)
    if not mecha.broken and before.get("hits", 0) >= before.get("structure", 1):
        mecha.mark_broken(False)


def _settle(mecha: Mecha, hits: int) -> None:
    mecha.set_hits(hits)
    if mecha.broken:
        mecha.mark_broken(True)


def _resize_copies(base: Mecha, fight: Fight[Settings]) -> None:
    """An unlinked token takes its actor's new Structure, but a bar of its own would stay as it was."""
    for unit in fight.board.units():
        is_copy = f"Actor.{dig(unit.token, 'actorId')}" == base.unit.uuid != unit.uuid
        if is_copy and base.bar and unit.get(base.bar) != base.unit.get(base.bar):
            with suppress(Refusal):
                copy = Mecha(unit, fight.settings)
                _settle(copy, copy.hits)


def _numbers(actor: Document) -> dict[str, int]:
    """Those at the top of a sheet that may be broken, or absent."""
    sheet = dig(actor, PATH)
    fields = sheet.items() if isinstance(sheet, dict) else ()
    return {gist(key): number for key, value in fields if (number := whole_number(value))}


def _follow_icons(mecha: Mecha, edit: SheetEdited) -> None:
    """An icon that is put on or taken off by hand changes the sheet. Otherwise it follows the sheet."""
    put_on = SheetEdited(edit.after, edit.before).took_off
    mecha.set_defending(
        put_on(ACTIVE_DEFENSE) or (mecha.sheet.active_defense and not edit.took_off(ACTIVE_DEFENSE))
    )
    points = mecha.impairment
    if points == _numbers(edit.before).get("impairment", 0):
        points = 0 if edit.took_off(IMPAIRED) else max(points, put_on(IMPAIRED))
    mecha.set_impairment(int(points))


def checkup(fight: Fight[Settings]) -> Iterator[str]:
    try:
        mecha = Mecha(fight.unit, fight.settings)
    except Refusal as refusal:
        yield _with_cure(refusal)
        return
    if mecha.hits_by_sheet != mecha.hits_by_bar:
        yield (
            f"The token bar of {mecha} shows {counted(mecha.hits_by_bar, 'Hit')} and its sheet "
            f"{mecha.hits_by_sheet}; {mecha.hits} will be used. "
            "Edit either one while mechbridge is online, and the other follows."
        )
    for _, _, why in impossible(mecha.sheet):
        yield f"The sheet of {mecha} has a value that cannot be: {why}. Correct it in the sheet editor."


def vitals(fight: Fight[Settings]) -> Vitals:
    mecha = Mecha(fight.unit, fight.settings)
    left, most = mecha.structure - mecha.hits, mecha.structure
    repairs = [] if fight.rehearsal else [str(need) for need in needs(mecha)]
    return Vitals(mecha.path("hits"), f"{mecha.hit_word}s", left, most, down=not left, repairs=repairs)


def _with_cure(refusal: Refusal) -> str:
    return f"{refusal.reason} Correct it in the sheet editor, or import the unit again."
