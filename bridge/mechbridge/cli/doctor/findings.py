"""What the doctor has found so far. Each finding is printed as it is made."""

from dataclasses import dataclass
from typing import Literal

from mechbridge.cli.terminal import Colour, say

Verdict = Literal["ok", "note", "PROBLEM"]

_COLOURS: dict[Verdict, Colour | None] = {"ok": None, "note": "yellow", "PROBLEM": "red"}


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    topic: str
    text: str


class Findings(list[Finding]):
    def ok(self, topic: str, text: str) -> None:
        self._add(Finding("ok", topic, text))

    def note(self, topic: str, text: str) -> None:
        """The bridge will work, but less well than it could."""
        self._add(Finding("note", topic, text))

    def problem(self, topic: str, text: str) -> None:
        self._add(Finding("PROBLEM", topic, text))

    def tally(self, verdict: Verdict) -> int:
        return sum(finding.verdict == verdict for finding in self)

    def _add(self, finding: Finding) -> None:
        self.append(finding)
        say(f"{finding.verdict:<8}{finding.topic}: {finding.text}", _COLOURS[finding.verdict], hang=8)


def progress(line: str) -> None:
    """A warning is left out, since it comes again as a finding."""
    if not line.startswith("Warning"):
        say(f"{'':<8}{line}", hang=8)
