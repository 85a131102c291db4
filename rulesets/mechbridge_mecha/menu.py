"""What a token's button offers, with the likely choice first."""

from collections.abc import Iterator
from functools import partial

from mechbridge.rules import PRONE, Entry, Fight, Input, Option

from . import repairs
from .attack import BY_THE_MAP, may_choose_arc, out_of_reach
from .battle import Battle
from .checks import RATINGS
from .locations import arc_of
from .mecha import Fitted, Mecha
from .pools import NO_DIE, SHOTS
from .sequences import shots_left
from .settings import Settings
from .status import summary
from .weapons import ACTIVE_DEFENSE_BONUS, INNATE, PHYSICAL, profile, weapons_of, why_not
from .words import Arc, DamageType, Pool, Scale, gist, hexes


def menu(fight: Fight[Settings]) -> Iterator[Entry]:
    battle = Battle(fight)
    mecha = battle.mecha(fight.unit)
    down = f"{mecha} is {mecha.down_words}." if mecha.broken else ""
    yield from _attacks(battle, mecha)
    yield from _piloting(mecha, down)
    yield Entry("status", "Status", "The sheet, and all that follows from it", on_self=True)
    yield from _pools(battle, mecha, down)
    if fight.by_gm:
        yield from _gm_tools(mecha)


def _attacks(battle: Battle, mecha: Mecha) -> list[Entry]:
    arc, dice, carried = _arc_input(battle), _dice_inputs(mecha), weapons_of(mecha)
    taken = {gist(each.name) for each in carried}
    innate = [each for each in INNATE if each.id not in mecha.sheet.systems and gist(each.name) not in taken]
    armed = any(not why_not(mecha, each) for each in carried)

    def too_far(weapon: Fitted) -> int:
        targets = battle.fight.targets
        return out_of_reach(battle, mecha.unit, targets[0], profile(weapon)) if targets else 0

    def drawbacks(weapon: Fitted) -> tuple[bool, ...]:
        return bool(why_not(mecha, weapon)), bool(too_far(weapon)), profile(weapon).kind not in PHYSICAL

    def entry(weapon: Fitted) -> Entry:
        distance = too_far(weapon)
        return Entry(
            "attack",
            weapon.name,
            summary(mecha, weapon) + (f". Too far: {hexes(distance)}" if distance else ""),
            "Weapons" if weapon in carried else "Other attacks",
            weapon.id,
            inputs=(arc, *dice) if profile(weapon).kind in PHYSICAL else dice,
            unusable=why_not(mecha, weapon),
            folded=weapon not in carried and (armed or weapon is not INNATE[0]),
        )

    return [entry(weapon) for weapon in sorted(carried, key=drawbacks) + innate]


def _dice_inputs(mecha: Mecha) -> tuple[Input, ...]:
    inputs = [
        Input("modifier", "Modifier", "number", 0, hint="For range, cover and the like."),
        Input("bonus_dice", "Free bonus dice", "number", 0, hint="Extra d10s that cost nothing."),
    ]
    if pools := [
        Option(each.value, f"{each.label} ({mecha.left(each)} left)") for each in Pool if mecha.left(each)
    ]:
        hint = "Now, or on the card after a success."
        inputs.append(Input("buy", "Buy a bonus die", "select", NO_DIE, (Option(NO_DIE, "No"), *pools), hint))
    return tuple(inputs)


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


def _piloting(mecha: Mecha, down: str) -> Iterator[Entry]:
    if mecha.unit.has_status(PRONE):
        yield Entry("stand", "Stand up", "For 1 Shot", unusable=down)
    if mecha.defending:
        yield Entry("defend", "Drop Active Defense", options={"active": False})
    else:
        detail = f"+{ACTIVE_DEFENSE_BONUS} until it next acts, for 1 Shot"
        yield Entry("defend", "Active Defense", detail, options={"active": True}, unusable=down)
    inputs = (
        Input(
            "rating", "Roll", "select", RATINGS[0].id, tuple(Option(each.id, each.name) for each in RATINGS)
        ),
        Input("against", "Difficulty", "number", 10, hint="Leave blank to see only the total."),
        *_dice_inputs(mecha),
    )
    yield Entry("check", "Check", "A skill or an attribute against a difficulty", inputs=inputs)


def _pools(battle: Battle, mecha: Mecha, down: str) -> Iterator[Entry]:
    spend = partial(Entry, "spend", inputs=(Input("amount", "Points", "number", 1),))
    if (shots := shots_left(mecha, battle.settings)) is not None:
        detail = f"{shots} of {mecha.shot_count} left this Sequence. A Move takes 1"
        yield spend("Spend Shots", detail, options={"pool": SHOTS}, unusable=down)
    for pool in filter(mecha.cap, Pool):
        yield spend(
            f"Spend {pool.label}",
            f"{mecha.left(pool)} of {mecha.cap(pool)} left",
            options={"pool": pool.value},
            unusable=down or ("" if mecha.left(pool) else f"No {pool.label} is left."),
            folded=True,
        )
    if any(mecha.left(pool) < mecha.cap(pool) for pool in Pool):
        yield Entry("refill", "Refill pools", folded=True)


def _gm_tools(mecha: Mecha) -> Iterator[Entry]:
    entry = partial(Entry, group=f"GM's tools for {mecha.unit}", on_self=True, folded=True)
    scales = tuple(Option(scale.value, scale.label) for scale in Scale)
    types = Option("", "Neither"), *(Option(each.value, each.label) for each in DamageType)
    damage = (
        Input("amount", "Damage", "number", 15),
        Input("scale", "Scale", "select", mecha.sheet.scale.value, scales),
        Input("type", "Type", "select", "", types, "It matters only to Selective Armor."),
    )
    yield entry("damage", "Take Damage", "Soaked as usual", inputs=damage)
    hits = Input("amount", f"{mecha.hit_word}s", "number", 1)
    yield entry("hits", f"Take {mecha.hit_word}s", "Not soaked", inputs=(hits,))
    if mecha.broken and mecha.hot:
        blow = Input("amount", "Hits in the last blow", "number", 1)
        yield entry("powerplant", "Test its powerplant", inputs=(blow,))
    inputs = [Input("hits", f"{mecha.hit_word}s to remove", "number", mecha.hits)]
    if needs := [Option(each.id, str(each)) for each in repairs.needs(mecha)]:
        choices = Option(repairs.EVERYTHING, "All"), Option(repairs.NOTHING, "None"), *needs
        inputs.append(Input("system", "Also restore", "select", repairs.EVERYTHING, choices))
    yield entry(
        "repair",
        "Repair",
        options={} if needs else {"system": repairs.NOTHING},
        inputs=tuple(inputs),
        unusable="" if mecha.hits or needs else "Nothing needs repair.",
    )
