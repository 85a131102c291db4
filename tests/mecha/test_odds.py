"""Exact odds, found by running the rules on every way that the draws can fall."""

from collections import Counter
from fractions import Fraction

import pytest
from icepool import Die, d

from mechbridge.rules.steps import Chance
from tests.mecha.fights import duel, shoot, value


class Exhausted(Exception):
    pass


@pytest.fixture
def odds(monkeypatch):
    """The chance of each result of `play`. Runs that need over `depth` draws are left out."""

    def enumerated(play, depth=2):
        chances, pending = Counter(), [((), Fraction(1))]
        while pending:
            script, chance = pending.pop()
            rest = list(script)

            def draw(limit, rest=rest):
                if not rest:
                    raise Exhausted(limit)
                return rest.pop(0)

            monkeypatch.setattr(Chance, "draw", lambda *_, draw=draw: draw)
            try:
                chances[play()] += chance
            except Exhausted as more:
                (limit,) = more.args
                pending += [((*script, n), chance / limit) for n in range(limit) if len(script) < depth]
        return dict(chances)

    return enumerated


def exact(die):
    return {outcome: Fraction(count, die.denominator()) for outcome, count in die.items()}


def alone(key, **settings):
    """Rolls only the step `key`."""
    pins = {"attack": 0, "effect": 5, "crit.1": 9, "powerplant": 9, "knockback": -9, "knockdown": 9}
    pins |= {f"crit.{n}": None for n in range(2, 13)} | {key: None}
    if key == "knockback":
        pins["knockdown"] = 0
    red = {"hits": 9 * (key == "powerplant"), "systems": {}}
    return lambda: value(shoot(duel(red, settings={"knockback": True, **settings}), pins), key)


@pytest.mark.parametrize("key", ["attack", "crit.1", "powerplant", "knockback", "knockdown"])
def test_closed_dice(odds, key):
    assert odds(alone(key, open_dice=False)) == exact(d(10) - d(10))


@pytest.mark.parametrize("key", ["attack", "crit.1"])
def test_open_dice_as_far_as_three_explosions(odds, key):
    exploding = d(10).explode(depth=4)
    # A die has exploded once for each full 10 that it shows.
    within = Die(
        [exploding.map(lambda other, a=a: _net(a, other)) for a in exploding], times=exploding.quantities()
    )
    expected = {net: chance for net, chance in exact(within).items() if net != 999}
    assert odds(alone(key), depth=5) == expected
    assert sum(chance for net, chance in expected.items() if net >= 0) == pytest.approx(6 / 11, abs=1e-3)


def _net(plus, minus):
    return plus - minus if plus // 10 + minus // 10 <= 3 else 999


@pytest.mark.parametrize(("formula", "die"), [("d8+d10", d(8) + d(10)), ("2d9", 2 @ d(9)), ("3d6", 3 @ d(6))])
def test_location_dice(odds, formula, die):
    assert odds(alone("location", location_dice=formula), depth=3) == exact(die)


@pytest.mark.parametrize(
    ("arc", "eightieths"),
    [
        (
            "front",
            {
                "skull": 3,
                "face": 3,
                "l_arm": 9,
                "l_leg": 13,
                "chest": 24,
                "r_leg": 13,
                "r_arm": 9,
                "stomach": 3,
                "hip": 3,
            },
        ),
        ("right", {"skull": 3, "face": 3, "r_arm": 22, "chest": 24, "r_leg": 25, "stomach": 3}),
    ],
)
def test_where_hits_land(odds, arc, eightieths):
    def struck():
        lines = shoot(duel(), {"arc": arc, "location": None}).lines
        return next(line.data["part"] for line in lines if line.kind == "strike")

    assert odds(struck) == exact(Die(eightieths))


def test_systems_are_struck_in_proportion_to_their_slots(odds):
    systems = {"big": {"schticks": 3}, "worn": {"schticks": 3, "failed": 2}, "bulky": {"slots": 6}}

    def struck():
        return value(shoot(duel({"systems": systems}), {"crit.1": -9}), "system.1")

    assert odds(struck) == exact(Die({"big": 3, "worn": 1, "bulky": 6}))
