"""The one queue: request, resolve, prompt, journal, write, card. Also amendment, undo and recovery."""

from .checkup import Checkup, checkup
from .house_rules import with_house_rules
from .log import log_lines
from .service import run_bridge
from .sheets import save_sheets
from .storage import JournalError, journals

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
