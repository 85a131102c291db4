"""What the GM is only trying out makes no difference to the players."""

from tests.referee.scenes import RAISE_IT, SHIELD, pair
from tests.support.games import mech
from tests.support.table import HIT, text_of
from tests.support.worlds import SCENE, ident

ALWAYS = {"confirm": "always"}


async def test_a_held_change_that_asks_a_question_asks_only_the_gm(table):
    await table.open(pair())
    await table.attack()
    shown = text_of(table.card(1))
    await table.gm.ask(action="rule", number=1, weapon="Odd", hold=True)
    assert text_of(table.card(1)) == shown
    assert (await table.ada.ask(action="rule", number=1, pins={"x": 9}))["code"] == "forbidden"
    await table.gm.ask(action="rule", number=1, pins={"x": 2})
    assert table.pool("Raider") == 18


async def test_a_held_new_target_does_not_raise_the_old_ones_shield(table):
    await table.open([*pair(), mech("Other", 20, items=[SHIELD], owner="ada")], settings=ALWAYS)
    await table.attack(pins=HIT | {"shield": 15})
    await table.gm.ask(action="rule", number=1, targets=[ident("tOther")], hold=True)
    await table.bo.ask(action="rule", number=1, pins=RAISE_IT)
    await table.gm.ask(action="approve", number=1)
    assert (table.pool("Other"), table.pool("Other", "energy-points")) == (16, 9)
    assert "chose" not in text_of(table.card(1))


async def test_a_held_change_that_becomes_impossible_leaves_the_player_their_shield(table):
    await table.open([*pair(), mech("Other", 20)], settings=ALWAYS)
    await table.attack()
    await table.gm.ask(action="rule", number=1, targets=[ident("tOther")], hold=True)
    shown = text_of(table.card(1))
    await table.gm.write("Token", "delete", {"parentUuid": f"Scene.{SCENE}", "ids": [ident("tOther")]})
    await table.settled()
    assert (text_of(table.card(1)), "cannot go ahead" in text_of(table.card(1, "gm"))) == (shown, True)
    assert (await table.bo.ask(action="rule", number=1, pins=RAISE_IT))["status"] == "waiting"
