"""Changes an action that has been applied, or takes it back, writing only the difference."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from mechbridge.referee.actions.confirm import needs_gm
from mechbridge.referee.actions.judging import Verdict
from mechbridge.referee.delivery.cells import present
from mechbridge.referee.delivery.courier import Courier
from mechbridge.referee.delivery.settling import Settlement, settle
from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.record import Draft, Origin, Record, Remark
from mechbridge.rules import Harm, Refusal
from mechbridge.rules.changes import Change

_MOST_LOOKED_BACK = 100


class Amender:
    """A `verdict` here is the action resolved again from its recorded inputs."""

    def __init__(self, desk: Desk, courier: Courier) -> None:
        self._desk = desk
        self._courier = courier

    async def amend(
        self, record: Record, verdict: Verdict, asker: Origin, *, hold: bool, force: bool
    ) -> None:
        self._check(record, verdict)
        if hold or verdict.resolution.question:
            await self._hold(record, verdict, asker, asker.sender)
        else:
            settlement = _agreed(self._settle(record, verdict.resolution.changes), force)
            await self._write(record, verdict, settlement, asker, asker.sender)

    async def take_choice(
        self,
        record: Record,
        verdict: Verdict,
        asker: Origin | None,
        player: str | None,
        keys: Collection[str],
    ) -> None:
        """A player's choice of the steps `keys` must be paid for from what their unit has now."""
        self._check(record, verdict)
        resolution = verdict.resolution
        choosers = {step.owner for step in resolution.steps if step.key in keys and step.owner}
        settlement = self._settle(record, resolution.changes, choosers)
        conflicts = settlement.objection
        thrown = {step.key for step in record.resolution.steps}
        new_dice = any(step.kind in ("roll", "pick") and step.key not in thrown for step in resolution.steps)
        # Where new dice decide whether it conflicts, a refusal would be a free look at them.
        if self._has_fallen(record, choosers) or (conflicts and not new_dice):
            raise Refusal(
                f"Too much has happened since action {record.number} to change it. Ask the GM.", "conflict"
            )
        if not (conflicts or resolution.question or self._needs_gm(record, verdict)):
            await self._write(record, verdict, settlement, asker, player)
            return
        reason = f"This choice comes late. {conflicts} It would do this instead." if conflicts else ""
        await self._hold(record, verdict, asker, player, reason)
        if "gm" in record.cards:
            # The GM's card was edited where it stands, which may be far up the log.
            await self._desk.tell(
                None, f"Action {record.number} waits for you: see its card", resolution.title
            )

    async def undo(self, record: Record, asker: Origin, *, force: bool) -> None:
        self._courier.wait_for_dice(record.units)
        settlement = _agreed(self._settle(record, ()), force)
        forced = " by force" if settlement.conflicts else ""
        terms = record.terms.remarked(Remark(f"{self._desk.name_of(asker.sender)} undid it{forced}"))
        undone = replace(record, status="undone", terms=terms, held=None, written=[], reason="")
        await self._courier.deliver(undone, record, settlement.writes, asker)

    def _check(self, record: Record, verdict: Verdict) -> None:
        if verdict.resolution.redirect:
            raise Refusal(
                f"Action {record.number} has been applied. Undo it, and rule on the earlier one.", "invalid"
            )
        self._courier.wait_for_dice({*record.units, *verdict.resolution.units})

    async def _hold(
        self, record: Record, verdict: Verdict, asker: Origin | None, by: str | None, reason: str = ""
    ) -> None:
        draft = Draft(verdict.terms, verdict.resolution)
        held = replace(record, held=draft, inputs=verdict.inputs, answered_by=by, reason=reason)
        await self._courier.deliver(held, record, (), asker)

    async def _write(
        self, record: Record, verdict: Verdict, settlement: Settlement, asker: Origin | None, by: str | None
    ) -> None:
        amended = replace(record, terms=verdict.terms, resolution=verdict.resolution, inputs=verdict.inputs)
        amended.held, amended.written, amended.answered_by, amended.reason = None, settlement.written, by, ""
        await self._courier.deliver(amended, record, settlement.writes, asker)

    def _has_fallen(self, record: Record, units: Collection[str]) -> bool:
        later = self._desk.journal.applied_since(record.sequence, _MOST_LOOKED_BACK)
        return any(
            each.resolution.stakes.harm.get(unit, Harm.NONE) >= Harm.DOWN for each in later for unit in units
        )

    def _needs_gm(self, record: Record, verdict: Verdict) -> bool:
        """A player's choice is put to the GM when it brings about what the GM has asked to be asked about."""
        confirm, stakes = self._desk.settings.own.confirm, verdict.resolution.stakes
        is_news = confirm == "always" or stakes.graver_than(record.resolution.stakes)
        return record.held is not None or (is_news and needs_gm(confirm, stakes))

    def _settle(self, record: Record, wanted: Iterable[Change], paying: Collection[str] = ()) -> Settlement:
        later_action = partial(self._desk.journal.later_action_on, sequence=record.sequence)
        return settle(record.written, wanted, partial(present, self._desk.world), later_action, paying)


def _agreed(settlement: Settlement, force: bool) -> Settlement:
    if settlement.conflicts and not force:
        raise Refusal(f"That conflicts with what has happened since. {settlement.objection}", "conflict")
    return settlement
