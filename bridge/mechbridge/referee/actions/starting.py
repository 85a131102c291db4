"""Turns a user's request, or a ruleset's proposal, into a new action."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from mechbridge.cards import Card
from mechbridge.referee import ids
from mechbridge.referee.actions.advancing import Advancer
from mechbridge.referee.admitting import fitted, read_pins, unit_on
from mechbridge.referee.blame import blaming
from mechbridge.referee.cells import uuids_of
from mechbridge.referee.chat.speaking import Chat
from mechbridge.referee.contract import ActionPayload
from mechbridge.referee.delivery.delivering import Deliverer
from mechbridge.referee.delivery.other_journals import WORLD_IS_OLDER
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Origin, Record, Terms
from mechbridge.referee.lifecycle import REDOABLE, Move, State
from mechbridge.referee.ports import JournalError
from mechbridge.referee.resolving import Resolver
from mechbridge.referee.waiting import DiceRolling, Waiting
from mechbridge.rules import Action, Advice, Proposal, Refusal, Request, Ruleset
from mechbridge.rules.pins import THE_GM, Pin, Roll
from mechbridge.rules.resolution import Resolution, Stakes, resolve

_ATTACK_ROLL = re.compile(r"(shot\.\d+/)?attack(@\w+)?")


@dataclass(frozen=True)
class Starter:
    _journal: Journal
    _resolver: Resolver
    _waiting: Waiting
    _chat: Chat
    _deliverer: Deliverer
    _advancer: Advancer

    async def start(self, origin: Origin, payload: ActionPayload, offer: str = "") -> None:
        """A user's request. With an `offer`, it is only proposed to the GM."""
        ruleset, request = self.admit(origin.sender, payload)
        if not ruleset.action_named[request.action].query:
            pins = self.pins(ruleset, request, payload.pins)
            await self._begin(
                self._in_mode(origin, payload.mode), ruleset, request, pins, offer, payload.hold
            )
        elif not offer:
            await self._query(origin, ruleset, request)

    async def grant(
        self, ruleset: Ruleset[Any], asked: Proposal | Advice, message: Origin | None = None
    ) -> None:
        """Do what a ruleset asks, unless that id's action still stands. It may answer a chat `message`."""
        id = f"{ruleset.id} {asked.id or ids.new_id()}"
        origin = replace(message or Origin(None, "", "notice"), channel="notice", id=id)
        while answer := self._journal.answer_to(origin):
            earlier = self._journal.record(answer[0]) if answer[0] and not message else None
            if not (earlier and (earlier.state in REDOABLE or earlier.reason == WORLD_IS_OLDER)):
                return
            # A turn that is played again after an undo has its Burn again.
            origin = replace(origin, id=f"{id} after {earlier.number}")
        if isinstance(asked, Advice):
            await self._journal.answered([origin])
            await self._chat.warn_gm(ruleset.title, asked.text)
            return
        source = {"message": str(message.id), "hide": asked.hide} if message and asked.hide else None
        origin = replace(origin, sender=asked.request.sender, source=source)
        try:
            await self._propose(origin, ruleset, asked)
        except Refusal as refusal:
            await self._journal.answered([origin], refusal)
            await self._chat.refuse(origin, refusal)

    async def grant_wishes(self) -> bool:
        """Those that rulings have left in the journal. Returns whether there were any, and none is left."""
        journal = self._journal
        had_any = bool(journal.wishes)
        while journal.wishes:
            # Taken off first, so that the commit which grants it also strikes it out.
            (id, wish), journal.wishes = journal.wishes[0], journal.wishes[1:]
            try:
                if ruleset := self._resolver.rulesets.get(id):
                    await self.grant(ruleset, wish)
            except DiceRolling:
                journal.wishes = (id, wish), *journal.wishes
                return False
            except JournalError:
                journal.wishes = (id, wish), *journal.wishes
                raise
        return had_any

    async def _propose(self, origin: Origin, ruleset: Ruleset[Any], proposal: Proposal) -> None:
        _, request = self._fitted(proposal.request, ruleset)
        pins = read_pins(ruleset, request, proposal.pins, proposal.pinned_by, thrown=True)
        offered = (
            each.terms.request for each in self._waiting.asking.values() if each.state is State.OFFERED
        )
        if not (proposal.offer and request in offered):
            await self._begin(origin, ruleset, request, pins, proposal.offer)

    def admit(self, sender: str | None, payload: ActionPayload) -> tuple[Ruleset[Any], Request]:
        """What is asked for, and of which ruleset, if the sender may ask it."""
        scene = self._chat.people.scene_for(sender, payload.scene)
        if payload.force or payload.hold:
            self._chat.people.require_gm(sender, "force an action" if payload.force else "hold an action")
        named = payload.action, scene, payload.token, tuple(payload.targets), payload.weapon
        return self._fitted(Request(*named, payload.options, {}, sender, payload.force))

    def _fitted(self, request: Request, ruleset: Ruleset[Any] | None = None) -> tuple[Ruleset[Any], Request]:
        resolver = self._resolver
        board = resolver.board(request.scene, request.sender)
        acting = [unit_on(board, request.token, "acting token")] if request.token else []
        targets = [unit_on(board, target, "target") for target in request.targets]
        if ruleset is None:
            named = [each.action_named.get(request.action) for each in resolver.rulesets.values()]
            bystander = targets and all(map(_ignores_token, filter(None, named)))
            ruleset = resolver.ruleset_for(board, request.action, targets if bystander else acting + targets)
        with blaming(ruleset):
            return ruleset, fitted(ruleset.action_named[request.action], request, board)

    def pins(
        self, ruleset: Ruleset[Any], request: Request, given: Mapping[str, object]
    ) -> dict[str, Pin | None]:
        if not given or self._chat.people.is_gm(request.sender):
            return read_pins(ruleset, request, given, THE_GM)
        if not self._resolver.settings.own.physical_dice:
            raise Refusal(f"Only a GM may set {next(iter(given))}.", "forbidden")
        pins = read_pins(ruleset, request, given, "physical dice", thrown=True)
        for key in pins:
            if not (_ATTACK_ROLL.fullmatch(key) and isinstance(ruleset.step_named["attack"], Roll)):
                raise Refusal(f"Only a GM may set {key}. You may give your attack roll.", "forbidden")
        return pins

    async def _query(self, origin: Origin, ruleset: Ruleset[Any], request: Request) -> None:
        with blaming(ruleset):
            answer = resolve(ruleset.action_named[request.action], self._resolver.fight(ruleset, request))
        card = Card(self._chat.people.audience(origin.sender), answer.title, answer.lines, ruleset.id)
        await self._chat.whisper(origin.sender, card)
        self._chat.reply(origin, "ready")

    async def _begin(
        self,
        origin: Origin,
        ruleset: Ruleset[Any],
        request: Request,
        pins: Mapping[str, Pin | None],
        offer: str,
        hold: bool = False,
    ) -> None:
        record = Record(
            number=self._journal.highest_number + 1,
            uid=ids.new_id(),
            seed=ids.new_seed(),
            ruleset=ruleset.id,
            time=time.time(),
            origin=origin,
            terms=Terms(request, {key: pin for key, pin in pins.items() if pin}),
            card_ids={"table": ids.new_id(), "gm": ids.new_id()},
            resolution=Resolution(offer, [], [], [], Stakes(), []),
            sequence=self._journal.sequence + 1,
            hold=hold,
        )
        if offer:
            offered = self._advancer.offer_as_it_is(record.after(Move.OFFER))
            await self._deliverer.deliver(offered, None, (), origin)
            return
        try:
            outcome = self._resolver.as_it_is(record, record.terms, pins)
        except Refusal:  # What is still to land may yet allow it.
            named = uuids_of(self._resolver.world, request.scene, (request.token, *request.targets))
            self._waiting.wait_for_dice(named)
            raise
        await self._advancer.advance(record, None, outcome, origin)

    def _in_mode(self, origin: Origin, mode: str) -> Origin:
        if mode == "public":
            return origin
        sender, gms = (origin.sender,) if origin.sender else (), self._chat.people.gms
        whisper = {"gm": (*gms, *sender), "blind": gms, "self": sender or gms}[mode]
        return replace(origin, whisper=tuple(dict.fromkeys(whisper)), blind=mode == "blind")


def _ignores_token(action: Action) -> bool:
    """Whether a token that the sender merely has selected has no say in which game is meant."""
    return action.token == "none" or action.query
