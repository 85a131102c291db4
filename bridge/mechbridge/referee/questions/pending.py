"""Keeps what waits from waiting unseen: the list, and a nudge when a turn passes."""

from dataclasses import replace

from mechbridge.cards import Card, Offer
from mechbridge.referee.chat import offers
from mechbridge.referee.chat.layout import gm_card
from mechbridge.referee.chat.summary import outcome_of
from mechbridge.referee.contract import Payload
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.referee.lifecycle import State
from mechbridge.referee.services import Services
from mechbridge.rules import Audience, Document, Line, listed
from mechbridge.rules.secrecy import reveal

_MOST_LISTED = 50


class PendingPayload(Payload):
    quiet: bool = False


async def listing(services: Services, origin: Origin, payload: PendingPayload) -> Document | None:
    sender = origin.sender
    if payload.quiet:
        services.people.require_gm(sender, "see the whole list")
        return {"waiting": [_described(services, each) for each in _listed(services)]}
    if services.people.is_gm(sender):
        asking = [record for _, record in sorted(services.waiting.asking.items())]
        await services.poster.redraw(asking[:_MOST_LISTED], revive=True)
        card = _for_gm(services, "Waiting" if asking else "Nothing is waiting", asking)
    else:
        seen = (
            each.as_players_see_it for each in _listed(services) if services.choices.sees_card(each, sender)
        )
        lines = [_for_player(services, sender, each) for each in seen if each.waits]
        card = Card(Audience.TABLE, "Waiting" if lines else "Nothing is waiting", lines)
    await services.chat.whisper(sender, card)
    return None


async def nudge(services: Services) -> None:
    """A turn has passed. Tell the GM of each prompt that others are stuck behind."""
    waiting = services.waiting
    if holding_up := [
        record for number, record in sorted(waiting.asking.items()) if waiting.stuck_behind(number)
    ]:
        await services.chat.whisper(None, _for_gm(services, "The fight is waiting for you", holding_up))


def _listed(services: Services) -> list[Record]:
    """Where there are too many, those that ask come before those that are only in line."""
    asking_first = sorted(
        services.waiting.actions.values(), key=lambda each: (each.state is State.QUEUED, each.number)
    )
    return sorted(asking_first[:_MOST_LISTED], key=lambda each: each.number)


def _described(services: Services, record: Record) -> Document:
    card = gm_card(record, whole=True)
    if record.state is State.QUEUED:
        card.buttons = offers.QUEUED_BUTTONS
    card.offers = [_naming(record, each) for each in card.offers]
    card.overrides = [_naming(record, each) for each in card.overrides]
    card.buttons = _naming(record, Offer("", card.buttons)).buttons
    return {
        **{name: getattr(record, name) for name in ("number", "uid", "revision")},
        "title": reveal(record.latest.resolution.title, Audience.GM),
        "state": "held" if record.state is State.AMENDING else record.status,
        "behind": record.behind if record.state is State.QUEUED else None,
        "html": services.chat.cards.draw(card),
    }


def _for_gm(services: Services, title: str, records: list[Record]) -> Card:
    card = Card(Audience.GM, title)
    for record in records[:_MOST_LISTED]:
        number, asked = record.number, record.question
        stuck = services.waiting.stuck_behind(number)
        label = f"#{number} {record.latest.resolution.title}"
        if stuck:
            label += f". Waiting behind it: {listed(f'#{each}' for each in stuck)}"
        is_open = not (asked or record.obstacle)
        decision = offers.decision(number, can_approve=is_open, can_edit=record.state is not State.OFFERED)
        command = f"!rule {number} {asked.key}=…" if asked else ""
        card.offers.append(_naming(record, Offer(label, decision.buttons, command, outcome_of(record))))
    return card


def _naming(record: Record, offer: Offer) -> Offer:
    """Buttons that are not on the action's own card must say which action they are for."""
    action = {name: str(getattr(record, name)) for name in ("number", "uid", "revision")}
    return replace(offer, buttons=[replace(each, data=each.data | action) for each in offer.buttons])


def _for_player(services: Services, user: str | None, record: Record) -> Line:
    text = f"#{record.number} {record.resolution.title}"
    if record.state is State.QUEUED:
        return Line("note", f"{text} (behind #{record.behind})")
    if services.choices.roll_of(record, user):
        return offers.command_line(f"!roll {record.number}", text)
    theirs = services.choices.of(record, user)
    return Line("note", f"{text} ({'you have a choice on its card' if theirs else 'the GM is deciding'})")
