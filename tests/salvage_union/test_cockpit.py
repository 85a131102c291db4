import pytest

from tests.salvage_union.yard import (
    Yard,
    mech,
    pilot,
    refused,
)


def catastrophe(yard, name="Foe"):
    yard.do("critical", None, name, pins={"critical": 1})


def test_a_flag_cannot_put_another_players_pilot_aboard():
    yard = Yard(mech("Foe", pilot="Vex", owner="ada"), pilot("Vex", owner="bo"))
    catastrophe(yard)
    assert yard.hp() == 10


def test_the_owners_character_is_the_pilot_by_default():
    users = {"bo": {"role": 1, "character": "Vex"}}
    yard = Yard(mech("Foe", owner="bo"), pilot("Vex", owner="bo"), users=users)
    catastrophe(yard)
    assert yard.hp() == 0


@pytest.mark.parametrize("token", ["Foe", "Vex"])
@pytest.mark.parametrize(("moves", "hp"), [(["dismount"], 10), (["dismount", "board"], 0)])
def test_only_a_pilot_aboard_shares_the_mechs_fate(token, moves, hp):
    yard = Yard(mech("Foe", pilot="Vex"), pilot("Vex"))
    for move in moves:
        yard.do(move, token)
    catastrophe(yard)
    assert yard.hp() == hp


def test_nobody_is_aboard_two_mechs():
    yard = Yard(mech("Foe", pilot="Vex"), mech("Spare"), pilot("Vex"))
    yard.do("pilot", "Spare", pilot="vex")
    assert (yard.aboard("Foe"), yard.aboard("Spare")) == (False, True)
    yard.do("board", "Vex", "Foe")
    assert (yard.aboard("Foe"), yard.aboard("Spare")) == (True, False)


def test_a_player_links_only_their_own_pilot():
    yard = Yard(mech("Foe", owner="bo"), pilot("Vex", owner="bo"), pilot("Kit", owner="ada"))
    with refused("no pilot called"):
        yard.do("pilot", "Foe", pilot="Kit", sender="bo")
    with refused("must own Kit too"):
        yard.do("pilot", "Foe", pilot="Kit")
    yard.do("pilot", "Foe", pilot="Vex", sender="bo")
    assert yard.get("Foe", "flags.mechbridge.pilot") == "Vex"
    yard.do("pilot", "Foe", pilot="none", sender="bo")
    assert yard.get("Foe", "flags.mechbridge.pilot") is None


@pytest.mark.parametrize(("combat", "icons"), [({}, set()), ({"Lizzy": False}, {"shutdown"})])
def test_venting_clears_heat_and_in_a_combat_leaves_the_mech_shut_down(combat, icons):
    yard = Yard(mech("Lizzy", heat=6), combat=combat)
    yard.do("vent", "Lizzy")
    assert (yard.heat(), yard.icons("Lizzy")) == (0, icons)


def test_only_a_gm_cuts_a_shutdown_short():
    yard = Yard(mech("Lizzy", heat=6, owner="ada"), combat={"Lizzy": False})
    yard.do("vent", "Lizzy")
    with refused("restarts after an hour"):
        yard.do("restart", "Lizzy", sender="ada")
    yard.do("restart", "Lizzy")
    assert yard.icons("Lizzy") == set()
