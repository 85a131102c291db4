"""What the chat log says on joining. None of it is ever run unasked."""

from dataclasses import dataclass, field

from mechbridge.foundry import Activity, Document
from mechbridge.referee.actions.acting import Actions
from mechbridge.referee.actions.judging import RulesetFailure
from mechbridge.referee.chat.messages import origin_of, speaker_of
from mechbridge.referee.chat.posting import request_digest
from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.command import Typed, command_text
from mechbridge.referee.intake.requests import Act
from mechbridge.referee.intake.typed import understand
from mechbridge.referee.journal.record import Origin
from mechbridge.rules import Refusal, dig, excerpt

MOST_OFFERED = 10
_MOST_REMEMBERED = 500
_HIGHEST_NUMBER = 10**12


@dataclass(slots=True)
class Backlog:
    """`cards` has each card's flags, by its message's id. `answered` has the status and number of the
    requests behind the latest cards, by digest."""

    cards: dict[str, Document] = field(default_factory=dict)
    highest_number: int = 0
    answered: dict[str, tuple[str, int]] = field(default_factory=dict)
    commands: list[tuple[Origin, Typed]] = field(default_factory=list)


def read_backlog(desk: Desk, messages: list[Document]) -> Backlog:
    """Only a GM's message counts as a card, so that a player cannot forge one."""
    backlog = Backlog()
    for message in sorted(messages, key=_timestamp):
        author, flags = message.get("author"), dig(message, "flags.mechbridge")
        if not isinstance(author, str) or author not in desk.world.users or _is_forged(desk, message):
            continue
        if isinstance(flags, dict) and desk.is_gm(author):
            number = flags.get("number")
            if type(number) is int and 0 < number < _HIGHEST_NUMBER:
                backlog.cards[message["_id"]] = flags
        elif text := command_text(message.get("content")):
            backlog.commands.append(
                (origin_of(message, author), Typed(text, author, speaker_of(message), Activity()))
            )
    cards = sorted(backlog.cards.values(), key=lambda flags: flags["number"])
    # A command that has a card was heard, if not by this bridge then by one that stood in for it.
    carded = {str(each.get("request")) for each in cards}
    backlog.commands = [each for each in backlog.commands if request_digest(each[0]) not in carded]
    backlog.highest_number = cards[-1]["number"] if cards else 0
    backlog.answered = {
        str(each.get("request")): (str(each.get("status")), each["number"])
        for each in cards[-_MOST_REMEMBERED:]
    }
    return backlog


def _is_forged(desk: Desk, message: Document) -> bool:
    """The author is the client's word. Who wrote to it last is the server's."""
    writer = dig(message, "_stats.lastModifiedBy", message["author"])
    return writer != message["author"] and writer in desk.world.users and not desk.is_gm(writer)


def _timestamp(message: Document) -> float:
    stamp = message.get("timestamp")
    return stamp if isinstance(stamp, int | float) else 0


async def offer_missed_commands(desk: Desk, actions: Actions, commands: list[tuple[Origin, Typed]]) -> None:
    """On a first visit the whole log is history. Later, a command not heard before was typed while away."""
    journal = desk.journal
    unheard = [(origin, typed) for origin, typed in commands if not journal.answer_to(origin)]
    missed = unheard[-MOST_OFFERED:] if journal.note("visited") else []
    left = [text for origin, typed in missed if (text := await _offer(desk, actions, origin, typed))]
    if missed and len(unheard) > len(missed):
        left.append(f"There were {len(unheard) - len(missed)} older ones too.")
    if left:
        await desk.warn_gm(
            "Typed while the bridge was away", "These were not run. Type any that still matter again.", *left
        )
    if unheard:
        journal.answered(origin for origin, _ in unheard if not journal.answer_to(origin))
    if not journal.note("visited"):
        journal.keep_note("visited", True)


async def _offer(desk: Desk, actions: Actions, origin: Origin, typed: Typed) -> str | None:
    """Offer an action to the GM. Of any other command that matters, return a line to tell them."""
    said = f"{desk.name_of(typed.sender)} typed !{excerpt(typed.text, 120)}"
    try:
        ask = understand(desk, typed)
        if isinstance(ask, Act):
            await actions.ask(origin, ask, f"While the bridge was away, {said}. Run it now?")
        return None if isinstance(ask, Act) or ask.action in ("help", "pending") else said
    except Refusal as refusal:
        return f"{said} ({refusal.reason})"
    except RulesetFailure:
        return said
