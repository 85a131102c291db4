import pytest

from mechbridge.rules import Audience, Harm, Refusal, TurnStarted
from mechbridge.rules.testing import text_of
from tests.mecha.fights import SHEET, bar, duel, hits, sheet, shoot, statuses, value


def armed(**weapon):
    return {"systems": {"cannon": {"weapon": {"damage": 6, **weapon}}}}


def test_effect_is_outcome_plus_damage_less_structure_and_armor():
    top = duel()
    result = shoot(top)
    assert value(result, "effect") == 12 + 7 + 6 - 10 - 3
    assert (hits(top), bar(top)) == (2, (8, 10))
    assert "23 vs 11, Outcome 12" in text_of(result)
    assert [step.key for step in result.steps] == ["attack", "arc", "location", "effect", "crit.1", "crit.2"]
    assert result.stakes.harm == {"Actor.Red": Harm.HURT}


def test_a_tie_hits_and_one_less_misses_whatever_the_weapon():
    top = duel(blue=armed(damage=50))
    miss = shoot(top, {"attack": -2})
    assert ([step.key for step in miss.steps], miss.changes) == (["attack"], [])
    assert value(shoot(top, {"attack": -1, "powerplant": 99}), "effect") == 44


@pytest.mark.parametrize(("dice", "word"), [(-12, "Miss"), (-13, "Fumble")])
def test_a_total_below_zero_is_a_fumble(dice, word):
    assert word in text_of(shoot(duel(), {"attack": dice}))


@pytest.mark.parametrize(("effect", "expected"), [(0, 0), (4, 0), (5, 1), (9, 1), (10, 2), (14, 2), (15, 3)])
def test_each_full_five_is_a_hit(effect, expected):
    top = duel()
    shoot(top, {"attack": effect - 1})
    assert hits(top) == expected


def test_effect_is_never_negative():
    top = duel({"armor": 30})
    result = shoot(top)
    assert (value(result, "effect"), result.changes, result.stakes.harm) == (0, [], {})


def test_close_combat_uses_its_own_skill_and_strength():
    # 6 + 7 - 2 + 11 against 11 is Outcome 11.
    assert value(shoot(duel(), weapon="axe"), "effect") == 11 + 8 + 4 - 10 - 3
    assert value(shoot(duel(), weapon="unarmed"), "effect") == 11 + 8 - 10 - 3


def test_maneuver_counts_on_both_sides():
    assert value(shoot(duel(blue={"maneuver": 1})), "effect") == 15
    assert value(shoot(duel({"maneuver": 1})), "effect") == 9


@pytest.mark.parametrize(("modifier", "effect"), [(-3, 9), ("+2", 14), (" −1 ", 11), ("", 12)])
def test_a_modifier_moves_the_outcome(modifier, effect):
    assert value(shoot(duel(), options={"modifier": modifier}), "effect") == effect


def test_bonus_dice_join_the_positive_die():
    result = shoot(duel(), {"attack": None}, options={"bonus_dice": "2"})
    assert str(result.step("attack").dice) == "3d10x - 1d10x"


@pytest.mark.parametrize(("pin", "expected"), [(20, 4), ("half", 1), ("double", 4), (0, 0)])
def test_the_gm_can_rule_on_the_effect(pin, expected):
    top = duel()
    shoot(top, {"effect": pin})
    assert hits(top) == expected


@pytest.mark.parametrize(
    ("weapon", "target", "bonus"),
    [
        ("mecha", "mecha", 0),
        ("mecha", "powered_armor", 10),
        ("mecha", "human", 20),
        ("powered_armor", "mecha", -10),
        ("powered_armor", "powered_armor", 0),
        ("powered_armor", "human", 10),
        ("human", "mecha", -20),
        ("human", "powered_armor", -10),
        ("human", "human", 0),
    ],
)
def test_scale_counts_once_in_every_direction(weapon, target, bonus):
    def effect(blue, weapon="cannon"):
        return value(shoot(duel({"scale": target}, blue), {"attack": 24}, weapon), "effect")

    assert effect({"scale": weapon}) == 25 + bonus
    assert effect({"scale": weapon}, "axe") == 23 + bonus
    assert effect(armed(scale=weapon)) == 25 + bonus


def test_a_suits_guns_get_none_of_the_pilots_perception():
    suit = {"scale": "powered_armor", "pilot": {**SHEET["pilot"], "perception": 9}}
    assert value(shoot(duel({"scale": "powered_armor"}, suit)), "effect") == 12


def test_a_suit_rolls_and_breaks_down_on_its_own_structure():
    top = duel({"scale": "powered_armor", "systems": {"gyro": {}}})
    result = shoot(top, {"attack": -1, "crit.1": 0})
    assert (hits(top), statuses(top), result.step("system.1")) == (2, set(), None)


def test_a_human_has_no_location_crit_or_powerplant():
    top = duel({"scale": "human", "structure": 6})
    result = shoot(top)
    assert [step.key for step in result.steps] == ["attack", "effect"]
    assert (hits(top), statuses(top)) == (6, {"dead"})
    assert "7 Wounds" in text_of(result)


@pytest.mark.parametrize(
    ("weapon", "attribute", "skill"),
    [("electronic", "ecm", "electronics"), ("presence", "presence", "presence")],
)
def test_ecm_and_presence_are_both_attack_and_defense(weapon, attribute, skill):
    top = duel({attribute: 3, "pilot": {skill: 2}}, {attribute: 6, "pilot": {skill: 5}})
    result = shoot(top, {"attack": 20}, weapon)
    assert (value(result, "effect"), result.changes) == (26, [])
    assert value(shoot(top, {"attack": -6}, weapon), "effect") == 0
    assert value(shoot(top, {"attack": -7}, weapon), "effect") is None


