"""An action's one line in the terminal."""

from ..rules import Audience
from ..rules.report import plain_lines
from ..rules.secrecy import reveal
from .record import Record


def summary(record: Record) -> str:
    return f"#{record.number} {reveal(record.latest.resolution.title, Audience.GM)}: {_outcome(record)}"


def _outcome(record: Record) -> str:
    if record.status == "queued":
        return f"waits for action {record.behind}"
    if record.waits:
        return "waits for an answer"
    if record.status != "applied":
        return record.status
    return "; ".join(each.strip() for each in plain_lines(record.resolution.lines, Audience.GM, folded=False))
