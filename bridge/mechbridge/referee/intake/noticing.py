"""Tells the rulesets what happens in the world, and does what they ask in return."""

from collections.abc import Iterable
from typing import Any

from mechbridge import rules
from mechbridge.referee.blame import RulesetFailure
from mechbridge.referee.intake.messages import origin_of, speaker_of
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.journal.turns import TurnEvent
from mechbridge.referee.services import Services
from mechbridge.referee.waiting import DiceRolling
from mechbridge.rules import Advice, Proposal, Request, Ruleset, Unit
from mechbridge.rules.changes import Change
from mechbridge.world import ActorChanged, MessagePosted, TokenChanged

#: A ruleset, its tidying, and what it asks for.
_Answer = tuple[Ruleset[Any], list[Change], list[Proposal | Advice]]


class Noticer:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._world, self._people, self._resolver = services.world, services.people, services.resolver

    async def sheet_edited(self, event: ActorChanged) -> None:
        self._services.waiting.touch([event.uuid])
        self._services.choices.recheck(
            event.uuid, items=event.before.get("items") != event.after.get("items")
        )
        edit, scene = rules.SheetEdited(event.before, event.after), self._scene_of(event.uuid, event.user)
        if unit := self._resolver.board(scene, event.user).unit(event.uuid):
            await self._do_as_asked(await self._tell_of_unit(edit, unit, event.user, scene))

    async def token_changed(self, event: TokenChanged) -> None:
        """Any token may have moved into a blast's reach, so every prompt is looked at."""
        self._services.waiting.stir(self._services.waiting.asking.values())

    async def message_posted(self, event: MessagePosted) -> None:
        speaker = speaker_of(event.message)
        scene = self._people.likeliest_scene(speaker.get("scene"), self._world.activity(event.user).scene)
        board = self._resolver.board(scene, event.user)
        unit = board.unit(str(speaker.get("token"))) or board.unit(f"Actor.{speaker.get('actor')}")
        request = Request("notice", scene, unit.id if unit else None, sender=event.user)
        posted, origin = rules.MessagePosted(event.message), origin_of(event.message, event.user)
        await self._do_as_asked(await self._tell(self._resolver.rulesets.values(), posted, request), origin)

    async def turn_passed(self, event: TurnEvent, uuid: str, scene: str | None, time: float) -> None:
        scene = scene if scene in self._world.scenes else self._scene_of(uuid, None)
        board = self._resolver.board(scene, None)
        if unit := board.unit(uuid):
            answers = await self._tell_of_unit(event, unit, None, scene)
            written = [change for _, tidying, _ in answers for change in tidying]
            await self._services.journal.keep_turn(event, uuid, scene, board.look("moment"), written, time)
            await self._do_as_asked(answers, at_once=True)

    async def _tell_of_unit(
        self, event: rules.Event, unit: Unit, user: str | None, scene: str | None
    ) -> list[_Answer]:
        request = Request("notice", scene, unit.id, sender=user)
        return await self._tell(self._resolver.reading([unit]), event, request)

    def _scene_of(self, uuid: str, user: str | None) -> str | None:
        """Where the actor has a token, by preference the scene that the user is looking at."""
        if uuid.startswith("Scene."):
            return uuid.split(".")[1]
        viewed = self._people.scene_for(user)
        scenes = dict.fromkeys([viewed, self._people.scene_for(None), *self._world.scenes])
        return next((scene for scene in scenes if self._resolver.lookup(scene)("token_of", uuid)), viewed)

    async def _tell(
        self, rulesets: Iterable[Ruleset[Any]], event: rules.Event, request: Request
    ) -> list[_Answer]:
        answers = []
        for ruleset in (each for each in rulesets if each.notice):
            try:
                answers.append((ruleset, *self._resolver.notice(ruleset, event, request)))
            except RulesetFailure as failure:
                await self._services.chat.report_fault(failure)
        return answers

    async def _do_as_asked(
        self, answers: Iterable[_Answer], message: Origin | None = None, *, at_once: bool = False
    ) -> None:
        services = self._services
        for ruleset, tidying, asked in answers:
            try:
                await services.deliverer.tidy(tidying)
                for each in asked:
                    try:
                        await services.starter.grant(ruleset, each, message)
                    except DiceRolling:
                        if not at_once:
                            raise
                        await services.land_dice()
                        await services.starter.grant(ruleset, each, message)
            except RulesetFailure as failure:
                await services.chat.report_fault(failure)
