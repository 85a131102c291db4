"""An action's one line in the terminal."""

from mechbridge.referee.journal.record import Record
from mechbridge.rules import Audience
from mechbridge.rules.report import plain_lines
from mechbridge.rules.secrecy import reveal


def summary(record: Record) -> str:
    return f"#{record.number} {reveal(record.latest.resolution.title, Audience.GM)}: {_outcome(record)}"


def _outcome(record: Record) -> str:
    if record.status == "queued":
        return f"waits for action {record.behind}"
    if record.waits:
        return "waits for an answer"
    if record.status != "applied":
        return record.status
    lines = plain_lines(record.resolution.lines, Audience.GM, folded=False)
    return "; ".join(each.strip().removesuffix(".") for each in lines)
