"""What people may say about a numbered action: rule, approve, cancel, undo and roll."""

from dataclasses import replace

from ..rules import Refusal, listed
from ..rules.resolution import Stakes
from .acting import Actions
from .amending import Amender
from .courier import Courier, NotYet
from .desk import Desk
from .judging import judge
from .moments import next_roll, open_choices
from .record import Origin, Record, Remark
from .replies import reply_with_status
from .requests import Ruling
from .rewording import Rewording, reword


def numbered(desk: Desk, number: int) -> Record:
    record = desk.waiting.get(number) or desk.journal.record(number)
    if record is None:
        raise Refusal(f"This bridge has no action {number}.", "unknown")
    return record


def meant(desk: Desk, action: str, number: int | None, sender: str | None) -> Record:
    """The action with that number. Without one, the only one that the sender can mean."""
    if number is not None:
        return numbered(desk, number)
    waiting = [record for _, record in sorted(desk.waiting.items()) if record.status != "queued"]
    if action == "roll":
        found = [each for each in waiting if (die := next_roll(each)) and desk.owns(sender, die.owner)][:1]
    elif not desk.is_gm(sender):
        recent = [*waiting, *desk.journal.applied_since(0, 20)[::-1]]
        found = [
            each
            for each in recent
            if any(desk.owns(sender, step.owner) for step in open_choices(each, desk.turns))
        ][:1]
    elif action in ("undo", "inspect"):
        found = [latest] if (latest := desk.journal.latest()) else []
    else:
        found = [each for each in waiting if each.status != "offered"] or waiting
    if not found:
        raise Refusal(
            f"There is nothing to {action}. To name an action, give the number on its card.", "unknown"
        )
    if len(found) > 1:
        raise Refusal(
            f"Actions {listed(each.number for each in found)} are waiting. Give a number.", "ambiguous"
        )
    return found[0]


class Rulings:
    def __init__(self, desk: Desk, courier: Courier, actions: Actions, amender: Amender) -> None:
        self._desk = desk
        self._courier = courier
        self._actions = actions
        self._amender = amender

    async def hear(self, origin: Origin, ruling: Ruling, was_waiting: bool) -> None:
        """`was_waiting` tells whether the action still waited at the instant that the ruling arrived."""
        desk, action = self._desk, ruling.action
        if action in ("approve", "undo", "cancel"):
            desk.require_gm(origin.sender, f"{action} an action")
        record = meant(desk, action, ruling.number, origin.sender)
        if record.number in self._courier.rolling:
            raise NotYet
        self._check_fresh(record, ruling, origin, was_waiting)
        if record.is_over:
            self._already_over(record, action, origin)
        elif action == "undo" and record.status == "applied":
            await self._amender.undo(record, origin, force=ruling.force)
        elif action in ("undo", "cancel"):
            await self._cancel(record, origin)
        elif action == "roll":
            await self._reveal(record, origin)
        elif action == "approve":
            await self._approve(record, ruling, origin)
        else:
            await self._rule(record, ruling, origin)
        if origin.channel == "chat" and desk.is_gm(origin.sender):
            await self._confirm(record, origin)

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
        await self._desk.tell(origin.sender, f"Action {now.number} {state}", now.resolution.title)

    def _check_fresh(self, record: Record, ruling: Ruling, origin: Origin, was_waiting: bool) -> None:
        if ruling.uid not in (None, record.uid):
            raise Refusal(f"That card is not of this journal's action {record.number}.", "stale")
        beaten = was_waiting and not record.waits and record.answered_by != origin.sender
        if ruling.revision not in (None, record.revision) or (beaten and self._desk.is_gm(origin.sender)):
            raise self._stale(record, "has changed since you saw it")

    def _stale(self, record: Record, state: str) -> Refusal:
        who = f" {self._desk.name_of(record.answered_by)} answered it." if record.answered_by else ""
        return Refusal(f"Action {record.number} {state}.{who}", "stale")

    def _already_over(self, record: Record, action: str, origin: Origin) -> None:
        if action not in ("undo", "cancel") or record.status == "refused":
            raise Refusal(f"Action {record.number} was {record.status}, so it cannot be changed.", "stale")
        reply_with_status(self._desk, origin, record)

    async def _cancel(self, record: Record, origin: Origin) -> None:
        if not record.waits:
            raise self._stale(record, "is no longer waiting, but can be undone")
        deed = "dropped an amendment" if record.held else "cancelled it"
        terms = record.terms.remarked(Remark(f"{self._desk.name_of(origin.sender)} {deed}"))
        cancelled = replace(record, terms=terms, held=None, reason="", answered_by=origin.sender)
        cancelled.status = "applied" if record.held else "cancelled"
        await self._courier.deliver(cancelled, record, (), origin)

    async def _reveal(self, record: Record, origin: Origin) -> None:
        die = next_roll(record)
        if die is None or not self._desk.owns(origin.sender, die.owner):
            raise Refusal(f"You have no die to roll for action {record.number}.", "forbidden")
        terms = record.terms.remarked(Remark(f"{self._desk.name_of(origin.sender)} rolled {die.key}"))
        # The outcome is as it was, so an answer that the GM has on its way is still good.
        revealed = replace(
            record, terms=terms, revealed=(*record.revealed, die.key), revision=record.revision - 1
        )
        await self._courier.deliver(revealed, record, (), origin)

    async def _approve(self, record: Record, ruling: Ruling, origin: Origin) -> None:
        if not record.waits:
            raise self._stale(record, "has been applied already")
        if record.status != "queued" and (asked := record.question):
            raise Refusal(
                f"Action {record.number} needs an answer first: !rule {record.number} {asked.key}=…",
                "invalid",
            )
        await self._rule(record, Ruling(action="approve", force=ruling.force), origin)

    async def _rule(self, record: Record, ruling: Ruling, origin: Origin) -> None:
        desk = self._desk
        rewording = reword(desk, record, ruling, origin.sender)
        if not (record.waits or rewording.pins or rewording.rerolled or rewording.retold):
            raise Refusal(f"Say what to change, as in !rule {record.number} damage=half.", "invalid")
        terms = rewording.terms
        if record.waits and rewording.by_gm and not ruling.hold:
            terms = terms.remarked(
                Remark(f"{rewording.who} approved it{' by force' if ruling.force else ''}")
            )
        verdict = rewording.remarked(
            judge(desk, record, terms, rewording.pins, replay=record.status == "applied")
        )
        if record.status == "applied":
            await self._amender.amend(
                record, verdict, origin, origin.sender, hold=ruling.hold, force=ruling.force
            )
            return
        theirs_to_answer = record.question is not None and record.question.owner is not None
        hold = ruling.hold or not (rewording.by_gm or theirs_to_answer)
        seen = self._agreed(record, rewording) if rewording.by_gm and not hold else None
        answered = replace(record, seen=seen, answered_by=origin.sender)
        await self._actions.advance(answered, record, verdict, origin, hold=hold)

    def _agreed(self, record: Record, rewording: Rewording) -> Stakes | None:
        """What this ruling comes to in the world that the GM was shown. An offer showed no outcome."""
        if record.status == "offered":
            return None
        try:
            return judge(self._desk, record, rewording.terms, rewording.pins, replay=True).resolution.stakes
        except Refusal:
            return record.resolution.stakes
