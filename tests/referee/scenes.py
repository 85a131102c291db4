"""Units with a weapon for each lasting effect, and ways to play that several test files share."""

from tests.support.games import guns, mech, mecha, part, pilot
from tests.support.people import until
from tests.support.table import HIT
from tests.support.worlds import MODULE, SCENE, combat, ident

MISS = {"attack": 3}
SHOCK = {"attack": 20, "location": 10, "effect": 15, "crit": 40}
SHIELD = part("Multi-Phase Shield", traits=["Shield"])
RAISE_IT = {"reaction": SHIELD["_id"]}


def with_3d_dice(seconds):
    return {"modules": [MODULE, MODULE | {"id": "dice-so-nice"}], "settings": {"dice_wait": seconds}}


def pair(sp=20):
    arms = [
        part("Flamer", damage="1 SP", traits=["Burn (2)"]),
        part("Prod", damage="1 SP", traits=["Inflicts (Stunned)"]),
        part("Odd", damage="X SP"),
    ]
    raider = mech("Raider", sp, items=[SHIELD, *guns()], pilot="Vex", owner="bo")
    return [mech("Lizzy", 20, items=[*guns(), *arms], owner="ada"), raider, pilot("Vex", owner="bo")]


async def pair_in_combat(table, **more):
    await table.open(pair(), combats=[combat("Lizzy", "Raider")], **more)


def shock_duel():
    cannon = {"location": "r_arm", "weapon": {"kind": "ranged", "damage": 6, "shock": True}}
    return [mecha("Blue", systems={"cannon": cannon}), mecha("Red", structure=30)]


def impairment(table):
    return table.actor("Red")["flags"]["mechbridge"]["mecha"].get("impairment") or 0


async def throw(table, id, by, at, weapon, pins=HIT):
    """Attack, and do not wait for the dice."""
    places = {"scene": SCENE, "token": ident(f"t{by}"), "targets": [ident(f"t{at}")]}
    await table.gm.send(v=1, kind="request", id=id, action="attack", weapon=weapon, pins=pins, **places)
    await table.settled()


async def answered(table, id):
    await until(lambda: any(each["id"] == id for each in table.gm.replies))
    await table.settled()


async def waiting(table):
    return [each["title"] for each in (await table.gm.ask(action="pending", quiet=True))["data"]["waiting"]]


async def set_pool(table, name, pool, value):
    await table.gm.edit(name, {"system": {pool: {"value": value}}})
    await table.settled()
