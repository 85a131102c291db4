"""What a resolution says: a tree of lines, each marked with who may see it. Templates make the HTML."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from .secrecy import Audience, reveal
from .units import Unit

Tone = Literal["plain", "good", "harm", "grave"]


@dataclass
class Line:
    """`kind` names the template macro that draws it. `text` says the same for a terminal.

    `data` is for the macro. Its `figures` are merged in for the audiences that `figures_for` allows.
    """

    kind: str
    text: str
    tone: Tone = "plain"
    audience: Audience = Audience.TABLE
    folded: bool = False
    data: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)
    figures_for: Audience = Audience.TABLE
    children: list["Line"] = field(default_factory=list)


class Report:
    def __init__(self) -> None:
        self.title = ""
        self.lines: list[Line] = []
        self.audience = Audience.TABLE
        self._open = self.lines

    def add(self, line: Line) -> None:
        """Add a line of any kind, such as one that the ruleset's own template draws."""
        self._open.append(line)

    def outcome(
        self, text: str, detail: str = "", tone: Tone = "plain", *, roll: int | None = None, table: str = ""
    ) -> None:
        """A result to be read at a glance. One from a named `table`, such as a crit, stands out most."""
        data = {"result": text, "detail": detail, "roll": roll, "table": table}
        summary = f"{table}: {text}" if table else text
        self.add(Line("outcome", f"{summary} ({detail})" if detail else summary, tone, data=data))

    def note(self, text: str, tone: Tone = "plain", *, gm_only: bool = False) -> None:
        """A sentence on the face of the card."""
        self.add(Line("note", text, tone, Audience.GM if gm_only else Audience.TABLE))

    def working(self, text: str, *, gm_only: bool = False) -> None:
        """A line of arithmetic, which folds away."""
        self.add(Line("working", text, audience=Audience.GM if gm_only else Audience.TABLE, folded=True))

    def pool(
        self,
        unit: Unit,
        label: str,
        before: int,
        after: int,
        maximum: int,
        *,
        words: str | None = None,
        kind: str = "pool",
    ) -> None:
        """A bar. Those who may not know the unit's figures read `words`, by default those for health."""
        words = health_in_words(after, maximum) if words is None else words
        figures = f"{label} {after}/{maximum}" if before == after else f"{label} {before} → {after}"
        full = max(maximum, before, after, 1)
        bar = {"kept": 100 * max(0, min(before, after)) // full, "moved": 100 * abs(after - before) // full}
        again = bool(self._open) and self._open[-1].data.get("unit") == str(unit)
        line = Line(
            kind,
            f"{unit}: {unit.figure(figures, words)}",
            data={"unit": str(unit), "label": label, "words": words, "again": again, "known": False},
            figures={"known": True, "before": before, "after": after, "maximum": maximum, **bar},
            figures_for=unit.figures_known_to,
        )
        if not words:
            line.audience = line.figures_for
        self.add(line)

    @contextmanager
    def section(self, text: str, *, about: Unit | None = None) -> Iterator[None]:
        """Group lines under a heading. A section `about` a hidden unit, dice and all, is the GM's alone."""
        outer = self._open, self.audience
        if about and about.hidden:
            self.audience = Audience.GM
        line = Line("section", text, audience=self.audience)
        self.add(line)
        self._open = line.children
        try:
            yield
        finally:
            self._open, self.audience = outer


def health_in_words(value: int, maximum: int) -> str:
    if value <= 0:
        return "down"
    if value >= maximum:
        return "unharmed"
    if value * 2 > maximum:
        return "lightly damaged"
    return "badly damaged" if value * 4 > maximum else "barely standing"


def plain_lines(
    lines: Sequence[Line], audience: Audience, *, folded: bool = True, depth: int = 0
) -> list[str]:
    """The report as indented text."""
    texts = []
    for line in lines:
        if line.audience <= audience and (folded or not line.folded):
            texts.append("  " * depth + reveal(line.text, audience))
            texts += plain_lines(line.children, audience, folded=folded, depth=depth + 1)
    return texts
