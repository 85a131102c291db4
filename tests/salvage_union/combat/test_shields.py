import pytest

from tests.salvage_union.yard import (
    DAMAGED,
    DESTROYED,
    INTACT,
    duel,
    item,
    mech,
    npc,
    pilot,
    weapon,
)

BANDS = [(20,), (19, 11), (10, 6), (5, 2), (1,)]
# Of a 4 SP hit: what the defender takes, what the attacker takes, the shield's condition, and Heat gained.
PROJECTOR = [(0, 4, 0, 0), (0, 0, 0, 0), (0, 0, 0, 4), (4, 0, 0, 0), (4, 0, 0, 2)]
TABLES = [
    ("Armoured Shield", "Melee", 0, [(0, 0, 0, 0), (0, 0, 0, 0), (0, 0, 2, 0), (4, 0, 1, 0), (4, 0, 2, 0)]),
    ("Refractive Shield Projector", "Energy", 2, PROJECTOR),
    ("Electro-Magnetic Shield Projector", "Ballistic", 2, PROJECTOR),
    ("Multi-Phase Shield", "Missile", 3, PROJECTOR),
    (
        "Reflective Shielding",
        "Energy",
        2,
        [(0, 8, 0, 0), (2, 4, 0, 0), (4, 2, 0, 0), (4, 0, 0, 0), (0, 0, 1, 0)],
    ),
    (
        "Matter Phase Shield",
        "Missile",
        2,
        [(0, 0, 0, 0), (0, 0, 0, 0), (2, 0, 0, 0), (4, 0, 0, 0), (4, 0, 0, 0)],
    ),
]


def shielded(name, *traits, ep=9, heat=0, **fields):
    foe = mech("Foe", item(name, id="shield", **fields), ep=ep, heat=heat, owner="bo")
    return duel(weapon("4 SP", *traits), foe, npc("Mob"))


@pytest.mark.parametrize(
    ("name", "tag", "cost", "roll", "expected"),
    [
        (*shield, roll, row)
        for *shield, rows in TABLES
        for band, row in zip(BANDS, rows, strict=True)
        for roll in band
    ],
)
def test_each_shields_table(name, tag, cost, roll, expected):
    yard = shielded(name, tag)
    yard.attack(reaction="shield", shield=roll, pins={"shield/heat_check": 20})
    assert (9 - yard.sp(), 9 - yard.sp("Lizzy"), yard.condition("shield"), yard.heat("Foe")) == expected
    assert yard.ep() == 9 - cost
    assert bool(yard.last.step("shield/heat_check")) == (expected == PROJECTOR[-1])


@pytest.mark.parametrize(
    ("roll", "lost", "condition"),
    [(20, 0, 0), (19, 4, 0), (11, 4, 0), (10, 0, 2), (6, 0, 2), (5, 8, 0), (2, 8, 0), (1, 8, 2)],
)
def test_a_pilots_multi_phase_shield(roll, lost, condition):
    yard = duel(weapon("4 SP"), pilot("Vex", item("Portable Multi-Phase Shield", "equipment", id="shield")))
    yard.attack("Vex", reaction="shield", shield=roll)
    assert (10 - yard.hp(), yard.condition("shield", "Vex"), yard.ap()) == (lost, condition, 3)


def test_a_polycarbonate_shield_halves_one_hit_and_stops_its_effects():
    yard = duel(
        weapon("4 HP", "Poison"),
        pilot("Vex", item("Reinforced Polycarbonate Shield", "equipment", id="shield")),
    )
    yard.attack("Vex", reaction="shield")
    assert (yard.hp(), yard.max_hp()) == (8, 10)
    assert not yard.attack("Vex").step("reaction")


def test_a_shield_is_the_defenders_to_raise():
    yard = shielded("Multi-Phase Shield")
    assert yard.attack().step("reaction").owner == "Actor.Foe"
    assert (yard.sp(), yard.ep()) == (5, 9)


@pytest.mark.parametrize(
    "yard",
    [
        shielded("Armoured Shield", "Energy"),
        shielded("Multi-Phase Shield", "Anti-Shielding"),
        shielded("Multi-Phase Shield", ep=2),
        shielded("Multi-Phase Shield", status=DAMAGED),
    ],
)
def test_a_shield_that_cannot_help_is_not_offered(yard):
    assert not yard.attack().step("reaction")


@pytest.mark.parametrize(("heat", "pins"), [(0, {"absorb": "no"}), (5, {})])
def test_strain_that_is_declined_or_too_much_lets_the_hit_through(heat, pins):
    yard = shielded("Multi-Phase Shield", heat=heat)
    yard.attack(reaction="shield", shield=8, **pins)
    assert (yard.sp(), yard.heat("Foe")) == (5, heat)


@pytest.mark.parametrize(("roll", "condition"), [(6, DESTROYED), (5, INTACT)])
def test_a_matter_phase_shield_destroys_a_melee_weapon(roll, condition):
    yard = shielded("Matter Phase Shield", "Melee")
    yard.attack(reaction="shield", shield=roll)
    assert yard.condition("Gun", "Lizzy") == condition


def test_chaff_stops_an_anti_shielding_missile_and_its_blast_for_a_use():
    yard = shielded("Chaff Launcher", "Missile", "Anti-Shielding", "Explosive (2)", uses=1)
    yard.attack("Foe", "Mob", reaction="shield")
    assert (yard.sp(), yard.hp("Mob"), yard.uses("shield", "Foe")) == (9, 30, 0)
    assert not yard.attack().step("reaction")


def test_an_anti_missile_laser_costs_1_ep():
    yard = shielded("Laser Anti-Missile System", "Missile")
    yard.attack(reaction="shield")
    assert (yard.sp(), yard.ep()) == (9, 8)


@pytest.mark.parametrize(("ep", "after"), [(9, (9, 6)), (2, (7, 0))])
def test_an_aegis_takes_off_3_for_each_ep(ep, after):
    yard = duel(weapon("8 SP"), mech("Foe", chassis="Aegis", ep=ep))
    yard.attack(reaction="chassis1")
    assert (yard.sp(), yard.ep()) == after


def test_a_shield_halves_even_the_gms_figure_for_a_weapon_with_no_damage():
    yard = duel(weapon("", "Missile"), mech("Foe", item("Matter Phase Shield", id="shield")))
    yard.show("Foe", "prone")
    yard.attack(damage=6, reaction="shield", shield=8)
    assert yard.sp() == 6
