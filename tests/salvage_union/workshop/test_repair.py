import pytest

from tests.salvage_union.yard import (
    DAMAGED,
    INTACT,
    Yard,
    duel,
    hulk,
    item,
    mech,
    pilot,
    refused,
    weapon,
)


def wrecked(*tools, settings=None, **frame):
    foe = mech("Foe", item("Winch"), item("Comms", "module", status=DAMAGED, techLevel="T3"), **frame)
    yard = Yard(mech("Lizzy", *tools), foe, combat={"Foe": False}, settings=settings or {})
    yard.do("damage", None, "Foe", amount="9", pins={"critical": 3})
    return yard


@pytest.mark.parametrize(
    ("ruling", "left", "ep"), [("larger", 2, 4), ("larger", 7, 7), ("half", 7, 4), ("remaining", 2, 2)]
)
def test_a_field_repaired_chassis_has_1_sp_and_half_its_ep_or_what_it_had(ruling, left, ep):
    yard = wrecked(ep=left, settings={"field_repair_ep": ruling})
    yard.do("repair", "Lizzy", "Foe")
    assert (yard.sp(), yard.ep(), yard.condition()) == (1, ep, INTACT)
    assert (yard.icons(), yard.combat["Foe"]) == (set(), False)


def test_parts_are_repaired_separately():
    yard = wrecked()
    yard.do("repair", "Lizzy", "Foe")
    assert yard.condition("Comms") == DAMAGED
    with refused("needs no repair. Damaged: Comms"):
        yard.do("repair", "Lizzy", "Foe")
    yard.do("repair", "Lizzy", "Foe", part="comms")
    assert yard.condition("Comms") == INTACT


@pytest.mark.parametrize(("value", "cost"), [(5, 2), (1, 1)])
def test_the_scrap_is_half_the_salvage_value_and_at_least_1(value, cost):
    yard = wrecked(techLevel="T3", salvageValue=value)
    yard.do("repair", "Lizzy", "Foe")
    assert f"costs {cost} Scrap of Tech 3 or higher" in yard.card


def test_nothing_mends_what_is_destroyed():
    yard = wrecked()
    with refused("Winch of Foe is Destroyed, and can never be repaired or salvaged"):
        yard.do("repair", "Lizzy", "Foe", part="Winch")
    yard.do("death_blow", "Lizzy", "Foe")
    with refused("chassis of Foe is Destroyed"):
        yard.do("repair", "Lizzy", "Foe")


def test_a_damaged_mech_cannot_repair_itself():
    with refused("cannot act"):
        wrecked().do("repair", "Foe", "Foe")


def test_the_words_may_name_a_token_instead_of_a_part():
    yard = wrecked()
    yard.do("repair", "Lizzy", "Lizzy", part="foe")
    assert yard.condition() == INTACT


def test_a_tool_repairs_up_to_its_tech_level_for_ep():
    yard = wrecked(item("Welding Laser"), item("Fabrication Arm"), techLevel="T2")
    with refused("up to Tech 2, and the Comms of Foe is Tech 3"):
        yard.do("repair", "Lizzy", "Foe", part="Comms", tool="Welding Laser")
    yard.do("repair", "Lizzy", "Foe", tool="Welding Laser")
    assert (yard.condition(), yard.ep("Lizzy")) == (INTACT, 5)
    yard.do("repair", "Lizzy", "Foe", part="Comms", tool="Fabrication Arm")
    assert (yard.condition("Comms"), yard.ep("Lizzy")) == (INTACT, 3)


def test_a_wrecked_vehicle_is_repaired():
    yard = duel(weapon(), hulk("Foe", sp=2))
    yard.attack()
    yard.do("repair", "Lizzy", "Foe")
    assert (yard.sp(), yard.get("Foe", "flags.mechbridge.condition"), yard.icons()) == (1, None, set())


@pytest.mark.parametrize(("options", "after"), [({}, (0, 0, 1, 3)), ({"parts": "Two"}, (1, 0, 1, 4))])
def test_mass_field_repair_costs_1_ap_each_up_to_the_crawlers_level(options, after):
    parts = item("Two", techLevel="T2", status=DAMAGED), item("Three", techLevel="T3", status=DAMAGED)
    engineer = pilot("Vex", item("Mass Field Repair", "ability"))
    yard = Yard(
        engineer,
        mech("Foe", *parts, sp=0, status=DAMAGED),
        hulk("Home", kind="union-crawler", techLevel="T2"),
    )
    yard.do("mass_field_repair", "Vex", "Foe", **options)
    assert (yard.condition(), yard.condition("Two"), yard.condition("Three"), yard.ap()) == after
    with refused("Only a GM"):
        yard.do("mass_field_repair", "Vex", "Foe", tech_level=6, sender="bo")


@pytest.mark.parametrize("action", ["repair", "mass_field_repair"])
def test_a_refusal_does_not_list_a_strangers_loadout(action):
    foe = mech("Foe", item("Railgun"), item("Winch", status=DAMAGED))
    yard = Yard(mech("Lizzy", owner="ada"), foe, hulk("Home", kind="union-crawler"))
    with refused("Winch") as refusal:
        yard.do(action, "Lizzy", "Foe", sender="ada", **{"part" if action == "repair" else "parts": "zzz"})
    assert "Railgun" not in str(refusal.value)
