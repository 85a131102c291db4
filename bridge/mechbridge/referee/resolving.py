"""Runs the rulesets, under the settings in force, on the world as it is or as an action found it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mechbridge.lookup import Lookup
from mechbridge.referee.admitting import ruleset_for, rulesets_reading
from mechbridge.referee.blame import blaming
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Record, Remark, Terms
from mechbridge.rules import (
    Advice,
    Board,
    Document,
    Entry,
    Event,
    Fight,
    Option,
    Proposal,
    Refusal,
    Request,
    Ruleset,
    Unit,
    matches,
)
from mechbridge.rules.changes import Change
from mechbridge.rules.documents import Look
from mechbridge.rules.resolution import Resolution, changes_on, open_fight, resolve
from mechbridge.rules.steps import Chance
from mechbridge.settings import Settings
from mechbridge.world import World
from mechbridge.world.turns import Turns

TURNS_NOTE = "combats"
_MOST_IN_A_TURN = 50


@dataclass(frozen=True, slots=True)
class Outcome:
    """`terms` have their picks spelt as ids, and have lost the pins that no longer fit."""

    terms: Terms
    resolution: Resolution
    inputs: dict[str, Any]


class Resolver:
    def __init__(
        self, world: World, journal: Journal, rulesets: Mapping[str, Ruleset[Any]], settings: Settings
    ) -> None:
        self.world = world
        self.rulesets = rulesets
        self.settings = settings
        self.action_names = frozenset(name for each in rulesets.values() for name in each.action_named)
        self.turns = Turns(journal.note(TURNS_NOTE, {}))
        self._journal = journal

    def lookup(self, scene: str | None, recorded: Mapping[str, Any] | None = None) -> Lookup:
        return Lookup(self.world, scene, recorded, self.applied_in, self.turns)

    def board(self, scene: str | None, sender: str | None) -> Board:
        """The world as it is now, for a question whose answer goes to `sender` alone."""
        return Board(self.lookup(scene), sender, self.settings.own.names, private=True)

    def reading(self, units: Sequence[Unit]) -> list[Ruleset[Any]]:
        return rulesets_reading(self.rulesets, self.settings.own.ruleset, units)

    def ruleset_for(self, board: Board, action: str, units: Sequence[Unit]) -> Ruleset[Any]:
        return ruleset_for(self.rulesets, self.settings.own.ruleset, board, action, units)

    def ruleset_of(self, record: Record) -> Ruleset[Any]:
        ruleset = self.rulesets.get(record.ruleset)
        if ruleset is None or record.terms.request.action not in ruleset.action_named:
            raise Refusal(
                f"Action {record.number} needs the ruleset {record.ruleset}, which is gone.", "failed"
            )
        return ruleset

    def fight(self, ruleset: Ruleset[Any], request: Request, look: Look | None = None) -> Fight[Any]:
        """One with no dice, for a query, a menu or a notice."""
        board = Board(
            look or self.lookup(request.scene), request.sender, self.settings.own.names, private=True
        )
        return open_fight(ruleset, request, board, self.settings.of(ruleset.id))

    def notice(
        self, ruleset: Ruleset[Any], event: Event, request: Request, look: Look | None = None
    ) -> tuple[list[Change], list[Proposal | Advice]]:
        """The ruleset's tidying, and what it asks for."""
        # A sheet may be broken while somebody is editing it; its next action will say so.
        with suppress(Refusal), blaming(ruleset):
            fight = self.fight(ruleset, request, look)
            asked = list(ruleset.notice(event, fight)) if ruleset.notice else []
            return changes_on(fight.board), asked
        return [], []

    def resolve(self, record: Record, terms: Terms, lookup: Lookup, fresh: Collection[str] = ()) -> Outcome:
        """Resolve `terms` with the record's dice. The pins in `fresh` are refused if they do not fit."""
        ruleset, request = self.ruleset_of(record), terms.request
        board = Board(lookup, request.sender, self.settings.own.names)
        chance = Chance(bytes.fromhex(record.seed), terms.pins, terms.rerolls, fresh, record.revision > 0)
        with blaming(ruleset):
            if "settings" in lookup.seen:
                settings = ruleset.settings.model_validate(lookup.seen["settings"])
            else:
                settings = self.settings.of(ruleset.id)
                lookup.seen["settings"] = self.settings.recorded(ruleset.id)
            fight = open_fight(ruleset, request, board, settings, chance)
            resolution = resolve(ruleset.action_named[request.action], fight)
        lookup("moment")
        return Outcome(_as_taken(terms, resolution), resolution, lookup.seen)

    def as_it_was(self, record: Record, terms: Terms, fresh: Collection[str] = ()) -> Outcome:
        lookup = Lookup(
            self.world,
            terms.request.scene,
            record.inputs,
            partial(self.applied_in, before=record),
            self.turns,
        )
        return self.resolve(record, terms, lookup, fresh)

    def as_it_is(self, record: Record, terms: Terms, fresh: Collection[str] = ()) -> Outcome:
        """With the very weapon that was meant, whatever has been renamed or added since."""
        request = terms.request
        if record.inputs and request.weapon in (
            record.latest.terms.request.weapon,
            record.terms.request.weapon,
        ):
            terms = replace(terms, request=replace(request, weapon=self._same_weapon(record, request)))
        lookup = self.lookup(request.scene)
        outcome = self.resolve(record, terms, lookup, fresh)
        lookup("places")  # What the lookup has seen is the outcome's `inputs`.
        return outcome

    def weapons(self, record: Record, request: Request, look: Look | None = None) -> list[Option]:
        """What the acting unit could make this action with."""
        ruleset, entries = self.ruleset_of(record), list[Entry]()
        if not request.token or ruleset.action_named[request.action].subject != "weapon":
            return []
        with suppress(Refusal), blaming(ruleset):
            fight = self.fight(ruleset, Request("menu", request.scene, request.token), look)
            entries += ruleset.menu(fight) if ruleset.menu else ()
        found = {each.weapon: each.label for each in reversed(entries) if each.action == request.action}
        return [Option(weapon, label) for weapon, label in reversed(found.items()) if weapon]

    def has_lost_its_weapon(self, record: Record) -> bool:
        """Whether it has yet to land, and the weapon that was meant is no longer on the sheet."""
        try:
            if record.inputs and not record.stands and record.ruleset in self.rulesets:
                self._same_weapon(record, record.latest.terms.request)
        except Refusal:
            return True
        return False

    def _same_weapon(self, record: Record, request: Request) -> str | None:
        had = self.weapons(record, request, self.lookup(request.scene, record.inputs))
        meant = matches(request.weapon, had) if request.weapon else had
        if len(meant) > 1:  # The ruleset chose among them, and the title shows which.
            meant = [each for each in meant if each.name in record.latest.resolution.title]
        if len({each.name for each in meant}) != 1:
            return request.weapon
        has = self.weapons(record, request)
        if has and {each.id for each in has}.isdisjoint(each.id for each in meant):
            raise Refusal(f"{meant[0].name} is no longer on the sheet. Choose another weapon.", "unknown")
        return meant[0].id if len(meant) == 1 else request.weapon

    def applied_in(self, moment: str, before: Record | None = None) -> list[Document]:
        applied = self._journal.applied(_MOST_IN_A_TURN, moment)
        return as_earlier(each for each in applied if before is None or each.sequence < before.sequence)


def as_earlier(records: Iterable[Record]) -> list[Document]:
    """What a later action of the same turn may know of these."""
    return [
        {
            "number": record.number,
            "values": {taken.key: taken.value for taken in record.resolution.steps},
            **{
                name: getattr(record.terms.request, name) for name in ("action", "token", "weapon", "context")
            },
            "targets": list(record.terms.request.targets),
        }
        for record in records
    ]


def _as_taken(terms: Terms, resolution: Resolution) -> Terms:
    picks = {
        taken.key: replace(taken.pin, value=taken.value)
        for taken in resolution.steps
        if taken.pin and taken.options and taken.value is not None
    }
    if not (picks or resolution.dropped):
        return terms
    kept = {key: pin for key, pin in terms.pins.items() if key not in resolution.dropped}
    return replace(terms, pins=kept | picks).remarked(*(Remark("", topic=key) for key in resolution.dropped))
