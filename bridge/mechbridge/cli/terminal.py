"""Lines for the terminal. Whatever a line holds is shown as text: the terminal obeys none of it."""

import os
import re
import sys
import textwrap
from typing import Literal, TextIO

import click

Colour = Literal["green", "yellow", "red", "cyan"]

#: Control characters, line separators, the marks that reorder text, and halves of an emoji.
_OBEYED = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAINER = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "x", "→": "->", "…": "...", "’": "'", "·": "-"})
_COLOURS: dict[str, Colour] = {
    "Connected": "green",
    "Warning:": "yellow",
    "Waiting": "yellow",
    "Disconnected": "yellow",
}


def say(text: str, colour: Colour | None = None, hang: int = 2) -> None:
    """Print one line at once. What a terminal has no room for goes below it, indented by `hang`."""
    usual = next((each for start, each in _COLOURS.items() if text.startswith(start)), None)
    _write(sys.stdout, text, colour or usual, hang)


def complain(text: str, colour: Colour | None = "red") -> None:
    """Like `say`, on standard error."""
    _write(sys.stderr, text, colour, 2)


def warn(text: str) -> None:
    complain(f"Warning: {text}", "yellow")


def shown(text: str) -> str:
    """`text` as it may be put in a prompt or a table."""
    return _fitted(text, sys.stdout)


def is_interactive() -> bool:
    """Whether somebody is there to answer a prompt."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    # Windows calls NUL a terminal too, and that is a scheduled task's input.
    return sys.platform != "win32" or bool(sys.stderr and sys.stderr.isatty())


def _fitted(text: str, stream: TextIO | None) -> str:
    text = _OBEYED.sub(" ", text)
    encoding = getattr(stream, "encoding", None) or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(_PLAINER).encode(encoding, "replace").decode(encoding)
    return text


def _wrapped(line: str, stream: TextIO, hang: int) -> str:
    """A terminal would break it in the middle of a word. A pipe or a file gets the line whole."""
    try:
        width = os.get_terminal_size(stream.fileno()).columns - 1
    except (OSError, ValueError):
        return line
    if width <= hang:
        return line
    return textwrap.fill(
        line, width, subsequent_indent=" " * hang, break_long_words=False, break_on_hyphens=False
    )


def _wants_colour() -> bool:
    """click leaves colour out of pipes by itself."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Windows' old console prints colour codes as rubbish; the newer ones each announce themselves.
    return sys.platform != "win32" or any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM")))


def _write(stream: TextIO | None, text: str, colour: Colour | None, hang: int) -> None:
    if stream is None:
        return
    line = _wrapped(_fitted(text, stream), stream, hang)
    if colour and _wants_colour():
        line = click.style(line, fg=colour)
    try:
        click.echo(line, stream)
    except OSError:
        # A closed pipe or a full disk under the log is no reason to drop an action, or to complain on exit.
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())
