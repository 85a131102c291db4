"""Plays out what each move of the combat tracker comes to, one turn's start or end at a time."""

from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from mechbridge import rules
from mechbridge.referee.jobs import Job
from mechbridge.referee.questions import pending, recapping
from mechbridge.referee.resolving import TURNS_NOTE
from mechbridge.referee.services import Services
from mechbridge.referee.waiting import DiceRolling
from mechbridge.world import CombatChanged, Document
from mechbridge.world.turns import Beat, fights_in, uuid_of

_MOST_IN_A_TURN = 50
_EVENTS: dict[str, Callable[[str], rules.Event]] = {
    "start": rules.TurnStarted,
    "again": rules.TurnStarted,
    "end": rules.TurnEnded,
    "over": rules.CombatEnded,
}

#: Tells the rulesets of an event: the unit's uuid, who caused it, and the scene.
Tell = Callable[[rules.Event, str, str | None, str | None], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class _Due:
    job: Job
    unit: str = ""


class Tracker:
    def __init__(self, services: Services, tell: Tell) -> None:
        self._services, self._tell = services, tell
        self._world, self._turns = services.world, services.resolver.turns
        self._due: deque[_Due] = deque()

    async def combat_changed(self, event: CombatChanged) -> None:
        services, combat = self._services, event.before or event.after or {}
        moved, known = self._turns.last_moved(combat), self._turns.as_stored()
        beats = self._turns.follow(event.before, event.after)
        has_ended = bool((event.before or {}).get("round") and not (event.after or {}).get("round"))
        # A unit with two places in the order has two turns, but its combat ends once.
        told = {
            (uuid, beat.kind, beat.moment): _Due(partial(self._play, beat, combat, uuid), uuid)
            for beat in beats
            if (uuid := uuid_of(self._world, combat, beat.combatant))
        }
        due = [
            each for each in told.values() if not (has_ended and self._has_moved_on(each.unit, combat, moved))
        ]
        self._due += due
        if has_ended and (due or not told):
            self._due.append(_Due(partial(recapping.combat_ended, services, combat)))
        elif beats and not has_ended:
            self._due.append(_Due(partial(pending.nudge, services)))
        # A prompt may have read whose turn it is.
        services.waiting.stir(services.waiting.asking.values())
        if (stored := self._turns.as_stored()) != known:
            await services.journal.keep_note(TURNS_NOTE, stored)
        await self._play_out()

    def _has_moved_on(self, uuid: str, ended: Document, moved: tuple[float, ...]) -> bool:
        """To delete a forgotten encounter must not end the fight for a unit that is in a later one."""
        others = (each for each in self._world.combats.values() if each["_id"] != ended["_id"])
        return any(
            each.get("round") and self._turns.last_moved(each) > moved and fights_in(self._world, each, uuid)
            for each in others
        )

    async def _play_out(self) -> None:
        """Dice in the air belong to an earlier turn, whose Burn or Heat the next must be able to see."""
        while self._due:
            units = {each.unit for each in self._due if each.unit}
            due = self._due.popleft()
            try:
                self._services.waiting.wait_for_dice(units)
                await due.job()
            except DiceRolling:
                self._due.appendleft(due)
                self._services.waiting.put_off.append(self._play_out)
                return

    async def _play(self, beat: Beat, combat: Document, uuid: str) -> None:
        if beat.kind == "again" and self._has_acted(beat, uuid):
            return
        if beat.kind == "start":
            await self._services.choices.close([uuid])
        scene = beat.combatant.get("sceneId") or combat.get("scene")
        await self._tell(_EVENTS[beat.kind](beat.moment), uuid, None, scene)
        if beat.kind == "over":
            await self._services.choices.close([uuid])

    def _has_acted(self, beat: Beat, uuid: str) -> bool:
        """Then its turn is taken up where it was left: to start it again would undo what it did, unasked."""
        standing = self._services.journal.applied(_MOST_IN_A_TURN, beat.moment)
        own = (beat.combatant.get("tokenId") or uuid, uuid)
        return any(each.terms.request.token in own for each in standing)
