"""The Burns that are due on a unit. Each hit has a key of its own, so that any one of them can be undone."""

from itertools import count

from mechbridge.rules import Status, whole_number
from mechbridge_salvage_union.settings import Fight

from .parts import FLAGS
from .sheet import Sheet

BURNS = f"{FLAGS}.burns"
BURNING = Status("burning", "Burning", "icons/svg/fire.svg", follows=BURNS)


def _burns(sheet: Sheet) -> dict[str, int]:
    stored = sheet.unit.get(BURNS)
    amounts = stored.items() if isinstance(stored, dict) else ()
    return {key: amount for key, value in amounts if (amount := whole_number(value) or 0) > 0}


def burn_due(fight: Fight, sheet: Sheet) -> int:
    amounts = _burns(sheet).values()
    return sum(amounts) if fight.settings.burn_stacks else max(amounts, default=0)


def set_alight(sheet: Sheet, amount: int) -> None:
    taken = _burns(sheet)
    key = next(number for number in count(1) if str(number) not in taken)
    sheet.unit.set(f"{BURNS}.{key}", amount, "Burn")
    sheet.unit.add_status(BURNING)


def put_out(sheet: Sheet) -> None:
    sheet.unit.clear_status(BURNING, ours=True)
    for key in _burns(sheet):
        sheet.unit.set(f"{BURNS}.{key}", None, "Burn")
