"""Sees each request through to its card, and keeps the means to amend, undo and recover it."""

from mechbridge.referee.checkup import Checkup, checkup
from mechbridge.referee.house_rules import with_house_rules
from mechbridge.referee.journal.log import log_lines
from mechbridge.referee.journal.storage import JournalError, journals
from mechbridge.referee.service import run_bridge
from mechbridge.referee.sheets import save_sheets

__all__ = [
    "Checkup",
    "JournalError",
    "checkup",
    "journals",
    "log_lines",
    "run_bridge",
    "save_sheets",
    "with_house_rules",
]
