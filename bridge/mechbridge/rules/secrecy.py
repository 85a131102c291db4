"""Text that reads differently for the GM and for the table.

A secret travels inside an ordinary string, between Unicode noncharacters, so that a plain f-string of a
unit can never print a hidden name: the choice is made last, when the audience is known.
"""

import re
from enum import IntEnum

_FOR_GM, _FOR_SENDER, _INSTEAD, _END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
_MARK = re.compile("[\ufdd0-\ufdd3]")
_SECRET = re.compile("([\ufdd0\ufdd1])([^\ufdd0-\ufdd3]*)\ufdd2([^\ufdd0-\ufdd3]*)\ufdd3")


class Audience(IntEnum):
    """Each sees all that the one before it sees."""

    TABLE = 0
    SENDER = 1
    GM = 2


def secret(text: object, instead: str = "", *, known_to: Audience = Audience.GM) -> str:
    """Text for the GM alone. Everyone else reads `instead`."""
    if known_to is Audience.TABLE:
        return str(text)
    opening = _FOR_GM if known_to is Audience.GM else _FOR_SENDER
    return f"{opening}{reveal(str(text), Audience.GM)}{_INSTEAD}{reveal(instead, Audience.TABLE)}{_END}"


def reveal(text: str, audience: Audience) -> str:
    """`text` as `audience` may read it."""
    if text.isascii():
        return text

    def choose(found: re.Match[str]) -> str:
        needed = Audience.GM if found[1] == _FOR_GM else Audience.SENDER
        return found[2] if audience >= needed else found[3]

    return unmarked(_SECRET.sub(choose, text))


def unmarked(text: str) -> str:
    """A user's text, made unable to open or close a secret."""
    return text if text.isascii() else _MARK.sub("", text)
