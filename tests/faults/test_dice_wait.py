"""With Dice So Nice, an action's writes wait for its dice to land. Nothing else waits."""

import signal
import sys
from copy import deepcopy

import pytest

from mechbridge.practice.server import Fault
from tests.faults.bridges import Fork
from tests.faults.fights import CATASTROPHE, attack, scrapyard
from tests.support.people import named, until
from tests.support.table import text_of
from tests.support.worlds import MODULE, ident

FOR_EVER = 30
WORLD = scrapyard(modules=[MODULE, {"id": "dice-so-nice", "active": True}])


async def throw(game, id, request):
    await game.gm.send(v=1, kind="request", id=id, **request)
    await game.gm.ask(action="ping")


def answered(game):
    return [(each["id"], each["status"]) for each in game.gm.replies if each["status"] != "ready"]


async def test_the_card_goes_first_and_other_units_are_not_held_up(open_game):
    game = await open_game(WORLD, dice_wait=FOR_EVER)
    await game.start()
    await throw(game, "first", attack())
    assert (game.sp(), len(game.cards()), answered(game)) == (9, 1, [])
    assert game.cards()[0]["rolls"]

    await throw(game, "miss", attack(by="Mule", at="Hulk", attack=3))
    await throw(game, "same target", attack(by="Mule"))
    assert (game.sp(), len(game.cards()), answered(game)) == (9, 2, [("miss", "applied")])


async def test_actions_on_the_same_units_keep_their_order(open_game):
    game = await open_game(WORLD, dice_wait=0.2)
    await game.start()
    requests = {
        "first": attack(),
        "second": attack(by="Mule"),
        "behind the second": attack(by="Mule", at="Hulk"),
    }
    for id, request in [*requests.items(), ("first", requests["first"])]:
        await game.gm.send(v=1, kind="request", id=id, **request)
    await until(lambda: len(answered(game)) == 4)
    assert {each["id"]: each["number"] for each in game.gm.replies} == dict(
        zip(requests, (1, 2, 3), strict=True)
    )
    assert (game.sp(), game.sp("Hulk"), len(game.cards())) == (1, 46, 3)


async def test_an_undo_waits_for_the_dice(open_game):
    game = await open_game(WORLD, dice_wait=0.2)
    await game.start()
    await game.gm.send(v=1, kind="request", id="shot", **attack())
    await game.gm.ask(id="undo", action="undo")
    assert (answered(game), game.sp()) == ([("shot", "applied"), ("undo", "undone")], 9)


async def test_an_undo_that_waits_still_means_the_action_that_was_the_latest(open_game):
    game = await open_game(WORLD, dice_wait=0.3)
    await game.start()
    requests = {"shot": attack(), "undo": {"action": "undo"}, "another": attack(by="Mule", at="Hulk")}
    for id, request in requests.items():
        await game.gm.send(v=1, kind="request", id=id, **request)
    await until(lambda: len(answered(game)) == 3)
    assert (game.sp(), game.sp("Hulk")) == (9, 46)


async def test_a_kill_during_the_wait_loses_nothing(open_game):
    plain = await open_game(scrapyard())
    await plain.start()
    await plain.gm.ask(id="once", **CATASTROPHE)

    game = await open_game(WORLD, dice_wait=FOR_EVER)
    await game.start(Fork)
    await throw(game, "once", CATASTROPHE)
    await game.bridge.kill()
    assert game.sp() == 9
    await game.start()
    assert (await game.gm.ask(id="once", **CATASTROPHE))["status"] == "applied"
    assert (game.board(), game.chat()) == (plain.board(), plain.chat())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot signal one process")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_cuts_the_wait_short_and_finishes_the_action(open_game, number):
    game = await open_game(WORLD, dice_wait=FOR_EVER)
    await game.start(Fork)
    await throw(game, "once", attack())
    game.bridge.signal(number)
    await until(lambda: answered(game))
    assert await game.bridge.ended() == 0
    assert (game.sp(), len(game.cards()), answered(game)) == (5, 1, [("once", "applied")])


async def test_an_edit_during_the_wait_stands(open_game):
    game = await open_game(WORLD, dice_wait=FOR_EVER)
    await game.start()
    await throw(game, "once", attack())
    await game.set_sp(7)
    await game.gm.ask(action="ping")
    await game.bridge.stop()
    assert game.sp() == 7
    assert "met a later edit" in game.told()


@pytest.mark.parametrize(("type", "action"), [("ChatMessage", "create"), ("Actor", "update")])
async def test_a_refusal_before_or_after_the_wait_leaves_no_result_on_show(open_game, type, action):
    game = await open_game(WORLD, dice_wait=0.05)
    await game.start()
    game.upon(type, action, Fault.REFUSE)
    assert ((await game.gm.ask(**attack()))["status"], game.sp()) == ("refused", 9)
    assert all("none were made" in text_of(card) for card in game.cards())
    assert ((await game.gm.ask(**attack()))["status"], game.sp()) == ("applied", 5)


async def test_a_turn_that_ends_during_the_wait_still_burns(open_game):
    world = deepcopy(WORLD)
    named(named(world["actors"], "Lizzy")["items"], "Cannon")["system"]["traits"] = ["Burn (2)"]
    named(world["combats"][0]["combatants"], ident("cRaider"))["initiative"] = 20
    game = await open_game(world, dice_wait=0.3)
    await game.start()
    await game.gm.send(v=1, kind="request", id="shot", **attack())
    await game.gm.write("Combat", "update", {"updates": [{"_id": ident("combat"), "turn": 1}]})
    await until(lambda: game.sp() == 9 - 4 - 2)
