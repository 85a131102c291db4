from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechbridge.rules import Dice, Refusal, RulesetError, Table
from mechbridge.rules.steps import Chance


@pytest.mark.parametrize(
    ("typed", "formula", "bounds"),
    [
        ("d20", "1d20", (1, 20)),
        (" 2 D 6+1 ", "2d6 + 1", (3, 13)),
        ("1d8 + 1d10", "1d8 + 1d10", (2, 18)),
        ("d10 − d10", "1d10 - 1d10", (-9, 9)),
        ("d10x-d10!", "1d10x - 1d10x", (-999, 999)),
        ("d6x", "1d6x", (1, 999)),
    ],
)
def test_a_formula_is_read_as_people_type_it(typed, formula, bounds):
    assert (str(Dice.parse(typed)), Dice.parse(typed).bounds) == (formula, bounds)


@pytest.mark.parametrize(
    "typed", ["", "d", "2d", "1 2", "d6 d6", "d1", "0d6", "101d6", "d1001", "2d6*2", "d6+"]
)
def test_anything_else_is_refused(typed):
    with pytest.raises(Refusal):
        Dice.parse(typed)


@settings(derandomize=True, database=None, max_examples=500)
@given(st.text("0123456789dDx!+- ", max_size=12) | st.text(max_size=12))
def test_any_text_gives_dice_within_their_bounds_or_a_refusal(text):
    try:
        dice = Dice.parse(text)
    except Refusal as refusal:
        assert refusal.reason
        return
    low, high = dice.bounds
    explodes = any(term.explodes for term in dice.terms)
    assert explodes or low <= dice.total(dice.throw(Chance(b"seed").draw("key"))) <= high


def test_two_dice_have_the_odds_of_two_dice():
    dice, totals = Dice.parse("2d6"), Counter()
    for draws in product(range(6), repeat=2):
        left = iter(draws)
        totals[dice.total(dice.throw(lambda _, left=left: next(left)))] += 1
    assert [totals[total] for total in range(2, 13)] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]


def test_a_die_explodes_on_its_highest_face_but_not_for_ever():
    draws = iter([9, 9, 2, 4])
    assert Dice.parse("d10x - d10x").throw(lambda _: next(draws)) == [[10, 10, 3], [5]]
    assert len(Dice.parse("d2x").throw(lambda _: 1)[0]) < 50


def test_seeded_dice_are_fair():
    faces = Counter(Chance(str(seed).encode()).draw("attack")(20) for seed in range(20_000))
    # 43.8 is the chi-squared value that fair dice pass 999 times in 1,000, at 19 degrees of freedom.
    assert sum((faces[face] - 1000) ** 2 / 1000 for face in range(20)) < 43.8


def test_a_table_is_read_by_band():
    table = Table({4: "best", (2, 3): "fair", 1: "worst"})
    assert [table[roll] for roll in table] == ["worst", "fair", "fair", "best"]


@pytest.mark.parametrize("bands", [{(1, 3): "a", (3, 4): "b"}, {1: "a", (3, 4): "b"}])
def test_bands_may_neither_overlap_nor_leave_a_gap(bands):
    with pytest.raises(RulesetError):
        Table(bands)
