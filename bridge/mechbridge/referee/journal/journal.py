"""The memory of one world: its actions, the requests already answered, and the writes still owed.

An action, the request that caused it and its writes are committed together, before anything is sent.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from mechbridge.referee.delivery.parcels import Parcel
from mechbridge.referee.journal import inputs
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.referee.journal.storage import (
    JournalError,
    explained,
    open_for_writing,
    pack,
    read_note,
    unpack,
    unpack_as,
    write_through,
)
from mechbridge.rules import Refusal
from mechbridge.rules.changes import Cell


@dataclass
class Delivery:
    """Writes that are owed to the world, for the action `number` or as tidying.

    If Foundry refuses them, the action goes back to its `previous` state. A `failure` marks such a retreat.
    `warnings` are owed to the GM, each a title and its lines. Once `acknowledged`, only the cards are left.
    """

    parcels: list[Parcel]
    number: int | None = None
    previous: Record | None = None
    asker: Origin | None = None
    failure: str = ""
    warnings: list[list[str]] = field(default_factory=list)
    acknowledged: bool = False
    id: int = 0


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._delivered: list[int] = []
        self._splitter = inputs.Splitter()
        self._is_on_disk = True
        with explained(path), ExitStack() as opened:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                opened.enter_context(FileLock(path.with_suffix(".lock"), timeout=0))
            except Timeout:
                raise JournalError(
                    f"Another mechbridge is already running with the journal {path}."
                ) from None
            self._database = open_for_writing(path)
            opened.callback(self._database.close)
            self.highest_number = self._highest("number", "actions")
            self.sequence = self._highest("sequence", "actions")
            self._last_delivery = self._highest("id", "outbox")
            self.close = opened.pop_all().close

    def commit(self, delivery: Delivery, record: Record | None = None, replacing: int | None = None) -> None:
        """Note that `delivery` is owed, in place of the one with the id `replacing`."""
        self._last_delivery += 1
        delivery.id = self._last_delivery
        with self._transaction() as database:
            if record:
                self._save(record)
            if delivery.asker:
                refusal = Refusal(delivery.failure, "failed") if delivery.failure else None
                self._note_answer(delivery.asker, delivery.number, refusal)
            self._owe(delivery)
            if replacing:
                database.execute("DELETE FROM outbox WHERE id = ?", (replacing,))
        if record:
            self.highest_number = max(self.highest_number, record.number)
            self.sequence = max(self.sequence, record.sequence)

    def revise(self, delivery: Delivery) -> None:
        with self._transaction():
            self._owe(delivery)

    def delivered(self, delivery: Delivery) -> None:
        """If this cannot be noted now, the next commit notes it first, or fails too."""
        self._delivered.append(delivery.id)
        with self._transaction():
            pass

    def undelivered(self) -> list[Delivery]:
        with explained(self.path):
            rows = self._rows("SELECT id, delivery FROM outbox ORDER BY id")
            owed = [unpack_as(Delivery, packed) for row, packed in rows if row not in self._delivered]
            return [replace(each, previous=each.previous and self._whole(each.previous)) for each in owed]

    def answered(self, origins: Iterable[Origin], refusal: Refusal | None = None) -> None:
        """Remember requests that led to no action."""
        with self._transaction():
            for origin in origins:
                self._note_answer(origin, None, refusal)

    def forget(self, origin: Origin) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM requests WHERE sender = ? AND id = ?", _key(origin))

    def answer_to(self, origin: Origin) -> tuple[int | None, Refusal | None] | None:
        """The action that a request led to, and its refusal. None if it is new."""
        query = "SELECT number, refusal FROM requests WHERE sender = ? AND id = ?"
        for number, refusal in self._rows(query, *_key(origin)):
            with explained(self.path):
                return number, Refusal(*unpack(refusal)) if refusal else None
        return None

    def record(self, number: int) -> Record | None:
        return next(iter(self._records("number = ?", number)), None)

    def waiting(self) -> list[Record]:
        return self._records("waits ORDER BY number")

    def latest(self) -> Record | None:
        """The last action that still stands or waits."""
        found = self._records("status IN ('applied', 'prompt', 'queued') ORDER BY sequence DESC LIMIT 1")
        return next(iter(found), None)

    def applied_since(self, sequence: int, most: int, moment: str | None = None) -> list[Record]:
        """The last `most` of them, oldest first; with a `moment`, only those of that combat turn."""
        where = "sequence > ? AND status = 'applied' AND (? IS NULL OR moment = ?) ORDER BY sequence"
        return self._records(where, max(sequence, self.sequence - most), moment, moment)

    def later_action_on(self, cell: Cell, sequence: int) -> int | None:
        """The number of a later action that touched this cell and still stands."""
        query = "SELECT number FROM actions WHERE sequence > ? AND status = 'applied' AND instr(cells, ?)"
        return next((number for (number,) in self._rows(f"{query} LIMIT 1", sequence, _cell(cell))), None)

    def note(self, key: str, default: Any = None) -> Any:
        with explained(self.path):
            return read_note(self._database, key, default)

    def keep_note(self, key: str, value: Any) -> None:
        with self._transaction() as database:
            database.execute("REPLACE INTO notes VALUES (?, ?)", (key, pack(value)))

    def secure(self) -> None:
        """Make what is committed proof against a power cut, which is too slow to do during an action."""
        if not self._is_on_disk:
            with suppress(OSError):  # A failing disk is reported by the next commit.
                write_through(self.path)
                self._is_on_disk = True

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with explained(self.path), self._database as database:
            for delivery in self._delivered:
                database.execute("DELETE FROM outbox WHERE id = ?", (delivery,))
            yield database
        self._delivered.clear()
        self._is_on_disk = False

    def _rows(self, query: str, *values: object) -> list[Any]:
        with explained(self.path):
            return self._database.execute(query, values).fetchall()

    def _highest(self, column: str, table: str) -> int:
        return int(self._rows(f"SELECT max({column}) FROM {table}")[0][0] or 0)

    def _records(self, where: str, *values: object) -> list[Record]:
        with explained(self.path):
            rows = self._rows(f"SELECT record FROM actions WHERE {where}", *values)
            return [self._whole(unpack_as(Record, packed)) for (packed,) in rows]

    def _save(self, record: Record) -> None:
        cells = "".join(_cell(change.cell) for change in record.written)
        row = (record.number, record.sequence, record.status, record.waits, record.moment, cells)
        packed = pack(self._slim(record))
        self._database.execute("REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, packed))

    def _owe(self, delivery: Delivery) -> None:
        stored = replace(delivery, previous=self._slim(delivery.previous)) if delivery.previous else delivery
        self._database.execute("REPLACE INTO outbox VALUES (?, ?)", (delivery.id, pack(stored)))

    def _slim(self, record: Record) -> Record:
        slim, parts = self._splitter.split(record.inputs)
        self._database.executemany("INSERT OR IGNORE INTO inputs VALUES (?, ?)", parts)
        return replace(record, inputs=slim)

    def _whole(self, record: Record) -> Record:
        def fetch(digest: str) -> Any:
            [(packed,)] = self._rows("SELECT value FROM inputs WHERE digest = ?", digest)
            return unpack(packed)

        return replace(record, inputs=inputs.joined(record.inputs, fetch))

    def _note_answer(self, origin: Origin, number: int | None, refusal: Refusal | None) -> None:
        packed = refusal and pack([refusal.reason, refusal.code])
        self._database.execute("REPLACE INTO requests VALUES (?, ?, ?, ?)", (*_key(origin), number, packed))


def _key(origin: Origin) -> tuple[str, str]:
    """A user's ids are their own. Those of chat messages and of a ruleset's proposals are the world's."""
    whose = (origin.sender or "") if origin.channel == "socket" else f"({origin.channel})"
    return whose, str(origin.id)


def _cell(cell: Cell) -> str:
    return f"<{cell.kind} {cell.actor} {cell.item} {cell.name}>"
