"""The first answer wins, even where neither GM gives a number."""

import asyncio

from tests.referee.scenes import throw, with_3d_dice
from tests.support.games import duel
from tests.support.table import HIT, text_of
from tests.support.worlds import ROLES, combat, user

TWO_GMS = [user(name, role) for name, role in (ROLES | {"gm2": 4}).items()]


async def both_gms_type(table, command):
    other = await table.seat("gm2")
    await asyncio.gather(table.gm.say(command), other.say(command))
    await table.settled()


async def test_a_second_gms_approve_does_not_land_a_death_that_nobody_saw(table):
    await table.open(duel(8), users=TWO_GMS, settings={"confirm": "players"})
    await table.attack()
    await table.attack(pins=HIT | {"critical": 1})
    await both_gms_type(table, "!approve")
    assert (table.pool("Raider"), table.pool("Vex", "hp")) == (4, 10)


async def test_a_second_gms_undo_does_not_take_an_older_action(table):
    await table.open(duel(20), users=TWO_GMS)
    await table.attack()
    await table.attack(hold=True)
    await both_gms_type(table, "!undo")
    assert table.pool("Raider") == 16


async def test_a_second_gms_ruling_is_refused_in_words_but_a_later_one_is_not(table):
    await table.open(duel(20), users=TWO_GMS)
    await table.attack()
    await both_gms_type(table, "!rule damage=+1")
    assert (table.pool("Raider"), "gm answered it" in text_of(table.messages[-1])) == (15, True)
    await table.type(table.people[-1], "!undo")
    assert table.pool("Raider") == 20


async def test_two_gms_who_rule_while_the_dice_roll_do_not_add_up(table):
    await table.open(duel(20), users=TWO_GMS, combats=[combat("Lizzy", "Raider")], **with_3d_dice(30))
    await throw(table, "a", "Lizzy", "Raider", "Autocannon")
    await both_gms_type(table, "!rule damage=+1")
    await table.go_to((1, 1))
    assert table.pool("Raider") == 15
