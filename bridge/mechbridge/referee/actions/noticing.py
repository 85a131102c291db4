"""Tells the rulesets what happens in the world, and does what they ask in return."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from mechbridge import rules
from mechbridge.foundry import ActorChanged, CombatChanged, MessagePosted
from mechbridge.referee.actions.acting import Actions
from mechbridge.referee.actions.judging import RulesetFailure, blaming, readers
from mechbridge.referee.chat.messages import origin_of, speaker_of
from mechbridge.referee.chat.moments import open_choices
from mechbridge.referee.chat.posting import card_writes
from mechbridge.referee.chat.replies import refuse
from mechbridge.referee.delivery.courier import Courier
from mechbridge.referee.delivery.parcels import new_id
from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.turns import acting, has_advanced, moment_of
from mechbridge.referee.window import uuid_of
from mechbridge.rules import Advice, Proposal, Refusal, Request, Ruleset
from mechbridge.rules.resolution import changes_on, open_fight

_MOST_CARDS_CLOSED = 60


class Noticer:
    def __init__(self, desk: Desk, courier: Courier, actions: Actions) -> None:
        self._desk = desk
        self._courier = courier
        self._actions = actions

    async def sheet_edited(self, event: ActorChanged) -> None:
        await self._tell_of_unit(rules.SheetEdited(event.before, event.after), event.uuid, event.user)

    async def message_posted(self, event: MessagePosted) -> None:
        desk, speaker = self._desk, speaker_of(event.message)
        scene = desk.likeliest_scene(speaker.get("scene"), desk.world.activity(event.user).scene)
        board = desk.board(scene, event.user)
        unit = board.unit(str(speaker.get("token"))) or board.unit(f"Actor.{speaker.get('actor')}")
        request = Request("notice", scene, unit.id if unit else None, sender=event.user)
        await self._tell(
            desk.rulesets.values(),
            rules.MessagePosted(event.message),
            request,
            origin_of(event.message, event.user),
        )

    async def combat_changed(self, event: CombatChanged) -> None:
        before, after, world = event.before, event.after, self._desk.world
        if not (before and after and has_advanced(before, after)):
            return
        ending, starting = acting(before) or {}, acting(after) or {}
        last, next_ = uuid_of(world, before, ending), uuid_of(world, after, starting)
        # What is still in the air belongs to the turn that ends: its Burn or its Heat must be there to see.
        self._courier.wait_for_dice([uuid for uuid in (last, next_) if uuid])
        if last:
            await self._tell_of_unit(rules.TurnEnded(moment_of(before)), last, None, ending.get("sceneId"))
        if next_:
            await self._close_choices(next_)
            await self._tell_of_unit(
                rules.TurnStarted(moment_of(after)), next_, None, starting.get("sceneId")
            )

    async def _close_choices(self, uuid: str) -> None:
        """A choice stays open until its unit's next turn. The cards then lose their buttons."""
        desk = self._desk
        recent = desk.journal.applied_since(desk.turns.get(uuid, 0), _MOST_CARDS_CLOSED)
        closing = [
            each for each in recent if any(step.owner == uuid for step in open_choices(each, desk.turns))
        ]
        desk.turns = {unit: mark for unit, mark in desk.turns.items() if desk.world.actor(unit)}
        desk.turns[uuid] = desk.journal.sequence
        desk.journal.keep_note("turns", desk.turns)
        for record in closing:
            # Nothing waits on this: a card that keeps its buttons, or is gone, does no harm.
            desk.link.write(card_writes(desk, record, record, record.cards)["table"])

    async def _tell_of_unit(
        self, event: rules.Event, uuid: str, user: str | None, scene: str | None = None
    ) -> None:
        desk = self._desk
        scene = scene if scene in desk.world.scenes else self._scene_of(uuid, user)
        if unit := desk.board(scene, user).unit(uuid):
            reading = readers(desk.rulesets, desk.settings.own.ruleset, [unit])
            await self._tell(reading, event, Request("notice", scene, unit.id, sender=user), None)

    def _scene_of(self, uuid: str, user: str | None) -> str | None:
        """Where the actor has a token, by preference the scene that the user is looking at."""
        desk = self._desk
        if uuid.startswith("Scene."):
            return uuid.split(".")[1]
        viewed = desk.scene_for(user)
        scenes = dict.fromkeys([viewed, desk.scene_for(None), *desk.world.scenes])
        return next((scene for scene in scenes if desk.window(scene)("token_of", uuid)), viewed)

    async def _tell(
        self, rulesets: Iterable[Ruleset[Any]], event: rules.Event, request: Request, message: Origin | None
    ) -> None:
        desk = self._desk
        for ruleset in (each for each in rulesets if each.notice):
            try:
                for asked in await self._notice(ruleset, event, request):
                    await self._grant(ruleset, asked, message)
            except RulesetFailure as failure:
                await desk.report_fault(failure.what, failure.cause)

    async def _notice(
        self, ruleset: Ruleset[Any], event: rules.Event, request: Request
    ) -> list[Proposal | Advice]:
        desk = self._desk
        board = desk.board(request.scene, request.sender)
        try:
            with blaming(ruleset):
                fight = open_fight(ruleset, request, board, desk.settings.of(ruleset.id))
                asked = list(ruleset.notice(event, fight)) if ruleset.notice else []
        except Refusal:
            return []  # A sheet may be broken while somebody is editing it; its next action will say so.
        await self._courier.tidy(changes_on(board))
        return asked

    async def _grant(self, ruleset: Ruleset[Any], asked: Proposal | Advice, message: Origin | None) -> None:
        desk = self._desk
        origin = replace(
            message or Origin(None, "", "notice"), channel="notice", id=f"{ruleset.id} {asked.id or new_id()}"
        )
        if desk.journal.answer_to(origin):
            return
        if isinstance(asked, Advice):
            desk.journal.answered([origin])
            await desk.warn_gm(ruleset.title, asked.text)
            return
        source = {"message": str(message.id), "hide": asked.hide} if message and asked.hide else None
        origin = replace(origin, sender=asked.request.sender, source=source)
        try:
            await self._actions.propose(origin, ruleset, asked)
        except Refusal as refusal:
            desk.journal.answered([origin], refusal)
            await refuse(desk, origin, refusal)
