"""An action as the journal keeps it. These shapes are a stored format: add fields only with defaults."""

from dataclasses import dataclass, field, replace
from typing import Literal

from mechbridge.rules import Request
from mechbridge.rules.changes import Change
from mechbridge.rules.errors import Code
from mechbridge.rules.pins import Pin
from mechbridge.rules.resolution import Resolution, Stakes
from mechbridge.rules.steps import Taken

Status = Literal[
    "offered",  # proposed to the GM; holds nothing up
    "queued",  # behind an earlier action on the same units
    "prompt",  # waits for an answer
    "applied",
    "undone",
    "cancelled",
    "refused",  # it could not go ahead after all
]
Readers = Literal["table", "gm"]


@dataclass(frozen=True)
class Origin:
    """Who asked, and how. Only a `socket` request gets a reply; the others are answered in chat.

    `whisper` lists who may see the table card, and is empty for everyone.
    """

    sender: str | None
    id: str | int
    channel: Literal["socket", "chat", "notice"]
    whisper: tuple[str, ...] = ()
    blind: bool = False
    source: dict[str, str] | None = None


@dataclass(frozen=True)
class Remark:
    """Somebody's say in an action: for the log, and for the card, which keeps the last on a `topic`."""

    logged: str
    on_card: str = ""
    topic: str = ""


@dataclass(frozen=True)
class Terms:
    """All that people have said about an action, from the request on."""

    request: Request
    pins: dict[str, Pin] = field(default_factory=dict)
    rerolls: dict[str, int] = field(default_factory=dict)
    remarks: tuple[Remark, ...] = ()

    def remarked(self, *remarks: Remark) -> "Terms":
        return replace(self, remarks=(*self.remarks, *remarks))


@dataclass(frozen=True)
class Draft:
    """An action's terms, and what they come to."""

    terms: Terms
    resolution: Resolution


@dataclass
class Record:
    """`written` is what has really been done to the world, which an amendment may leave short of the rules.

    sequence  its place among all actions, by when it was asked for or first applied
    inputs    every answer that the world gave to its resolution, so that it can be resolved again
    held      an amendment that waits for the GM
    hold      whether it must be shown to the GM before it lands
    seen      the stakes that the GM has agreed to, while it still waits its turn
    revealed  the rolls that their owners have shown the table, as they fell then
    declined  the keys of players' choices that the GM has turned down
    waiters   the requests that were told `waiting`, and are owed a second reply
    """

    number: int
    uid: str
    seed: str
    ruleset: str
    time: float
    origin: Origin
    terms: Terms
    card_ids: dict[Readers, str]
    resolution: Resolution
    status: Status = "queued"
    revision: int = 0
    sequence: int = 0
    moment: str | None = None
    inputs: dict[str, object] = field(default_factory=dict)
    written: list[Change] = field(default_factory=list)
    held: Draft | None = None
    seen: Stakes | None = None
    hold: bool = False
    behind: int | None = None
    revealed: tuple[Taken, ...] = ()
    cards: tuple[Readers, ...] = ()
    waiters: tuple[Origin, ...] = ()
    answered_by: str | None = None
    reason: str = ""
    code: Code = "failed"
    declined: tuple[str, ...] = ()

    @property
    def waits(self) -> bool:
        return self.status in ("offered", "queued", "prompt") or self.held is not None

    @property
    def is_over(self) -> bool:
        return self.status in ("undone", "cancelled", "refused")

    @property
    def can_be_undone(self) -> bool:
        """A refused action has written something only if Foundry would not let it be taken back."""
        return self.status == "applied" or (self.status == "refused" and bool(self.written))

    @property
    def latest(self) -> Draft:
        """What the next ruling builds on."""
        return self.held or Draft(self.terms, self.resolution)

    @property
    def units(self) -> set[str]:
        """The actors that it holds up while it waits."""
        return {*self.resolution.units, *self.latest.resolution.units}

    @property
    def question(self) -> Taken | None:
        resolution = self.latest.resolution
        return resolution.step(resolution.question) if resolution.question else None
