"""Whose turn it is in Foundry's combat tracker."""

import math

from mechbridge.foundry import Document


def moment_of(combat: Document) -> str:
    return "{}.{}.{}".format(combat["_id"], *_position(combat))


def has_advanced(before: Document, after: Document) -> bool:
    """Whether a turn has passed. Stepping back does not count, nor does a shift in the order of turns."""
    same_round = before.get("round") == after.get("round")
    same_combatant = (acting(before) or {}).get("_id") == (acting(after) or {}).get("_id")
    return _position(after) > _position(before) and not (same_round and same_combatant)


def acting(combat: Document) -> Document | None:
    """The combatant whose turn it is: highest initiative first, then by id, as browsers sort them."""
    order = sorted(combat.get("combatants") or (), key=lambda each: (-_initiative(each), each["_id"]))
    round_, turn = _position(combat)
    return order[turn] if round_ and 0 <= turn < len(order) else None


def _position(combat: Document) -> tuple[int, int]:
    turn = combat.get("turn")
    return combat.get("round") or 0, -1 if turn is None else turn


def _initiative(combatant: Document) -> float:
    value = combatant.get("initiative")
    return value if isinstance(value, int | float) else -math.inf
