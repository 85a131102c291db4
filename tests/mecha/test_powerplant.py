import pytest

from mechbridge.rules import Audience, Harm
from mechbridge.rules.testing import text_of
from tests.mecha.fights import (
    actor,
    bystander,
    duel,
    failed,
    field,
    hits,
    shoot,
    statuses,
    table,
    token,
    value,
)

WRECK = {"hits": 9}
BLOW_UP = {"powerplant": -99}


def blast(*others, red=None, pins=None, **rest):
    top = duel({**WRECK, **(red or {})}, others=others, **rest)
    return top, shoot(top, {**BLOW_UP, **(pins or {})})


@pytest.mark.parametrize(
    ("reading", "effect", "difficulty"),
    [("mecha_actions", 5, 3), ("mecha_actions", 10, 8), ("mecha_actions", 20, 18), ("shot_count", 10, 15)],
)
def test_the_roll_is_structure_against_actions_and_five_for_each_further_hit(reading, effect, difficulty):
    red = {"actions": 3, "pilot": {"shots": 7}}
    for short in (0, 1):
        pins = {"effect": effect, "powerplant": difficulty - 10 - short}
        _, result = blast(red=red, pins=pins, settings={"powerplant_actions": reading})
        assert len(result.stakes.alarms) == short
        assert result.stakes.harm["Actor.Red"] is (Harm.DEAD if short else Harm.DOWN)


@pytest.mark.parametrize("red", [{"hits": 7}, {"hits": 10}, {"hot_powerplant": False}, {"scale": "human"}])
def test_only_the_blow_that_breaks_a_hot_mecha_calls_for_the_roll(red):
    assert blast(red=red)[1].step("powerplant") is None


@pytest.mark.parametrize(("hot", "key"), [(True, "powerplant"), (False, "crit.1")])
def test_the_owner_has_one_grave_die_to_reveal(hot, key):
    _, result = blast(red={"owner": "player", "hot_powerplant": hot})
    assert {step.key: step.owner for step in result.steps if step.owner} == {key: "Actor.Red"}


def test_adjacent_hexes_take_structure_hits_unsoaked_and_nothing_more():
    around = [(-1, 0), (1, 0), (0, 1), (1, 1), (0, -1), (1, -1), (0, 0)]
    others = [bystander(f"N{n}", *place, structure=30, armor=50) for n, place in enumerate(around)]
    top, _ = blast(*others, bystander("Suit", -1, scale="powered_armor", structure=11, armor=0))
    assert [hits(top, each["_id"]) for each, _ in others] + [hits(top, "Suit")] == [10] * 8


@pytest.mark.parametrize(("row", "expected"), [(2, 1), (10, 1), (11, 0)])
def test_structure_damage_reaches_structure_hexes(row, expected):
    top, _ = blast(bystander("Far", -row, structure=5, armor=0))
    assert hits(top, "Far") == expected


@pytest.mark.parametrize(("scale", "expected"), [("mecha", 0), ("powered_armor", 1), ("human", 3)])
def test_the_wider_damage_is_soaked_and_has_the_wrecks_scale(scale, expected):
    top, _ = blast(bystander("Far", -3, scale=scale, armor=3))
    assert hits(top, "Far") == expected


@pytest.mark.parametrize(("location", "expected"), [(10, 0), (16, 1)])
def test_the_wider_damage_meets_the_armor_where_it_lands(location, expected):
    top, _ = blast(bystander("Far", -3, structure=5), pins={"blast.1/location@Far": location})
    assert hits(top, "Far") == expected


def test_each_blast_hit_has_a_location_in_the_wrecks_arc_and_a_check_against_five():
    systems = {"eye": {"location": "face", "schticks": 5}, "aerial": {"location": "skull"}}
    pins = {f"blast.1/crit.{n}@Near": -7 - (n <= 3) for n in range(1, 11)}
    pins |= {f"blast.1/location.{n}@Near": 2 for n in range(1, 11)}
    top, result = blast(bystander("Near", 1, structure=12, systems=systems), pins=pins)
    assert failed(top, "Near") == {"eye": 3}
    assert "Near: 10 Hits (0 → 10), barely standing, Eye loses 3 schticks" in text_of(result)


def test_a_chain_runs_on_and_each_mecha_explodes_once():
    line = [bystander(name, -row) for row, name in enumerate("ABC", 1)]
    pins = {"blast.1/powerplant@A": 0, "blast.2/powerplant@B": 0, "blast.3/powerplant@C": 36}
    top, result = blast(*line, bystander("D", -4), pins=pins)
    assert [hits(top, name) for name in "ABCD"] == [10, 10, 10, 0]
    assert [statuses(top, name) for name in "ABC"] == [{"dead"}] * 3
    assert len(result.stakes.alarms) == 3


def test_chains_can_be_switched_off():
    top, result = blast(bystander("A", -1), bystander("B", -2), settings={"chain_reactions": False})
    assert (hits(top, "A"), hits(top, "B"), len(result.stakes.alarms)) == (10, 0, 1)


