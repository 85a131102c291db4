"""Changes an action that has been applied, or takes it back, writing only the difference."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from ..rules import Refusal, listed
from ..rules.changes import Change
from .cells import present
from .confirm import needs_gm
from .courier import Courier
from .desk import Desk
from .judging import Verdict
from .record import Held, Origin, Record, Remark
from .settling import Settlement, settle


class Amender:
    def __init__(self, desk: Desk, courier: Courier) -> None:
        self._desk = desk
        self._courier = courier

    async def amend(
        self,
        record: Record,
        verdict: Verdict,
        asker: Origin | None,
        by: str | None,
        *,
        hold: bool,
        force: bool,
    ) -> None:
        """`verdict` is the action resolved again from its recorded inputs."""
        desk, resolution = self._desk, verdict.resolution
        if resolution.redirect:
            raise Refusal(
                f"Action {record.number} has been applied. Undo it, and rule on the earlier one.", "invalid"
            )
        self._courier.wait_for_dice({*record.units, *resolution.units})
        waits = hold or resolution.question is not None
        settlement = None if waits else self._settle(record, resolution.changes, by, force)
        amended = replace(record, inputs=verdict.inputs, answered_by=by, reason="")
        if settlement is None or (not desk.is_gm(by) and self._needs_gm(record, verdict)):
            await self._courier.deliver(
                replace(amended, held=Held(verdict.terms, resolution)), record, (), asker
            )
            if "gm" in record.cards and not desk.is_gm(by):
                # The GM's card was edited where it stands, which may be far up the log.
                await desk.tell(None, f"Action {record.number} waits for you: see its card", resolution.title)
            return
        amended = replace(
            amended, terms=verdict.terms, resolution=resolution, held=None, written=settlement.written
        )
        await self._courier.deliver(amended, record, settlement.writes, asker)

    async def undo(self, record: Record, asker: Origin, *, force: bool) -> None:
        self._courier.wait_for_dice(record.units)
        settlement = self._settle(record, (), asker.sender, force)
        forced = " by force" if settlement.conflicts else ""
        terms = record.terms.remarked(Remark(f"{self._desk.name_of(asker.sender)} undid it{forced}"))
        undone = replace(record, status="undone", terms=terms, held=None, written=[], reason="")
        await self._courier.deliver(undone, record, settlement.writes, asker)

    def _needs_gm(self, record: Record, verdict: Verdict) -> bool:
        """A player's choice is put to the GM when it brings about what the GM has asked to be asked about."""
        confirm, stakes = self._desk.settings.own.confirm, verdict.resolution.stakes
        is_news = confirm == "always" or stakes.graver_than(record.resolution.stakes)
        return record.held is not None or (is_news and needs_gm(confirm, stakes))

    def _settle(self, record: Record, wanted: Iterable[Change], by: str | None, force: bool) -> Settlement:
        desk = self._desk
        later_action = partial(desk.journal.later_action_on, sequence=record.sequence)
        settlement = settle(record.written, wanted, partial(present, desk.world), later_action)
        if settlement.conflicts and not desk.is_gm(by):
            raise Refusal(
                f"Too much has happened since action {record.number} to change it. Ask the GM.", "conflict"
            )
        if settlement.conflicts and not force:
            raise Refusal(
                f"That conflicts with what has happened since. {listed(settlement.conflicts)}.", "conflict"
            )
        return settlement
