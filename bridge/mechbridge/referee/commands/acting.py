"""Who acts in a typed command: the unit named with `as`, the selected one, or the only one that could."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from mechbridge.referee.blame import blaming
from mechbridge.referee.commands.splitting import Typed
from mechbridge.referee.resolving import Resolver
from mechbridge.rules import (
    Action,
    Board,
    Entry,
    Option,
    Refusal,
    Request,
    Ruleset,
    Unit,
    dig,
    excerpt,
    listed,
    matches,
)
from mechbridge.rules.units import OWNER

_ADD_AS = 'end the command with "as" and its name'


class Cast:
    """The units that a command's sender may speak for."""

    def __init__(self, resolver: Resolver, typed: Typed, scene: str | None) -> None:
        self.board = board = resolver.board(scene, typed.sender)
        self._resolver, self._scene = resolver, scene
        token, actor = typed.speaker.get("token"), typed.speaker.get("actor")
        self._selected = board.unit(token) if isinstance(token, str) else None
        self._character = board.unit(f"Actor.{actor}") if isinstance(actor, str) else None

    @property
    def speaker(self) -> Unit | None:
        """The selected token. A player with just one token on the scene need not select it."""
        if self._selected or self._is_gm:
            return self._selected or self._character
        owned = self._owned()
        return owned[0] if len(owned) == 1 else self._character

    def named(self, name: str) -> Unit:
        own = [self._selected] if self._selected else [] if self._is_gm else self._owned()
        return self.board.find(name, [unit.id for unit in own])

    def plays(self, game: Ruleset[Any]) -> bool:
        units = [speaker] if (speaker := self.speaker) else self._owned()
        return any(game in self._resolver.reading([unit]) for unit in units)

    def unnamed(self, game: Ruleset[Any], action: Action, weapon: str, targets: Sequence[str]) -> Unit | None:
        """Who acts, when nobody was named."""
        if self._selected or action.token != "required":
            return self.speaker
        aimed_at = targets if action.targets in ("some", "one") else ()
        owned = {unit.id: unit for unit in (*self._owned(), self._character) if unit}
        units = [
            unit
            for unit in owned.values()
            if unit.id not in aimed_at and game in self._resolver.reading([unit])
        ]
        if len(units) > 1:
            units = self._able(game, action, weapon, units)
        if len(units) == 1:
            return units[0]
        if self._character and self._character in units:
            return self._character
        if not units and (speaker := self.speaker):
            return speaker
        raise self._doubt(units)

    @property
    def _is_gm(self) -> bool:
        return self.board.is_gm(self.board.sender)

    def _owned(self) -> list[Unit]:
        return [unit for unit in self.board.units() if unit.permission(self.board.sender) >= OWNER]

    def _able(self, game: Ruleset[Any], action: Action, weapon: str, units: list[Unit]) -> list[Unit]:
        """Those whose menus have it. One that has it greyed out counts only if all do."""
        offers = [
            (unit, each) for unit in units for each in self._menu(game, unit) if each.action == action.name
        ]
        if weapon and offers:
            arms = [(unit, each, _as_weapon(unit, each)) for unit, each in offers if each.weapon]
            meant = matches(weapon, [arm for _, _, arm in arms])
            offers = [(unit, each) for unit, each, arm in arms if arm in meant]
            if not offers:
                raise Refusal(f'None of your units here has a weapon called "{excerpt(weapon)}".', "unknown")
        usable = [unit for unit, each in offers if not each.unusable]
        return list({unit.id: unit for unit in usable or [unit for unit, _ in offers] or units}.values())

    def _menu(self, game: Ruleset[Any], unit: Unit) -> list[Entry]:
        with suppress(Refusal), blaming(game):
            request = Request("menu", self._scene, unit.id, sender=self.board.sender)
            return list(game.menu(self._resolver.fight(game, request, self.board.look))) if game.menu else []
        return []

    def _doubt(self, units: list[Unit]) -> Refusal:
        if not units:
            return Refusal(f"Say who acts: select its token, or {_ADD_AS}.", "invalid")
        names = list(dict.fromkeys(unit.name for unit in units if self._is_gm or not unit.hidden))
        if len(names) > 1:
            text = f'{listed(names, "or")} could do that. Say which: end the command with "as {names[0]}".'
        else:
            text = f"More than one of your units could do that. Select one, or {_ADD_AS}."
        return Refusal(text, "ambiguous")


def _as_weapon(unit: Unit, entry: Entry) -> Any:
    """The item itself where there is one, since a translated item answers to two names."""
    item = next((each for each in unit.items() if each.id == entry.weapon and each.name == entry.label), None)
    return item or Option(entry.weapon or "", entry.label)


def without_enemies(board: Board, unit: Unit, targets: Sequence[str]) -> list[str]:
    return [each for each in targets if (other := board.unit(each)) and _side(unit) * _side(other) >= 0]


def _side(unit: Unit) -> int:
    """Above 0 for the players' side, and below 0 for their foes'."""
    disposition = dig(unit.token, "disposition")
    return 1 if unit.owners else disposition if isinstance(disposition, int) else 0
