"""Shows the GM's editor the inside of an action, as it is or as a ruling would make it."""

from dataclasses import asdict, replace

from mechbridge.referee.chat.layout import gm_card
from mechbridge.referee.chat.speaking import status_of
from mechbridge.referee.contract import RulingPayload
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.referee.lifecycle import Move
from mechbridge.referee.resolving import Resolver
from mechbridge.referee.services import Services
from mechbridge.rules import Audience, Document, Refusal, matches
from mechbridge.rules.secrecy import reveal


class InspectPayload(RulingPayload):
    """A class of its own, so that it is not taken for a ruling."""


async def inspect(services: Services, origin: Origin, payload: InspectPayload) -> Document:
    return _inside(services.resolver, services.numbers.meant(payload.action, payload.number, origin.sender))


def preview(services: Services, origin: Origin, payload: RulingPayload) -> None:
    if payload.action != "rule":
        raise Refusal(
            f"Only rule can be previewed. To see what {payload.action} would do, add hold.", "invalid"
        )
    record, draft, unused = services.rulings.preview(origin.sender, payload)
    held = record.after(Move.ASK, held=draft)
    card = replace(gm_card(held, whole=True), notice="", offers=[], overrides=())
    data = _inside(services.resolver, held) | {
        "status": status_of(record),
        "html": services.chat.cards.draw(card),
    }
    services.chat.reply(origin, "ready", data=data, unused=unused)


def _inside(resolver: Resolver, record: Record) -> Document:
    latest = record.latest
    request = latest.terms.request
    weapons = resolver.weapons(record, request) if record.ruleset in resolver.rulesets else []
    weapon = None if resolver.has_lost_its_weapon(record) else request.weapon
    used = matches(weapon or "", weapons)
    return {
        "title": _told(latest.resolution.title),
        "status": status_of(record),
        **{name: getattr(record, name) for name in ("uid", "revision")},
        **{name: getattr(request, name) for name in ("scene", "token", "targets")},
        "weapon": used[0].id if len(used) == 1 else weapon,
        "weapons": [asdict(each) | {"name": _told(each.name)} for each in weapons],
        "steps": [
            {name: getattr(taken, name) for name in ("key", "kind", "value", "bounds")}
            | {"label": _told(taken.label), "pinned": taken.pin is not None}
            | {"options": [{"id": option.id, "name": _told(option.name)} for option in taken.options]}
            for taken in latest.resolution.steps
        ],
    }


def _told(text: str) -> str:
    return reveal(text, Audience.GM)
