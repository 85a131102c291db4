"""Attacks rolled with the module `salvage-union-combat-automation`.

It posts its card and then adds the damage and the target in two updates. Of all that, only the d20, the
weapon's id and the target are believed; the rest is read from the sheets.
"""

import json
import re
from collections.abc import Iterator

from mechbridge.rules import Advice, Dice, Document, Earlier, Proposal, Request, dig, whole_number
from mechbridge_salvage_union.harm.heat import PUSH_HEAT, current_heat, heat_from
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.sheet import Sheet
from mechbridge_salvage_union.steps import ATTACK, PUSH, REFUND, REPEAT
from mechbridge_salvage_union.weapons import Weapon

from .aiming import aim_weapon
from .attack import fire

MODULE = "salvage-union-combat-automation"
_BUTTONS = ".su-combatautomation-damagebutton, .su-combatautomation-customdamagebutton"
_ITEM_ID = re.compile(r"""data-item-id=["']([A-Za-z0-9]+)["']""")
_TOKEN_ID = re.compile(r"\.Token\.([A-Za-z0-9]+)")
_ROLL, _HEAT, _USES = "automation_roll", "automation_heat", "automation_uses"
_TIME, _TURN, _APART = "automation_time", "automation_turn", "automation_apart"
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
    targets = (unit.id if unit else target,)
    # Whether it repeats an attack is a matter of how things stood at the click, whatever is ruled later.
    click = {
        _TIME: whole_number(message.get("timestamp")) or 0,
        _TURN: fight.board.look("moment"),
        _APART: [
            each.number
            for each in fight.board.earlier()
            if (tuple(each.targets), each.weapon) != (targets, weapon)
        ],
    }
    request = Request(
        "attack",
        fight.request.scene,
        fight.acting.id,
        targets,
        weapon,
        context={_ROLL: roll, **click, **_after_the_click(Sheet(fight.acting, fight.settings), weapon)},
        sender=fight.request.sender,
    )
    yield Proposal(
        request, f"{MODULE}:{message['_id']}", {ATTACK.name: roll}, "Combat Automation", hide=_BUTTONS
    )
    if not fight.board.module_active("mechbridge"):
        yield _DOUBLE_DAMAGE


def _after_the_click(attacker: Sheet, weapon_id: str) -> dict[str, int]:
    """Kept with the attack, to show what a later click has really charged."""
    uses = next((part.uses for part in attacker.parts if part.id == weapon_id), 0)
    return {_HEAT: current_heat(attacker), _USES: uses}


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


def version_faults(fight: Fight) -> Iterator[str]:
    if fight.board.module_outdated(MODULE, up_to="0.0.27", from_foundry=14):
        yield (
            "Combat Automation 0.0.27 and older cannot post attacks on Foundry 14, though they still charge "
            "Heat and Uses. Switch it off under Manage Modules, and attack with mechbridge's own menu."
        )


def is_automated(fight: Fight) -> bool:
    return _ROLL in fight.request.context


def automated_attack(fight: Fight, weapon: Weapon) -> None:
    plan = aim_weapon(fight, weapon, paid=True)
    _settle_repeat(fight, weapon.owner, weapon)
    fire(plan)
    _give_back(fight, weapon.owner, weapon)


def _settle_repeat(fight: Fight, attacker: Sheet, weapon: Weapon) -> None:
    """That module has no Push button: its users click again, which looks just like another attack."""
    fight.report.note("Rolled with Combat Automation, which charges Heat and Uses itself.")
    same = [each for each in fight.board.earlier() if _is_same_attack(fight, each, weapon)]
    if len(same) < weapon.shots:
        return
    name, pins = _second_roll(same[-1], fight.request.context[_ROLL])
    pins |= _refunds(same[-1], fight.request.context, attacker, weapon)
    fight.report.note(f"Push or new attack? {weapon} has already fired at this target this turn.")
    if attacker.heat and weapon.hot == "X":
        fight.report.note("If this is not a new attack, take this click's X Heat off by hand.")
    options = {"push": name, "new": "New attack"}
    if fight.steps.choose(REPEAT, None, options=options, by=attacker.player, offer=True) == "push":
        fight.redirect(same[-1].number, pins)


def _second_roll(first: Earlier, roll: int) -> tuple[str, dict[str, int | str]]:
    """Where no Push is open, as to a pilot on foot, the new die can only be a re-roll of another kind."""
    pushed = first.values.get(PUSH.name)
    if pushed == "no":
        return "Push", {PUSH.name: "yes", f"push/{ATTACK.name}": roll}
    return "Re-roll", {f"push/{ATTACK.name}" if pushed else ATTACK.name: roll}


def _refunds(first: Earlier, now: Document, attacker: Sheet, weapon: Weapon) -> dict[str, int]:
    """What this click charged, on top of earlier refunds. Other weapons may have added Heat meanwhile."""
    hot = weapon.hot
    # That module reads Hot (1d20) as 1, and keeps no record of X.
    most_heat = hot if isinstance(hot, int) else 1 if isinstance(hot, Dice) else 0
    pushed = heat_from(attacker, PUSH_HEAT) if first.values.get(PUSH.name) == "yes" else 0
    charged = {
        f"heat/{REFUND.name}": min(now[_HEAT] - first.context[_HEAT] - pushed, most_heat),
        f"uses/{REFUND.name}": min(first.context[_USES] - now[_USES], 1),
    }
    return {key: int(first.values.get(key) or 0) + amount for key, amount in charged.items() if amount > 0}


def _give_back(fight: Fight, attacker: Sheet, weapon: Weapon) -> None:
    """Returns what later clicks charged for this same attack.

    It comes last and draws no bar: the sheet as this attack met it has none of those charges, so the Heat
    Check and the card are right without it. An amendment writes only the difference, which takes them off.
    """
    heat, part = attacker.heat, weapon.part
    if heat and weapon.hot and (amount := _refund(fight, "Heat")):
        if amount > heat.value:
            fight.report.note(f"Take {amount - heat.value} more Heat off {attacker} by hand.")
        heat.set(heat.value - amount)
    if part and part.full_uses and (amount := _refund(fight, "Uses")):
        part.set_uses(part.uses + amount)


def _refund(fight: Fight, what: str) -> int:
    with fight.steps.scope(what.lower()):
        return fight.steps.amount(REFUND, 0, label=f"{what} given back")


def _is_same_attack(fight: Fight, earlier: Earlier, weapon: Weapon) -> bool:
    aimed_alike = (earlier.token, tuple(earlier.targets)) == (fight.request.token, fight.request.targets)
    first, second = earlier.context, fight.request.context
    in_order = _TURN not in first.keys() & second.keys() or (
        first[_TURN] == second[_TURN] and first[_TIME] <= second[_TIME]
    )
    is_apart = earlier.number in second.get(_APART, ())
    return _ROLL in first and earlier.weapon == weapon.id and aimed_alike and in_order and not is_apart