def test_a_victim_of_two_blasts_has_one_line():
    others = bystander("A", -1), bystander("Both", 0, 1, structure=30, systems={})
    _, result = blast(*others, pins={"blast.1/powerplant@A": 0})
    assert [line.data["unit"] for line in result.lines if line.kind == "victim"] == ["A", "Both"]
    assert "Both: 20 Hits (0 → 20)" in text_of(result)


def test_the_attacker_is_not_spared():
    top = table([actor("Red", **WRECK), actor("Blue", structure=12)], [token("Red"), token("Blue", 1)])
    shoot(top, BLOW_UP, "axe")
    assert hits(top, "Blue") == 10


def test_a_large_wreck_reaches_from_its_edge():
    big = token("Red", 0, -1, y=3000, width=3, height=3)
    tokens = [big, token("Blue", 30), token("Near", 3), token("Off", 4)]
    top = table([actor("Red", **WRECK), actor("Blue"), actor("Near", structure=20), actor("Off")], tokens)
    shoot(top, BLOW_UP)
    assert (hits(top, "Near"), hits(top, "Off")) == (10, 0)


def test_an_actor_with_two_tokens_is_caught_once():
    top = duel(WRECK, others=[bystander("Twin", -1, structure=30)])
    top.scene["tokens"].append(token("Copy", 1, actorId="Twin"))
    shoot(top, BLOW_UP)
    assert hits(top, "Twin") == 10


def test_a_broken_sheet_or_none_stops_no_other_unit():
    stranger = {**actor("Stranger"), "flags": {}}, token("Stranger", 0, 1)
    top, result = blast(bystander("Typo", -1, strenght=3), stranger, bystander("Near", 1, structure=12))
    assert [hits(top, "Typo"), hits(top, "Near")] == [0, 10]
    assert "Typo is wrong: there is no strenght" in text_of(result)
    assert "Typo" not in text_of(result, Audience.TABLE)


def test_the_table_hears_nothing_of_a_hidden_victim():
    lurker = actor("Lurker", structure=12), token("Lurker", -1, hidden=True)
    top, result = blast(lurker)
    assert hits(top, "Lurker") == 10
    assert text_of(result, Audience.TABLE) == text_of(blast()[1], Audience.TABLE)
    assert {step.audience for step in result.steps if "@Lurker" in step.key} == {Audience.GM}


def test_a_hundred_packed_mecha_all_go_up_within_the_limits():
    top = field(10, structure=20)
    result = top.play("hits", None, ["M5x5"], options={"amount": 20}, pins=BLOW_UP)
    assert {hits(top, each["_id"]) for each in top.actors} == {20}
    assert len(result.stakes.alarms) == 100
    assert len(result.steps) < 1200


def test_a_longer_chain_is_stopped_and_the_gm_is_told():
    result = field(16).play("hits", None, ["M0x0"], options={"amount": 10}, pins=BLOW_UP)
    assert sum("powerplant" in step.key for step in result.steps) == 200
    assert "stopped after 200 powerplant rolls" in text_of(result)


def test_a_blast_that_cannot_hurt_rolls_nothing():
    assert value(blast(bystander("Far", -3))[1], "blast.1/location@Far") is None


def test_the_gm_can_still_set_its_effect():
    assert hits(blast(bystander("Far", -3), pins={"blast.1/effect@Far": 10})[0], "Far") == 2


def test_one_location_can_be_set_for_all_of_a_blasts_hits():
    systems = {"eye": {"location": "face", "schticks": 20}, "gyro": {"location": "chest"}}
    pins = {f"blast.1/crit.{n}@Near": -99 for n in range(1, 11)}
    pins |= {"blast.1/location@Near": 4, "blast.1/location.3@Near": 10}
    top, _ = blast(bystander("Near", -1, structure=12, systems=systems), pins=pins)
    assert failed(top, "Near") == {"eye": 9, "gyro": 1}


def test_the_table_is_not_told_that_a_hidden_unit_exploded():
    lurker = actor("Lurker"), token("Lurker", -1, hidden=True)
    top, result = blast(lurker, bystander("Man", 3, scale="human", structure=15, armor=0))
    assert hits(top, "Man") == 3 + 3
    assert not any(words in text_of(result, Audience.TABLE) for words in ("Unseen", "explosions", "blast 2"))


def test_a_broken_sheet_is_mentioned_once_and_only_if_it_is_in_reach():
    others = bystander("Typo", 3, strenght=3), bystander("Away", -15, strenght=3), bystander("Near", 1)
    text = text_of(blast(*others, pins={"blast.1/powerplant@Near": -99})[1])
    assert (text.count("leaves out Typo"), "Away" in text) == (1, False)


@pytest.mark.parametrize(("scaled", "wounds"), [(True, 5), (False, 1)])
def test_a_blast_need_not_have_a_scale(scaled, wounds):
    man = bystander("Man", 3, scale="human", structure=5, armor=0)
    assert hits(blast(man, settings={"scaled_blasts": scaled})[0], "Man") == wounds


@pytest.mark.parametrize("counted", [True, False])
def test_hits_beyond_structure_need_not_count(counted):
    # Structure 10 − 5 is short of 1 + 5 for two Hits, but not of 1 for one.
    _, result = blast(pins={"powerplant": -5}, settings={"excess_hits": counted})
    assert (bool(result.step("crit.2")), bool(result.stakes.alarms)) == (counted, counted)
