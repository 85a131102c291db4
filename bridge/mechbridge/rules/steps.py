"""Every die and judgement of a resolution, each under a stable key.

A pin settles a step; without one it takes its default. Each key draws its own stream of chance from the
action's seed, by HMAC, which is why the other dice stay put when the GM changes one.
"""

import hmac
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, count
from typing import Literal, TypeVar

from .dice import Dice, Draw
from .errors import Refusal, RulesetError
from .names import Named, find, fold
from .pins import Amount, Choice, Option, Pin, Reserve, Roll, Step, Value, adjusted, check_range
from .report import Line, Report
from .secrecy import Audience, reveal, secret
from .units import Unit

_AS_IT_IS = nullcontext()
MOST_STEPS = 5000
T = TypeVar("T", bound=Named)


@dataclass
class Taken:
    """A step as it fell. `owner` is the uuid of the unit whose `players` make this choice or roll."""

    key: str
    kind: Literal["roll", "amount", "choice", "pick"]
    label: str
    value: Value | None = None
    pin: Pin | None = None
    audience: Audience = Audience.TABLE
    owner: str | None = None
    players: list[str] = field(default_factory=list)
    offered: bool = False
    options: list[Option] = field(default_factory=list)
    bounds: tuple[int, int] | None = None
    dice: Dice | None = None
    faces: list[list[int]] | None = None
    paid_from: dict[str, Reserve] | None = None

    @property
    def shown(self) -> str:
        """Its value in words."""
        return next((option.name for option in self.options if option.id == self.value), str(self.value))


class Undecided(Exception):
    """The last step taken has no default, so the action waits for an answer."""


@dataclass
class Chance:
    """All that settles the steps. A `fresh` pin that does not fit is refused; an older one is dropped.

    Once `thrown`, the dice are on record. Until then a refusal could be tried again for better ones.
    """

    seed: bytes = b""
    pins: Mapping[str, Pin] = field(default_factory=dict)
    rerolls: Mapping[str, int] = field(default_factory=dict)
    fresh: Collection[str] = ()
    thrown: bool = True
    #: In the odds and forecasts, whose reports nobody reads.
    rehearsal: bool = False

    def roll(self, taken: Taken, dice: Dice) -> int:
        taken.faces = dice.throw(self.draw(taken.key))
        return dice.total(taken.faces)

    def pick(self, taken: Taken, weights: Sequence[int]) -> int:
        """The index of one option."""
        edges = list(accumulate(weights))
        return bisect_right(edges, self.draw(taken.key)(edges[-1]))

    def choose(self, taken: Taken, default: str | None) -> str | None:
        return default

    def draw(self, key: str) -> Draw:
        throws = count()

        def draw(limit: int) -> int:
            message = f"{key}#{self.rerolls.get(key, 0)}#{next(throws)}".encode()
            return int.from_bytes(hmac.digest(self.seed, message, "sha256")) % limit

        return draw


