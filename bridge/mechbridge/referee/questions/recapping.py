"""Sums up a combat, when it ends and when somebody asks."""

from dataclasses import asdict, dataclass

from mechbridge import odds
from mechbridge.cards import Card
from mechbridge.odds import PastAction, Recap, Work
from mechbridge.referee.contract import ScenePayload
from mechbridge.referee.ids import new_id
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.referee.long_work import Task
from mechbridge.referee.ports import StoredAction
from mechbridge.referee.services import Services
from mechbridge.rules import Audience, Board, Document, Refusal
from mechbridge.rules.pins import THE_GM
from mechbridge.rules.report import plain_lines

_NOTE = "last_combat"
#: So many actions in a row that are not a combat's are taken to mean that it had not begun.
_LONGEST_GAP = 500
_NO_COMBAT = Refusal(
    "There is no combat to recap. Only actions made while the combat tracker is running count.", "unknown"
)


@dataclass(frozen=True, slots=True)
class _Combat:
    """A combat that is reset keeps its id, so its actions are those with a sequence in these bounds."""

    id: str
    rounds: int = 0
    after: int = 0
    until: int = 2**53

    def has(self, stored: StoredAction) -> bool:
        return _combat_of(stored) == self.id and self.after < stored.sequence <= self.until


async def combat_ended(services: Services, combat: Document) -> None:
    last, journal = _last_ended(services), services.journal
    after = last.until if last and last.id == combat["_id"] else 0
    ended = _Combat(combat["_id"], combat.get("round") or 0, after, journal.sequence)
    if actions := _actions_of(services, ended):
        await journal.keep_note(_NOTE, asdict(ended))
        origin = Origin(None, new_id(), "notice")
        services.long_work.begin(origin, _task(services, origin, ended, actions))


async def recap(services: Services, origin: Origin, payload: ScenePayload) -> Task:
    moment = services.resolver.lookup(services.people.scene_for(origin.sender, payload.scene))("moment")
    latest = next(filter(None, map(_combat_of, services.journal.storage.actions())), "")
    last = _last_ended(services)
    running = [
        _as_it_stands(services, each, last) for each in ((moment or "").partition(".")[0], latest) if each
    ]
    for combat in (*running, last):
        if combat and (actions := _actions_of(services, combat)):
            return _task(services, origin, combat, actions)
    raise _NO_COMBAT


def _last_ended(services: Services) -> _Combat | None:
    noted = services.journal.note(_NOTE)
    return _Combat(**noted) if noted else None


def _as_it_stands(services: Services, id: str, last: _Combat | None) -> _Combat:
    rounds = services.world.combats.get(id, {}).get("round") or 0
    return _Combat(id, rounds, last.until if last and last.id == id else 0)


def _combat_of(stored: StoredAction) -> str:
    """Empty for an action that does not count."""
    return (stored.moment or "").partition(".")[0] if stored.stands else ""


def _actions_of(services: Services, combat: _Combat) -> list[StoredAction]:
    found, gap = [], 0
    for stored in services.journal.storage.actions():
        gap += 1
        if combat.has(stored):
            found.append(stored)
            gap = 0
        elif gap > _LONGEST_GAP or stored.sequence <= combat.after:
            break
    return found[::-1]


def _task(services: Services, origin: Origin, combat: _Combat, actions: list[StoredAction]) -> Task:
    chat, by_gm = services.chat, services.people.is_gm(origin.sender)

    async def post(recaps: tuple[Recap, Recap]) -> Document:
        public, whole = recaps
        table = Card(Audience.TABLE, "Recap", odds.recap_lines(public))
        gms = Card(Audience.GM, "Recap, with the GM's secrets", odds.recap_lines(whole))
        if public.actions:
            await chat.post(table, origin.whisper)
        if by_gm and plain_lines(gms.lines, Audience.GM) != plain_lines(table.lines, Audience.TABLE):
            await chat.whisper(None, gms)
        return odds.recap_data(whole, Audience.GM) if by_gm else odds.recap_data(public, Audience.TABLE)

    return Task("recap", _recaps(services, combat, actions, by_gm), post)


def _recaps(
    services: Services, combat: _Combat, actions: list[StoredAction], by_gm: bool
) -> Work[tuple[Recap, Recap]]:
    """The table's, and the GM's."""
    resolver, past = services.resolver, []
    for stored in actions:
        past.append(_as_past(services, services.journal.opened(stored)))
        yield
    board = Board(resolver.lookup(past[-1].request.scene), names=resolver.settings.own.names)
    games = odds.games_of(resolver.rulesets, resolver.settings)
    public = yield from odds.recap(games, board, past, Audience.TABLE, combat.rounds)
    if not (public.actions or by_gm):
        raise _NO_COMBAT
    return public, (yield from odds.recap(games, board, past, Audience.GM, combat.rounds))


def _as_past(services: Services, record: Record) -> PastAction:
    terms = record.terms
    return PastAction(
        record.ruleset,
        terms.request,
        record.resolution,
        services.resolver.lookup(terms.request.scene, record.inputs),
        round=int((record.moment or "").split(".")[1]),
        whispered=bool(record.origin.whisper),
        rulings=sum(pin.by == THE_GM for pin in terms.pins.values()) + len(terms.rerolls),
    )
