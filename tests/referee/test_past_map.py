"""A ruling finds each token where it stood at the time."""

import pytest

from tests.referee.scenes import throw, with_3d_dice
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


SHOVE = {"attack": 11, "location": 10, "effect": 4, "crit": 99, "knockback": -60, "knockdown": 99}
FIZZLE = BOOM | {"powerplant": 60, "knockback": 99}


async def firing_line(table, **more):
    """Near is beside Red. Green shoots Near from the south, and Blue shoots Red."""
    actors = [mecha("Blue"), mecha("Green"), mecha("Red", hits=8), mecha("Near", structure=20)]
    places = {"Blue": (1000, 5500), "Green": (1100, 5500), "Red": (1000, 3000), "Near": (1100, 3000)}
    placed = [token(name, x=x, y=y) for name, (x, y) in places.items()]
    await table.open(
        [*actors, mecha("Spare", structure=20)], placed, settings={"mecha.knockback": True}, **more
    )


@pytest.mark.parametrize("replay", [False, True])
async def test_an_undone_knockback_leaves_the_token_in_a_later_blast(table, replay):
    await firing_line(table)
    await table.attack("Green", "Near", "cannon", SHOVE)
    assert table.token("Near")["y"] < 2400
    await table.attack("Blue", "Red", "cannon", FIZZLE)
    assert (await table.gm.ask(action="undo", number=1, replay=replay))["status"] == "undone"
    assert table.token("Near")["y"] == 3000
    await table.gm.ask(action="rule", number=2, pins={"powerplant": -30}, replay=replay)
    assert hits(table, "Near") == [10]


@pytest.mark.parametrize("replay", [False, True])
async def test_a_knockback_ruled_in_takes_the_token_out_of_a_later_blast(table, replay):
    await firing_line(table)
    await table.attack("Green", "Near", "cannon", SHOVE | {"attack": -20})
    await table.attack("Blue", "Red", "cannon", FIZZLE)
    await table.gm.ask(action="rule", number=1, pins={"attack": 11}, replay=replay)
    assert table.token("Near")["y"] < 2400
    await table.gm.ask(action="rule", number=2, pins={"powerplant": -30}, replay=replay)
    assert hits(table, "Near") == [0]


async def test_retargeting_to_a_token_whose_knockback_was_undone(table):
    await firing_line(table)
    await table.attack("Green", "Near", "cannon", SHOVE)
    pushed_to = table.token("Near")["y"]
    await table.attack("Blue", "Red", "cannon", SHOVE | {"attack": -20})
    await table.gm.ask(action="undo", number=1, replay=True)
    reply = await table.gm.ask(action="rule", number=2, targets=[ident("tNear")], pins={"attack": 11})
    assert (reply["status"], reply.get("reason"), table.token("Near")["y"]) == ("applied", None, pushed_to)


async def test_a_replay_strikes_the_actor_that_a_relinked_token_then_had(table):
    await firing_line(table)
    await table.attack("Blue", "Red", "cannon", FIZZLE)
    await table.attack("Green", "Near", "cannon", {"attack": -20})
    await tokens(table, "update", updates=[{"_id": ident("tNear"), "actorId": ident("Spare")}])
    await table.gm.ask(action="rule", number=1, pins={"powerplant": -30}, replay=True)
    sheets = [table.server.actor(ident(name))["flags"]["mechbridge"]["mecha"] for name in ("Near", "Spare")]
    assert [each["hits"] for each in sheets] == [10, 0]


async def test_a_knockback_that_was_still_to_land_is_no_edit_by_hand(table):
    await firing_line(table, modules=with_3d_dice(30)["modules"])
    await table.gm.ask(action="settings", values={"dice_wait": 30})
    await throw(
        table, "a", "Green", "Near", "cannon", {key: SHOVE[key] for key in SHOVE.keys() - {"location"}}
    )
    await throw(table, "b", "Blue", "Red", "cannon", FIZZLE)
    await table.restart()
    assert (await table.gm.ask(action="undo", number=1, replay=True))["status"] == "undone"
    assert table.token("Near")["y"] == 3000
