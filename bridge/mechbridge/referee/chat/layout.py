"""Decides what each of an action's two cards says, in each state of the action."""

from collections.abc import Mapping

from mechbridge.cards import Card, State, gm_additions, holds_secret
from mechbridge.referee.chat import offers
from mechbridge.referee.chat.moments import next_roll, open_choices
from mechbridge.referee.journal.record import Readers, Record
from mechbridge.rules import Audience, Line
from mechbridge.rules.steps import Taken

_ENDINGS = {"undone": "Undone by the GM.", "cancelled": "Cancelled. Nothing was changed."}


def cards_needed(record: Record, unseen_by_gm: bool) -> tuple[Readers, ...]:
    """A card that has been posted is kept up to date for good."""
    table = record.status in ("queued", "prompt", "applied")
    gm = record.status in ("offered", "prompt") or record.held is not None
    if record.status == "applied" and not gm:
        resolution = record.resolution
        secrets = holds_secret(resolution.title) or gm_additions(resolution.lines)
        gm = unseen_by_gm or bool(secrets) or any(map(offers.is_gm_choice, resolution.steps))
    wanted: dict[Readers, bool] = {"table": table, "gm": gm}
    return tuple(readers for readers, due in wanted.items() if due or readers in record.cards)


def dice_on_table(record: Record) -> list[Taken]:
    return record.resolution.steps if record.status in ("applied", "undone") else list(record.revealed)


def table_card(record: Record, turns: Mapping[str, int]) -> Card:
    card = _blank(record, Audience.TABLE)
    if record.status in ("applied", "undone"):
        card.lines = record.resolution.lines
        standing = {each.topic: each.on_card for each in record.terms.remarks}
        card.rulings = list(dict.fromkeys(filter(None, standing.values())))
    else:
        card.lines = [_revealed(taken) for taken in record.revealed]
    card.offers = [
        offers.choice(record.number, each, for_players=True) for each in open_choices(record, turns)
    ]
    if die := next_roll(record):
        card.offers.append(offers.own_roll(record.number, die))
    if record.status == "queued":
        card.notice, card.buttons = f"Waiting for action {record.behind}.", offers.QUEUED_BUTTONS
    elif record.waits:
        theirs = record.question is not None and record.question.owner is not None
        card.notice = "Waiting for an answer." if theirs else "The GM is deciding…"
    elif record.status == "applied":
        card.buttons = offers.APPLIED_BUTTONS
    return card


def gm_card(record: Record, unseen_by_gm: bool) -> Card:
    card = _blank(record, Audience.GM)
    resolution = record.latest.resolution
    if record.status == "offered":
        card.offers = [offers.decision(record.number, can_edit=False)]
    elif record.status == "queued":
        card.notice = f"Waiting for action {record.behind}."
    elif record.waits:
        _prompt(card, record)
    elif record.status in ("applied", "undone"):
        card.lines = resolution.lines if unseen_by_gm else gm_additions(resolution.lines)
    if record.status == "applied" and not record.held:
        card.offers = offers.gm_choices(record.number, resolution)
        card.notice = "" if card.lines or card.offers else "Applied."
        card.buttons = offers.APPLIED_BUTTONS
    return card


def _prompt(card: Card, record: Record) -> None:
    number, resolution = record.number, record.latest.resolution
    card.title, card.lines = resolution.title, resolution.lines
    if asked := record.question:
        card.notice = "Nothing lands until this is answered."
        card.offers = [
            offers.question(number, asked),
            offers.decision(number, can_approve=False, can_edit=False),
        ]
        return
    card.notice = record.reason or f"If you agree, this is what happens{' instead' if record.held else ''}."
    card.offers = [
        *offers.picks(number, resolution),
        *offers.gm_choices(number, resolution),
        offers.decision(number),
    ]
    card.overrides = offers.overrides(number, resolution.steps, hold=True)


def _blank(record: Record, audience: Audience) -> Card:
    state: State = "undone" if record.is_over else "waiting" if record.waits else "applied"
    notice = (record.reason or _ENDINGS.get(record.status, "")) if record.is_over else ""
    return Card(audience, record.resolution.title, (), record.ruleset, record.number, state, notice)


def _revealed(taken: Taken) -> Line:
    data = {"result": taken.label, "detail": "", "roll": taken.value, "table": ""}
    return Line("outcome", f"{taken.label}: {taken.value}", data=data)
