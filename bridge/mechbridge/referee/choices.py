"""What belongs to players: the choices still open to them, and the die that is theirs to roll.

A choice on an applied action closes when its unit's next turn begins, at the end of its combat, at a rest,
and when the item or the pool that it would use is gone.
"""

from collections.abc import Collection, Iterator

from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Record
from mechbridge.referee.lifecycle import State
from mechbridge.referee.people import People
from mechbridge.referee.resolving import Resolver
from mechbridge.referee.using_up import without_lost_items, without_spent
from mechbridge.rules import Audience
from mechbridge.rules.steps import Taken

#: The buttons of older cards are left as they are. Pressing one that has closed is still refused.
_MOST_WATCHED = 60


class Choices:
    def __init__(self, journal: Journal, people: People, resolver: Resolver) -> None:
        self._journal = journal
        self._people = people
        self._resolver = resolver
        #: For each unit, the journal's sequence when its choices last closed.
        self._closed_at: dict[str, int] = journal.note("turns", {})
        #: The latest applied actions that offer a choice, each with what its items allow and its card shows.
        self._watched: dict[int, tuple[Record, list[Taken], list[Taken]]] = {}
        self._refitted: set[str] = set()
        self._is_stale = False
        for record in journal.applied(_MOST_WATCHED):
            self.watch(record)

    def open(self, record: Record) -> list[Taken]:
        """The choices that a unit's owner may still make, as far as the action's own state tells."""
        record = record.as_players_see_it
        unmade = [
            taken
            for taken in record.resolution.steps
            if taken.kind == "choice" and taken.owner and not taken.pin and taken.audience is Audience.TABLE
        ]
        if not unmade or record.obstacle:
            return []
        if record.state is State.APPLIED and not self._combat_is_over(record):
            unmade = [each for each in unmade if record.sequence > self._closed_at.get(each.owner or "", 0)]
            return [each for each in unmade if not (each.key in record.declined or _passed_up(record, each))]
        return _while_the_gm_decides(record, unmade) if record.state is State.PROMPT else []

    def shown(self, record: Record) -> list[Taken]:
        """Those that its card offers."""
        if (asked := record.as_players_see_it.question) and record.state is State.AMENDING:
            return [asked] if asked.owner and asked.audience is Audience.TABLE else []
        if not record.stands:
            return self.open(record)
        allowed = without_lost_items(self._resolver, record, self.open(record))
        return without_spent(self._resolver.world, record, allowed)

    def of(self, record: Record, user: str | None) -> list[Taken]:
        return [taken for taken in self.shown(record) if self._is_for(record, taken, user)]

    def roll_of(self, record: Record, user: str | None) -> Taken | None:
        die = next_roll(record)
        return die if die and self._is_for(record, die, user) else None

    def sees_card(self, record: Record, user: str | None) -> bool:
        whisper = record.origin.whisper
        return self._people.is_gm(user) or (
            record.state is not State.OFFERED and (not whisper or user in whisper)
        )

    def watch(self, record: Record) -> None:
        ruleset = self._resolver.rulesets.get(record.ruleset)
        action = ruleset and ruleset.action_named.get(record.terms.request.action)
        if record.stands and action and action.rest:
            self.close(record.resolution.units, record.sequence - 1)
        self._watched.pop(record.number, None)
        if record.stands and (still_open := self.open(record)):
            allowed = without_lost_items(self._resolver, record, still_open)
            shown = without_spent(self._resolver.world, record, allowed)
            self._watched[record.number] = record, allowed, shown
            if len(self._watched) > _MOST_WATCHED:
                del self._watched[next(iter(self._watched))]

    def close(self, units: Collection[str], until: int | None = None) -> None:
        """Close the choices of these units on every action so far, or `until` that sequence."""
        until = self._journal.sequence if until is None else until
        kept = {unit: at for unit, at in self._closed_at.items() if self._resolver.world.actor(unit)}
        self._closed_at = kept | {unit: max(until, kept.get(unit, 0)) for unit in units}
        self._journal.note_later("turns", self._closed_at)
        self._is_stale = True

    def recheck(self, unit: str, *, items: bool) -> None:
        """One of the unit's pools may be used up or refilled, and with `items` one of those has changed."""
        self._is_stale = True
        if items:
            self._refitted.add(unit)

    def outdated(self) -> Iterator[Record]:
        """The actions whose cards no longer offer what is open."""
        if not self._is_stale:
            return
        refitted, self._refitted, self._is_stale = self._refitted, set(), False
        for record, allowed, shown in list(self._watched.values()):
            still_open = self.open(record)
            if any(each.owner in refitted for each in still_open):
                allowed = without_lost_items(self._resolver, record, still_open)
            left = [each for each in allowed if any(each.key == other.key for other in still_open)]
            now = without_spent(self._resolver.world, record, left)
            self._watched[record.number] = record, allowed, now
            if now != shown:
                yield record

    def _combat_is_over(self, record: Record) -> bool:
        if record.moment is None:
            return False
        running = self._resolver.turns.running(self._resolver.world.combats)
        return all(each["_id"] != record.moment.partition(".")[0] for each in running)

    def _is_for(self, record: Record, step: Taken, user: str | None) -> bool:
        """A card that somebody cannot see offers them nothing, or they could probe it for the dice."""
        return self._people.owns(user, step.owner) and self.sees_card(record, user)


def _while_the_gm_decides(record: Record, unmade: list[Taken]) -> list[Taken]:
    """Only the reactions of units about to be harmed, up to the first die that an owner rolls: any other
    choice would give the outcome away."""
    resolution = record.resolution
    if record.question:
        return [taken for taken in unmade if taken is record.question]
    die = next_roll(record)
    ahead = resolution.steps[: resolution.steps.index(die)] if die else resolution.steps
    reactions = [taken for taken in unmade if taken.owner in resolution.stakes.harm and taken in ahead]
    return [taken for taken in reactions if not _passed_up(record, taken)]


def _passed_up(record: Record, choice: Taken) -> bool:
    """Whether its owner has gone on to roll."""
    if not record.revealed:
        return False
    steps = record.resolution.steps
    return any(
        each.owner == choice.owner and _is_revealed(record, each) for each in steps[steps.index(choice) :]
    )


def _is_revealed(record: Record, die: Taken) -> bool:
    return any((shown.key, shown.owner) == (die.key, die.owner) for shown in record.revealed)


def next_roll(record: Record) -> Taken | None:
    """The next die that an owner may show the table while the GM decides."""
    record = record.as_players_see_it
    if record.state is not State.PROMPT or record.resolution.question or record.obstacle:
        return None
    dice = (taken for taken in record.resolution.steps if taken.kind == "roll" and taken.owner)
    return next(
        (die for die in dice if die.audience is Audience.TABLE and not _is_revealed(record, die)), None
    )