class Steps:
    def __init__(
        self, declared: Mapping[str, Step], chance: Chance, report: Report, first_target: Unit | None
    ) -> None:
        self.taken: dict[str, Taken] = {}
        self.dropped: list[str] = []
        self.chanced = False
        self.rehearsal = chance.rehearsal
        self._declared = declared
        self._chance = chance
        self._report = report
        self._first_target = self._about = first_target
        self._scope = self._at = ""

    @contextmanager
    def scope(self, name: str, n: int | None = None) -> Iterator[None]:
        """Put `name/` or `name.n/` before the keys of the steps inside."""
        outer = self._scope
        self._scope += f"{name}/" if n is None else f"{name}.{n}/"
        try:
            yield
        finally:
            self._scope = outer

    def at(self, unit: Unit) -> AbstractContextManager[None]:
        """Put `@id` after the keys inside. The first target has bare keys, so a new one keeps its dice."""
        return _AS_IT_IS if unit is self._about else self._turned_to(unit)

    @contextmanager
    def _turned_to(self, unit: Unit) -> Iterator[None]:
        outer = self._at, self._about
        self._about = unit
        self._at = "" if unit is self._first_target else f"@{unit.id.rpartition('.')[2]}"
        try:
            yield
        finally:
            self._at, self._about = outer

    def roll(
        self,
        step: Roll,
        n: int | None = None,
        *,
        dice: Dice | None = None,
        by: Unit | None = None,
        label: str | None = None,
    ) -> int:
        """The dice's total. If the action waits for the GM, the owner of `by` may reveal this roll."""
        dice = dice or step.dice
        if dice is None:
            raise RulesetError(f"The roll {step.name} has no dice.")
        taken = self._take(step, n, "roll", label, by)
        taken.dice, total = dice, None
        if taken.pin or not self.rehearsal:
            taken.bounds = dice.bounds
            total = self._pinned_number(taken, *taken.bounds)
        if total is None:
            self.chanced = True
            total = self._chance.roll(taken, dice)
        taken.value = total
        if not self.rehearsal:
            self._tell(taken, f"{taken.label}: {dice} = {total}")
        return total

    def amount(
        self,
        step: Amount,
        default: int | None,
        n: int | None = None,
        *,
        label: str | None = None,
        about: Unit | None = None,
    ) -> int:
        """`default`, unless the GM rules otherwise. With None, the action waits for the GM to say.

        A ruling is as secret as the figures of the unit that it is `about`: that of `at`, or the target.
        """
        taken = self._take(step, n, "amount", label, None)
        taken.bounds = step.low, step.high
        if taken.pin and isinstance(taken.pin.value, str) and default is not None:
            value: int | None = adjusted(step, default, taken.pin.value)
        else:
            pinned = self._pinned_number(taken, step.low, step.high)
            value = default if pinned is None else pinned
        if value is None:
            raise Undecided
        taken.value = value
        if taken.pin:
            about = about or self._about
            shown = about.figure(value, "changed") if about else secret(value, "changed")
            self._tell(taken, f"{taken.label}: {shown}", shown)
        return value

    def choose(
        self,
        step: Choice,
        default: str | None,
        n: int | None = None,
        *,
        options: Mapping[str, str] | None = None,
        by: Unit | None = None,
        offer: bool = False,
        label: str | None = None,
        paid_from: Mapping[str, Reserve | None] | None = None,
    ) -> str:
        """The id of one of `options` (id to name). With no `default`, the action waits for an answer.

        The card gives the other options to the owner of `by` as buttons, or with `offer` to the GM alone.
        The owner's button goes once the reserve that its option is `paid_from` is used up.
        """
        taken = self._take(step, n, "choice", label, by)
        taken.offered = offer or by is not None
        if paid_from:
            taken.paid_from = {id: each for id, each in paid_from.items() if each}
        taken.options = list(_listed(*(options or step.options).items()))
        value = self._pinned_option(taken) or self._chance.choose(taken, default)
        if value is None:
            raise Undecided
        taken.value = value
        if taken.pin:
            self._tell(taken, f"{taken.label}: {taken.shown}")
        return value

    def pick(
        self,
        step: Choice,
        things: Sequence[T],
        n: int | None = None,
        *,
        weights: Sequence[int] | None = None,
        label: str | None = None,
    ) -> T:
        """One of `things`, which have an `id` and a `name`: the GM's pick, or else at random."""
        taken = self._take(step, n, "pick", label, None)
        taken.options = [Option(thing.id, thing.name) for thing in things]
        taken.value = self._pinned_option(taken)
        if taken.value is None:
            self.chanced = True
            taken.value = things[self._chance.pick(taken, weights or [1] * len(things))].id
        if not self.rehearsal:
            self._tell(taken, f"{taken.label}: {taken.shown}" + ("" if taken.pin else ", at random"))
        return next(thing for thing in things if thing.id == taken.value)

    def is_pinned(self, step: Step, n: int | None = None) -> bool:
        """Whether somebody has set this step, for one that is taken only if they have."""
        return self._key(step, n) in self._chance.pins

    def _key(self, step: Step, n: int | None) -> str:
        return f"{self._scope}{step.name}{'' if n is None else f'.{n}'}{self._at}"

    def _take(
        self,
        step: Step,
        n: int | None,
        kind: Literal["roll", "amount", "choice", "pick"],
        label: str | None,
        by: Unit | None,
    ) -> Taken:
        key = self._key(step, n)
        if step.name not in self._declared:
            raise RulesetError(f"The step {step.name} is not declared.")
        if key in self.taken:
            raise RulesetError(f"The step {key} was asked for twice.")
        if len(self.taken) >= MOST_STEPS:
            raise RulesetError(f"The action does not end within {MOST_STEPS} steps.")
        label = label or (step.label if n is None else f"{step.label} {n}")
        taken = Taken(key, kind, label, pin=self._chance.pins.get(key), audience=self._report.audience)
        if by and (players := by.owners):
            taken.owner, taken.players = by.uuid, players
        self.taken[key] = taken
        return taken

    def _pinned_number(self, taken: Taken, low: int, high: int) -> int | None:
        if taken.pin is None:
            return None
        try:
            if isinstance(taken.pin.value, str):
                raise Refusal(f"{taken.key} has no figure to change yet. Give a number.", "invalid")
            check_range(taken.key, taken.pin.value, low, high)
        except Refusal as refusal:
            self._drop(taken, refusal)
            return None
        return taken.pin.value

    def _pinned_option(self, taken: Taken) -> str | None:
        if taken.pin is None:
            return None
        try:
            return _option(str(taken.pin.value), taken, typed=taken.key in self._chance.fresh)
        except Refusal as refusal:
            self._drop(taken, refusal)
            return None

    def _drop(self, taken: Taken, refusal: Refusal) -> None:
        if taken.key in self._chance.fresh:
            if self._chance.thrown or not self.chanced:
                raise BadPin(refusal.reason, refusal.code)
            self._report.note(f"Your {taken.key} did not fit the dice. {refusal.reason}", gm_only=True)
        self.dropped.append(taken.key)
        taken.pin = None

    def _tell(self, taken: Taken, text: str, shown: str = "") -> None:
        by = taken.pin.by if taken.pin else ""
        data = {
            "label": taken.label,
            "value": shown or taken.shown,
            "by": by,
            "formula": str(taken.dice or ""),
        }
        faces = [face for term in taken.faces or () for face in term]
        text += f" (set by {by})" if by else ""
        self._report.add(Line("step", text, folded=True, data={**data, "faces": faces}))


class BadPin(Refusal):
    """The one refusal that may come after a die, since only then are a step's options known."""


@lru_cache(256)
def _listed(*options: tuple[str, str]) -> tuple[Option, ...]:
    return tuple(Option(*each) for each in options)


def _option(text: str, taken: Taken, *, typed: bool) -> str:
    """The id of the option meant. Only a pin that was just typed may be a number or part of a name."""
    options = [Option(option.id, reveal(option.name, Audience.GM)) for option in taken.options]
    if any(option.id == text for option in options):
        return text
    if not typed:
        options = [option for option in options if fold(option.name) == fold(text)][:1]
    elif text.isdecimal() and 1 <= int(text[:9]) <= len(options):
        return options[int(text[:9]) - 1].id
    return find(text, options, f"option for {taken.key}").id
