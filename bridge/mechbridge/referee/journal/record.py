"""An action as the journal keeps it. These shapes are a stored format: add fields only with defaults."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mechbridge.referee import lifecycle
from mechbridge.referee.journal.packing import alike
from mechbridge.referee.lifecycle import Move, State
from mechbridge.rules import Line, Request
from mechbridge.rules.changes import Change
from mechbridge.rules.errors import Code
from mechbridge.rules.pins import Pin
from mechbridge.rules.resolution import Resolution, Stakes
from mechbridge.rules.steps import Taken

Status = Literal["offered", "queued", "prompt", "applied", "undone", "cancelled", "refused"]
CardKind = Literal["table", "gm"]

#: The journal has fewer words than there are states. `Record.state` tells apart those that share one.
_STORED_AS: dict[State, Status] = {
    State.OFFERED: "offered",
    State.QUEUED: "queued",
    State.PROMPT: "prompt",
    State.APPLIED: "applied",
    State.AMENDING: "applied",
    State.UNDONE: "undone",
    State.LAPSED: "undone",
    State.CANCELLED: "cancelled",
    State.SET_ASIDE: "cancelled",
    State.REFUSED: "refused",
    State.STRANDED: "refused",
}


@dataclass(frozen=True)
class Origin:
    """Who asked, and how. Only a `socket` request gets a reply; the others are answered in chat.

    `whisper` lists who may see the table card, and is empty for everyone. A `typed` request is a command
    that the companion module took out of the chat box.
    """

    sender: str | None
    id: str | int
    channel: Literal["socket", "chat", "notice"]
    whisper: tuple[str, ...] = ()
    blind: bool = False
    source: dict[str, str] | None = None
    typed: bool = False

    @property
    def was_typed(self) -> bool:
        return self.typed or self.channel == "chat"


@dataclass(frozen=True)
class Remark:
    """Somebody's say in an action: for the log, and for the card, which keeps the last on a `topic`."""

    logged: str
    on_card: str = ""
    topic: str = ""


@dataclass(frozen=True)
class Terms:
    """All that people have said about an action, from the request on.

    `overruled` keeps each die that was thrown elsewhere and then set by the GM, for when that is unset.
    """

    request: Request
    pins: dict[str, Pin] = field(default_factory=dict)
    rerolls: dict[str, int] = field(default_factory=dict)
    remarks: tuple[Remark, ...] = ()
    overruled: dict[str, Pin] = field(default_factory=dict)

    def remarked(self, *remarks: Remark) -> "Terms":
        return replace(self, remarks=(*self.remarks, *remarks))


@dataclass(frozen=True)
class Draft:
    """An action's terms, and what they come to.

    private    it is a GM's preview, which players know nothing of
    undo       it takes the action back
    replay     later actions are worked out again, and `aftermath` tells how they then go
    reaches    the actors of those later actions
    """

    terms: Terms
    resolution: Resolution
    private: bool = False
    undo: bool = False
    replay: bool = False
    aftermath: list[Line] = field(default_factory=list)
    reaches: tuple[str, ...] = ()


@dataclass(frozen=True)
class Record:
    """`written` is what has really been done to the world, which an amendment may leave short of the rules.

    sequence  its place among all actions, by when it was asked for or landed
    moment    the combat turn in which it was resolved
    inputs    every answer that the world gave to its resolution, so that it can be resolved again
    versions  for each document that it wrote to, how many writes of ours that document had then had
    held      a change to it that waits for the GM
    hold      whether it must be shown to the GM before it lands
    seen      the stakes that the GM has agreed to while it is queued, or last knew of a prompt to have
    behind    the prompt at the head of its line
    obstacle  why a prompt cannot be approved as things stand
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
    card_ids: dict[CardKind, str]
    resolution: Resolution
    status: Status = "queued"
    revision: int = 0
    sequence: int = 0
    moment: str | None = None
    inputs: dict[str, Any] = field(default_factory=dict)
    written: list[Change] = field(default_factory=list)
    held: Draft | None = None
    seen: Stakes | None = None
    hold: bool = False
    behind: int | None = None
    revealed: tuple[Taken, ...] = ()
    cards: tuple[CardKind, ...] = ()
    waiters: tuple[Origin, ...] = ()
    answered_by: str | None = None
    reason: str = ""
    code: Code = "failed"
    declined: tuple[str, ...] = ()
    versions: dict[str, int] = field(default_factory=dict)
    obstacle: str = ""
    approved: bool = False
    lapsed: bool = False
    undone_at: float = 0

    @property
    def state(self) -> State:
        match self.status:
            case "applied":
                return State.AMENDING if self.held else State.APPLIED
            case "undone":
                return State.LAPSED if self.lapsed else State.UNDONE
            case "cancelled":
                return State.SET_ASIDE if self.reason else State.CANCELLED
            case "refused":
                return State.STRANDED if self.written else State.REFUSED
        return State[self.status.upper()]

    def after(self, move: Move, **fields: Any) -> "Record":
        """The action in its next state, with these `fields` changed and without what it has left behind."""
        state = lifecycle.after(self.state, move)
        left: dict[str, Any] = {"reason": "", "obstacle": "", "lapsed": state is State.LAPSED}
        if state is not State.AMENDING:
            left["held"] = None
        if state not in lifecycle.STANDING:
            left["written"] = []
        moved = self.but(status=_STORED_AS[state], **left | fields)
        assert moved.state is state
        return moved

    def but(self, **fields: Any) -> "Record":
        """As `replace`, which takes ten times as long over so many fields."""
        other = object.__new__(Record)
        vars(other).update(vars(self), **fields)
        assert len(vars(other)) == len(vars(self))
        return other

    def reads_as(self, other: "Record") -> bool:
        """Whether their cards would say the same."""
        said = [
            (each.state.name, each.resolution.title, each.resolution.lines, each.resolution.steps)
            for each in (self, other)
        ]
        return alike(*said)

    def can(self, move: Move) -> bool:
        return lifecycle.allows(self.state, move)

    @property
    def waits(self) -> bool:
        return self.state in lifecycle.WAITING

    @property
    def stands(self) -> bool:
        return self.state in lifecycle.STANDING

    @property
    def is_over(self) -> bool:
        return not (self.waits or self.stands)

    @property
    def latest(self) -> Draft:
        """What the GM's next ruling builds on."""
        return self.held or Draft(self.terms, self.resolution)

    @property
    def as_players_see_it(self) -> "Record":
        return replace(self, held=None, obstacle="") if self.held and self.held.private else self

    @property
    def units(self) -> set[str]:
        """The actors that it holds up while it waits."""
        return {*self.resolution.units, *(self.held or self).resolution.units}

    @property
    def question(self) -> Taken | None:
        resolution = (self.held or self).resolution
        return resolution.step(resolution.question) if resolution.question else None
