import pytest

from mechbridge.rules import Refusal
from mechbridge_mecha.words import Location
from tests.mecha.fights import actor, duel, failed, shoot, table, token, value

COLUMNS = {
    "front": "skull skull face l_arm l_arm l_leg l_leg chest chest chest "
    "r_leg r_leg r_arm r_arm stomach hip hip",
    "left": "skull skull face l_arm l_arm l_arm l_arm chest chest chest "
    "l_leg l_leg l_leg l_leg stomach l_leg l_leg",
    "right": "skull skull face r_arm r_arm r_arm r_arm chest chest chest "
    "r_leg r_leg r_leg r_leg stomach r_leg r_leg",
    "back": "face face skull l_arm l_arm l_leg l_leg back back back r_leg r_leg r_arm r_arm stomach hip hip",
}
CELLS = [(arc, roll, part) for arc, column in COLUMNS.items() for roll, part in enumerate(column.split(), 2)]
ARMOR = {location.value: points for points, location in enumerate(Location)}
SYSTEMS = {location.value: {"location": location.value} for location in Location}


@pytest.mark.parametrize(("arc", "roll", "part"), CELLS)
def test_every_cell_finds_its_armor_and_its_system(arc, roll, part):
    top = duel({"armor": ARMOR, "systems": SYSTEMS})
    result = shoot(top, {"arc": arc, "location": roll, "crit.1": -99})
    assert value(result, "effect") == 15 - ARMOR[part]
    assert failed(top) == {part: 1}


@pytest.mark.parametrize("roll", [1, 19])
def test_a_roll_off_the_table_is_refused(roll):
    with pytest.raises(Refusal, match="2 to 18"):
        shoot(duel(), {"location": roll})


@pytest.mark.parametrize(("armor", "effect"), [({"chest": 3}, 12), ({"chest": 3, "back": 0}, 15), (4, 11)])
def test_the_back_has_the_chests_armor_unless_it_lists_its_own(armor, effect):
    assert value(shoot(duel({"armor": armor}, turned=180)), "effect") == effect


@pytest.mark.parametrize(
    ("systems", "lost"),
    [
        ({"gyro": {}}, {"gyro": 1}),
        ({"gyro": {}, "jets": {"location": "back"}}, {"jets": 1}),
        ({"gyro": {}, "jets": {"location": "back", "failed": 1}}, {"jets": 1}),
    ],
)
def test_the_back_has_the_chests_systems_unless_it_lists_its_own(systems, lost):
    top = duel({"systems": systems}, turned=180)
    shoot(top, {"crit.1": -99})
    assert failed(top) == lost


# The shooter is due south. A mecha that faces west (90) has the south on its left.
@pytest.mark.parametrize(
    ("turned", "wide", "narrow"),
    [
        (0, "front", "front"),
        (30, "front", "front"),
        (31, "front", "left"),
        (90, "front", "left"),
        (91, "left", "left"),
        (149, "left", "left"),
        (150, "back", "back"),
        (180, "back", "back"),
        (210, "back", "back"),
        (211, "right", "right"),
        (269, "right", "right"),
        (270, "front", "right"),
        (330, "front", "front"),
    ],
)
def test_the_arc_follows_the_targets_facing(turned, wide, narrow):
    assert value(shoot(duel(turned=turned)), "arc") == wide
    assert value(shoot(duel(turned=turned, settings={"front_arc": "narrow"})), "arc") == narrow
    assert value(shoot(duel(turned=turned, settings={"facing": False})), "arc") == "front"


@pytest.mark.parametrize(
    ("row", "column", "arc"),
    [
        (1, 0, "front"),
        (1, 1, "front"),
        (1, -1, "front"),
        (0, 1, "left"),
        (0, -1, "right"),
        (-1, 0, "back"),
        (0, 2, "front"),
        (-1, 1, "back"),
        (-1, -1, "back"),
        (0, 0, "front"),
    ],
)
def test_hexsides_and_the_corners_between_them(row, column, arc):
    top = table([actor("Red"), actor("Blue")], [token("Red"), token("Blue", row, column)])
    assert value(shoot(top), "arc") == arc


def test_a_target_off_the_map_is_struck_from_the_front():
    top = table([actor("Red"), actor("Blue")], [token("Blue")], {"knockback": True})
    pins = {"attack": 11, "knockback": -20}
    assert value(top.play("attack", "Blue", ["Actor.Red"], weapon="cannon", pins=pins), "arc") == "front"


def test_only_a_gm_names_another_arc_unless_players_may():
    def arc(named, sender, **settings):
        return value(shoot(duel(settings=settings), options={"arc": named}, sender=sender), "arc")

    assert arc("Back", None) == arc("rear", "player", players_choose_arc=True) == "back"
    assert arc("front", "player") == arc("map", "player") == "front"
    with pytest.raises(Refusal, match="Only a GM") as refused:
        arc("back", "player")
    assert refused.value.code == "forbidden"
