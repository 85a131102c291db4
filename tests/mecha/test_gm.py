import pytest

from mechbridge.rules import Refusal
from tests.mecha.fights import bar, bystander, duel, failed, hits, shoot, statuses, value

BATTERED = {"hits": 6, "systems": {"gyro": {"schticks": 3, "failed": 2}, "radio": {"failed": 1}}}


@pytest.mark.parametrize(
    ("red", "options", "effect"),
    [
        ({}, {"amount": "23"}, 10),
        ({"scale": "human"}, {"amount": 23}, 10),
        ({"scale": "powered_armor"}, {"amount": 23, "scale": "Mecha"}, 20),
        ({}, {"amount": 23, "scale": "Powered Armour"}, 0),
    ],
)
def test_damage_is_soaked_at_the_targets_own_scale_unless_one_is_named(red, options, effect):
    top = duel(red)
    result = top.play("damage", None, ["Red"], options=options, pins={"location": 10})
    assert (value(result, "effect"), hits(top)) == (effect, effect // 5)


@pytest.mark.parametrize(("difficulty", "lost"), [(5, 1), (6, 2)])
def test_bare_hits_each_get_a_location_and_a_check(difficulty, lost):
    top = duel(settings={"bare_hit_difficulty": difficulty})
    pins = {"location.1": 14, "crit.1": -6, "location.2": 15, "crit.2": -5}
    top.play("hits", None, ["Red"], options={"amount": "2"}, pins=pins)
    assert (hits(top), failed(top)) == (2, {"cannon": lost})


def test_several_targets_roll_apart_and_can_explode():
    top = duel(others=[bystander("Near", 21, structure=12)])
    pins = {"powerplant": 99, "powerplant@Blue": -99}
    top.play("hits", None, ["Red", "Blue"], options={"amount": 10}, pins=pins)
    assert [hits(top, name) for name in ("Red", "Blue", "Near")] == [10, 10, 10]


@pytest.mark.parametrize("options", [{}, {"amount": "lots"}, {"amount": -3}, {"amount": 10**9}])
def test_damage_needs_a_sensible_amount(options):
    with pytest.raises(Refusal, match="amount"):
        duel().play("damage", None, ["Red"], options=options)


@pytest.mark.parametrize(
    ("options", "left", "still_failed"),
    [
        ({}, 0, {}),
        ({"hits": "2"}, 4, {"gyro": 2, "radio": 1}),
        ({"hits": 50}, 0, {"gyro": 2, "radio": 1}),
        ({"system": "GYRO"}, 6, {"radio": 1}),
        ({"system": "All", "hits": 1}, 5, {}),
    ],
)
def test_repair_mends_everything_or_only_what_is_named(options, left, still_failed):
    top = duel(BATTERED)
    top.play("repair", None, ["Red"], options=options)
    assert (hits(top), bar(top), failed(top)) == (left, (10 - left, 10), still_failed)


def test_repair_brings_a_wreck_back():
    top = duel({"hits": 9}, combat={"Red": False})
    shoot(top, {"powerplant": 99})
    top.play("repair", None, ["Red"], options={"hits": 1})
    assert (hits(top), statuses(top), top.combat) == (9, set(), {"Red": False})


@pytest.mark.parametrize(("options", "reason"), [({}, "nothing"), ({"system": "wings"}, "no system called")])
def test_a_repair_that_would_do_nothing_says_so(options, reason):
    with pytest.raises(Refusal, match=reason):
        duel().play("repair", None, ["Red"], options=options)
