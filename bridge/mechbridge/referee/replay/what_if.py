"""Asks the rulesets what they would make of an event, in a world that is not yet or no longer so."""

from mechbridge.referee.journal.delivery import Wish
from mechbridge.referee.resolving import Resolver
from mechbridge.rules import Board, Event, Request
from mechbridge.rules.changes import Change
from mechbridge.rules.documents import Look


def noticed(
    resolver: Resolver, event: Event, uuid: str, scene: str | None, look: Look
) -> tuple[list[Change], list[Wish]]:
    """What the rulesets of the actor `uuid` would tidy, and what they would ask for. Nothing is done."""
    tidying, asked = list[Change](), list[Wish]()
    if unit := Board(look).unit(uuid):
        for ruleset in resolver.reading([unit]):
            changes, wishes = resolver.notice(ruleset, event, Request("notice", scene, unit.id), look)
            tidying += changes
            asked += [(ruleset.id, each) for each in wishes]
    return tidying, asked
