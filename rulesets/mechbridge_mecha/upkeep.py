"""Keeps the sheet, the token bar and the icons in step, and says what is wrong with a sheet."""

from collections.abc import Iterator
from contextlib import suppress

from mechbridge.rules import (
    Advice,
    Document,
    Event,
    Fight,
    Refusal,
    SheetEdited,
    TurnStarted,
    dig,
    whole_number,
)

from .mecha import ACTIVE_DEFENSE, Mecha
from .settings import Settings
from .sheet import PATH
from .words import gist


def notice(event: Event, fight: Fight[Settings]) -> list[Advice]:
    if not isinstance(event, SheetEdited | TurnStarted):
        return []
    try:
        mecha = Mecha(fight.unit, fight.settings)
    except Refusal as refusal:
        return [Advice(f"sheet {fight.unit.uuid} {refusal.reason}", _with_cure(refusal))]
    if isinstance(event, TurnStarted):
        mecha.set_defending(False)
    else:
        if _health(event.before).get("structure") != mecha.structure:
            _resize_copies(mecha, fight)
        _follow_defense(mecha, event)
        _follow_hits(mecha, event)
    return []


def _follow_hits(mecha: Mecha, edit: SheetEdited) -> None:
    if _health(edit.before) != _health(edit.after):
        hits = mecha.hits_by_sheet
    elif mecha.bar and edit.changed(f"{mecha.bar}.value"):
        hits = mecha.hits_by_bar
    elif edit.changed(PATH) or (mecha.bar and edit.changed(mecha.bar)):
        hits = mecha.hits
    else:
        return
    _settle(mecha, hits)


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


def _health(actor: Document) -> dict[str, int]:
    """The Structure and Hits on a sheet that may be broken, or absent."""
    sheet = dig(actor, PATH)
    fields = sheet.items() if isinstance(sheet, dict) else ()
    return {
        gist(key): number
        for key, value in fields
        if gist(key) in ("structure", "hits") and (number := whole_number(value))
    }


def _follow_defense(mecha: Mecha, edit: SheetEdited) -> None:
    """Taking the icon off by hand drops the defense."""
    mecha.set_defending(mecha.sheet.active_defense and not edit.took_off(ACTIVE_DEFENSE))


def checkup(fight: Fight[Settings]) -> Iterator[str]:
    try:
        mecha = Mecha(fight.unit, fight.settings)
    except Refusal as refusal:
        yield _with_cure(refusal)
        return
    if mecha.hits_by_sheet != mecha.hits_by_bar:
        yield (
            f"The token bar of {mecha} shows {mecha.hits_by_bar} Hits and its sheet {mecha.hits_by_sheet}; "
            f"{mecha.hits} will be used. Edit either one while the bridge is running, and the other follows."
        )
    for key, system in mecha.sheet.systems.items():
        if system.failed > system.schticks:
            yield (
                f"On {mecha}, systems.{key} has more failed schticks than schticks, and counts as failed. "
                "Correct it in the sheet editor, or repair it."
            )


def _with_cure(refusal: Refusal) -> str:
    return f"{refusal.reason} Correct it in the sheet editor, or replace it with mechbridge import."
