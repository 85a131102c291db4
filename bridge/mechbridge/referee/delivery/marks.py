"""The mark that each of our updates leaves in `flags.mechbridge.write`.

Foundry has no compare-and-set, so whether an update landed is read from its mark. A mark opens with a stamp
of the request behind it, which a referee with another journal can recognise. Then comes a version that
counts our writes to that document, which shows when the world has been put back to an earlier day. Last is
how far the journal had got, which shows when that has.
"""

from collections.abc import Iterable

from mechbridge.referee.cells import holder
from mechbridge.referee.ids import new_id
from mechbridge.referee.journal.delivery import Patch
from mechbridge.rules import dig
from mechbridge.rules.changes import Cell, Change
from mechbridge.world import Document, World

MARK = "flags.mechbridge.write"
_NEVER_WRITTEN = -1
_STAMP_LENGTH = 8
_VERSION, _SEQUENCE = 1, 2


def new_mark(document: Document | None, stamp: str, sequence: int) -> str:
    opening = stamp[:_STAMP_LENGTH]
    return f"{opening}{new_id()[len(opening) :]}-{max(version_on(document), 0) + 1}-{sequence}"


def version_on(document: Document | None) -> int:
    mark = dig(document, MARK)
    return _NEVER_WRITTEN if mark is None else _number_in(str(mark), _VERSION)


def sequence_on(document: Document | None) -> int:
    return _number_in(str(dig(document, MARK)), _SEQUENCE)


def _number_in(mark: str, place: int) -> int:
    """The first release's marks have none."""
    digits = "".join(mark.split("-")[place : place + 1])[:15]
    return int(digits) if digits.isdecimal() else 0


def is_stamped(document: Document | None, stamp: str) -> bool:
    return str(dig(document, MARK)).startswith(stamp[:_STAMP_LENGTH])


def versions_of(patches: Iterable[Patch]) -> dict[str, int]:
    return {key_of(patch.cell): _number_in(patch.mark, _VERSION) for patch in patches if patch.is_marked}


def versions_now(written: Iterable[Change], world: World) -> dict[str, int]:
    """For an action whose changes cancel out with others in a replay, and so leave no mark."""
    cells = (each.cell for each in written if each.moves and each.cell.kind not in ("item", "status"))
    return {key_of(cell): version_on(holder(world, cell)) for cell in cells}


def landed_versions(versions: dict[str, int], world: World) -> dict[str, int]:
    """`versions` without any write that did not land after all."""
    return {key: min(version, version_on(document_at(world, key))) for key, version in versions.items()}


def key_of(cell: Cell) -> str:
    """Names the document that holds the cell."""
    return "|".join((cell.kind, cell.actor, "" if cell.kind == "field" else cell.name, cell.item))


def document_at(world: World, key: str) -> Document | None:
    return holder(world, Cell(*key.split("|")))  # type: ignore[arg-type]
