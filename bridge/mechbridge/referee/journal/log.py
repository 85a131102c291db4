"""The journal as text: each action with its dice, and who overruled what."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path

from mechbridge.referee.journal.record import Record
from mechbridge.referee.journal.storage import explained, open_for_reading, unpack_as
from mechbridge.rules import Audience
from mechbridge.rules.report import plain_lines
from mechbridge.rules.secrecy import reveal


def log_lines(path: Path, last: int | None, number: int | None = None) -> Iterator[str]:
    """The `last` so many actions, oldest first, or the one with that `number`. A running bridge is no bar."""
    newest = "SELECT number, record FROM actions WHERE ? IS NULL OR number = ? ORDER BY number DESC LIMIT ?"
    with explained(path), closing(open_for_reading(path)) as database:
        query = f"SELECT record FROM ({newest}) ORDER BY number"
        for (packed,) in database.execute(query, (number, number, -1 if last is None else last)):
            yield from _entry(unpack_as(Record, packed))


def _entry(record: Record) -> Iterator[str]:
    when = datetime.fromtimestamp(record.time).strftime("%Y-%m-%d %H:%M")
    status = "waiting" if record.waits else record.status
    yield f"#{record.number}  {when}  {reveal(record.resolution.title, Audience.GM)}  [{status}]"
    yield from plain_lines(record.resolution.lines, Audience.GM, depth=1)
    for remark in record.terms.remarks:
        yield f"  * {remark.logged}"
    if record.is_over and record.reason:
        yield f"  * {reveal(record.reason, Audience.GM)}"
