import json

from mechbridge.cards import foundry_rolls
from mechbridge.rules import Audience, Dice
from mechbridge.rules.pins import Pin
from mechbridge.rules.steps import Taken


def rolls(formula, **fields):
    return [
        json.loads(each)
        for each in foundry_rolls([Taken("key", "roll", "Roll", dice=Dice.parse(formula), **fields)])
    ]


def test_open_dice_are_stored_as_foundry_stores_them():
    [roll] = rolls("d6x - d6x + 12", faces=[[6, 3], [2], []])
    assert (roll["class"], roll["formula"], roll["total"], roll["dice"]) == (
        "Roll",
        "1d6x - 1d6x + 12",
        19,
        [],
    )
    assert [term["class"] for term in roll["terms"]] == [
        "Die",
        "OperatorTerm",
        "Die",
        "OperatorTerm",
        "NumericTerm",
    ]
    assert all(term["evaluated"] for term in [roll, *roll["terms"]])
    first = roll["terms"][0]
    assert (first["number"], first["faces"], first["modifiers"]) == (1, 6, ["x"])
    assert first["results"] == [
        {"result": 6, "active": True, "exploded": True},
        {"result": 3, "active": True},
    ]


def test_a_pinned_roll_is_shown_only_if_it_is_one_die_that_nobody_has_seen_fall():
    assert [roll["total"] for roll in rolls("d20", value=14, pin=Pin(14))] == [14]
    assert rolls("d20", value=14, pin=Pin(14, thrown=True)) == []
    assert rolls("2d6", value=7, pin=Pin(7)) == []


def test_the_gms_dice_stay_off_the_table():
    assert rolls("d20", faces=[[3]], audience=Audience.GM) == []
