"""Attacks rolled with the module `salvage-union-combat-automation`.

It posts its card and then adds the damage and the target in two updates. Of all that, only the d20, the
weapon's id and the target are believed; the rest is read from the sheets.
"""

import json
import re
from collections.abc import Iterator

from mechbridge.rules import Advice, Document, Earlier, Proposal, Request, dig, whole_number

from .settings import Fight
from .sheet import Sheet
from .steps import ATTACK, PUSH, REPEAT
from .weapons import Weapon

MODULE = "salvage-union-combat-automation"
_BUTTONS = ".su-combatautomation-damagebutton, .su-combatautomation-customdamagebutton"
_ITEM_ID = re.compile(r"""data-item-id=["']([A-Za-z0-9]+)["']""")
_TOKEN_ID = re.compile(r"\.Token\.([A-Za-z0-9]+)")
_ROLL = "automation_roll"
_DOUBLE_DAMAGE = Advice(
    "salvage-union.deal-damage",
    "mechbridge applies the attacks rolled with Combat Automation. Do not press that module's Deal Damage "
    "button, or the damage lands twice. Enable the mechbridge module to have the button hidden.",
)


def proposals_for(message: Document, fight: Fight) -> Iterator[Proposal | Advice]:
    target = dig(message, f"flags.{MODULE}.target")
    if not isinstance(target, str) or not fight.settings.combat_automation or fight.acting is None:
        return
    roll, weapon = _d20(message), _weapon_id(message)
    if roll is None or weapon is None or not fight.board.module_active(MODULE):
        return
    # An unlinked token's actor is Scene.<id>.Token.<id>.Actor.<id>.
    token = _TOKEN_ID.search(target)
    unit = fight.board.unit(token[1] if token else target)
    request = Request(
        "attack",
        fight.request.scene,
        fight.acting.id,
        (unit.id if unit else target,),
        weapon,
        context={_ROLL: roll},
        sender=fight.request.sender,
    )
    yield Proposal(
        request, f"{MODULE}:{message['_id']}", {ATTACK.name: roll}, "Combat Automation", hide=_BUTTONS
    )
    if not fight.board.module_active("mechbridge"):
        yield _DOUBLE_DAMAGE


def _d20(message: Document) -> int | None:
    rolls = message.get("rolls") or [message.get("roll")]
    roll = rolls[0] if isinstance(rolls, list) else None
    try:
        roll = json.loads(roll) if isinstance(roll, str) else roll
    except (ValueError, RecursionError):
        return None
    total = whole_number(dig(roll, "total"))
    plain_d20 = str(dig(roll, "formula", "1d20")).strip().lower() in ("1d20", "d20")
    return total if plain_d20 and total is not None and 1 <= total <= 20 else None


def _weapon_id(message: Document) -> str | None:
    flagged = dig(message, "flags.SalvageUnion.item._id")
    if isinstance(flagged, str):
        return flagged
    found = _ITEM_ID.search(str(message.get("content")))
    return found[1] if found else None


def is_automated(fight: Fight) -> bool:
    return _ROLL in fight.request.context


def settle_repeat(fight: Fight, attacker: Sheet, weapon: Weapon) -> None:
    """That module has no Push button: its users click again, which looks just like another attack."""
    fight.report.note("Rolled with Combat Automation, which charges Heat and Uses itself.")
    same = [each for each in fight.board.earlier() if _is_same_attack(fight, each, weapon)]
    if len(same) < weapon.shots:
        return
    name, pins = _second_roll(same[-1], fight.request.context[_ROLL])
    fight.report.note(
        f"Push or new attack? {weapon} has already fired at this target this turn. "
        "If this is not a new attack, give back by hand any Heat and Uses that the second click charged."
    )
    options = {"push": name, "new": "New attack"}
    if fight.steps.choose(REPEAT, None, options=options, by=attacker.player, offer=True) == "push":
        fight.redirect(same[-1].number, pins)


def _second_roll(first: Earlier, roll: int) -> tuple[str, dict[str, int | str]]:
    """Where no Push is open, as to a pilot on foot, the new die can only be a re-roll of another kind."""
    pushed = first.values.get(PUSH.name)
    if pushed == "no":
        return "Push", {PUSH.name: "yes", f"push/{ATTACK.name}": roll}
    return "Re-roll", {f"push/{ATTACK.name}" if pushed else ATTACK.name: roll}


def _is_same_attack(fight: Fight, earlier: Earlier, weapon: Weapon) -> bool:
    aimed_alike = (earlier.token, tuple(earlier.targets)) == (fight.request.token, fight.request.targets)
    return _ROLL in earlier.context and earlier.weapon == weapon.id and aimed_alike
