"""Takes an action that has not landed as far as it can go, and keeps all that waits true to the world."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mechbridge.referee.actions.amending import Amender
from mechbridge.referee.actions.confirm import needs_gm
from mechbridge.referee.admitting import read_pins
from mechbridge.referee.blame import RulesetFailure
from mechbridge.referee.chat.posting import Poster
from mechbridge.referee.chat.speaking import Chat
from mechbridge.referee.choices import Choices
from mechbridge.referee.delivery.delivering import Deliverer
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.packing import alike
from mechbridge.referee.journal.record import Origin, Record, Remark
from mechbridge.referee.lifecycle import Move, State
from mechbridge.referee.ports import JournalError
from mechbridge.referee.replay.past import inputs_after
from mechbridge.referee.resolving import Outcome, Resolver
from mechbridge.referee.waiting import DiceRolling, Waiting
from mechbridge.rules import Refusal

_GRAVER = "Things have changed since you were asked, and the outcome is now graver. This is what happens."


@dataclass(frozen=True)
class Advancer:
    _journal: Journal
    _resolver: Resolver
    _waiting: Waiting
    _choices: Choices
    _chat: Chat
    _poster: Poster
    _deliverer: Deliverer
    _amender: Amender

    async def advance(
        self, record: Record, previous: Record | None, outcome: Outcome, asker: Origin | None
    ) -> None:
        """Apply it, put it to the GM, or queue it. `outcome` is from the world as it is now."""
        resolution = outcome.resolution
        behind = self._waiting.head_of_line(record, resolution.units)
        if resolution.redirect:
            await self._redirect(record, previous, asker, *resolution.redirect)
            return
        now = {"terms": outcome.terms, "resolution": resolution, "behind": behind}
        now |= {"inputs": outcome.inputs, "moment": outcome.inputs["moment"]}
        if behind:
            record = record.after(Move.QUEUE, **now)
        elif record.hold or resolution.question or self._needs_gm(record, outcome):
            reason = _GRAVER if record.seen and not resolution.question else ""
            record = record.after(Move.ASK, **now, reason=reason, seen=None, hold=False)
        else:
            now |= {"sequence": self._journal.sequence + 1, "approved": record.seen is not None}
            # A bystander whose dice are still rolling would pass, in a replay, for one edited by hand.
            rolling = [change for each, _, _ in self._deliverer.rolling.values() for change in each.changes]
            now["inputs"] = inputs_after(outcome.inputs, rolling)
            record = record.after(Move.LAND, **now, written=resolution.changes, seen=None)
        await self._deliverer.deliver(record, previous, record.written, asker)

    async def catch_up(self) -> None:
        """Go on with each action whose turn has come, and redraw each card that the world has outrun."""
        put_off, moved_up = [], {}
        for record in self._waiting.stirred():
            try:
                if record.state is State.QUEUED:
                    if moved := await self._move_up(record):
                        moved_up[record.number] = moved
                elif record.state is State.PROMPT:
                    await self._ask_afresh(record)
                elif record.state is State.AMENDING:
                    await self._amender.ask_afresh(record)
                else:
                    await self._withdraw_if_needless(record)
            except DiceRolling:
                put_off.append(record)
            except JournalError:
                self._waiting.stir([*put_off, record])  # They go on once the journal has room.
                raise
        self._waiting.stir(put_off)
        still_queued = (each for each in moved_up.values() if self._waiting.actions.get(each.number) is each)
        if outdated := [*still_queued, *self._choices.outdated()]:
            await self._poster.redraw(outdated)

    async def _move_up(self, record: Record) -> Record | None:
        """Returns it if it is still in line, but behind another prompt."""
        behind = self._waiting.head_of_line(record, record.as_players_see_it.units)
        if behind is None:
            await self._release(record)
        elif behind != record.behind:
            self._waiting.file(moved := replace(record, behind=behind))
            return moved
        return None

    async def _release(self, record: Record) -> None:
        try:
            if record.held:
                asked = record.after(Move.ASK, held=record.held, behind=None, seen=None, hold=False)
                await self._deliverer.deliver(self.prompt_as_it_is(asked), record)
            else:
                await self.advance(record, record, self._resolver.as_it_is(record, record.terms), None)
            return
        except Refusal as refusal:
            refused = record.after(Move.REFUSE, reason=refusal.reason, code=refusal.code)
        except RulesetFailure as failure:
            refused = record.after(Move.REFUSE, reason=f"{await self._chat.report_fault(failure)} failed.")
        await self._deliverer.deliver(refused, record)

    async def _ask_afresh(self, record: Record) -> None:
        """A prompt always shows what approving it would do."""
        try:
            now = self.prompt_as_it_is(record)
        except RulesetFailure:
            return  # It is reported when somebody answers the prompt.
        shown, fresh = record.latest.resolution, now.latest.resolution
        if alike((record.resolution, shown, record.obstacle), (now.resolution, fresh, now.obstacle)):
            return
        is_graver = fresh.stakes.graver_than(shown.stakes)
        seen = record.seen or (shown.stakes if is_graver else None)
        await self._deliverer.deliver(replace(now, reason=_GRAVER if is_graver else "", seen=seen), record)
        if is_graver:  # The card was edited where it stands, which may be far up the log.
            await self._chat.tell(None, f"Action {record.number} is now graver: see its card", fresh.title)

    def prompt_as_it_is(self, record: Record) -> Record:
        now = record
        try:
            outcome = self._resolver.as_it_is(record, record.terms)
            now = replace(
                now, terms=outcome.terms, resolution=outcome.resolution, inputs=outcome.inputs, obstacle=""
            )
        except Refusal as refusal:
            now = replace(now, obstacle=refusal.reason)
        if not record.held:
            return now
        try:  # The GM's change can be the cure for what has become impossible.
            outcome = self._resolver.as_it_is(record, record.held.terms)
        except Refusal as refusal:
            return replace(now, obstacle=refusal.reason)
        held = replace(record.held, terms=outcome.terms, resolution=outcome.resolution)
        return replace(now, held=held, inputs=now.inputs | outcome.inputs, obstacle="")

    def offer_as_it_is(self, record: Record) -> Record:
        """A ruleset's offer is tried out in private. It is refused if its cause or its unit has gone."""
        try:
            if record.origin.channel == "notice":
                return replace(record, inputs=self._resolver.as_it_is(record, record.terms).inputs)
        except RulesetFailure:
            pass  # It is reported when somebody takes up the offer.
        except Refusal as refusal:
            if refusal.code in ("stale", "unknown"):
                raise
        return record

    async def _withdraw_if_needless(self, record: Record) -> None:
        try:
            self.offer_as_it_is(record)
        except Refusal as refusal:
            withdrawn = record.after(Move.REFUSE, reason=f"Withdrawn. {refusal.reason}", code=refusal.code)
            await self._deliverer.deliver(withdrawn, record)

    def _needs_gm(self, record: Record, outcome: Outcome) -> bool:
        stakes, confirm = outcome.resolution.stakes, self._resolver.settings.own.confirm
        return stakes.graver_than(record.seen) if record.seen else needs_gm(confirm, stakes)

    async def _redirect(
        self,
        record: Record,
        previous: Record | None,
        asker: Origin | None,
        number: int,
        given: Mapping[str, object],
    ) -> None:
        """The amendment goes first: made twice after a crash, it is still the same amendment."""
        earlier = self._journal.record(number)
        if earlier is None or not earlier.stands:
            raise Refusal(f"Action {number} no longer stands, so this cannot be a part of it.", "stale")
        terms, name = earlier.as_players_see_it.latest.terms, self._chat.people.name_of(record.origin.sender)
        pins = read_pins(self._resolver.ruleset_of(record), terms.request, given, name, thrown=True)
        terms = replace(terms, pins=terms.pins | {key: pin for key, pin in pins.items() if pin})
        terms = terms.remarked(Remark(f"{name} changed it through action {record.number}"))
        outcome = self._amender.resolve_again(earlier, terms, pins, replay=True)
        await self._amender.take_choice(earlier, outcome, None, (asker or record.origin).sender, ())
        merged = record.after(Move.SET_ASIDE, reason=f"Taken as a part of action {number}.")
        await self._deliverer.deliver(merged, previous, (), asker)
