"""Works a ruling into an action's terms, and words it for the card and the log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mechbridge.referee.actions.judging import (
    Verdict,
    fitted,
    judge,
    read_pins,
    ruleset_for,
    ruleset_of,
    unit_on,
)
from mechbridge.referee.chat.moments import choices_of
from mechbridge.referee.desk import Desk
from mechbridge.referee.intake.requests import Ruling
from mechbridge.referee.journal.record import Record, Remark, Terms
from mechbridge.rules import Audience, Refusal, Request
from mechbridge.rules.pins import THE_GM, Pin, read_key
from mechbridge.rules.resolution import Resolution
from mechbridge.rules.secrecy import reveal
from mechbridge.rules.steps import Taken


@dataclass(frozen=True, slots=True)
class Rewording:
    """`retold` names the parts of the request that have changed. `opening` begins its line on the card."""

    terms: Terms
    who: str
    opening: str
    pins: dict[str, Pin | None]
    rerolled: Sequence[str] = ()
    retold: Sequence[str] = ()

    def forced(self) -> "Rewording":
        terms = self.terms.remarked(Remark(f"{self.who} forced it past the rules"))
        return replace(self, terms=replace(terms, request=replace(terms.request, force=True)))

    def judged(self, desk: Desk, record: Record) -> Verdict:
        """The action under these terms, with this ruling on record in the words that its steps now have."""
        verdict = judge(desk, record, self.terms, self.pins, replay=record.status == "applied")
        keys = dict.fromkeys([*self.pins, *self.rerolled])
        remarks = [self._on_step(key, record.latest.resolution, verdict.resolution) for key in keys]
        remarks += [self._remark(what, f"changed the {what}", f": another {what}") for what in self.retold]
        return replace(verdict, terms=verdict.terms.remarked(*remarks))

    def _on_step(self, key: str, before: Resolution, after: Resolution) -> Remark:
        verb = "rerolled" if key in self.rerolled else "set" if self.pins[key] else "unpinned"
        now = after.step(key)
        values = " to ".join(
            each.shown for each in (before.step(key), now) if each and each.value is not None
        )
        logged = f"{verb} {key} ({values})" if values else f"{verb} {key}"
        if now is None:
            return Remark(f"{self.who} {reveal(logged, Audience.GM)}, which was not reached", topic=key)
        return self._remark(key, logged, _in_public(now, verb))

    def _remark(self, topic: str, logged: str, detail: str) -> Remark:
        return Remark(
            f"{self.who} {reveal(logged, Audience.GM)}", f"{self.opening}{detail.rstrip('.')}.", topic
        )


def _in_public(step: Taken, verb: str) -> str:
    if step.audience > Audience.TABLE:
        return ""
    if step.kind == "choice":
        return f": {step.shown}"
    if verb == "unpinned":
        return f": {step.label} left to {'the rules' if step.kind == 'amount' else 'chance'}"
    # An amount can give an NPC's figures away, so the table gets only its name.
    return f": {step.label} changed" if step.kind == "amount" else f": {step.label} {verb} to {step.shown}"


def gms_rewording(desk: Desk, record: Record, ruling: Ruling, sender: str | None) -> Rewording:
    terms = record.latest.terms
    request = _retold(desk, record, ruling, sender)
    retold = [
        what for what in ("targets", "weapon") if getattr(request, what) != getattr(terms.request, what)
    ]
    read = read_pins(ruleset_of(desk, record), request, ruling.pins, THE_GM)
    pins = {_as_taken(record, key): pin for key, pin in read.items()}
    rerolled = [_rerollable(desk, record, key) for key in ruling.reroll]
    void = _defenders_choices(desk, record) if "targets" in retold else []
    kept = {key: pin for key, pin in terms.pins.items() if key not in (*rerolled, *void)}
    reworded = Terms(
        replace(request, force=request.force and not retold),
        {key: pin for key, pin in (kept | pins).items() if pin},
        terms.rerolls | {key: terms.rerolls.get(key, 0) + 1 for key in rerolled},
        (*terms.remarks, *(Remark(f"{key} went with the old target", topic=key) for key in void)),
    )
    changed = [what.removesuffix("s") for what in retold]
    return Rewording(reworded, desk.name_of(sender), "The GM ruled", pins, rerolled, changed)


def _retold(desk: Desk, record: Record, ruling: Ruling, sender: str | None) -> Request:
    ruleset, request = ruleset_of(desk, record), record.latest.terms.request
    if ruling.targets is not None:
        board = desk.board(request.scene, sender)
        units = [unit_on(board, target, "target") for target in ruling.targets]
        if units and ruleset_for(desk, board, request.action, units) is not ruleset:
            raise Refusal(f"The new target has no {ruleset.title} sheet.", "invalid")
        as_gms = replace(request, targets=tuple(ruling.targets), sender=sender)
        request = replace(
            request, targets=fitted(ruleset.action_named[request.action], as_gms, board).targets
        )
    return replace(request, weapon=ruling.weapon or request.weapon)


def _defenders_choices(desk: Desk, record: Record) -> list[str]:
    """The choices that players have made for the units attacked. A new target makes its own."""
    request = record.latest.terms.request
    attacker = desk.board(request.scene, None).unit(request.token) if request.token else None
    made = [step for step in record.latest.resolution.steps if step.kind == "choice" and step.pin]
    return [step.key for step in made if step.owner not in (None, attacker and attacker.uuid)]


def _as_taken(record: Record, key: str) -> str:
    """A numbered step's bare name means the first of them."""
    name, at, token = key.partition("@")
    first, resolution = f"{name}.1{at}{token}", record.latest.resolution
    return first if resolution.step(first) and not resolution.step(key) else key


def _key(desk: Desk, record: Record, typed: str) -> str:
    first_target = next(iter(record.latest.terms.request.targets), None)
    return _as_taken(record, read_key(typed, ruleset_of(desk, record).step_named, first_target)[0])


def _rerollable(desk: Desk, record: Record, typed: str) -> str:
    key = _key(desk, record, typed)
    taken = record.latest.resolution.step(key)
    if taken is None or taken.kind not in ("roll", "pick"):
        raise Refusal(f"Action {record.number} has no roll called {key}.", "invalid")
    return key


def players_rewording(desk: Desk, record: Record, ruling: Ruling, sender: str | None) -> Rewording:
    """One refusal serves for all that is not theirs, since to tell those apart would tell the dice."""
    who, terms = desk.name_of(sender), record.latest.terms
    theirs = {taken.key for taken in choices_of(desk, record, sender)}
    asked = {_key(desk, record, typed): value for typed, value in ruling.pins.items()} if theirs else {}
    more = ruling.reroll or ruling.targets is not None or ruling.weapon or ruling.hold or ruling.force
    if more or not asked or not asked.keys() <= theirs:
        raise Refusal(
            f"You have no such choice open on action {record.number}. Only a GM may change the rest.",
            "forbidden",
        )
    pins = read_pins(ruleset_of(desk, record), terms.request, asked, who)
    chosen = {key: pin for key, pin in pins.items() if pin}
    if len(chosen) < len(pins):
        raise Refusal("Choose one of the options on the card.", "invalid")
    return Rewording(replace(terms, pins=terms.pins | chosen), who, f"{who} chose", pins)
