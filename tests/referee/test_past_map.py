"""A ruling finds each token where it stood at the time."""

import pytest

from tests.support.games import mecha
from tests.support.worlds import SCENE, ident, token

BOOM = {"attack": 11, "location": 10, "crit": 99, "powerplant": -30}


async def tokens(table, action, **operation):
    await table.gm.write("Token", action, {"parentUuid": f"Scene.{SCENE}", **operation})
    await table.settled()


async def field(table, red_hits=8, linked=True):
    """Near is beside Red, and Far is 25 spaces away."""
    actors = [
        mecha("Blue"),
        mecha("Red", hits=red_hits),
        mecha("Near", structure=20),
        mecha("Far", structure=20),
    ]
    places = {"Blue": (1000, 3500), "Red": (1000, 1000), "Near": (1100, 1000), "Far": (3500, 1000)}
    await table.open(actors, [token(name, linked=linked, x=x, y=y) for name, (x, y) in places.items()])


async def near_leaves_and_far_arrives(table):
    moves = [{"_id": ident("tNear"), "x": 3500, "y": 1500}, {"_id": ident("tFar"), "x": 900}]
    await tokens(table, "update", updates=moves)


def hits(table, *names):
    return [table.actor(name)["flags"]["mechbridge"]["mecha"]["hits"] for name in names]


@pytest.mark.parametrize("replay", [False, True])
async def test_a_blast_ruled_later_strikes_those_who_stood_there(table, replay):
    await field(table)
    await table.attack("Blue", "Red", "cannon", BOOM | {"powerplant": 60})
    await near_leaves_and_far_arrives(table)
    await table.gm.ask(action="rule", number=1, pins={"powerplant": -30}, replay=replay)
    assert hits(table, "Near", "Far") == [10, 0]


async def test_so_does_a_blast_that_a_replay_brings_about(table):
    await field(table, red_hits=6)
    await table.attack("Blue", "Red", "cannon", BOOM | {"attack": -20})
    await table.attack("Blue", "Red", "cannon", BOOM)
    await near_leaves_and_far_arrives(table)
    await table.gm.ask(action="rule", number=1, pins={"attack": 11}, replay=True)
    assert hits(table, "Near", "Far") == [10, 0]


async def test_a_token_placed_since_is_not_in_the_blast(table):
    await field(table)
    await table.attack("Blue", "Red", "cannon", BOOM | {"powerplant": 60})
    await tokens(table, "create", data=[token("New", "Far", linked=False, x=900, y=1000)], keepId=True)
    await table.gm.ask(action="rule", number=1, pins={"powerplant": -30}, replay=True)
    assert hits(table, "New") == [0]


async def test_a_deleted_victim_is_one_conflict(table):
    await field(table, linked=False)
    await table.attack("Blue", "Red", "cannon", BOOM)
    await tokens(table, "delete", ids=[ident("tNear")])
    reason = (await table.gm.ask(action="undo", number=1))["reason"]
    assert reason.endswith("since. Near cannot be changed, as it has been deleted.")
