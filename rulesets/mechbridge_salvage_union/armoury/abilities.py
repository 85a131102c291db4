"""Pilots' abilities. Those that are `aboard` count for the pilot's mech too."""

from dataclasses import replace
from functools import partial

from mechbridge.rules import Reserve, Table, listed
from mechbridge_salvage_union.combat.aiming import aim_weapon
from mechbridge_salvage_union.combat.attack import fire
from mechbridge_salvage_union.combat.shot import SecondChance, Shot
from mechbridge_salvage_union.harm.conditions import inflict
from mechbridge_salvage_union.harm.damage import Fall, lose_points
from mechbridge_salvage_union.harm.heat import (
    PUSH_HEAT,
    can_push,
    current_heat,
    grant_reroll,
    has_room,
    heat_up,
)
from mechbridge_salvage_union.harm.injury import MINOR, heal_injury
from mechbridge_salvage_union.moments import Source
from mechbridge_salvage_union.registry import CREATURE, MACHINE, MECH, Arms, Cost, Lasting, Rule, Use, section
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.lasting import Mark, icon, marks, rewrite
from mechbridge_salvage_union.sheets.notation import MOST
from mechbridge_salvage_union.sheets.parts import DAMAGED, FLAGS
from mechbridge_salvage_union.sheets.sheet import Sheet
from mechbridge_salvage_union.sheets.states import is_dead, move
from mechbridge_salvage_union.steps import DEFY_DEATH, OPTION
from mechbridge_salvage_union.using import Using
from mechbridge_salvage_union.weapons import Weapon
from mechbridge_salvage_union.workshop.tools import union_crawler

from . import conditions
from .effects import (
    break_chosen,
    heal,
    heals,
    heals_an_injury,
    inflicts,
    prime,
    regain,
    roll_on,
    spend_primed,
)

enter = section("Pilot abilities")


def _memory(name: str, path: str) -> Rule:
    def offer(shot: Shot, source: Source) -> None:
        unit, used = source.holder.unit, getattr(source.holder.paths, path)
        if unit.get(used) is False:
            shot.chances[name.lower()] = SecondChance(
                name, lambda: unit.set(used, True, name), Reserve(unit.uuid, used, True)
            )

    def renew(_: Fight, source: Source) -> None:
        unit, used = source.holder.unit, getattr(source.holder.paths, path)
        if unit.get(used) is True:
            unit.set(used, False, name)

    text = "Once between Downtimes, a button rolls a poor attack again, and ticks it off on the sheet."
    return Rule(name, text, aboard=True, every_pilot=True, roll=offer, downtime=renew)


for _name in ("Background", "Keepsake", "Motto"):
    enter(_memory(_name, f"{_name.lower()}_used"))


def _keen(shot: Shot, _: Source) -> None:
    shot.nails_on = 19


enter(Rule("Critical Strike", "A 19 is Nailed It too.", aboard=True, roll=_keen))

_DEFY_DEATH_AP = 3


def _defy(fall: Fall, source: Source) -> None:
    fight, target, ap = fall.fight, fall.target, source.holder.ap
    if ap is None or ap.value < _DEFY_DEATH_AP or not source.holder.health.value:
        return
    reserves = {"yes": ap.reserve}
    if fight.steps.choose(DEFY_DEATH, "no", by=target.player, offer=True, paid_from=reserves) == "yes":
        fight.report.outcome("Defy Death", f"{target} hangs on at 1 {target.points}.", "good")
        move(fight, ap, ap.value - _DEFY_DEATH_AP)
        fall.spared = True


enter(
    Rule(
        "Defy Death",
        "For 3 AP, a button leaves the pilot or their mech at 1 in place of 0.",
        aboard=True,
        at_zero=_defy,
    )
)
enter(
    Rule(
        "No Job Too Big",
        "At 0, the card offers one last action for 2 AP.",
        aboard=True,
        at_zero=lambda fall, source: fall.sequels.append(
            f"For 2 AP, {source.holder} may take one last action."
        ),
    )
)


def _snipe(shot: Shot, source: Source) -> None:
    if not shot.weapon.is_melee and spend_primed(shot, source):
        shot.factors.append((source.rule.name, 2))


enter(
    Rule(
        "Snipe",
        "For 3 AP, the next ranged attack deals double damage.",
        aboard=True,
        uses=(Use(lambda using: prime(using, "The next ranged attack deals double damage."), Cost(3)),),
        roll=_snipe,
    )
)


def _charge(shot: Shot, source: Source) -> None:
    if shot.weapon.is_melee and spend_primed(shot, source):
        shot.adds.append((source.rule.name, shot.weapon.tech_level, None))


def _run_in(using: Using) -> None:
    prime(using, "A Melee attack this turn adds the weapon's Tech Level.", until="this turn")


enter(
    Rule(
        "Charge",
        "For 1 AP, a Melee attack this turn adds the weapon's Tech Level.",
        aboard=True,
        uses=(Use(_run_in, Cost(1)),),
        roll=_charge,
    )
)

