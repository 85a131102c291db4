"""Sheets as tables really leave them: no maxima, spare parts in the hold, text pasted from the book."""

import pytest

from tests.salvage_union.yard import (
    DAMAGED,
    INTACT,
    RULESET,
    Yard,
    actor,
    duel,
    item,
    mech,
    npc,
    pilot,
    refused,
    weapon,
)

NO_MAXIMUM = pytest.mark.parametrize("maximum", [0, None, "", -1])


def frameless(maximum, *items, sp=2):
    return actor("Foe", "mech", {"sp": {"value": sp, "max": maximum}}, *items)


@NO_MAXIMUM
def test_a_mech_with_no_maximum_still_survives_and_is_repaired_at_1_sp(maximum):
    yard = duel(weapon(), frameless(maximum))
    yard.attack(critical=20)
    assert yard.sp() == 1
    yard.attack(critical=8)
    yard.do("repair", "Lizzy", "Foe")
    assert yard.sp() == 1


@NO_MAXIMUM
def test_what_refills_a_pool_says_that_it_has_no_maximum(maximum):
    yard = duel(weapon(), frameless(maximum, item("Winch", status=DAMAGED)))
    for action, by in (("patch_up", "Lizzy"), ("restore", None)):
        with refused("Foe has no maximum SP"):
            yard.do(action, by, "Foe")
    yard.do("downtime", None, "Foe", tech_level=1)
    assert (yard.sp(), yard.condition("Winch")) == (2, INTACT)
    assert "no maximum SP" in yard.card
    assert "full working order" not in yard.card
    assert any("no maximum SP" in line for line in RULESET.checkup(yard.fight("Foe")))


@NO_MAXIMUM
@pytest.mark.parametrize(("roll", "hp", "icons"), [(20, 1, set()), (8, 0, {"unconscious"})])
def test_a_pilot_with_no_maximum_does_not_die_of_it(maximum, roll, hp, icons):
    yard = duel(weapon(), pilot("Vex", hp=2, full=maximum))
    yard.attack("Vex", injury=roll)
    assert (yard.hp(), yard.icons("Vex")) == (hp, icons)


def test_cargo_neither_stops_a_hit_nor_lets_the_pilot_out_nor_repairs():
    names = ("Armour Plating", "Escape Hatch", "Multi-Phase Shield", "Welding Laser")
    cargo = [item(name, "salvage") for name in names]
    yard = duel(weapon(), mech("Foe", *cargo, sp=2, pilot="Vex"), pilot("Vex"))
    with refused("no repair tool"):
        yard.do("patch_up", "Foe", "Foe", tool="Welding Laser")
    assert yard.attack(critical=15, escape=20, injury=15).step("reaction") is None
    assert (yard.sp(), yard.hp()) == (0, 0)


@pytest.mark.parametrize(("fields", "hp"), [({}, 3), ({"traits": []}, 3), ({"healthType": "SP"}, 6)])
def test_an_npc_is_known_without_a_tidy_health_type(fields, hp):
    yard = duel(weapon(), actor("Foe", "npc", {"hp": {"value": 9, "max": 9}, **fields}))
    assert RULESET.reads(yard.fight("Foe").unit)
    yard.attack()
    assert yard.hp("Foe") == hp


@pytest.mark.parametrize(
    "text", ["3 SPs", "Hit: 3 SP", "Weapon damage: 3sp", "Range: Close // Damage: 3 SP", "does 3 SP"]
)
def test_damage_under_any_label(text):
    yard = duel(weapon(text))
    yard.attack()
    assert yard.sp() == 27


@pytest.mark.parametrize("text", ["HP: 3 SP", "Hit points: 3 SP", "Damage: 3 SP // Hot (1)", "Range: 3"])
def test_a_label_that_leaves_doubt_is_put_to_the_gm(text):
    assert duel(weapon(text)).attack().question == "damage"


@pytest.mark.parametrize(
    "text",
    [
        "[[Hot (2)]]",
        "(Hot 2)",
        "Energy / Hot (2)",
        "Energy | Hot 2",
        "Energy\nHot (2)",
        "@UUID[a.b]{Hot} (2)",
    ],
)
def test_traits_as_links_or_run_together(text):
    yard = duel(weapon("3 SP", text))
    yard.attack()
    assert yard.heat() == 2


def test_x_may_be_a_capital():
    yard = duel(weapon("X SP"))
    yard.attack(options={"X": 4})
    assert yard.sp() == 26


def test_the_checkup_names_the_unit_that_carries_a_faulty_weapon():
    yard = Yard(npc("Bandit", weapon("lots", "Hot (some)")))
    assert [line.split(":")[0] for line in RULESET.checkup(yard.fight("Bandit"))] == ["Bandit"] * 2
