"""What a token's button offers."""

from collections.abc import Iterator
from functools import partial

from mechbridge.rules import Entry, Fight, Input, Option

from .attack import BY_THE_MAP, may_choose_arc
from .battle import Battle
from .gm import EVERY_SYSTEM
from .locations import arc_of
from .mecha import Mecha
from .settings import Settings
from .status import summary
from .weapons import ACTIVE_DEFENSE_BONUS, INNATE, PHYSICAL, profile, weapons_of, why_not
from .words import Arc, Pool, Scale

_DICE = (
    Input("modifier", "Modifier", "number", 0, hint="For range, cover and the like."),
    Input("bonus_dice", "Bonus dice", "number", 0, hint="Extra d10s added to the roll."),
)


def menu(fight: Fight[Settings]) -> Iterator[Entry]:
    battle = Battle(fight)
    mecha = battle.mecha(fight.unit)
    yield from _attacks(battle, mecha)
    yield from _piloting(mecha)
    yield Entry("status", "Status", "The sheet, and all that follows from it", on_self=True)
    if fight.by_gm:
        yield from _gm_tools(mecha)


def _attacks(battle: Battle, mecha: Mecha) -> Iterator[Entry]:
    arc = _arc_input(battle)
    carried = weapons_of(mecha)
    for weapon in carried + [each for each in INNATE if each.id not in mecha.sheet.systems]:
        yield Entry(
            "attack",
            weapon.name,
            summary(mecha, weapon),
            "Weapons" if weapon in carried else "Other attacks",
            weapon.id,
            inputs=(arc, *_DICE) if profile(weapon).kind in PHYSICAL else _DICE,
            unusable=why_not(mecha, weapon),
        )


def _arc_input(battle: Battle) -> Input:
    """The default names the map's arc without fixing it, so it follows a token that turns or a new target."""
    fight = battle.fight
    name = "By the map"
    if fight.targets or not fight.settings.facing:
        bearing = battle.bearing(fight.targets[0], fight.unit) if fight.targets else None
        source = "by the map" if fight.settings.facing else "facing is off"
        name = f"{arc_of(bearing, fight.settings).label} ({source})"
    others = [Option(arc.value, arc.label) for arc in Arc] if may_choose_arc(fight) else []
    hint = "The side of the target that is struck." + ("" if others else " Only a GM can change it.")
    return Input("arc", "Arc", "select", BY_THE_MAP, (Option(BY_THE_MAP, name), *others), hint)


def _piloting(mecha: Mecha) -> Iterator[Entry]:
    down = f"{mecha} is {mecha.down_words}." if mecha.broken else ""
    if mecha.defending:
        yield Entry("defend", "Drop Active Defense", options={"active": False})
    else:
        detail = f"+{ACTIVE_DEFENSE_BONUS} until it next acts, for 1 Shot"
        yield Entry("defend", "Active Defense", detail, options={"active": True}, unusable=down)
    for pool in filter(mecha.cap, Pool):
        yield Entry(
            "spend",
            f"Spend {pool.label}",
            f"{mecha.left(pool)} of {mecha.cap(pool)} left",
            options={"pool": pool.value},
            inputs=(Input("amount", "Points", "number", 1),),
            unusable=down or ("" if mecha.left(pool) else f"No {pool.label} is left."),
        )
    if any(mecha.left(pool) < mecha.cap(pool) for pool in Pool):
        yield Entry("refill", "Refill pools")


def _gm_tools(mecha: Mecha) -> Iterator[Entry]:
    entry = partial(Entry, group=f"GM's tools for {mecha.unit}", on_self=True)
    scales = tuple(Option(scale.value, scale.label) for scale in Scale)
    damage = (
        Input("amount", "Damage", "number", 15),
        Input("scale", "Scale", "select", mecha.sheet.scale.value, scales),
    )
    yield entry("damage", "Take Damage", "Soaked as usual", inputs=damage)
    hits = Input("amount", f"{mecha.hit_word}s", "number", 1)
    yield entry("hits", f"Take {mecha.hit_word}s", "Not soaked", inputs=(hits,))
    failed = [Option(each.id, each.name) for each in mecha.systems() if each.working < each.system.schticks]
    inputs = [Input("hits", f"{mecha.hit_word}s to remove", "number", mecha.hits)]
    if failed:
        choices = Option(EVERY_SYSTEM, "All"), Option("", "None"), *failed
        inputs.append(Input("system", "Systems to restore", "select", EVERY_SYSTEM, choices))
    unusable = "" if mecha.hits or failed else "Nothing needs repair."
    yield entry("repair", "Repair", inputs=tuple(inputs), unusable=unusable)
