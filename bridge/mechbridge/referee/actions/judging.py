"""Chooses the ruleset for a request, checks who may ask for it, and has it resolved."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.record import Record, Terms
from mechbridge.referee.journal.storage import JournalError
from mechbridge.rules import Action, Board, Refusal, Request, Ruleset, Unit, excerpt, fold, listed, validated
from mechbridge.rules.pins import Choice, Pin, read_key, read_value
from mechbridge.rules.resolution import Resolution, open_fight, resolve
from mechbridge.rules.steps import Chance
from mechbridge.rules.units import OWNER


class RulesetFailure(Exception):
    """A ruleset's own code raised."""

    def __init__(self, ruleset: str, cause: Exception) -> None:
        self.what = f"The ruleset {ruleset}"
        self.cause = cause

    @staticmethod
    def blame(error: Exception) -> tuple[str, Exception]:
        """Whose failure `error` is, and what it was."""
        return (error.what, error.cause) if isinstance(error, RulesetFailure) else ("The bridge", error)


@contextmanager
def blaming(ruleset: Ruleset[Any]) -> Iterator[None]:
    try:
        yield
    except (Refusal, JournalError):
        raise
    except Exception as error:
        raise RulesetFailure(ruleset.id, error) from error


def readers(rulesets: Mapping[str, Ruleset[Any]], forced: str, units: Sequence[Unit]) -> list[Ruleset[Any]]:
    """The rulesets that read all these units. A sheet that somebody put there beats the Foundry system's."""
    if forced:
        return [rulesets[forced]]
    found, failures = [], []
    for ruleset in rulesets.values():
        try:
            with blaming(ruleset):
                found += [ruleset] if all(map(ruleset.reads, units)) else []
        except RulesetFailure as failure:
            failures.append(failure)
    if failures and not found:
        raise failures[0]
    own_sheet = [each for each in found if any(unit.get(f"flags.mechbridge.{each.id}") for unit in units)]
    return [each for each in own_sheet if each.sheet] or found


def ruleset_for(desk: Desk, board: Board, action: str, units: Sequence[Unit]) -> Ruleset[Any]:
    forced = desk.settings.own.ruleset
    known = {name for ruleset in desk.rulesets.values() for name in ruleset.action_named}
    if action not in known:
        near = get_close_matches(action.lower(), known, 1)
        hint = f"Did you mean {near[0]}?" if near else "Type !help for a list."
        raise Refusal(f'There is no action called "{excerpt(action)}". {hint}', "unknown")
    reading = readers(desk.rulesets, forced, units)
    if not reading:
        strangers = [unit for unit in units if not readers(desk.rulesets, forced, [unit])]
        if strangers:
            raise Refusal(f"No ruleset can read the sheet of {strangers[0]}.", "invalid")
        raise Refusal(f"{listed(units)} have sheets of different games.", "invalid")
    able = [each for each in reading if action in each.action_named]
    if len(able) > 1 and not units:
        able = [each for each in able if any(map(each.reads, board.units()))] or able
    if not able:
        raise Refusal(f"{reading[0].title} has no action called {action}.", "unknown")
    if len(able) > 1:
        games = listed(each.title for each in able)
        cure = "A GM can choose one with the setting `ruleset`." if units else "Name a token."
        raise Refusal(f"That could be meant for {games}. {cure}", "ambiguous")
    return able[0]


def unit_on(board: Board, reference: str, role: str) -> Unit:
    """A hidden token gets the same refusal as one that is not there."""
    unit = board.unit(reference)
    if unit is None or not board.can_see(unit):
        raise Refusal(f"The {role} is not on this scene, or its actor has been deleted.", "unknown")
    return unit


