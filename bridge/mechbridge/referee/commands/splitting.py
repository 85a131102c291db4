"""Splits a chat message into the parts of a command: `!name words key=value ... force`."""

import html
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from mechbridge.referee.commands.names_in_play import NamesInPlay
from mechbridge.rules import Refusal
from mechbridge.world import Activity, Document

MOST_LETTERS = 1000
FLAGS = frozenset({"force", "hold", "replay"})
_MOST_HTML = 20_000
_BREAK = re.compile(r"</?(?:p|br|div|li)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_START = re.compile(r"! ?[^\W\d_]")
_QUOTED = re.compile(r'"[^"]*"')
_KEY = re.compile(r"(?:^|[\s,;])([^\W\d][\w./@-]*) ?= ?")
_AS_MEANT = str.maketrans({"“": '"', "”": '"', "„": '"', "！": "!", "＝": "="})  # noqa: RUF001


@dataclass(frozen=True, slots=True)
class Typed:
    """A command, with the targets that its author had at the moment of typing it."""

    text: str
    sender: str
    speaker: Document
    activity: Activity


@dataclass(frozen=True, slots=True)
class Command:
    """`words` begin with the command's name. They and the values keep their quotes."""

    words: str
    values: list[tuple[str, str]]
    flags: frozenset[str]


def command_text(content: object) -> str | None:
    """What was typed after the `!`, or None if this message is no command. From v14 it arrives as HTML."""
    if not isinstance(content, str) or not any(mark in content[:200] for mark in ("!", "！", "&")):  # noqa: RUF001
        return None
    return after_the_mark(html.unescape(_TAG.sub("", _BREAK.sub(" ", content[:_MOST_HTML]))))


def after_the_mark(plain: str) -> str | None:
    text = plain.translate(_AS_MEANT)
    if not text.lstrip("\ufeff\u200b\u2060").lstrip().startswith("!"):
        return None
    visible = "".join(each for each in text if unicodedata.category(each) not in ("Cf", "Cs"))
    typed = " ".join(visible.split())
    return typed[1:].lstrip() if _START.match(typed) else None


def split(text: str, names: NamesInPlay, known_flags: Collection[str]) -> Command:
    """A last word is no flag if it is a part of a name, as in Transport Hold."""
    if len(text) > MOST_LETTERS:
        raise Refusal(f"That command is too long: the limit is {MOST_LETTERS} characters.", "limit")
    flags = set()
    words = text.split(" ")
    while len(words) > 1 and words[-1].lower().lstrip("-") in known_flags and not words[-2].endswith("="):
        if names.end(" ".join(words)):
            break
        flags.add(words.pop().lower().lstrip("-"))
    if len(words) > 1 and words[0].lower() == "force":
        flags.add(words.pop(0).lower())
    text = " ".join(words)
    keys = [
        found
        for found in _KEY.finditer(masked(text))
        if not names.join_by_equals(found[1], text[found.end() :])
    ]
    ends = [found.start() for found in keys] + [len(text)]
    values = [
        (found[1], text[found.end() : end].strip(" ,;")) for found, end in zip(keys, ends[1:], strict=True)
    ]
    return Command(text[: ends[0]].strip(" ,;"), values, frozenset(flags))


def masked(text: str) -> str:
    """`text` with all that is in quotes blanked out, so that no separator is found there."""
    return _QUOTED.sub(lambda found: '"' * len(found[0]), text)


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if _QUOTED.fullmatch(text) else text


def cuts(text: str, separator: re.Pattern[str]) -> list[tuple[str, str]]:
    """Each way to cut `text` in two at a separator, leftmost first."""
    return [(text[: found.start()], text[found.end() :]) for found in separator.finditer(masked(text))]