_BONDED = f"{FLAGS}.bonded"


def _bond_path(sheet: Sheet) -> str:
    return f"{_BONDED}.{'mech' if sheet.is_mech else 'pilot'}"


def _bond(fight: Fight, source: Source, weapon: Weapon) -> None:
    if source.part:
        source.part.item.set(_bond_path(weapon.owner), weapon.id, "bonded weapon")
    fight.report.note(f"{weapon} is bonded: it rolls two dice, and adds its Tech Level.", "good")


def _bonds_now(shot: Shot, source: Source) -> bool:
    """Offered until a weapon is chosen, but for only the first shot that each makes."""
    weapon = shot.weapon
    if weapon.part is None or any(
        each.weapon.make == weapon.make for each in shot.attack.shots[: shot.n - 1]
    ):
        return False
    options = {"no": "Not this weapon", "yes": f"Bond with {weapon}"}
    with shot.fight.steps.scope("pact"):
        by = shot.attacker.player
        if (
            shot.fight.steps.choose(OPTION, "no", options=options, by=by, offer=True, label=source.name)
            == "no"
        ):
            return False
    _bond(shot.fight, source, weapon)
    return True


def _pact(shot: Shot, source: Source) -> None:
    bonded = source.part and source.part.item.get(_bond_path(shot.attacker))
    if bonded == shot.weapon.id or (not bonded and _bonds_now(shot, source)):
        shot.best_of_two = source.rule.name
        shot.adds.append((source.rule.name, shot.weapon.tech_level, None))
        shot.tags.add("dependable")


enter(
    Rule(
        "Steel Pact",
        "One weapon on foot and one in the mech roll two dice, keep the higher, add their Tech Level, and "
        "are Dependable. Choose each by the button on its attack's card, or with `!use`.",
        aboard=True,
        uses=(
            Use(
                lambda using: _bond(using.fight, using.source, using.weapons[0]),
                weapons=lambda weapon: True,
                rare=True,
            ),
        ),
        roll=_pact,
    )
)


def _metal_bones(shot: Shot, source: Source) -> None:
    damage = shot.weapon.damage
    if shot.weapon.is_melee and damage and damage.points == "HP":
        shot.weapon = replace(shot.weapon, damage=replace(damage, points="SP"))
        shot.fight.report.working(f"{source}: it deals SP, not HP")


enter(
    Rule(
        "Bionic Endoskeleton",
        "The pilot's Melee attacks deal SP in place of HP. Set their own health to SP on the sheet.",
        roll=_metal_bones,
    )
)


def _bionic_arms(shot: Shot, _: Source) -> None:
    crawler = union_crawler(shot.fight)
    shot.listed = (crawler and crawler.tech_level) or 1


enter(
    Rule(
        "Bionic Arms",
        "A Melee attack for the Union Crawler's Tech Level in SP.",
        ("Bionic Arms Attack",),
        arms=Arms("Melee", "1 SP"),
        roll=_bionic_arms,
    )
)
enter(
    Rule(
        "Meld Form",
        "Attacks twice with tendrils, for 5 SP and Meld Infection.",
        ("Meld Tendril Attack",),
        arms=Arms("Melee, Meld Infection, Multi-Attack (2)", "5 SP"),
        at_zero=lambda fall, _: fall.sequels.append(f"{fall.target} may split into two halves instead."),
    )
)


def _overpower(using: Using) -> None:
    if not using.user.is_mech and not using.target.is_creature:
        using.fight.forbid(f"On foot, {using.user} can overpower only a creature.")
    inflict(using.fight, using.target, conditions.PRONE)


enter(
    Rule(
        "Overpower",
        "For 2 AP, the target is Prone. Anything but a creature takes a mech.",
        aboard=True,
        uses=(Use(_overpower, Cost(2), "foe"),),
    )
)


def _ram(using: Using) -> None:
    in_a_mech = using.user.is_mech
    traits = "Melee, Inflicts (Prone)" if in_a_mech or using.target.is_creature else "Melee"
    charge = using.as_weapon(using.x, "SP" if in_a_mech else "HP", traits)
    fire(aim_weapon(using.fight, charge, paid=True))


enter(
    Rule(
        "Can't Stop, Won't Stop",
        "For 3 AP, a charge that deals 1 for each filled slot, given as `x`, and leaves the target Prone.",
        aboard=True,
        uses=(Use(_ram, Cost(3), "foe", asks_x="the Cargo or Inventory Slots that are filled"),),
    )
)
enter(
    Rule(
        "If I cut this wire...",
        "For 2 AP, the `part` named is Damaged.",
        aims=True,
        uses=(
            Use(
                lambda using: break_chosen(using.fight, using.target, using.options.part, DAMAGED),
                Cost(2),
                "foe",
                MACHINE,
            ),
        ),
    )
)


_SECOND_PUSH = "second push"


