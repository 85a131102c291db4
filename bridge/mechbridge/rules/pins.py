"""The kinds of step that a ruleset declares, and the values that somebody may pin them to."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from .dice import Dice
from .documents import whole_number
from .errors import Refusal, excerpt
from .names import listed

Value = int | str
STEP_NAME = re.compile(r"[a-z][a-z0-9_]*")
THE_GM = "the GM"
_MOST_LISTED = 15
_KEY = re.compile(
    r"(?P<scope>(?:[a-z][a-z0-9_]*(?:\.[0-9]+)?/)*)(?P<name>[a-z][a-z0-9_]*)(?P<n>\.[0-9]+)?"
    r"(?P<at>@[A-Za-z0-9]+)?",
    re.IGNORECASE | re.ASCII,
)
_GAP_AFTER_SIGN = re.compile(r"(?<=^[+-])\s+")
_SCALES = {"half": "half", "halve": "half", "/2": "half", "double": "double", "x2": "double", "×2": "double"}


@dataclass(frozen=True)
class Roll:
    """Dice. Leave `dice` out when the formula is known only as the roll is made.

    With `for_all`, the ruleset takes a pin on the bare key for all the numbered rolls of this name.
    """

    name: str
    label: str
    dice: Dice | None = None
    for_all: bool = False


@dataclass(frozen=True)
class Amount:
    """A number that the rules work out, and that the GM may set, halve, double, add to or take from."""

    name: str
    label: str
    low: int = 0
    high: int = 9999


@dataclass(frozen=True)
class Choice:
    """One of several options. List `options` when they never vary, so that a wrong pin is caught at once."""

    name: str
    label: str
    options: Mapping[str, str] = field(default_factory=dict, hash=False)


Step = Roll | Amount | Choice


@dataclass(frozen=True)
class Option:
    id: str
    name: str


@dataclass(frozen=True)
class Reserve:
    """What pays for an option: the value at `path` in the `actor`, a uuid.

    It is used up while that is `empty`, which for a count of what is spent may be the path of its limit.
    """

    actor: str
    path: str
    empty: bool | int | str = 0


@dataclass(frozen=True)
class Pin:
    """`by` is who set it, as the card says it. A roll that was `thrown` elsewhere is not animated again."""

    value: Value
    by: str = THE_GM
    thrown: bool = False


def read_key(
    key: str, declared: Mapping[str, Step], first_target: str | None, options: Iterable[str] = ()
) -> tuple[str, Step]:
    """The one spelling of a step key, and the step that it names. It may be a misspelling of `options`."""
    found = _KEY.fullmatch(key.strip().replace("-", "_"))
    step = declared.get(found["name"].lower()) if found else None
    if found is None or step is None:
        hint = _hint(key, declared, options)
        raise Refusal(f'There is no step or option called "{excerpt(key)}". {hint}', "invalid")
    at = found["at"] if found["at"] != f"@{first_target}" else None
    scope = found["scope"].lower().removeprefix("shot.1/")
    return f"{scope}{step.name}{found['n'] or ''}{at or ''}", step


def _hint(key: str, declared: Mapping[str, Step], options: Iterable[str]) -> str:
    if near := get_close_matches(key[:80].lower(), [*declared, *options], 1):
        return f"Did you mean {near[0]}?"
    if len(declared) > _MOST_LISTED:
        return "Edit… on a card shows its steps, and the game's page in the manual lists them all."
    return f"The steps are {listed(sorted(declared), most=_MOST_LISTED) or 'none'}."


def read_value(key: str, step: Step, value: object) -> Value:
    """`value` as a pin for `step`, as far as that can be judged before the step is reached."""
    if isinstance(step, Choice):
        return ("yes" if value else "no") if isinstance(value, bool) else str(value).strip()
    text = str(value).strip().lower().replace("−", "-")
    text = _GAP_AFTER_SIGN.sub("", text)
    if isinstance(step, Amount) and text in _SCALES:
        return _SCALES[text]
    number = whole_number(text)
    if number is None or number != float(text):
        raise Refusal(f'{key} must be a whole number, not "{excerpt(str(value))}".', "invalid")
    if isinstance(step, Amount) and step.low >= 0 and text.startswith(("+", "-")):
        return f"{number:+}"
    if isinstance(step, Amount):
        check_range(key, number, step.low, step.high)
    elif step.dice:
        check_range(key, number, *step.dice.bounds)
    return number


def adjusted(step: Amount, figure: int, how: str) -> int:
    """The rules' own `figure` under a pin of "half", "double", or a signed number such as "+2"."""
    if how == "half":
        return figure // 2
    if how == "double":
        return figure * 2
    return min(max(figure + int(how), step.low), step.high)


def check_range(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise Refusal(f"{key} cannot be {value}: it runs from {low} to {high}.", "invalid")
