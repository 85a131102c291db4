import pytest

from mechbridge.rules import Refusal
from tests.mecha.fights import duel, sheet

POOLS = {"luck": 3, "focus": 4, "power": 5}


@pytest.mark.parametrize(
    ("options", "spent"),
    [
        ({"pool": "luck"}, {"luck": 1}),
        ({"pool": "2 Focus"}, {"focus": 2}),
        ({"pool": "POWER  5"}, {"power": 5}),
        ({"pool": "luck", "amount": "3"}, {"luck": 3}),
    ],
)
def test_spending_as_people_type_it(options, spent):
    top = duel(blue=POOLS)
    top.play("spend", "Blue", options=options)
    assert sheet(top, "Blue")["spent"] == spent


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"pool": "4 luck"}, "3 Luck left"),
        ({}, "Name the pool"),
        ({"pool": "mana"}, "pool"),
        ({"pool": "-1 luck"}, "amount"),
    ],
)
def test_what_cannot_be_spent(options, reason):
    with pytest.raises(Refusal, match=reason):
        duel(blue=POOLS).play("spend", "Blue", options=options)


@pytest.mark.parametrize(("own", "cap"), [(None, 4), (9, 4), (2, 2)])
def test_the_mecha_caps_the_pilots_focus(own, cap):
    top = duel(blue={**POOLS, "pilot": {"focus": own}})
    top.play("spend", "Blue", options={"pool": "focus", "amount": 99}, force=True)
    assert sheet(top, "Blue")["spent"] == {"focus": cap}


@pytest.mark.parametrize(
    ("options", "luck", "power"),
    [({}, 0, 0), ({"pool": "luck"}, 0, 2), ({"pool": "1 luck"}, 2, 2), ({"pool": "9 power"}, 3, 0)],
)
def test_refilling_stops_at_the_cap(options, luck, power):
    top = duel(blue={**POOLS, "spent": {"luck": 3, "power": 2}})
    top.play("refill", "Blue", options=options)
    assert sheet(top, "Blue")["spent"] == {"luck": luck, "power": power}


def test_refilling_full_pools_says_so():
    with pytest.raises(Refusal, match="has spent no Luck, Focus or Power"):
        duel(blue=POOLS).play("refill", "Blue")
