import pytest

from tests.salvage_union.yard import (
    DAMAGED,
    DESTROYED,
    INTACT,
    Yard,
    hulk,
    item,
    mech,
    pilot,
    refused,
    weapon,
)


def crawler(level, *bays):
    return hulk("Home", *bays, kind="union-crawler", techLevel=f"T{level}")


def test_a_tech_3_bay_repairs_tech_1_to_3_and_says_what_it_left():
    parts = [item(f"Part {n}", techLevel=f"T{n}", status=DAMAGED, salvageValue=6) for n in (1, 2, 3, 4)]
    yard = Yard(mech("Foe", *parts, item("Ash", status=DESTROYED)))
    yard.do("downtime", None, "Foe", tech_level="T3")
    assert [yard.condition(each["name"]) for each in parts] == [INTACT, INTACT, INTACT, DAMAGED]
    assert yard.condition("Ash") == DESTROYED
    assert "Repaired: Part 1, Part 2 and Part 3" in yard.card
    assert "Part 4 stays Damaged: it is Tech 4, beyond a Tech 3 bay. Repair costs 3 Scrap" in yard.card
    assert "beyond repair: Ash" in yard.card


@pytest.mark.parametrize(
    ("tech", "status", "after"),
    [
        ("T2", DAMAGED, (9, 9, INTACT)),
        ("T3", DAMAGED, (0, 1, DAMAGED)),
        ("T6", INTACT, (9, 9, INTACT)),
        ("T1", DESTROYED, (0, 1, DESTROYED)),
    ],
)
def test_a_tech_2_crawler_has_a_tech_2_bay(tech, status, after):
    yard = Yard(mech("Foe", sp=0, ep=1, techLevel=tech, status=status), crawler(2))
    yard.do("downtime", None, "Foe")
    assert (yard.sp(), yard.ep(), yard.condition()) == after


def test_a_table_can_tie_refills_to_the_bays_level():
    yard = Yard(mech("Foe", sp=1, techLevel="T6"), crawler(2), settings={"bay_refills_any_tech": False})
    yard.do("downtime", None, "Foe")
    assert yard.sp() == 1


def test_the_party_gets_back_all_that_a_fight_took():
    lizzy = mech("Lizzy", weapon("1 SP", "Hot (2)", uses=3), pilot="Vex", owner="ada")
    yard = Yard(lizzy, pilot("Vex", ap=1, owner="ada"), mech("Foe"), crawler(1), combat={"Lizzy": False})
    yard.attack()
    yard.do("damage", None, "Lizzy", amount=9, pins={"critical": 15, "injury": 15})
    yard.do("downtime", None)
    assert (yard.sp("Lizzy"), yard.heat(), yard.uses(), yard.hp(), yard.ap()) == (9, 0, 3, 10, 5)
    assert (yard.icons("Lizzy"), yard.icons("Vex"), yard.combat["Lizzy"]) == (set(), set(), False)
    assert yard.sp() == 8


@pytest.mark.parametrize(("level", "hp"), [(2, 7), (3, 8), (4, 8), (5, 10)])
def test_injuries_heal_by_med_bay_level(level, hp):
    yard = Yard(pilot("Vex"))
    for roll in (8, 3):
        yard.do("critical", None, "Vex", pins={"injury": roll})
    yard.do("downtime", None, "Vex", tech_level=1, med_bay=level)
    assert (yard.hp(), yard.max_hp()) == (hp, hp)


def test_the_dead_stay_dead():
    yard = Yard(pilot("Vex"))
    yard.do("critical", None, "Vex", pins={"injury": 1})
    yard.do("downtime", None, "Vex", tech_level=6)
    assert (yard.hp(), yard.icons("Vex")) == (0, {"dead"})


def test_a_damaged_mech_bay_restores_nothing():
    yard = Yard(mech("Foe", sp=1), crawler(6, item("Mech Bay", status=DAMAGED)))
    yard.do("downtime", None, "Foe")
    assert yard.sp() == 1


@pytest.mark.parametrize(("options", "why"), [({}, "tech_level=2"), ({"tech_level": 9}, "from 1 to 6")])
def test_the_tech_level_is_never_guessed(options, why):
    with refused(why):
        Yard(mech("Foe")).do("downtime", None, "Foe", **options)