def test_an_electronic_weapon_adds_its_damage_but_no_scale():
    top = duel({"scale": "human"}, armed(kind="electronic"))
    assert value(shoot(top, {"attack": 2}), "effect") == 8


@pytest.mark.parametrize(("before", "broken"), [(7, False), (8, True), (9, True)])
def test_breakdown_comes_when_hits_reach_structure(before, broken):
    top = duel({"hits": before}, combat={"Red": False})
    result = shoot(top, {"powerplant": 99})
    assert hits(top) == min(10, before + 2)
    assert (statuses(top) == {"dead"}, top.combat["Red"]) == (broken, broken)
    assert result.stakes.harm["Actor.Red"] is (Harm.DOWN if broken else Harm.HURT)


def test_hits_and_the_bar_are_gauges_with_brinks():
    gauges = {change.cell.name: change.gauge for change in shoot(duel()).changes}
    assert {name: (gauge.low, gauge.high, gauge.brink) for name, gauge in gauges.items()} == {
        "flags.mechbridge.mecha.hits": (0, 10, 10),
        "system.health.value": (0, 10, 0),
        "flags.mechbridge.mirrored.hits": (0, None, None),
        "flags.mechbridge.mirrored.bar": (0, None, None),
    }


@pytest.mark.parametrize(
    ("blue", "reason"),
    [
        ({"hits": 10}, "broken down"),
        ({"systems": {"cannon": {"schticks": 2, "failed": 2, "weapon": {"damage": 6}}}}, "Cannon has failed"),
    ],
)
def test_what_is_broken_cannot_attack_unless_forced(blue, reason):
    top = duel(blue=blue)
    with pytest.raises(Refusal, match=reason) as refused:
        shoot(top)
    assert refused.value.code == "rules"
    shoot(top, force=True)
    assert hits(top) == 2


def test_a_weapon_with_a_schtick_left_fires_in_full():
    blue = {"systems": {"cannon": {"schticks": 2, "failed": 1, "weapon": {"damage": 6}}}}
    assert value(shoot(duel(blue=blue)), "effect") == 12


def test_a_mecha_does_not_attack_itself():
    with pytest.raises(Refusal, match="itself"):
        duel().play("attack", "Blue", ["Blue"], weapon="cannon")


def test_the_weapon_may_be_left_out_only_when_there_is_no_doubt():
    assert "with Cannon" in shoot(duel(blue=armed()), weapon=None).title
    assert "with Bare Hands" in shoot(duel(blue={"systems": {}}), weapon=None).title
    with pytest.raises(Refusal, match="Cannon or Axe"):
        shoot(duel(), weapon=None)


@pytest.mark.parametrize(
    ("name", "reason"), [("gyro", "Gyro is not a weapon"), ("canon", "Did you mean Cannon")]
)
def test_a_wrong_weapon_is_explained(name, reason):
    with pytest.raises(Refusal, match=reason):
        shoot(duel(blue={"systems": {**SHEET["systems"], "gyro": {}}}), weapon=name)


def test_active_defense_adds_five_and_can_be_dropped():
    top = duel()
    top.play("defend", "Red")
    assert statuses(top) == {"active-defense"}
    assert value(shoot(top, {"attack": 3}), "effect") is None
    assert value(shoot(top, {"attack": 4}), "effect") == 0
    top.play("defend", "Red")
    assert (statuses(top), value(shoot(top, {"attack": 4}), "effect")) == (set(), 5)


@pytest.mark.parametrize(("typed", "active"), [("on", True), ("OFF", False), (True, True)])
def test_active_defense_can_be_set_outright(typed, active):
    top = duel({"active_defense": True})
    top.play("defend", "Red", options={"active": typed})
    assert sheet(top)["active_defense"] is active


@pytest.mark.parametrize(
    "act", [lambda top: shoot(top, {"attack": -9}), lambda top: top.notice(TurnStarted("c.1.0"), "Blue")]
)
def test_active_defense_ends_when_the_defender_acts(act):
    top = duel()
    top.play("defend", "Blue")
    act(top)
    assert (sheet(top, "Blue")["active_defense"], statuses(top, "Blue")) == (False, set())


def test_a_wreck_has_no_active_defense():
    top = duel({"hits": 10, "active_defense": True})
    assert value(shoot(top), "effect") == 12
    with pytest.raises(Refusal, match="cannot defend"):
        top.play("defend", "Red")


def test_the_table_learns_none_of_an_npcs_numbers():
    def seen(**red):
        top = duel({"hits": 0, **red}, settings={"knockback": True})
        return text_of(shoot(top, {"knockback": -3, "knockdown": 9}), Audience.TABLE)

    assert seen(structure=10, armor=3) == seen(structure=11, armor=1)


@pytest.mark.parametrize(
    ("attacker", "target", "dice"), [("Blue", "Red", -9), ("Red", "Blue", -9), ("Red", "Blue", 11)]
)
def test_the_gm_needs_no_second_card_unless_an_npc_is_struck(attacker, target, dice):
    result = duel().play("attack", attacker, [target], weapon="cannon", pins={"attack": dice})
    assert text_of(result, Audience.TABLE) == text_of(result, Audience.GM)


def test_a_fight_between_players_keeps_nothing_from_the_table():
    result = shoot(duel({"owner": "player", "hits": 9}), {"powerplant": -9})
    assert text_of(result, Audience.TABLE) == text_of(result, Audience.GM)
