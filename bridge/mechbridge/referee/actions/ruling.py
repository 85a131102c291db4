"""What people may say about a numbered action: rule, approve, cancel, undo and roll."""

from collections.abc import Collection
from dataclasses import replace

from mechbridge.referee.actions.acting import Actions
from mechbridge.referee.actions.amending import Amender
from mechbridge.referee.actions.confirm import needs_gm
from mechbridge.referee.actions.judging import judge
from mechbridge.referee.actions.numbering import meant, numbered
from mechbridge.referee.actions.rewording import Rewording, gms_rewording, players_rewording
from mechbridge.referee.chat.moments import roll_of
from mechbridge.referee.chat.replies import reply_with_status
from mechbridge.referee.delivery.courier import Courier, NotYet
from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.requests import Ruling
from mechbridge.referee.journal.record import Origin, Record, Remark
from mechbridge.rules import Audience, Refusal, listed
from mechbridge.rules.pins import THE_GM
from mechbridge.rules.resolution import Stakes
from mechbridge.rules.secrecy import reveal


class Rulings:
    def __init__(self, desk: Desk, courier: Courier, actions: Actions, amender: Amender) -> None:
        self._desk = desk
        self._courier = courier
        self._actions = actions
        self._amender = amender

    async def hear(self, origin: Origin, ruling: Ruling, were_waiting: Collection[int]) -> None:
        """`were_waiting` are the actions that waited at the instant that the ruling arrived."""
        desk, verb = self._desk, ruling.action
        if verb in ("approve", "undo", "cancel"):
            desk.require_gm(origin.sender, f"{verb} an action")
        record = meant(desk, verb, ruling.number, origin.sender)
        if record.number in self._courier.rolling:
            raise NotYet
        self._check_fresh(record, ruling, origin, record.number in were_waiting)
        if verb == "undo" and record.can_be_undone:
            await self._amender.undo(record, origin, force=ruling.force)
        elif record.is_over:
            self._already_over(record, verb, origin)
        elif verb in ("undo", "cancel"):
            await self._cancel(record, origin)
        elif verb == "roll":
            await self._reveal(record, origin)
        elif verb == "approve":
            await self._approve(record, ruling, origin)
        elif desk.is_gm(origin.sender):
            await self._rule(record, ruling, origin)
        else:
            await self._choose(record, ruling, origin)
        if origin.channel == "chat" and desk.is_gm(origin.sender):
            await self._confirm(record, origin)

    def _check_fresh(self, record: Record, ruling: Ruling, origin: Origin, was_waiting: bool) -> None:
        if ruling.uid not in (None, record.uid):
            raise Refusal(f"That card is not of this journal's action {record.number}.", "stale")
        beaten = was_waiting and not record.waits and record.answered_by != origin.sender
        if ruling.revision not in (None, record.revision) or (beaten and self._desk.is_gm(origin.sender)):
            raise self._stale(record, "has changed since you saw it")

    def _stale(self, record: Record, state: str) -> Refusal:
        who = f" {self._desk.name_of(record.answered_by)} answered it." if record.answered_by else ""
        return Refusal(f"Action {record.number} {state}.{who}", "stale")

    def _already_over(self, record: Record, verb: str, origin: Origin) -> None:
        if verb not in ("undo", "cancel") or record.status == "refused":
            raise Refusal(f"Action {record.number} was {record.status}, so it cannot be changed.", "stale")
        reply_with_status(self._desk, origin, record)

    async def _cancel(self, record: Record, origin: Origin) -> None:
        if not record.waits:
            raise self._stale(record, "is no longer waiting, but can be undone")
        deed = "dropped an amendment" if record.held else "cancelled it"
        terms = record.terms.remarked(Remark(f"{self._desk.name_of(origin.sender)} {deed}"))
        cancelled = replace(record, terms=terms, held=None, reason="", answered_by=origin.sender)
        cancelled.status = "applied" if record.held else "cancelled"
        asked = record.latest.terms.pins
        cancelled.declined += tuple(key for key in asked if key not in terms.pins and asked[key].by != THE_GM)
        await self._courier.deliver(cancelled, record, (), origin)

    async def _reveal(self, record: Record, origin: Origin) -> None:
        die = roll_of(self._desk, record, origin.sender)
        if die is None:
            raise Refusal(f"You have no die to roll for action {record.number}.", "forbidden")
        terms = record.terms.remarked(Remark(f"{self._desk.name_of(origin.sender)} rolled {die.key}"))
        revealed = replace(
            record,
            terms=terms,
            revealed=(*record.revealed, die),
        )
        await self._courier.deliver(revealed, record, (), origin, same_outcome=True)

    async def _approve(self, record: Record, ruling: Ruling, origin: Origin) -> None:
        number = record.number
        if not record.waits:
            raise self._stale(record, "has been applied already")
        if record.status != "queued" and (asked := record.question):
            raise Refusal(f"Action {number} needs an answer first: !rule {number} {asked.key}=…", "invalid")
        await self._rule(record, Ruling(action="approve", force=ruling.force, hold=ruling.hold), origin)

    async def _rule(self, record: Record, ruling: Ruling, origin: Origin) -> None:
        rewording = gms_rewording(self._desk, record, ruling, origin.sender)
        if not (record.waits or rewording.pins or rewording.rerolled or rewording.retold):
            raise Refusal(f"Say what to change, as in !rule {record.number} damage=half.", "invalid")
        try:
            verdict = rewording.judged(self._desk, record)
        except Refusal as refusal:
            # Only now, or a ruling forced past a conflict would let later ones past the rules.
            if refusal.code != "rules" or not ruling.force:
                raise
            rewording = rewording.forced()
            verdict = rewording.judged(self._desk, record)
        if record.waits and not ruling.hold:
            verdict = replace(verdict, terms=verdict.terms.remarked(Remark(f"{rewording.who} approved it")))
        if record.status == "applied":
            await self._amender.amend(record, verdict, origin, hold=ruling.hold, force=ruling.force)
        else:
            seen = None if ruling.hold else self._agreed(record, rewording)
            answered = replace(record, seen=seen, hold=ruling.hold, answered_by=origin.sender)
            await self._actions.advance(answered, record, verdict, origin)

    def _agreed(self, record: Record, rewording: Rewording) -> Stakes | None:
        """What this ruling comes to in the world that the GM was shown. None leaves it to `confirm`."""
        asked = record.question
        # To say that an action should go ahead, or how, is not to have seen its dice.
        if record.status == "offered" or (asked and asked.kind == "choice"):
            return None
        try:
            stakes = judge(self._desk, record, rewording.terms, rewording.pins, replay=True).resolution.stakes
        except Refusal:
            stakes = record.resolution.stakes
        return None if record.status == "queued" and needs_gm("grave", stakes) else stakes

    async def _choose(self, record: Record, ruling: Ruling, origin: Origin) -> None:
        rewording = players_rewording(self._desk, record, ruling, origin.sender)
        try:
            verdict = rewording.judged(self._desk, record)
        except Refusal as refusal:
            # It is worded for whoever made the action, who may know more than this player.
            raise Refusal(reveal(refusal.reason, Audience.TABLE), refusal.code) from None
        if record.status == "applied":
            await self._amender.take_choice(record, verdict, origin, origin.sender, rewording.pins)
        else:
            # A player's own question is theirs to release, but a GM's prompt is not.
            answered = replace(record, hold=record.question is None, answered_by=origin.sender)
            await self._actions.advance(answered, record, verdict, origin)

    async def _confirm(self, before: Record, origin: Origin) -> None:
        """A card is edited where it stands, which may be far up the log by now."""
        now = numbered(self._desk, before.number)
        if now.revision == before.revision and not now.is_over:
            return
        if now.status == "queued":
            state = f"waits for action {now.behind}"
        elif now.waits:
            state = "waits for you: see its card"
        else:
            state = "is amended" if before.status == now.status == "applied" else f"is {now.status}"
        pinned = now.latest.terms.pins.keys() - before.latest.terms.pins.keys()
        idle = sorted(key for key in pinned if not now.latest.resolution.step(key))
        notes = [f"It never came to {listed(idle)}, so that changed nothing."] if idle else []
        await self._desk.tell(origin.sender, f"Action {now.number} {state}", now.resolution.title, *notes)
