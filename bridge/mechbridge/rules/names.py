"""Finds the thing that somebody meant by a name typed in a hurry."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Protocol, TypeVar

from .errors import Refusal, excerpt


class Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


def words(text: str) -> list[str]:
    """The words of `text`, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    kept = (each for each in letters if unicodedata.category(each) not in ("Mn", "Cf") and each not in "'’")
    return "".join(each if each.isalnum() else " " for each in kept).split()


def fold(text: str) -> str:
    """A form of `text` that is the same however it is capitalised, spaced or punctuated."""
    return "".join(words(text))


def matches(text: str, things: Iterable[T]) -> list[T]:
    """The things that fit `text` best: by id, by whole name, by whole words, then by starts of words."""
    candidates = list(things)
    if exact := [thing for thing in candidates if text == thing.id]:
        return exact
    typed = words(text)
    tests: list[Callable[[T], bool]] = [lambda thing: thing.name == text.strip()]
    if typed:
        tests += [
            lambda thing: "".join(typed) in (fold(thing.name), fold(thing.id)),
            lambda thing: set(typed) <= set(words(thing.name)),
            lambda thing: all(_starts_a_word(part, thing.name) for part in typed),
        ]
    return next((found for test in tests if (found := list(filter(test, candidates)))), [])


def _starts_a_word(part: str, name: str) -> bool:
    # "Raider 1" must not find Raider 12.
    return any(word == part if part.isdigit() else word.startswith(part) for word in words(name))


def find(text: str, things: Iterable[T], what: str) -> T:
    """The one thing called `text`, or a refusal that lists the candidates. `what` is a noun: "weapon"."""
    candidates = list(things)
    found = matches(text, candidates)
    if len(found) == 1:
        return found[0]
    if found:
        names = listed([thing.name for thing in found], "or")
        raise Refusal(f'"{excerpt(text)}" could be {names}. Which {what} do you mean?', "ambiguous")
    raise Refusal(f'There is no {what} called "{excerpt(text)}".{_hint(text, candidates)}', "unknown")


def _hint(text: str, things: Sequence[Named]) -> str:
    names = {fold(thing.name): thing.name for thing in things}
    if fold(text) and (near := get_close_matches(fold(text)[:80], names, 1)):
        return f" Did you mean {names[near[0]]}?"
    return f" Choose from {listed(list(names.values()), 'or')}." if names else ""


def listed(names: Iterable[object], joint: str = "and", most: int = 12) -> str:
    """`A, B and C`."""
    texts = [str(name) for name in names]
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1} more"]
    return f" {joint} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