def _offer_second_push(shot: Shot, _: Source) -> None:
    if shot.can_push and can_push(shot.attacker) and has_room(shot.attacker, 2 * PUSH_HEAT):
        shot.chances["overcharge"] = SecondChance(
            "Second Push (+2 Heat)", lambda: shot.tags.add(_SECOND_PUSH)
        )


def _pay_for_second_push(shot: Shot, _: Source) -> None:
    if shot.has(_SECOND_PUSH):
        with shot.fight.steps.scope("overcharge"):
            heat_up(shot.fight, shot.attacker, PUSH_HEAT, check=True, since=shot.attack.heat)
        shot.attack.heat = current_heat(shot.attacker)


OVERCHARGED = Lasting(
    icon("overcharged", "Overcharged", "explosion"), "ended", "{} may Push twice for an hour", MECH
)
conditions.enter(
    Rule(
        "Overcharged",
        "A poor attack has a button for a second Push. Take the icon off after an hour.",
        lasting=OVERCHARGED,
        roll=_offer_second_push,
        after_shot=_pay_for_second_push,
    )
)
enter(
    Rule(
        "This one goes to 11...",
        "For 3 AP, a mech is Overcharged.",
        aboard=True,
        uses=(Use(inflicts(OVERCHARGED), Cost(3), "friend", MECH),),
    )
)


def _inspired(shot: Shot, source: Source) -> None:
    """A speech's mark holds its one re-roll, and a leader's holds as many as are wanted."""
    for mark in marks(source.holder, INSPIRED):
        if mark.cause == _SPEECH:
            shot.nails_on = 19
        if mark.amount:
            spent = replace(mark, amount=mark.amount - (mark.cause == _SPEECH))
            shot.chances["inspired"] = SecondChance(
                mark.cause, partial(rewrite, source.holder, INSPIRED, spent)
            )


_SPEECH = "Valiant Speech"
INSPIRED = Lasting(icon("inspired", "Inspired", "angel"), "ten minutes", "{} may roll again")
conditions.enter(
    Rule(
        "Inspired",
        "A pilot has re-rolls from a speech or a leader.",
        aboard=True,
        lasting=INSPIRED,
        roll=_inspired,
    )
)


def _rouse(using: Using) -> None:
    for ally in using.each():
        inflict(using.fight, ally, INSPIRED, Mark("ten minutes", cause=_SPEECH, amount=1))
        if ally.health.value and ally.health.room:
            heal(using.fight, ally, 4)


enter(
    Rule(
        _SPEECH,
        "For 3 AP, the allies targeted regain 4 HP. For ten minutes their 19 is Nailed It, and each has "
        "one re-roll.",
        uses=(Use(_rouse, Cost(3), "friends", CREATURE),),
    )
)


def _lead(using: Using) -> None:
    leader = using.source.holder
    everybody = {each.unit.uuid: each for each in (leader, *using.targets) if not is_dead(each)}
    using.report.outcome("Inspired", f"{listed(everybody.values())} take heart.", "good")
    for ally in using.each(list(everybody.values())):
        if count := MINOR.count(ally):
            heal_injury(using.fight, ally, MINOR, count)
        heal(using.fight, ally, ally.health.room)
        regain(using.fight, ally, "ap", MOST)
        inflict(using.fight, ally, INSPIRED, Mark("ten minutes", cause=using.source.rule.name, amount=1))


enter(
    Rule(
        "Inspirational Union Leader",
        "The leader and the allies targeted regain all HP and AP, lose Minor Injuries, and re-roll for "
        "ten minutes.",
        uses=(Use(_lead, on="friends", kind=CREATURE),),
    )
)
enter(
    Rule(
        "Resourceful",
        "For 1 AP, Herbs heal 2 HP, or a Poultice mends a Minor Injury.",
        uses=(
            Use(heals(2), Cost(1), "friend", CREATURE, "Herbs"),
            Use(heals_an_injury, Cost(1), "friend", CREATURE, "Poultice"),
        ),
    )
)

_STIMS = Table(
    {
        20: ("Surge", "Three actions a turn, or a free Push, for ten minutes."),
        (11, 19): ("Rush", "Two actions a turn, or a free Push, for ten minutes."),
        (6, 10): ("Jolt", "Two actions this turn, or a free Push."),
        (2, 5): ("Crash", "For ten minutes: move or act, but not both, and no Push."),
        1: ("Overdose", ""),
    }
)


def _dose(using: Using) -> None:
    pilot, result = using.source.holder, roll_on(using, _STIMS)
    if result == "Overdose":
        lose_points(using.fight, pilot, pilot.health.value)
    elif result != "Crash":
        grant_reroll(using.user, until="this turn" if result == "Jolt" else "ten minutes")


enter(
    Rule(
        "Glanded Stims",
        "For 3 AP, rolls for extra actions. A 1 drops the pilot to 0 HP.",
        uses=(Use(_dose, Cost(3)),),
    )
)
enter(
    Rule(
        "Omega Strike",
        "For 1 AP each, allies attack one target at once. They make their own attacks.",
        aboard=True,
        uses=(Use(cost=Cost("X"), asks_x="the allies who attack"),),
    )
)
