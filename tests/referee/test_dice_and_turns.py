"""3D dice delay an action's writes, but never move it into another turn."""

import pytest

from tests.referee.scenes import RAISE_IT, SHOCK, impairment, pair_in_combat, shock_duel, throw, with_3d_dice
from tests.support.table import HIT
from tests.support.worlds import SCENE, combat, ident

#: The dice would roll for longer than any test waits, so it is the tracker that lands them.
with_and_without_dice = pytest.mark.parametrize("dice", [{}, with_3d_dice(30)])


@with_and_without_dice
async def test_a_shock_made_before_the_round_ended_fades_with_it(table, dice):
    await table.open(shock_duel(), combats=[combat("Red", "Blue")], **dice)
    await table.go_to((1, 1))
    await throw(table, "a", "Red", "Blue", "cannon", {"attack": 20, "effect": 5, "crit": 40})
    await throw(table, "b", "Blue", "Red", "cannon", SHOCK)
    await table.go_to((2, 0))
    assert impairment(table) == 2


@with_and_without_dice
async def test_a_stunned_mech_cannot_fire_in_its_turn(table, dice):
    await pair_in_combat(table, **dice)
    await throw(table, "a", "Lizzy", "Raider", "Prod")
    await table.go_to((1, 1))
    await throw(table, "b", "Raider", "Lizzy", "Autocannon")
    await table.go_to((2, 0))
    assert (table.pool("Lizzy"), table.statuses("Raider")) == (20, set())


async def test_a_turn_that_ended_just_before_a_stop_has_burnt(table):
    await pair_in_combat(table, **with_3d_dice(30))
    await table.go_to((1, 1))
    await throw(table, "a", "Lizzy", "Raider", "Flamer")
    await table.go_to((2, 0))
    await table.restart()
    assert table.pool("Raider") == 17


async def test_an_attack_belongs_to_its_turn_though_the_tracker_moves_before_it_is_served(table):
    await table.open(shock_duel(), combats=[combat("Red", "Blue")])
    await table.go_to((1, 1))
    places = {"scene": SCENE, "token": ident("tBlue"), "targets": [ident("tRed")]}
    await table.gm.send(v=1, kind="request", id="a", action="attack", pins=SHOCK, **places)
    await table.go_to((2, 0))
    assert impairment(table) == 2


async def test_nothing_is_refused_for_a_state_that_an_earlier_ruling_is_about_to_change(table):
    await pair_in_combat(table, **with_3d_dice(30))
    await throw(table, "a", "Lizzy", "Raider", "Prod")
    await table.go_to((1, 1))
    await throw(table, "b", "Lizzy", "Raider", "Autocannon")
    await table.gm.send(v=1, kind="request", id="c", action="undo", number=1)
    await throw(table, "d", "Raider", "Lizzy", "Autocannon")
    await table.gm.send(v=1, kind="request", id="e", action="redo", number=1)
    await table.go_to((2, 0))
    replies = {each["id"]: each["status"] for each in table.gm.replies}
    assert ([replies[id] for id in "cde"], table.pool("Lizzy")) == (["undone", "applied", "applied"], 16)


async def test_a_shield_pressed_before_the_combat_ends_is_raised(table):
    await pair_in_combat(table, **with_3d_dice(30))
    await throw(table, "a", "Lizzy", "Raider", "Autocannon", HIT | {"shield": 15})
    await table.bo.send(v=1, kind="request", id="b", action="rule", number=1, pins=RAISE_IT)
    await table.settled()
    await table.gm.write("Combat", "delete", {"ids": [ident("combat")]})
    await table.settled()
    assert (table.pool("Raider"), table.pool("Raider", "energy-points")) == (20, 6)
