"""What people may say about a numbered action: rule, approve, cancel, undo, redo and roll."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from mechbridge.referee.actions.advancing import Advancer
from mechbridge.referee.actions.amending import Amender, Plan
from mechbridge.referee.actions.confirm import needs_gm
from mechbridge.referee.actions.numbering import Numbers
from mechbridge.referee.actions.rewording import (
    Rewording,
    gms_rewording,
    players_rewording,
    require_offered,
    with_choice,
)
from mechbridge.referee.chat.speaking import Chat
from mechbridge.referee.choices import Choices
from mechbridge.referee.contract import RulingPayload
from mechbridge.referee.delivery.announcing import unused_pins
from mechbridge.referee.delivery.delivering import Deliverer
from mechbridge.referee.delivery.other_journals import why_it_strays
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Draft, Origin, Record, Remark, Terms
from mechbridge.referee.lifecycle import REDOABLE, Move, State
from mechbridge.referee.resolving import Outcome, Resolver
from mechbridge.referee.waiting import DiceRolling, Waiting
from mechbridge.rules import Audience, Refusal
from mechbridge.rules.pins import THE_GM
from mechbridge.rules.resolution import Stakes
from mechbridge.rules.secrecy import reveal


@dataclass(frozen=True)
class Rulings:
    _numbers: Numbers
    _journal: Journal
    _resolver: Resolver
    _waiting: Waiting
    _choices: Choices
    _chat: Chat
    _deliverer: Deliverer
    _advancer: Advancer
    _amender: Amender

    async def hear(self, origin: Origin, ruling: RulingPayload, were_waiting: Collection[int]) -> int:
        """Returns the action's number. `were_waiting` are those that waited as the ruling arrived."""
        verb, is_gm = ruling.action, self._chat.people.is_gm(origin.sender)
        if verb not in ("rule", "roll"):
            self._chat.people.require_gm(origin.sender, f"{verb} an action")
        record = self._numbers.meant(verb, ruling.number, origin.sender)
        if not record.waits:  # One that waits must be stopped now, or it would land first.
            self._waiting.wait_for_dice(record.units)
        if self._waiting.is_rolling(record.number):
            raise DiceRolling
        self._check_fresh(record, ruling, origin, record.number in were_waiting)
        if verb == "redo":
            await self._redo(record, ruling, origin)
        elif verb == "undo" and record.can(Move.UNDO):
            await self._undo(record, ruling, origin)
        elif record.is_over:
            await self._already_over(record, verb, origin)
        elif verb in ("undo", "cancel"):
            await self._cancel(record, origin)
        elif verb == "roll":
            await self._reveal(record, origin)
        elif verb == "approve":
            await self._approve(record, ruling, origin)
        else:
            await (self._rule if is_gm else self._choose)(record, ruling, origin)
        if origin.was_typed and is_gm and not self._journal.has_refused(origin):
            await self._confirm(verb, record, origin)
        return record.number

    def preview(self, sender: str | None, ruling: RulingPayload) -> tuple[Record, Draft, list[str]]:
        """The action, what this ruling would make of it, and the pins unused. Nothing is stored or shown."""
        self._chat.people.require_gm(sender, "preview a ruling")
        record = self._numbers.meant("rule", ruling.number, sender)
        if record.is_over:
            raise self._over(record)
        _, outcome = self._reworded(record, ruling, sender)
        draft = Draft(outcome.terms, outcome.resolution, replay=_replays(record, ruling))
        if record.stands:
            draft = self._amender.plan(record, draft, outcome.inputs).draft
        return record, draft, unused_pins(draft, record)

    def _check_fresh(self, record: Record, ruling: RulingPayload, origin: Origin, was_waiting: bool) -> None:
        if ruling.uid not in (None, record.uid):
            raise Refusal(
                f"That card is from another history, and is not action {record.number} here.", "stale"
            )
        beaten = was_waiting and not record.waits and record.answered_by != origin.sender
        if ruling.revision not in (None, record.revision) or beaten:
            raise self._stale(record, "has changed since you saw it")
        if reason := why_it_strays(record, self._resolver.world, {}):
            raise Refusal(f"Action {record.number} cannot be changed. {reason}", "stale")

    def _stale(self, record: Record, state: str) -> Refusal:
        who = f" {self._chat.people.name_of(record.answered_by)} answered it." if record.answered_by else ""
        return Refusal(f"Action {record.number} {state}.{who}", "stale")

    def _over(self, record: Record) -> Refusal:
        if record.state is State.SET_ASIDE:
            return Refusal(f"Action {record.number} cannot be changed. {record.reason}", "stale")
        return Refusal(f"Action {record.number} was {record.status}, so it cannot be changed.", "stale")

    async def _already_over(self, record: Record, verb: str, origin: Origin) -> None:
        if verb not in ("undo", "cancel") or record.state not in REDOABLE - {State.REFUSED}:
            raise self._over(record)
        await self._journal.answered([origin], number=record.number)
        self._chat.reply_with_status(origin, record)

    def _said(self, terms: Terms, origin: Origin, deed: str) -> Terms:
        return terms.remarked(Remark(f"{self._chat.people.name_of(origin.sender)} {deed}"))

    async def _undo(self, record: Record, ruling: RulingPayload, origin: Origin) -> None:
        draft = Draft(
            self._said(record.terms, origin, "undid it"), record.resolution, undo=True, replay=ruling.replay
        )
        await self._carry_out(record, self._amender.plan(record, draft, record.inputs), ruling, origin)

    async def _carry_out(self, record: Record, plan: Plan, ruling: RulingPayload, origin: Origin) -> None:
        hold = ruling.hold and record.stands
        await self._amender.carry_out(record, plan, origin, hold=hold, force=ruling.force)

    async def _redo(self, record: Record, ruling: RulingPayload, origin: Origin) -> None:
        if record.state not in REDOABLE:
            raise self._over(record) if record.is_over else self._stale(record, "has not been undone")
        terms = replace(record.terms, remarks=(*record.terms.remarks, Remark("", topic="replay")))
        rewording = Rewording(
            self._said(terms, origin, "redid it"), self._chat.people.name_of(origin.sender), "", {}
        )
        _, outcome = self._past_the_rules(record, rewording, ruling)
        again = replace(record, sequence=self._journal.sequence + 1, hold=ruling.hold, seen=None, declined=())
        await self._advancer.advance(replace(again, answered_by=origin.sender), record, outcome, origin)

    async def _cancel(self, record: Record, origin: Origin) -> None:
        if not record.waits:
            raise self._stale(record, "is no longer waiting, but can be undone")
        terms = self._said(record.terms, origin, "dropped an amendment" if record.stands else "cancelled it")
        asked = record.latest.terms.pins
        declined = (
            *record.declined,
            *(key for key in asked if key not in terms.pins and asked[key].by != THE_GM),
        )
        cancelled = record.after(Move.CANCEL, terms=terms, declined=declined, answered_by=origin.sender)
        await self._deliverer.deliver(cancelled, record, (), origin)

    async def _reveal(self, record: Record, origin: Origin) -> None:
        die = self._choices.roll_of(record, origin.sender)
        if die is None:
            raise Refusal(f"You have no die to roll for action {record.number}.", "forbidden")
        terms = self._said(record.terms, origin, f"rolled {die.key}")
        revealed = replace(record, terms=terms, revealed=(*record.revealed, die))
        await self._deliverer.deliver(revealed, record, (), origin, same_outcome=True)

    async def _approve(self, record: Record, ruling: RulingPayload, origin: Origin) -> None:
        number = record.number
        if not record.waits:
            raise self._stale(record, "has been applied already")
        if record.held and record.held.undo:
            await self._undo(record, ruling.model_copy(update={"replay": _replays(record, ruling)}), origin)
            return
        if record.state is not State.QUEUED and (asked := record.question):
            raise Refusal(f"Action {number} needs an answer first: !rule {number} {asked.key}=…", "invalid")
        bare = ruling.model_copy(update={"pins": {}, "reroll": [], "targets": None, "weapon": None})
        await self._rule(record, bare, origin)

    async def _rule(self, record: Record, ruling: RulingPayload, origin: Origin) -> None:
        rewording, outcome = self._reworded(record, ruling, origin.sender)
        if not (record.waits or rewording.pins or rewording.rerolled or rewording.retold):
            raise Refusal(f"Say what to change, as in !rule {record.number} damage=half.", "invalid")
        if record.waits and not ruling.hold:
            outcome = replace(outcome, terms=self._said(outcome.terms, origin, "approved it"))
        draft = Draft(outcome.terms, outcome.resolution, replay=_replays(record, ruling))
        if record.stands:
            await self._carry_out(record, self._amender.plan(record, draft, outcome.inputs), ruling, origin)
        elif ruling.hold and record.state is not State.OFFERED:
            held, inputs = replace(draft, private=True), record.inputs | outcome.inputs
            previewed = replace(record, held=held, inputs=inputs, reason="", obstacle="")
            await self._deliverer.deliver(previewed, record, (), origin)
        else:
            # Only a button proves that the GM has seen the prompt as it was last redrawn.
            known = record.seen if record.state is State.PROMPT and ruling.revision is None else None
            seen = None if ruling.hold else known or self._agreed(record, rewording)
            answered = replace(record, seen=seen, hold=ruling.hold, answered_by=origin.sender)
            await self._advancer.advance(answered, record, outcome, origin)

    def _reworded(
        self, record: Record, ruling: RulingPayload, sender: str | None
    ) -> tuple[Rewording, Outcome]:
        if record.latest.undo:
            raise Refusal(
                f"An undo of action {record.number} waits. Approve or cancel that first.", "invalid"
            )
        rewording = gms_rewording(self._resolver, record, ruling, sender, self._chat.people.name_of(sender))
        return self._past_the_rules(record, rewording, ruling)

    def _past_the_rules(
        self, record: Record, rewording: Rewording, ruling: RulingPayload
    ) -> tuple[Rewording, Outcome]:
        try:
            return rewording, self._resolved(record, rewording, _replays(record, ruling))
        except Refusal as refusal:
            # Only now, or a ruling forced past a conflict would let later ones past the rules.
            if refusal.code != "rules" or not ruling.force:
                raise
        return rewording.forced(), self._resolved(record, rewording.forced(), _replays(record, ruling))

    def _resolved(self, record: Record, rewording: Rewording, replay: bool) -> Outcome:
        if record.stands:
            outcome = self._amender.resolve_again(record, rewording.terms, rewording.pins, replay=replay)
        else:
            outcome = self._resolver.as_it_is(record, rewording.terms, rewording.pins)
        return rewording.on_record(record.latest.resolution, outcome)

    def _agreed(self, record: Record, rewording: Rewording) -> Stakes | None:
        """What this ruling comes to in the world that the GM was shown. None leaves it to `confirm`."""
        asked = record.question
        # To say that an action should go ahead, or how, is not to have seen its dice.
        if record.state is State.OFFERED or record.obstacle or (asked and asked.kind == "choice"):
            return None
        try:
            stakes = self._resolver.as_it_was(record, rewording.terms, rewording.pins).resolution.stakes
        except Refusal:
            stakes = record.resolution.stakes
        return None if record.state is State.QUEUED and needs_gm("grave", stakes) else stakes

    async def _choose(self, record: Record, ruling: RulingPayload, origin: Origin) -> None:
        known, who = record.as_players_see_it, self._chat.people.name_of(origin.sender)
        theirs = self._choices.of(record, origin.sender)
        rewording = players_rewording(self._resolver, known, ruling, theirs, who)
        try:
            outcome = self._resolved(known, rewording, replay=True)
        except Refusal as refusal:
            # It is worded for whoever made the action, who may know more than this player.
            raise Refusal(reveal(refusal.reason, Audience.TABLE), refusal.code) from None
        require_offered(outcome.resolution, theirs, rewording.pins)
        if record.stands:
            await self._amender.take_choice(record, outcome, origin, origin.sender, rewording.pins)
        elif record.held:
            held = with_choice(record.held, record.terms, outcome, rewording.pins)
            both = self._advancer.prompt_as_it_is(replace(record, terms=outcome.terms, held=held))
            await self._deliverer.deliver(replace(both, answered_by=origin.sender), record, (), origin)
        else:
            # A player's own question is theirs to release, but a GM's prompt is not.
            answered = replace(record, hold=record.question is None, answered_by=origin.sender)
            await self._advancer.advance(answered, record, outcome, origin)

    async def _confirm(self, verb: str, before: Record, origin: Origin) -> None:
        """A card is edited where it stands, which may be far up the log by now."""
        now = self._numbers.numbered(before.number)
        if now.revision == before.revision and not now.is_over:
            return
        if now.state is State.QUEUED:
            state = f"waits for action {now.behind}"
        elif now.waits:
            state = "waits for you: see its card"
        elif before.stands and now.stands:
            state = "stands as it was" if verb == "cancel" else "is amended"
        else:
            state = f"is {now.status}"
        notes = unused_pins(now.latest, before)
        await self._chat.tell(origin.sender, f"Action {now.number} {state}", now.resolution.title, *notes)


def _replays(record: Record, ruling: RulingPayload) -> bool:
    """What is said to a held replay is a replay too."""
    return record.stands and (ruling.replay or record.latest.replay)
