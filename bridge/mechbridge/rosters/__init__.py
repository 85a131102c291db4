"""Files of units, for any ruleset that keeps its own sheets: bytes in and writes out, and back. No I/O."""

from mechbridge.rosters.actors import actors_of
from mechbridge.rosters.errors import RosterError, UnknownBase
from mechbridge.rosters.exporting import FORMATS, export_roster, roster_text
from mechbridge.rosters.planning import Plan, plan_import
from mechbridge.rosters.reading import Entry, read_roster
from mechbridge.rosters.sheets import sheet_changes, sheet_path
from mechbridge.rosters.writing import carry_out

__all__ = [
    "FORMATS",
    "Entry",
    "Plan",
    "RosterError",
    "UnknownBase",
    "actors_of",
    "carry_out",
    "export_roster",
    "plan_import",
    "read_roster",
    "roster_text",
    "sheet_changes",
    "sheet_path",
]
