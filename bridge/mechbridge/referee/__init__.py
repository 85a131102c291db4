"""Sees each request through to its card, and keeps the means to amend, undo and recover it.

It does no I/O but through the two `ports`, so any host can run it.
"""

from mechbridge.referee.checkup import Checkup, checkup
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.log import LogFormat, log_of
from mechbridge.referee.ports import JournalError
from mechbridge.referee.questions.house_rules import with_stored_settings
from mechbridge.referee.referee import Referee

__all__ = [
    "Checkup",
    "Journal",
    "JournalError",
    "LogFormat",
    "Referee",
    "checkup",
    "log_of",
    "with_stored_settings",
]
