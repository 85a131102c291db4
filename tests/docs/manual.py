"""The manual's pages, and the examples on them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def blocks(page, language=None):
    found = _BLOCK.findall(PAGES[page].read_text(encoding="utf-8"))
    return [code for marked, code in found if language in (None, marked)]


def prose(page):
    return _BLOCK.sub("", PAGES[page].read_text(encoding="utf-8"))


def spans(page):
    """What stands between backticks."""
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]
