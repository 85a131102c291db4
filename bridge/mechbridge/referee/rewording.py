"""Works a ruling into an action's terms, and words it for the card and the log."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..rules import Audience, Refusal
from ..rules.pins import Pin, read_key
from ..rules.resolution import Resolution
from ..rules.secrecy import reveal
from .desk import Desk
from .judging import Verdict, fitted, read_pins, ruleset_for, ruleset_of, unit_on
from .moments import open_choices
from .record import Record, Remark, Terms
from .requests import Ruling


@dataclass(frozen=True, slots=True)
class Rewording:
    before: Resolution
    terms: Terms
    pins: dict[str, Pin | None]
    rerolled: list[str]
    retold: list[str]
    who: str
    by_gm: bool

    def remarked(self, verdict: Verdict) -> Verdict:
        """`verdict` with this ruling on record, in the words that its steps now have."""
        remarks = [self._remark(*each) for each in self._deeds(verdict.resolution)]
        return replace(verdict, terms=verdict.terms.remarked(*remarks))

    def _deeds(self, after: Resolution) -> Iterator[tuple[str, str]]:
        for key in dict.fromkeys([*self.pins, *self.rerolled]):
            old, new = self.before.step(key), after.step(key)
            verb = "rerolled" if key in self.rerolled else "set" if self.pins[key] else "unpinned"
            values = " to ".join(each.shown for each in (old, new) if each and each.value is not None)
            public = new is not None and new.audience is Audience.TABLE
            again = " rerolled" if key in self.rerolled else ""
            # An amount can give an NPC's figures away, so the table gets only its name.
            on_card = (
                f"{new.label}{again}{'' if new.kind == 'amount' else f', {new.shown}'}"
                if new and public
                else ""
            )
            yield f"{verb} {key}{f' ({values})' if values else ''}", on_card
        for what in self.retold:
            yield f"changed the {what}", f"another {what}"

    def _remark(self, logged: str, on_card: str) -> Remark:
        opening = "The GM ruled" if self.by_gm else f"{self.who} chose"
        card = f"{opening}: {on_card.rstrip('.')}." if on_card else f"{opening}."
        return Remark(f"{self.who} {reveal(logged, Audience.GM)}", card)


def reword(desk: Desk, record: Record, ruling: Ruling, sender: str | None) -> Rewording:
    by_gm, who = desk.is_gm(sender), desk.name_of(sender)
    ruleset, terms = ruleset_of(desk, record), record.latest.terms
    if not by_gm:
        _check_players_choice(desk, record, ruling, sender)
    request = replace(
        terms.request,
        targets=terms.request.targets if ruling.targets is None else tuple(ruling.targets),
        weapon=ruling.weapon or terms.request.weapon,
        force=terms.request.force or ruling.force,
    )
    if request.targets != terms.request.targets:
        board = desk.board(request.scene, sender)
        units = [unit_on(board, target, "target") for target in request.targets]
        if ruleset_for(desk, board, request.action, units) is not ruleset:
            raise Refusal(f"The new target has no {ruleset.title} sheet.", "invalid")
        request = replace(
            fitted(ruleset.action_named[request.action], replace(request, sender=sender), board),
            sender=request.sender,
        )
    pins = read_pins(ruleset, request, ruling.pins, "the GM" if by_gm else who)
    rerolled = [_rerollable(desk, record, key) for key in ruling.reroll]
    kept = {key: pin for key, pin in terms.pins.items() if key not in rerolled}
    reworded = replace(
        terms,
        request=request,
        pins={key: pin for key, pin in (kept | pins).items() if pin},
        rerolls=terms.rerolls | {key: terms.rerolls.get(key, 0) + 1 for key in rerolled},
    )
    changed = {
        "target": request.targets != terms.request.targets,
        "weapon": request.weapon != terms.request.weapon,
    }
    retold = [what for what, differs in changed.items() if differs]
    return Rewording(record.latest.resolution, reworded, pins, rerolled, retold, who, by_gm)


def _key(desk: Desk, record: Record, typed: str) -> str:
    first_target = next(iter(record.latest.terms.request.targets), None)
    return read_key(typed, ruleset_of(desk, record).step_named, first_target)[0]


def _rerollable(desk: Desk, record: Record, typed: str) -> str:
    key = _key(desk, record, typed)
    taken = record.latest.resolution.step(key)
    if taken is None or taken.kind not in ("roll", "pick"):
        raise Refusal(f"Action {record.number} has no roll called {key}.", "invalid")
    return key


def _check_players_choice(desk: Desk, record: Record, ruling: Ruling, sender: str | None) -> None:
    """One refusal serves for all, since to tell them apart would tell what the dice have done."""
    theirs = {taken.key for taken in open_choices(record, desk.turns) if desk.owns(sender, taken.owner)}
    more_than_pins = (
        ruling.reroll or ruling.targets is not None or ruling.weapon or ruling.hold or ruling.force
    )
    if (
        more_than_pins
        or not theirs
        or not ruling.pins
        or not all(
            _key(desk, record, typed) in theirs and value not in (None, "")
            for typed, value in ruling.pins.items()
        )
    ):
        raise Refusal(
            f"You have no such choice open on action {record.number}. Only a GM may change the rest.",
            "forbidden",
        )
    if not all(read_pins(ruleset_of(desk, record), record.terms.request, ruling.pins, "").values()):
        raise Refusal("Choose one of the options on the card.", "invalid")
