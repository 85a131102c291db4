import pytest

from tests.salvage_union.yard import (
    DAMAGED,
    DESTROYED,
    INTACT,
    duel,
    item,
    mech,
    pilot,
    weapon,
)

OUT, HURT, LIMPING, INSIDE = (10, 10, False), (0, 8, False), (9, 9, False), (0, 8, True)
"""HP, maximum HP and whether aboard, after Core Damage and any Critical Injury roll of 3."""
TABLES = {
    "Escape Hatch": [(OUT, INTACT), (OUT, INTACT), (HURT, INTACT), (INSIDE, DAMAGED), (INSIDE, DESTROYED)],
    "Ejection System": [(OUT, INTACT), (OUT, INTACT), (HURT, INTACT), (INSIDE, DAMAGED), (INSIDE, DESTROYED)],
    "Ejector Pod": [(OUT, INTACT), (OUT, INTACT), (LIMPING, INTACT), (INSIDE, INTACT), (INSIDE, DAMAGED)],
    "Teleportation Pod": [(OUT, INTACT), (OUT, INTACT), (HURT, INTACT), (INSIDE, INTACT), (OUT, INTACT)],
}
BANDS = [(20,), (19, 11), (10, 6), (5, 2), (1,)]


def fitted(*systems, ep=9, **world):
    return duel(weapon(), mech("Foe", *systems, sp=1, ep=ep, pilot="Vex"), pilot("Vex"), **world)


@pytest.mark.parametrize(
    ("name", "roll", "fate", "condition"),
    [
        (name, roll, *row)
        for name, rows in TABLES.items()
        for band, row in zip(BANDS, rows, strict=True)
        for roll in band
    ],
)
def test_each_escape_table(name, roll, fate, condition):
    yard = fitted(item(name, traits=["Escape"]))
    yard.attack(critical=15, escape=roll, injury=3)
    assert (yard.hp(), yard.max_hp(), yard.aboard()) == fate
    assert yard.condition(name) == condition
    assert yard.ep() == (7 if name == "Teleportation Pod" else 9)


@pytest.mark.parametrize(("roll", "icons"), [(11, set()), (5, {"dead"})])
def test_the_escape_comes_before_catastrophe_takes_the_hatch(roll, icons):
    yard = fitted(item("Escape Hatch"))
    yard.attack(critical=1, escape=roll)
    assert (yard.icons("Vex"), yard.condition("Escape Hatch")) == (icons, DESTROYED)


@pytest.mark.parametrize("system", [item("Escape Hatch", status=DAMAGED), item("Teleportation Pod")])
def test_a_system_that_is_damaged_or_unpowered_is_no_way_out(system):
    yard = fitted(system, ep=1)
    yard.attack(critical=1, escape=20)
    assert yard.icons("Vex") == {"dead"}


def test_the_best_way_out_is_taken_unless_another_is_chosen():
    systems = item("Escape Hatch"), item("Ejector Pod")
    assert fitted(*systems).attack(critical=15).step("exit").value == "EjectorPod"
    yard = fitted(*systems)
    yard.attack(critical=15, exit="EscapeHatch", escape=3)
    assert yard.condition("Escape Hatch") == DAMAGED


def test_a_homebrew_escape_system_borrows_the_hatchs_table():
    yard = fitted(item("Trapdoor", traits=["Escape"]))
    yard.attack(critical=1, escape=12)
    assert yard.hp() == 10
    assert "Escape Hatch's" in yard.card


@pytest.mark.parametrize(
    ("setting", "roll", "hp"), [({"escape_roll": False}, 1, 10), ({"injury_drops_hp": False}, 8, 8)]
)
def test_gentler_rulings(setting, roll, hp):
    yard = fitted(item("Escape Hatch"), settings=setting)
    yard.attack(critical=1, escape=roll, injury=3)
    assert yard.hp() == hp


def test_with_no_pilot_known_the_card_says_what_would_befall_one():
    yard = duel(weapon(), mech("Foe", item("Escape Hatch"), sp=1))
    yard.attack(critical=1)
    assert "Any pilot aboard dies unless they escape by the Escape Hatch" in yard.table_card
