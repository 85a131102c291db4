"""Works a ruling into an action's terms, and words it for the card and the log."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from mechbridge.referee.admitting import fitted, read_pins, unit_on
from mechbridge.referee.contract import RulingPayload
from mechbridge.referee.journal.record import Draft, Record, Remark, Terms
from mechbridge.referee.resolving import Outcome, Resolver
from mechbridge.rules import Audience, Refusal, Request, matches
from mechbridge.rules.pins import THE_GM, Amount, Pin, Roll, adjusted, read_key
from mechbridge.rules.resolution import Resolution
from mechbridge.rules.secrecy import reveal
from mechbridge.rules.steps import Taken

_NUMBER = re.compile(r"\.\d+(?=@|$)")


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

    def on_record(self, before: Resolution, outcome: Outcome) -> Outcome:
        """The `outcome` of these terms, with this ruling on record in the words that its steps now have."""
        keys = dict.fromkeys([*self.pins, *self.rerolled])
        remarks = [self._on_step(key, before, outcome.resolution) for key in keys]
        remarks += [self._remark(what, f"changed the {what}", f": another {what}") for what in self.retold]
        return replace(outcome, terms=outcome.terms.remarked(*remarks))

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


def gms_rewording(
    resolver: Resolver, record: Record, ruling: RulingPayload, sender: str | None, who: str
) -> Rewording:
    """Rerolls add up, and to halve or double a figure that was set is to do so to the figure shown."""
    terms = record.latest.terms
    request = _retold(resolver, record, ruling, sender)
    retold = [
        what for what in ("targets", "weapon") if getattr(request, what) != getattr(terms.request, what)
    ]
    ruleset, pins, replaced = resolver.ruleset_of(record), dict[str, Pin | None](), list[str]()
    for key, pin in read_pins(ruleset, request, ruling.pins, THE_GM).items():
        step, taken = read_key(key, ruleset.step_named, None)[1], _as_taken(record, key)
        if taken != key and isinstance(step, Roll) and step.for_all:
            replaced += [each for each in terms.pins if _NUMBER.sub("", each) == key]
            taken = key
        pins[taken] = _on_shown(record, taken, pin)
    rerolled = [_rerollable(resolver, record, key) for key in ruling.reroll]
    void = _defenders_choices(resolver, record) if "targets" in retold else []
    kept = {key: pin for key, pin in terms.pins.items() if key not in (*rerolled, *void, *replaced)}
    rolls = {step.key for step in record.latest.resolution.steps if step.kind == "roll" and step.key in pins}
    thrown = {key: old for key, old in terms.pins.items() if old.thrown and key in rolls}
    overruled = {key: pin for key, pin in (terms.overruled | thrown).items() if key not in rerolled}
    restored = {key: overruled.pop(key) for key, pin in pins.items() if not pin and key in overruled}
    reworded = Terms(
        replace(request, force=request.force and not retold),
        {key: pin for key, pin in (kept | pins | restored).items() if pin},
        terms.rerolls | {key: terms.rerolls.get(key, 0) + rerolled.count(key) for key in rerolled},
        (*terms.remarks, *(Remark(f"{key} went with the old target", topic=key) for key in void)),
        overruled,
    ).remarked(*(Remark("", topic=key) for key in replaced))
    changed = [what.removesuffix("s") for what in retold]
    return Rewording(reworded, who, "The GM ruled", pins, rerolled, changed)


def _on_shown(record: Record, key: str, pin: Pin | None) -> Pin | None:
    shown = record.latest.resolution.step(key)
    if not (
        pin and isinstance(pin.value, str) and shown and shown.pin and shown.kind == "amount" and shown.bounds
    ):
        return pin
    low, high = shown.bounds
    figure = adjusted(Amount(key, shown.label, low, high), int(shown.value or 0), pin.value)
    return replace(pin, value=min(max(figure, low), high))


def _retold(resolver: Resolver, record: Record, ruling: RulingPayload, sender: str | None) -> Request:
    ruleset, request = resolver.ruleset_of(record), record.latest.terms.request
    if ruling.targets is not None:
        board = resolver.board(request.scene, sender)
        units = [unit_on(board, target, "target") for target in ruling.targets]
        if units and resolver.ruleset_for(board, request.action, units) is not ruleset:
            raise Refusal(f"The new target has no {ruleset.title} sheet.", "invalid")
        as_gms = replace(request, targets=tuple(ruling.targets), sender=sender)
        request = replace(
            request, targets=fitted(ruleset.action_named[request.action], as_gms, board).targets
        )
    # By its id, or a weapon that has taken the old one's name would be taken for the old one.
    is_replaced = ruling.weapon and resolver.has_lost_its_weapon(record)
    named = matches(ruling.weapon or "", resolver.weapons(record, request)) if is_replaced else []
    return replace(request, weapon=named[0].id if len(named) == 1 else ruling.weapon or request.weapon)


def _defenders_choices(resolver: Resolver, record: Record) -> list[str]:
    """The choices that players have made for the units attacked. A new target makes its own."""
    request = record.latest.terms.request
    attacker = resolver.board(request.scene, None).unit(request.token) if request.token else None
    made = [step for step in record.latest.resolution.steps if step.kind == "choice" and step.pin]
    return [step.key for step in made if step.owner not in (None, attacker and attacker.uuid)]


def _as_taken(record: Record, key: str) -> str:
    """The first of the numbered steps that a bare name stands for, or else the key itself."""
    name, at, token = key.partition("@")
    first, resolution = f"{name}.1{at}{token}", record.latest.resolution
    return first if resolution.step(first) and not resolution.step(key) else key


def _key(resolver: Resolver, record: Record, typed: str) -> str:
    first_target = next(iter(record.latest.terms.request.targets), None)
    return _as_taken(record, read_key(typed, resolver.ruleset_of(record).step_named, first_target)[0])


def _rerollable(resolver: Resolver, record: Record, typed: str) -> str:
    key = _key(resolver, record, typed)
    taken = record.latest.resolution.step(key)
    if taken is None or taken.kind not in ("roll", "pick"):
        raise Refusal(f"Action {record.number} has no roll called {key}.", "invalid")
    return key


def players_rewording(
    resolver: Resolver, record: Record, ruling: RulingPayload, choices: Sequence[Taken], who: str
) -> Rewording:
    """One refusal serves for all that is not theirs, since to tell those apart would tell the dice."""
    terms, theirs = record.latest.terms, {taken.key for taken in choices}
    asked = {_key(resolver, record, typed): value for typed, value in ruling.pins.items()} if theirs else {}
    more = ruling.reroll or ruling.targets is not None or ruling.weapon or ruling.hold or ruling.force
    if more or not asked or not asked.keys() <= theirs:
        raise Refusal(
            f"You have no such choice open on action {record.number}. Only a GM may change the rest.",
            "forbidden",
        )
    pins = read_pins(resolver.ruleset_of(record), terms.request, asked, who)
    chosen = {key: pin for key, pin in pins.items() if pin}
    if len(chosen) < len(pins):
        raise Refusal("Choose one of the options on the card.", "invalid")
    return Rewording(replace(terms, pins=terms.pins | chosen), who, f"{who} chose", pins)


def with_choice(held: Draft, before: Terms, outcome: Outcome, keys: Collection[str]) -> Draft:
    """What the GM is trying out, on top of a player's choice. A new target makes its own choices."""

    def owner(resolution: Resolution, key: str) -> str | None:
        return step.owner if (step := resolution.step(key)) else None

    is_retargeted = held.terms.request.targets != before.request.targets
    void = [
        key for key in keys if is_retargeted and owner(held.resolution, key) != owner(outcome.resolution, key)
    ]
    pins = held.terms.pins | {key: outcome.terms.pins[key] for key in keys if key not in void}
    said = (each for each in outcome.terms.remarks[len(before.remarks) :] if each.topic not in void)
    return replace(held, terms=replace(held.terms, pins=pins).remarked(*said))


def require_offered(resolution: Resolution, choices: Sequence[Taken], keys: Collection[str]) -> None:
    """An option that the action once had may have gone since, with the item that it uses."""
    for choice in choices:
        made = resolution.step(choice.key)
        if made and choice.key in keys and all(option.id != made.value for option in choice.options):
            raise Refusal(f"{reveal(made.shown, Audience.TABLE)} can no longer be used.", "forbidden")
