"""Rulings on attacks whose die was rolled by Combat Automation, or on the table."""

from tests.referee.test_choices import post_automated_attack
from tests.support.games import duel, mech
from tests.support.worlds import combat, ident

MODULES = [
    {"id": name, "active": True, "socket": True} for name in ("mechbridge", "salvage-union-combat-automation")
]


async def automated(table, *others):
    await table.open([*duel(20), *others], combats=[combat("Lizzy", "Raider")], modules=MODULES)


async def test_unset_gives_back_the_die_that_combat_automation_rolled(table):
    await automated(table)
    await post_automated_attack(table, 2)
    for value in (20, None):
        await table.gm.ask(action="rule", number=1, pins={"attack": value})
    assert table.pool("Raider") == 20


async def test_unset_gives_back_a_physical_die(table):
    await table.open(duel(20), settings={"physical_dice": True})
    await table.attack(by=table.ada, pins={"attack": 2})
    for value in (20, None):
        await table.gm.ask(action="rule", number=1, pins={"attack": value})
    assert table.pool("Raider") == 20


async def test_redoing_last_rounds_attack_is_no_push_of_this_rounds(table):
    await automated(table)
    await post_automated_attack(table, 14)
    await table.go_to((1, 1), (2, 0))
    await post_automated_attack(table, 15)
    await table.gm.ask(action="undo", number=1)
    reply = await table.gm.ask(action="redo", number=1)
    assert (reply["status"], table.pool("Raider")) == ("applied", 12)


async def test_retargeting_with_replay_does_not_drop_a_later_hit(table):
    await automated(table, mech("Ogre", 20))
    await post_automated_attack(table, 14)
    await table.gm.ask(action="rule", number=1, targets=[ident("tOgre")])
    await post_automated_attack(table, 15)
    reply = await table.gm.ask(action="rule", number=1, targets=[ident("tRaider")], replay=True)
    assert (reply["status"], table.pool("Raider"), table.pool("Ogre")) == ("applied", 12, 20)


async def test_unset_twice_keeps_the_outside_die(table):
    await automated(table)
    await post_automated_attack(table, 2)
    for value in (20, None, None):
        await table.gm.ask(action="rule", number=1, pins={"attack": value})
    steps = (await table.gm.ask(action="inspect", number=1))["data"]["steps"]
    assert [(each["value"], each["pinned"]) for each in steps if each["key"] == "attack"] == [(2, True)]


async def test_changing_the_weapon_back_with_replay_does_not_drop_a_later_hit(table):
    await automated(table)
    await post_automated_attack(table, 14)
    await table.gm.ask(action="rule", number=1, weapon="Sand Blaster")
    await post_automated_attack(table, 15)
    assert table.pool("Raider") == 15
    reply = await table.gm.ask(action="rule", number=1, weapon=ident("Autocannon"), replay=True)
    assert (reply["status"], table.pool("Raider")) == ("applied", 12)
