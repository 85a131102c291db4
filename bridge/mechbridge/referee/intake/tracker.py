"""Plays out what each move of the combat tracker comes to, one turn's start or end at a time."""

from collections import deque
from functools import partial

from mechbridge.referee.intake.noticing import Noticer
from mechbridge.referee.jobs import Job
from mechbridge.referee.journal.turns import EVENTS
from mechbridge.referee.questions import pending, recapping
from mechbridge.referee.resolving import TURNS_NOTE
from mechbridge.referee.services import Services
from mechbridge.world import CombatChanged, Document
from mechbridge.world.turns import Beat, fights_in, last_changed, position_of, uuid_of

_MOST_IN_A_TURN = 50
_KINDS = {"start": "started", "again": "started", "end": "ended", "over": "over"}


class Tracker:
    """A turn never waits for 3D dice. They land at once, since the next turn must see their Burn or Heat."""

    def __init__(self, services: Services, noticer: Noticer) -> None:
        self._services, self._noticer = services, noticer
        self._world, self._turns = services.world, services.resolver.turns
        #: What a failure leaves here is played at the next move.
        self._due: deque[Job] = deque()

    def hear(self, event: CombatChanged) -> None:
        self._turns.unfollowed.append(event)
        self._services.jobs.add(self._follow)

    async def _follow(self) -> None:
        services, event = self._services, self._turns.unfollowed[0]
        before, after = event.before or {}, event.after or {}
        if services.deliverer.rolling and position_of(before) != position_of(after):
            # The requests that those dice have put off were made before this move.
            services.waiting.put_off.append(self._follow)
            await services.land_dice()
            return
        self._turns.unfollowed.popleft()
        combat, has_ended = before or after, bool(before.get("round") and not after.get("round"))
        moved, known = self._turns.last_moved(combat), self._turns.as_stored()
        beats = self._turns.follow(event.before, event.after)
        time = last_changed(after) if after else last_changed(before) + 1  # A deletion bears no time.
        # A unit with two places in the order has two turns, but its combat ends once.
        told = {
            (uuid, beat.kind, beat.moment): partial(self._play, beat, combat, uuid, time)
            for beat in beats
            if (uuid := uuid_of(self._world, combat, beat.combatant))
        }
        due = [
            job for key, job in told.items() if not (has_ended and self._has_moved_on(key[0], combat, moved))
        ]
        self._due += due
        if has_ended and (due or not told):
            self._due.append(partial(recapping.combat_ended, services, combat))
        elif beats and not has_ended:
            self._due.append(partial(pending.nudge, services))
        # A prompt may have read whose turn it is.
        services.waiting.stir(services.waiting.asking.values())
        if (stored := self._turns.as_stored()) != known:
            await services.journal.keep_note(TURNS_NOTE, stored)
        while self._due:
            await self._due.popleft()()

    def _has_moved_on(self, uuid: str, ended: Document, moved: tuple[float, ...]) -> bool:
        """To delete a forgotten encounter must not end the fight for a unit that is in a later one."""
        others = (each for each in self._world.combats.values() if each["_id"] != ended["_id"])
        return any(
            each.get("round") and self._turns.last_moved(each) > moved and fights_in(self._world, each, uuid)
            for each in others
        )

    async def _play(self, beat: Beat, combat: Document, uuid: str, time: float) -> None:
        services = self._services
        if services.waiting.has_dice_rolling(uuid):
            await services.land_dice()
        if beat.kind == "again" and self._has_acted(beat, uuid):
            return
        if beat.kind == "start":
            services.choices.close([uuid])
        scene = beat.combatant.get("sceneId") or combat.get("scene")
        await self._noticer.turn_passed(EVENTS[_KINDS[beat.kind]](beat.moment), uuid, scene, time)
        if beat.kind == "over":
            services.choices.close([uuid])

    def _has_acted(self, beat: Beat, uuid: str) -> bool:
        """Then its turn is taken up where it was left: to start it again would undo what it did, unasked."""
        standing = self._services.journal.applied(_MOST_IN_A_TURN, beat.moment)
        own = (beat.combatant.get("tokenId") or uuid, uuid)
        return any(each.terms.request.token in own for each in standing)
