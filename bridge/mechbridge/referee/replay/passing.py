"""Lets the turns between actions pass again in a replay, to see what they would now end or set off."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from mechbridge.referee.admitting import spoken
from mechbridge.referee.journal.delivery import Wish
from mechbridge.referee.journal.packing import alike
from mechbridge.referee.journal.record import Record
from mechbridge.referee.journal.turns import Turn
from mechbridge.referee.replay.what_if import noticed
from mechbridge.referee.resolving import Resolver
from mechbridge.rules import Board, Proposal
from mechbridge.rules.changes import Cell, Change
from mechbridge.rules.documents import Look
from mechbridge.rules.sandbox import Sandbox


class Passing:
    def __init__(self, resolver: Resolver, turns: Sequence[Turn]) -> None:
        self._resolver = resolver
        self._turns = turns
        self._to_come = deque(turns)
        self._missed: list[tuple[Turn, str, Proposal]] = []

    def until(self, record: Record | None) -> Iterator[Turn]:
        """The turns that have still to pass before this action, or before the present."""
        while self._to_come and (record is None or self._to_come[0].sequence < record.sequence):
            yield self._to_come.popleft()

    @property
    def writing(self) -> list[Turn]:
        """Those that have still to pass, and wrote something."""
        return [turn for turn in self._to_come if turn.written]

    def again(self, turn: Turn, was: Look, now: Look, changed: Collection[Cell]) -> Turn:
        """The turn with what it would now write. What the `changed` cells have no part in stays on record."""
        tidying, asked = self._noticed(turn, now)
        if not asked and alike(tidying, turn.written):
            return turn
        tidied_anyway, asked_anyway = self._noticed(turn, was)
        for ruleset, wish in asked:
            if isinstance(wish, Proposal) and (ruleset, wish) not in asked_anyway:
                self._missed.append((turn, ruleset, wish))
        differing = (
            each for each in (*tidying, *tidied_anyway) if (each in tidying) != (each in tidied_anyway)
        )
        cells = {*changed, *(each.cell for each in differing)}
        kept = [each for each in turn.written if each.cell not in cells]
        return replace(turn, written=[*kept, *(each for each in tidying if each.cell in cells)])

    def is_no_longer_due(self, record: Record, inputs: dict[str, Any]) -> bool:
        """Whether a turn set this action off, as it does a Heat Check, and with these inputs would not."""
        origin = record.origin
        turns = [turn for turn in self._turns if origin.channel == "notice" and turn.moment in str(origin.id)]

        def is_due(inputs: dict[str, Any]) -> bool:
            look = self._resolver.lookup(record.terms.request.scene, inputs)
            asked = (each for turn in turns for each in self._noticed(turn, look)[1])
            return any(f"{origin.id} ".startswith(f"{ruleset} {wish.id} ") for ruleset, wish in asked)

        return bool(turns) and not is_due(inputs) and (record.lapsed or is_due(record.inputs))

    def overdue(self, cause: int, writes: Sequence[Change]) -> Iterator[Wish]:
        """Offers of what the turns would have set off, if it is still due after these writes. Each once."""
        offered = set()
        for turn, ruleset, wish in self._missed:
            if (turn.unit, wish.request.action) in offered:
                continue
            view = Sandbox(self._resolver.lookup(turn.scene))
            view.apply(writes)
            if (ruleset, wish) in self._noticed(turn, view)[1]:
                offered.add((turn.unit, wish.request.action))
                what = f"{spoken(wish.request.action).title()} for {Board(view).unit(turn.unit)}"
                why = f"With action {cause} changed, {what} fell due in a turn that has passed."
                yield ruleset, replace(wish, offer=f"{why} {wish.offer or 'Do it now?'}")

    def _noticed(self, turn: Turn, look: Look) -> tuple[list[Change], list[Wish]]:
        return noticed(self._resolver, turn.event, turn.unit, turn.scene, look)
