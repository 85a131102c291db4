"""What the chat log says on joining. None of it is ever run unasked."""

from dataclasses import dataclass, field

from mechbridge.referee.blame import RulesetFailure
from mechbridge.referee.commands.splitting import Typed, command_text
from mechbridge.referee.contract import ActionPayload
from mechbridge.referee.ids import request_digest
from mechbridge.referee.intake.messages import origin_of, speaker_of
from mechbridge.referee.intake.reading import read
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.services import Services
from mechbridge.rules import Refusal, dig, excerpt
from mechbridge.world import Activity, Document

MOST_OFFERED = 10
_MOST_REMEMBERED = 500
_HIGHEST_NUMBER = 10**12
_ONLY_ASKING = ("help", "pending", "odds", "forecast", "cancel-forecast", "recap")


@dataclass(slots=True)
class Backlog:
    """`cards` has each card's flags, by its message's id. `answered` has the status and number of the
    requests behind the latest cards, by digest."""

    cards: dict[str, Document] = field(default_factory=dict)
    highest_number: int = 0
    answered: dict[str, tuple[str, int]] = field(default_factory=dict)
    commands: list[tuple[Origin, Typed]] = field(default_factory=list)


def read_backlog(services: Services, messages: list[Document]) -> Backlog:
    """Only a GM's message counts as a card, so that a player cannot forge one."""
    backlog = Backlog()
    for message in sorted(messages, key=_timestamp):
        author, flags = message.get("author"), dig(message, "flags.mechbridge")
        if not isinstance(author, str) or author not in services.world.users or _is_forged(services, message):
            continue
        if isinstance(flags, dict) and services.people.is_gm(author):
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


def _is_forged(services: Services, message: Document) -> bool:
    """The author is the client's word. Who wrote to it last is the server's."""
    writer = dig(message, "_stats.lastModifiedBy", message["author"])
    return (
        writer != message["author"] and writer in services.world.users and not services.people.is_gm(writer)
    )


def _timestamp(message: Document) -> float:
    stamp = message.get("timestamp")
    return stamp if isinstance(stamp, int | float) else 0


async def offer_missed_commands(services: Services, commands: list[tuple[Origin, Typed]]) -> None:
    """On a first visit the whole log is history. Later, a command not heard before was typed while away."""
    journal = services.journal
    unheard = [(origin, typed) for origin, typed in commands if not journal.answer_to(origin)]
    missed = unheard[-MOST_OFFERED:] if journal.note("visited") else []
    left = [text for origin, typed in missed if (text := await _offer(services, origin, typed))]
    if missed and len(unheard) > len(missed):
        left.append(f"There were {len(unheard) - len(missed)} older ones too.")
    if left:
        await services.chat.warn_gm(
            "Typed while mechbridge was away", "These were not run. Type any that still matter again.", *left
        )
    if unheard:
        await journal.answered(origin for origin, _ in unheard if not journal.answer_to(origin))
    if not journal.note("visited"):
        await journal.keep_note("visited", True)


async def _offer(services: Services, origin: Origin, typed: Typed) -> str | None:
    """Offer an action to the GM. Of any other command that matters, return a line to tell them."""
    said = f"{services.people.name_of(typed.sender)} typed !{excerpt(typed.text, 120)}"
    try:
        payload = read(services.commands.understand(typed), services.resolver.action_names)
        if type(payload) is ActionPayload:
            await services.starter.start(origin, payload, f"While mechbridge was away, {said}. Run it now?")
        return None if type(payload) is ActionPayload or payload.action in _ONLY_ASKING else said
    except Refusal as refusal:
        return f"{said} ({refusal.reason})"
    except RulesetFailure:
        return said
