"""Takes a new action as far as it can go: applied, put to the GM, or in line behind one that is."""

import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mechbridge.cards import Card
from mechbridge.referee.actions.amending import Amender
from mechbridge.referee.actions.confirm import needs_gm
from mechbridge.referee.actions.judging import (
    RulesetFailure,
    Verdict,
    blaming,
    fitted,
    judge,
    read_pins,
    ruleset_for,
    unit_on,
)
from mechbridge.referee.chat.replies import reply
from mechbridge.referee.delivery.courier import Courier, NotYet
from mechbridge.referee.delivery.parcels import new_id
from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.requests import Act
from mechbridge.referee.journal.record import Origin, Record, Remark, Terms
from mechbridge.rules import Action, Proposal, Refusal, Request, Ruleset
from mechbridge.rules.pins import THE_GM, Pin, Roll
from mechbridge.rules.resolution import Resolution, Stakes, open_fight, resolve

_ATTACK_ROLL = re.compile(r"(shot\.\d+/)?attack(@\w+)?")
_GRAVER = "Things have changed since you were asked, and the outcome is now graver. This is what happens."


class Actions:
    def __init__(self, desk: Desk, courier: Courier, amender: Amender) -> None:
        self._desk = desk
        self._courier = courier
        self._amender = amender

    async def ask(self, origin: Origin, act: Act, offer: str = "") -> None:
        """A user's request. With an `offer`, it is only proposed to the GM."""
        desk, sender = self._desk, origin.sender
        scene = desk.scene_for(sender, act.scene)
        if act.force or act.hold:
            desk.require_gm(sender, "force an action" if act.force else "hold an action")
        asked = Request(
            act.action, scene, act.token, tuple(act.targets), act.weapon, act.options, {}, sender, act.force
        )
        ruleset, request = self._admit(asked)
        if ruleset.action_named[act.action].query:
            if not offer:
                await self._query(origin, ruleset, request)
            return
        pins = self._pins(ruleset, request, act.pins)
        await self._begin(_in_mode(desk, origin, act.mode), ruleset, request, pins, offer, hold=act.hold)

    async def propose(self, origin: Origin, ruleset: Ruleset[Any], proposal: Proposal) -> None:
        """A ruleset's own request, whose pins are trusted."""
        _, request = self._admit(proposal.request, ruleset)
        pins = read_pins(ruleset, request, proposal.pins, proposal.pinned_by, thrown=True)
        offered = [each.terms.request for each in self._desk.waiting.values() if each.status == "offered"]
        if not (proposal.offer and request in offered):
            await self._begin(origin, ruleset, request, pins, proposal.offer)

    def _admit(self, request: Request, ruleset: Ruleset[Any] | None = None) -> tuple[Ruleset[Any], Request]:
        board = self._desk.board(request.scene, request.sender)
        acting = [unit_on(board, request.token, "acting token")] if request.token else []
        targets = [unit_on(board, target, "target") for target in request.targets]
        if ruleset is None:
            named = [each.action_named.get(request.action) for each in self._desk.rulesets.values()]
            bystander = targets and all(map(_ignores_token, filter(None, named)))
            ruleset = ruleset_for(
                self._desk, board, request.action, targets if bystander else acting + targets
            )
        with blaming(ruleset):
            return ruleset, fitted(ruleset.action_named[request.action], request, board)

    def _pins(
        self, ruleset: Ruleset[Any], request: Request, given: Mapping[str, object]
    ) -> dict[str, Pin | None]:
        desk = self._desk
        if not given or desk.is_gm(request.sender):
            return read_pins(ruleset, request, given, THE_GM)
        if not desk.settings.own.physical_dice:
            raise Refusal(f"Only a GM may set {next(iter(given))}.", "forbidden")
        pins = read_pins(ruleset, request, given, "physical dice", thrown=True)
        for key in pins:
            if not (_ATTACK_ROLL.fullmatch(key) and isinstance(ruleset.step_named["attack"], Roll)):
                raise Refusal(f"Only a GM may set {key}. You may give your attack roll.", "forbidden")
        return pins

    async def _query(self, origin: Origin, ruleset: Ruleset[Any], request: Request) -> None:
        desk = self._desk
        with blaming(ruleset):
            fight = open_fight(
                ruleset, request, desk.board(request.scene, request.sender), desk.settings.of(ruleset.id)
            )
            answer = resolve(ruleset.action_named[request.action], fight)
        card = Card(desk.audience(origin.sender), answer.title, answer.lines, ruleset.id)
        await desk.whisper([origin.sender] if origin.sender else desk.gms, card)
        reply(desk, origin, "ready")

    async def _begin(
        self,
        origin: Origin,
        ruleset: Ruleset[Any],
        request: Request,
        pins: Mapping[str, Pin | None],
        offer: str,
        hold: bool = False,
    ) -> None:
        journal = self._desk.journal
        record = Record(
            number=journal.highest_number + 1,
            uid=new_id(),
            seed=new_seed(),
            ruleset=ruleset.id,
            time=time.time(),
            origin=origin,
            terms=Terms(request, {key: pin for key, pin in pins.items() if pin}),
            card_ids={"table": new_id(), "gm": new_id()},
            resolution=Resolution(offer, [], [], [], Stakes(), []),
            sequence=journal.sequence + 1,
            hold=hold,
        )
        if offer:
            await self._courier.deliver(replace(record, status="offered"), None, (), origin)
        else:
            await self.advance(
                record, None, judge(self._desk, record, record.terms, pins, replay=False), origin
            )

    async def advance(
        self, record: Record, previous: Record | None, verdict: Verdict, asker: Origin | None
    ) -> None:
        """Go on with an action that has not landed. `verdict` is from the world as it is now."""
        resolution = verdict.resolution
        self._courier.wait_for_dice(resolution.units)
        record = replace(
            record,
            terms=verdict.terms,
            resolution=resolution,
            inputs=verdict.inputs,
            moment=verdict.inputs["moment"],
            behind=self._just_ahead(record.number, resolution.units),
            reason="",
        )
        if resolution.redirect:
            await self._redirect(record, previous, asker, *resolution.redirect)
            return
        if record.behind:
            record.status = "queued"
        elif record.hold or resolution.question or self._needs_gm(record):
            record.reason = _GRAVER if record.seen and not resolution.question else ""
            record.status, record.seen, record.hold = "prompt", None, False
        else:
            record.status, record.written = "applied", resolution.changes
            record.sequence = self._desk.journal.sequence + 1
        await self._courier.deliver(record, previous, record.written, asker)

    async def release_queue(self) -> None:
        """Go on with each action whose turn has come, in order."""
        for number in sorted(self._desk.waiting):
            record = self._desk.waiting.get(number)
            if (
                record
                and record.status == "queued"
                and record.behind != self._just_ahead(number, record.units)
            ):
                await self._release(record)

    async def _release(self, record: Record) -> None:
        try:
            await self.advance(record, record, judge(self._desk, record, record.terms, replay=False), None)
        except NotYet:
            return
        except Refusal as refusal:
            await self._courier.deliver(
                replace(record, status="refused", reason=refusal.reason, code=refusal.code), record, (), None
            )
        except RulesetFailure as failure:
            await self._desk.report_fault(failure.what, failure.cause)
            reason = f"{failure.what} failed."
            await self._courier.deliver(replace(record, status="refused", reason=reason), record, (), None)

    def _just_ahead(self, number: int, units: set[str] | list[str]) -> int | None:
        waiting = self._desk.waiting.values()
        ahead = (each for each in waiting if each.number < number and not each.units.isdisjoint(units))
        return max((each.number for each in ahead), default=None)

    def _needs_gm(self, record: Record) -> bool:
        stakes = record.resolution.stakes
        return (
            stakes.graver_than(record.seen)
            if record.seen
            else needs_gm(self._desk.settings.own.confirm, stakes)
        )

    async def _redirect(
        self,
        record: Record,
        previous: Record | None,
        asker: Origin | None,
        number: int,
        given: Mapping[str, object],
    ) -> None:
        """The amendment goes first: made twice after a crash, it is still the same amendment."""
        desk, by = self._desk, (asker or record.origin).sender
        earlier = desk.journal.record(number)
        if earlier is None or earlier.status != "applied":
            raise Refusal(f"Action {number} no longer stands, so this cannot be a part of it.", "stale")
        terms, name = earlier.latest.terms, desk.name_of(record.origin.sender)
        pins = read_pins(desk.rulesets[record.ruleset], terms.request, given, name, thrown=True)
        terms = replace(terms, pins=terms.pins | {key: pin for key, pin in pins.items() if pin})
        terms = terms.remarked(Remark(f"{name} changed it through action {record.number}"))
        verdict = judge(desk, earlier, terms, pins, replay=True)
        await self._amender.take_choice(earlier, verdict, None, by, ())
        merged = replace(record, status="cancelled", reason=f"Taken as a part of action {number}.")
        await self._courier.deliver(merged, previous, (), asker)


def new_seed() -> str:
    """It stays in the journal, since whoever knew it would know every die of the action."""
    return secrets.token_hex(16)


def _ignores_token(action: Action) -> bool:
    """Whether a token that the sender merely has selected has no say in which game is meant."""
    return action.token == "none" or action.query


def _in_mode(desk: Desk, origin: Origin, mode: str) -> Origin:
    if mode == "public":
        return origin
    sender = (origin.sender,) if origin.sender else ()
    readers = {"gm": (*desk.gms, *sender), "blind": desk.gms, "self": sender or desk.gms}[mode]
    return replace(origin, whisper=tuple(dict.fromkeys(readers)), blind=mode == "blind")
