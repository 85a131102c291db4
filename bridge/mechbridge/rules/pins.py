"""The kinds of step that a ruleset declares, and the values that somebody may pin them to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from .dice import Dice
from .documents import whole_number
from .errors import Refusal, excerpt
from .names import listed

Value = int | str
STEP_NAME = re.compile(r"[a-z][a-z0-9_]*")
THE_GM = "the GM"
_KEY = re.compile(
    r"(?P<scope>(?:[a-z][a-z0-9_]*(?:\.[0-9]+)?/)*)(?P<name>[a-z][a-z0-9_]*)(?P<n>\.[0-9]+)?"
    r"(?P<at>@[A-Za-z0-9]+)?",
    re.IGNORECASE | re.ASCII,
)
_SCALES = {"half": "half", "halve": "half", "/2": "half", "double": "double", "x2": "double", "×2": "double"}


@dataclass(frozen=True)
class Roll:
    """Dice. Leave `dice` out when the formula is known only as the roll is made."""

    name: str
    label: str
    dice: Dice | None = None


@dataclass(frozen=True)
class Amount:
    """A number that the rules work out, and that the GM may halve, double or set."""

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
class Pin:
    """`by` is who set it, as the card says it. A roll that was `thrown` elsewhere is not animated again."""

    value: Value
    by: str = THE_GM
    thrown: bool = False


def read_key(key: str, declared: Mapping[str, Step], first_target: str | None) -> tuple[str, Step]:
    """The one spelling of a step key, and the step that it names."""
    found = _KEY.fullmatch(key.strip().replace("-", "_"))
    step = declared.get(found["name"].lower()) if found else None
    if found is None or step is None:
        names = listed(sorted(declared), most=40) or "none"
        raise Refusal(f'There is no step called "{excerpt(key)}". The steps are {names}.', "invalid")
    at = found["at"] if found["at"] != f"@{first_target}" else None
    scope = found["scope"].lower().removeprefix("shot.1/")
    return f"{scope}{step.name}{found['n'] or ''}{at or ''}", step


def read_value(key: str, step: Step, value: object) -> Value:
    """`value` as a pin for `step`, as far as that can be judged before the step is reached."""
    if isinstance(step, Choice):
        return ("yes" if value else "no") if isinstance(value, bool) else str(value).strip()
    text = str(value).strip().lower().replace("−", "-")
    if isinstance(step, Amount) and text in _SCALES:
        return _SCALES[text]
    if isinstance(step, Amount) and step.low >= 0 and text.startswith("+"):
        raise Refusal(f"{key} is set, not added to. Give the whole amount, with no sign.", "invalid")
    number = whole_number(text)
    if number is None or number != float(text):
        raise Refusal(f'{key} must be a whole number, not "{excerpt(str(value))}".', "invalid")
    if isinstance(step, Amount):
        check_range(key, number, step.low, step.high)
    elif step.dice:
        check_range(key, number, *step.dice.bounds)
    return number


def check_range(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise Refusal(f"{key} cannot be {value}: it runs from {low} to {high}.", "invalid")