def fitted(action: Action, request: Request, board: Board) -> Request:
    """`request` with the token and targets that `action` takes, if its sender may ask for it."""
    token, targets = request.token, tuple(dict.fromkeys(request.targets))
    if action.who == "gm" and not board.is_gm(request.sender):
        raise Refusal(f"Only a GM may use {action.name}.", "forbidden")
    wants_stand_in = action.targets == "self" or (
        action.token == "none" and action.targets in ("some", "one")
    )
    if token and not targets and wants_stand_in:
        targets = (token,)
    token = None if action.token == "none" else token
    targets = () if action.targets == "none" else targets
    if not token and action.token == "required":
        raise Refusal("Select the token that acts, and try again.", "invalid")
    if action.who == "owner":
        _require_owner(board, token, targets)
    if not targets and action.targets in ("some", "one", "self"):
        raise Refusal(f"{action.name.capitalize()} needs a target. Target a token, or name one.", "invalid")
    if len(targets) > 1 and action.targets == "one":
        raise Refusal(f"{action.name.capitalize()} takes one target, not {len(targets)}.", "invalid")
    validated(action.options, request.options, f"The options for {action.name} are wrong")
    return replace(request, token=token, targets=targets)


def _require_owner(board: Board, token: str | None, targets: Sequence[str]) -> None:
    """Where no token acts, it is the targets that must be the sender's."""
    for reference in [token] if token else targets:
        unit = unit_on(board, reference, "token")
        if unit.permission(board.sender) < OWNER:
            raise Refusal(f"You do not own {unit}, so you cannot act with it.", "forbidden")
    if not (token or targets or board.is_gm(board.sender)):
        raise Refusal("Select the token that acts, and try again.", "invalid")


def read_pins(
    ruleset: Ruleset[Any], request: Request, given: Mapping[str, object], by: str, thrown: bool = False
) -> dict[str, Pin | None]:
    """None unpins, as does "random" for a pick."""
    pins: dict[str, Pin | None] = {}
    for typed, value in given.items():
        key, step = read_key(typed, ruleset.step_named, next(iter(request.targets), None))
        at_random = isinstance(step, Choice) and fold(str(value)) in ("random", "atrandom")
        pins[key] = (
            None if value in (None, "") or at_random else Pin(read_value(key, step, value), by, thrown)
        )
    return pins


@dataclass(frozen=True, slots=True)
class Verdict:
    """`terms` have their picks spelt as ids, and have lost the pins that no longer fit."""

    terms: Terms
    resolution: Resolution
    inputs: dict[str, Any]


def ruleset_of(desk: Desk, record: Record) -> Ruleset[Any]:
    ruleset = desk.rulesets.get(record.ruleset)
    if ruleset is None or record.terms.request.action not in ruleset.action_named:
        raise Refusal(f"Action {record.number} needs the ruleset {record.ruleset}, which is gone.", "failed")
    return ruleset


def judge(desk: Desk, record: Record, terms: Terms, fresh: Collection[str] = (), *, replay: bool) -> Verdict:
    """Resolve `terms` with the record's dice: against the world as it is, or to `replay` as it was."""
    ruleset, request = ruleset_of(desk, record), terms.request
    window = desk.window(request.scene, record.inputs if replay else None)
    board = Board(window, request.sender, desk.settings.own.names)
    chance = Chance(bytes.fromhex(record.seed), terms.pins, terms.rerolls, fresh, thrown=record.revision > 0)
    with blaming(ruleset):
        if "settings" in window.seen:
            settings = ruleset.settings.model_validate(window.seen["settings"])
        else:
            settings = desk.settings.of(ruleset.id)
            window.seen["settings"] = desk.settings.recorded(ruleset.id)
        fight = open_fight(ruleset, request, board, settings, chance)
        resolution = resolve(ruleset.action_named[request.action], fight)
    window("moment")
    return Verdict(_as_taken(terms, resolution), resolution, window.seen)


def _as_taken(terms: Terms, resolution: Resolution) -> Terms:
    picks = {
        taken.key: replace(taken.pin, value=taken.value)
        for taken in resolution.steps
        if taken.pin and taken.options and taken.value is not None
    }
    if not (picks or resolution.dropped):
        return terms
    kept = {key: pin for key, pin in terms.pins.items() if key not in resolution.dropped}
    return replace(terms, pins=kept | picks)
