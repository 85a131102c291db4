"""Changes an action that has been applied, or takes it back, writing only the difference."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from time import time

from mechbridge.referee.actions import forcing
from mechbridge.referee.actions.confirm import needs_gm
from mechbridge.referee.cells import present, uuids_of
from mechbridge.referee.chat.speaking import Chat, Conflict
from mechbridge.referee.delivery.delivering import Deliverer
from mechbridge.referee.journal.delivery import Wish
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.packing import alike
from mechbridge.referee.journal.record import Draft, Origin, Record, Remark, Terms
from mechbridge.referee.lifecycle import Move
from mechbridge.referee.replay.drift import Aftermath, but_for, can_follow, moved_along, replayed
from mechbridge.referee.replay.past import Past, Since
from mechbridge.referee.resolving import Outcome, Resolver
from mechbridge.referee.settling import settle
from mechbridge.referee.waiting import Waiting
from mechbridge.rules import Harm, Line, Refusal
from mechbridge.rules.resolution import Resolution

MOST_REPLAYED = 500
_OVERTAKEN = "A player has made a choice on that action. Make your change again if it still holds."


@dataclass(frozen=True, slots=True)
class Plan:
    """What a draft comes to: the action as it would then be, and all that goes with that."""

    draft: Draft
    record: Record
    aftermath: Aftermath


@dataclass(frozen=True)
class Amender:
    _journal: Journal
    _resolver: Resolver
    _waiting: Waiting
    _chat: Chat
    _deliverer: Deliverer

    def resolve_again(self, record: Record, terms: Terms, fresh: Collection[str], *, replay: bool) -> Outcome:
        """The action under other terms. Without `replay`, a new target is taken as it is now."""
        scene, world = terms.request.scene, self._resolver.world
        if replay:
            past = Past(self._resolver, scene, self._since(record) or Since(), record)
            return self._resolver.resolve(record, terms, past, fresh)
        targets = uuids_of(world, scene, terms.request.targets)
        new = {f"actor {uuid}" for uuid in targets.difference(record.resolution.units)}
        inputs = {name: each for name, each in record.inputs.items() if name not in new}
        return self._resolver.as_it_was(replace(record, inputs=inputs), terms, fresh)

    def plan(
        self, record: Record, draft: Draft, inputs: dict[str, object], paying: Collection[str] = ()
    ) -> Plan:
        resolution, since = draft.resolution, self._since(record)
        if resolution.redirect:
            raise Refusal(
                f"Action {record.number} has been applied. Undo it, and rule on the earlier one.", "invalid"
            )
        if draft.undo:
            now = record.after(Move.UNDO, terms=draft.terms, undone_at=time())
        else:
            now = record.after(Move.LAND, terms=draft.terms, resolution=resolution, inputs=inputs)
            now = replace(now, written=resolution.changes)
        if resolution.question and not draft.undo:
            return Plan(draft, now, Aftermath())
        if draft.replay and since is None:
            raise Refusal(f"More than {MOST_REPLAYED} actions have followed it, too many to replay.", "limit")
        since = since or Since()
        if draft.replay:
            aftermath = replayed(self._resolver, now, record, since, paying)
            reaches = tuple(
                sorted({unit for pair in aftermath.changed for each in pair for unit in each.units})
            )
            return Plan(replace(draft, aftermath=_told(aftermath), reaches=reaches), now, aftermath)
        later_action = partial(self._journal.later_action_on, record)
        untimed = partial(but_for, since.turns, partial(present, self._resolver.world))
        settlement = settle(record.written, now.written, untimed, later_action)
        now = now if draft.undo else replace(now, written=settlement.written)
        return Plan(draft, now, moved_along(self._resolver, now, record, since, settlement))

    async def carry_out(self, record: Record, plan: Plan, asker: Origin, *, hold: bool, force: bool) -> None:
        """A GM's amendment or undo."""
        draft, settlement = plan.draft, plan.aftermath.settlement
        self._wait_for_dice(record, plan)
        asks = draft.resolution.question and not draft.undo
        if hold or asks or self._is_news(record, plan):
            # A player's choice that waits is known to the table already.
            private = (hold or not asks) and record.as_players_see_it.held is None
            await self._hold(
                record, replace(plan, draft=replace(draft, private=private)), asker, asker.sender
            )
            return
        if settlement.conflicts and not force:
            can_replay = settlement.by_actions and not draft.replay
            raise Conflict(
                f"That conflicts with what has happened since. {settlement.objection}", replay=can_replay
            )
        now = replace(plan.record, answered_by=asker.sender, approved=record.approved or bool(record.held))
        if settlement.conflicts:
            who = self._chat.people.name_of(asker.sender)
            now = replace(now, terms=now.terms.remarked(Remark(f"{who} did that by force")))
        await self._land(record, replace(plan, record=now), asker)

    async def take_choice(
        self,
        record: Record,
        outcome: Outcome,
        asker: Origin | None,
        player: str | None,
        keys: Collection[str],
    ) -> None:
        """A player's choice of the steps `keys`. What followed is always worked out again."""
        resolution = outcome.resolution
        choosers = {step.owner for step in resolution.steps if step.key in keys and step.owner}
        plan = self.plan(record, Draft(outcome.terms, resolution, replay=True), outcome.inputs, choosers)
        self._wait_for_dice(record, plan)
        settlement, thrown = plan.aftermath.settlement, {step.key for step in record.resolution.steps}
        new_dice = any(step.kind in ("roll", "pick") and step.key not in thrown for step in resolution.steps)
        # Where new dice decide whether it conflicts, a refusal would be a free look at them.
        if settlement.conflicts and not new_dice:
            raise Refusal(
                f"Too much has happened since action {record.number} to change it. Ask the GM.", "conflict"
            )
        if settlement.conflicts or resolution.question or self._is_the_gms_to_allow(record, plan, choosers):
            await self._hold(record, plan, asker, player)
            if "gm" in record.cards:  # The GM's card was edited where it stands, which may be far up the log.
                await self._chat.tell(
                    None, f"Action {record.number} waits for you: see its card", resolution.title
                )
        else:
            now = replace(plan.record, answered_by=player)
            await self._land(record, replace(plan, record=now), asker)
        if record.held and record.held.private:
            await self._chat.tell(None, f"Your held change to action {record.number} is dropped", _OVERTAKEN)

    async def ask_afresh(self, record: Record) -> None:
        """Redraw a held change, if the world has moved on so that it now comes to something else."""
        assert record.held
        try:
            outcome = self.resolve_again(record, record.held.terms, (), replay=record.held.replay)
            plan = self.plan(record, replace(record.held, resolution=outcome.resolution), outcome.inputs)
        except Refusal:
            return  # The GM is told why on approving it.
        if not alike((plan.draft, _warning(plan)), (record.held, record.reason)):
            await self._hold(record, plan, None, record.answered_by)

    async def _hold(self, record: Record, plan: Plan, asker: Origin | None, by: str | None) -> None:
        held = record.after(Move.ASK, held=plan.draft, answered_by=by, reason=_warning(plan))
        await self._deliverer.deliver(held, record, (), asker)

    async def _land(self, record: Record, plan: Plan, asker: Origin | None) -> None:
        aftermath = plan.aftermath
        writes, asked = aftermath.settlement.writes, list[Wish]()
        are, were = zip((plan.record, record), *aftermath.followers, strict=True)
        if aftermath.settlement.conflicts or forcing.outruns_the_rules(writes, were):
            writes, asked = forcing.with_marks(self._resolver, are, writes)
        now = plan.record
        if aftermath.settlement.conflicts:
            later = [each for each, _ in aftermath.followers] if plan.draft.replay else []
            now = forcing.as_written(self._resolver, now, writes, later)
        await self._deliverer.deliver(
            now,
            record,
            writes,
            asker,
            followers=aftermath.followers,
            wishes=[*asked, *aftermath.overdue],
            turns=aftermath.turns,
        )

    def _since(self, record: Record) -> Since | None:
        """None if too many actions have followed it."""
        live = (each for each in self._journal.since(record) if each.status in ("applied", "undone"))
        stored = list(islice(live, MOST_REPLAYED + 1))
        if len(stored) > MOST_REPLAYED:
            return None
        actions = filter(can_follow, self._journal.readable(reversed(stored)))
        return Since(list(actions), self._journal.turns_since(record))

    def _wait_for_dice(self, record: Record, plan: Plan) -> None:
        records = (record, plan.record, *(now for now, _ in plan.aftermath.followers))
        self._waiting.wait_for_dice({unit for each in records for unit in each.units})

    def _is_news(self, record: Record, plan: Plan) -> bool:
        """Whether a replay brings about, unseen, something that the GM has asked to be asked about."""
        if record.held and alike(record.held.aftermath, plan.draft.aftermath):
            return False
        return any(self._asks_gm(now.resolution, was) for now, was in plan.aftermath.changed if now.stands)

    def _is_the_gms_to_allow(self, record: Record, plan: Plan, choosers: Collection[str]) -> bool:
        """A player cannot take back a later action, nor a fall that came later or that the GM approved."""
        changed = plan.aftermath.changed
        harm_since = (was.resolution.stakes.harm for _, was in plan.aftermath.followers)
        return (
            record.as_players_see_it.held is not None
            or self._asks_gm(plan.draft.resolution, record)
            or self._is_news(record, plan)
            or any(harm.get(unit, Harm.NONE) >= Harm.DOWN for harm in harm_since for unit in choosers)
            or (self._was_approved(record) and _is_a_fall(record) and not _same_fate(plan.record, record))
            or any(not now.stands or (_is_a_fall(was) and not _same_fate(now, was)) for now, was in changed)
        )

    def _was_approved(self, record: Record) -> bool:
        """The first release did not note it, but then a GM's answer was the last."""
        return record.approved or (
            record.answered_by is not None and self._chat.people.is_gm(record.answered_by)
        )

    def _asks_gm(self, resolution: Resolution, was: Record) -> bool:
        confirm, stakes = self._resolver.settings.own.confirm, resolution.stakes
        is_news = confirm == "always" or not was.stands or stakes.graver_than(was.resolution.stakes)
        return is_news and needs_gm(confirm, stakes)


def _is_a_fall(record: Record) -> bool:
    stakes = record.resolution.stakes
    return bool(stakes.alarms) or any(harm >= Harm.DOWN for harm in stakes.harm.values())


def _same_fate(now: Record, was: Record) -> bool:
    return now.resolution.stakes == was.resolution.stakes and now.written == was.written


def _warning(plan: Plan) -> str:
    objection = plan.aftermath.settlement.objection
    return objection and f"This conflicts with what has happened since. {objection} It would do this instead."


def _told(aftermath: Aftermath) -> list[Line]:
    """How each later action that changes would go, for the GM's prompt."""
    lines = []
    for now, _ in aftermath.changed:
        face = (
            [each for each in now.resolution.lines if not each.folded]
            if now.stands
            else [Line("note", now.reason)]
        )
        lines.append(Line("section", f"Then action {now.number}: {now.resolution.title}", children=face))
    return lines
