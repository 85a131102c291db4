"""The turns that have passed, so that a replay can let them pass again. This shape is a stored format."""

from dataclasses import dataclass

from mechbridge.rules import CombatEnded, TurnEnded, TurnStarted
from mechbridge.rules.changes import Change

TurnEvent = TurnStarted | TurnEnded | CombatEnded
EVENTS: dict[str, type[TurnEvent]] = {"started": TurnStarted, "ended": TurnEnded, "over": CombatEnded}
MOST_KEPT = 1000


@dataclass(frozen=True)
class Turn:
    """What the actor `unit` was told of, after the action with this `sequence` and before the next.

    `tracker` is the moment that the combat had reached by then, and `written` what the rulesets tidied.
    `time` is when the tracker moved, by the server's clock.
    """

    number: int
    sequence: int
    kind: str
    moment: str
    unit: str
    scene: str | None
    tracker: str | None
    written: list[Change]
    time: float = 0

    @property
    def note(self) -> str:
        return note_of(self.number)

    @property
    def event(self) -> TurnEvent:
        return EVENTS[self.kind](self.moment)


def note_of(number: int) -> str:
    """Each turn is a note in the journal, and the newest takes the oldest one's key."""
    return f"turn {number % MOST_KEPT}"
