import pytest

from mechbridge.rules import Audience
from mechbridge.rules.testing import text_of
from tests.mecha.fights import SHEET, duel

PILOT = {**SHEET["pilot"], "shots": 8, "presence": 4, "perception": 5, "electronics": 1}


def status(name="Blue", **sheet):
    top = duel(sheet, sheet)
    return text_of(top.play("status", None, [name], sender="player"), Audience.SENDER)


@pytest.mark.parametrize(
    "fact",
    [
        "Hits 3/10",
        "Move Action 3.5",
        "Shot Count 9",
        "Total Presence 6",
        "Electronic 4",
        "Guns 12, Close Combat 11, Defense 11",
        "Pools: Luck 2/3, Focus 4/4, Power 5/5",
        "Armor: Chest 3, Back 3",
        "Cannon: 2/2 schticks, R Arm · Ranged 12, Damage 13",
    ],
)
def test_it_shows_what_follows_from_the_sheet(fact):
    sheet = {"hits": 3, "movement": 7, "presence": 2, "ecm": 3, "luck": 3, "focus": 4, "power": 5}
    assert fact in status(**sheet, pilot=PILOT, spent={"luck": 1})


def test_only_a_suit_has_figures_on_the_human_scale():
    expected = "human scale: Strength 18, Toughness 20, Movement 16, Perception (not for Guns) 12"
    assert expected in status(scale="powered_armor", pilot=PILOT)
    assert "human scale" not in status(pilot=PILOT)


@pytest.mark.parametrize(
    ("hits", "words"),
    [
        (0, "unharmed"),
        (4, "lightly damaged"),
        (5, "badly damaged"),
        (8, "barely standing"),
        (10, "broken down"),
    ],
)
def test_a_stranger_gets_words_alone(hits, words):
    assert status("Red", hits=hits, luck=2) == f"Status of Red\nRed: {words}"
