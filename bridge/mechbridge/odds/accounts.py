"""What a combat came to, for each unit in it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mechbridge.rules import Audience, Board, Harm, Request, Unit, Vitals
from mechbridge.rules.documents import Look
from mechbridge.rules.resolution import Resolution
from mechbridge.rules.tally import Mark

from .charts import points_of
from .game import Game, loss_in
from .walking import Work


@dataclass(frozen=True, slots=True)
class PastAction:
    """An action that stands. `look` is the world as it was. A `whispered` one was not the table's."""

    ruleset: str
    request: Request
    resolution: Resolution
    look: Look
    round: int
    whispered: bool = False
    rulings: int = 0


@dataclass(slots=True)
class Account:
    """One unit's fight. `dealt` and `taken` are by what they count, such as "SP"."""

    name: str
    in_party: bool
    token: str | None
    dealt: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    shots: int = 0
    hits: int = 0
    crits: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    rulings: int = 0
    fate: str = ""
    repairs: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Recap:
    rounds: int
    actions: int
    accounts: list[Account]


def recap(
    games: Mapping[str, Game],
    board: Board,
    actions: Sequence[PastAction],
    audience: Audience,
    rounds: int = 0,
) -> Work[Recap]:
    """As `audience` may know it, with `board` as the world is now. A combat may outlast its last action."""
    ledger = _Ledger(games, board, audience)
    seen = [past for past in actions if audience is Audience.GM or not past.whispered]
    for past in seen:
        yield
        ledger.enter(past)
    accounts = sorted(ledger.closed(), key=lambda account: not account.in_party)
    return Recap(max([rounds, *(past.round for past in seen)]), len(seen), accounts)


@dataclass(slots=True)
class _Page:
    unit: Unit
    game: Game | None
    account: Account
    present: bool
    harm: Harm = Harm.NONE


class _Ledger:
    def __init__(self, games: Mapping[str, Game], board: Board, audience: Audience) -> None:
        self._games = games
        self._board = board
        self._audience = audience
        self._pages: dict[str, _Page] = {}

    def enter(self, past: PastAction) -> None:
        resolution, then = past.resolution, Board(past.look, names=self._board.names)
        pages = {uuid: page for uuid in resolution.units if (page := self._page(uuid, past, then))}
        acting = pages.get(resolution.units[0]) if past.request.token else None
        for mark in (*resolution.marks, *self._untallied_damage(past, pages)):
            if mark.unit in pages:
                self._mark(mark, pages[mark.unit], acting)
        for uuid, harm in resolution.stakes.harm.items():
            if uuid in pages:
                pages[uuid].harm = max(pages[uuid].harm, harm)
        if chiefly := acting or next(iter(pages.values()), None):
            chiefly.account.rulings += past.rulings

    def _page(self, uuid: str, past: PastAction, then: Board) -> _Page | None:
        """None for a unit that was, or now is, hidden from this audience."""
        now, before = self._board.unit(uuid), _as_it_was(uuid, past, then)
        unit = now if now and (now.token or not before) else before
        if unit is None:
            return None
        if self._audience is not Audience.GM and any(each and each.hidden for each in (unit, before)):
            return None
        if uuid not in self._pages:
            account = Account(str(unit), bool(unit.owners), unit.id if unit.token else None)
            self._pages[uuid] = _Page(now or unit, self._games.get(past.ruleset), account, now is not None)
        return self._pages[uuid]

    def _untallied_damage(self, past: PastAction, pages: Mapping[str, _Page]) -> Iterator[Mark]:
        """Where the ruleset tallies none, the loss of health: which for an NPC is the GM's to know."""
        tallied = {mark.unit for mark in past.resolution.marks if mark.kind == "damage"}
        for uuid, page in pages.items():
            struck = uuid in past.resolution.stakes.harm or page.unit.id in past.request.targets
            if uuid in tallied or not struck:
                continue
            loss = loss_in(past.resolution.changes, uuid, page.game.gauge(page.unit) if page.game else None)
            if loss and loss.points:
                yield Mark("damage", uuid, loss.label, page.unit.figures_known_to, loss.points)

    def _mark(self, mark: Mark, page: _Page, acting: _Page | None) -> None:
        if mark.audience > self._audience:
            return
        account = page.account
        if mark.kind == "crit":
            account.crits.append(mark.name)
        elif mark.kind == "lost":
            account.lost.append(mark.name)
        elif mark.kind == "damage" and mark.amount:
            account.taken[mark.name] += mark.amount
            if acting and acting is not page and page.unit.uuid not in _crew_of(acting):
                acting.account.dealt[mark.name] += mark.amount
        elif mark.kind in ("hit", "miss") and acting:
            acting.account.shots += 1
            acting.account.hits += mark.kind == "hit"

    def closed(self) -> Iterable[Account]:
        for page in self._pages.values():
            vitals = page.game.vitals(page.unit, rehearsal=False) if page.game and page.present else None
            if vitals:
                down, dead = vitals.down, vitals.dead or (vitals.down and page.harm is Harm.DEAD)
            else:
                down, dead = page.harm >= Harm.DOWN, page.harm is Harm.DEAD
            page.account.fate = "dead" if dead else "down" if down else ""
            if vitals and page.account.in_party and not dead:
                page.account.repairs = _repairs(vitals)
            yield page.account


def _as_it_was(uuid: str, past: PastAction, then: Board) -> Unit | None:
    named = (then.unit(each) for each in (past.request.token, *past.request.targets) if each)
    return next((unit for unit in named if unit and unit.uuid == uuid), None) or then.unit(uuid)


def _crew_of(page: _Page) -> list[str]:
    gauge = page.game.gauge(page.unit) if page.game else None
    return [member.uuid for member in gauge.crew] if gauge else []


def _repairs(vitals: Vitals) -> list[str]:
    lacking = vitals.maximum - vitals.left
    return [*[points_of(lacking, vitals.label)] * (lacking > 0), *vitals.repairs]
