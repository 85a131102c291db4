"""What can be wrong with a roster or a sheet."""

NOTHING_CHANGED = "Nothing was imported."


class RosterError(Exception):
    """Each argument is a sentence that names a mistake, and its cure."""


class UnknownBase(RosterError):
    """A unit is based on one that is not in the file, and there was no world to look in."""
