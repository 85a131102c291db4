"""A player's choice goes with what it would use."""

import pytest

from tests.referee.scenes import RAISE_IT, SHIELD, pair, set_pool
from tests.support.games import guns, mech, mecha, part, pilot
from tests.support.table import HIT, buttons_of, text_of
from tests.support.worlds import ident


@pytest.mark.parametrize(("luck", "is_offered"), [(1, False), (2, True)])
async def test_the_luck_button_goes_with_the_last_point(table, luck, is_offered):
    await table.open([mecha("Blue", "ada", luck=luck), mecha("Red", structure=30)])
    await table.attack("Blue", "Red", "cannon", {"attack": 8})
    await table.type(table.ada, "!spend 1 luck", "Blue")
    assert ("1 Luck" in buttons_of(table.card(1))) == is_offered
    await table.gm.ask(action="undo", number=2)
    await table.settled()
    assert "1 Luck" in buttons_of(table.card(1))


async def test_a_shield_goes_with_the_last_energy(table):
    await table.open(pair())
    await table.attack(pins=HIT | {"shield": 15})
    await table.gm.edit("Raider", {"system": {"energy-points": {"value": 0}}})
    assert (await table.bo.ask(action="rule", number=1, pins=RAISE_IT))["code"] == "forbidden"
    assert "Shield" not in text_of(table.card(1))


@pytest.mark.parametrize("hold", [False, True])
async def test_a_ruling_does_not_bring_back_the_button_of_a_deleted_shield(table, hold):
    await table.open(pair())
    await table.attack()
    await table.gm.write("Item", "delete", {"parentUuid": f"Actor.{ident('Raider')}", "ids": [SHIELD["_id"]]})
    await table.gm.ask(action="rule", number=1, pins={"damage": 2}, hold=hold)
    assert "Shield" not in text_of(table.card(1))


async def test_a_downtime_that_a_ruling_gives_closes_earlier_choices_only(table):
    await table.open([*pair(), mech("Other", 5, 9)])
    await table.attack(pins=HIT | {"shield": 15})
    await table.act("downtime", None, "Other", options={"tech_level": 1})
    await table.attack(pins=HIT | {"shield": 15})
    await table.gm.ask(action="rule", number=2, targets=[ident("tRaider")], replay=True)
    await table.restart()
    replies = [await table.bo.ask(action="rule", number=number, pins=RAISE_IT) for number in (1, 3)]
    assert [each["status"] for each in replies] == ["refused", "applied"]


async def test_a_shield_that_would_only_spare_a_pool_stays_when_that_pool_is_empty(table):
    actors = pair()
    actors[0]["items"].append(part("Torch", damage="1 SP", traits=["Heats (2)"]))
    await table.open(actors)
    await table.attack(weapon="Torch", pins=HIT | {"shield": 20})
    assert table.pool("Raider", "heat") == 2
    await table.gm.edit("Raider", {"system": {"heat": {"value": 0}}})
    await table.settled()
    assert "Shield" in text_of(table.card(1))


async def test_the_shield_button_does_not_depend_on_its_unrolled_die(table):
    await table.open(pair(90))
    dice = (1, 3, 8, 15, 20)
    for die in dice:
        await table.attack(weapon="Sand Blaster", pins=HIT | {"shield": die})
    await set_pool(table, "Raider", "heat", 8)
    assert table.pool("Raider", "energy-points") == 9
    offered = {die: "Multi-Phase Shield (3 EP)" in buttons_of(table.card(n)) for n, die in enumerate(dice, 1)}
    assert offered == dict.fromkeys(dice, True)


async def test_a_new_target_is_offered_its_own_shield(table):
    await table.open([*pair(), mech("Other", 20, items=[SHIELD | {"_id": ident("own")}], owner="ada")])
    await table.attack()
    await set_pool(table, "Raider", "energy-points", 0)
    await table.gm.ask(action="rule", number=1, targets=[ident("tOther")])
    await table.settled()
    assert "Shield" in text_of(table.card(1))


async def test_a_button_comes_back_with_its_pool_after_a_restart(table):
    await table.open([mecha("Blue", "ada", luck=1), mecha("Red", structure=30)])
    await table.attack("Blue", "Red", "cannon", {"attack": 8})
    await table.type(table.ada, "!spend 1 luck", "Blue")
    await table.restart()
    await table.gm.ask(action="undo", number=2)
    await table.settled()
    assert "1 Luck" in buttons_of(table.card(1))


async def test_a_deleted_shield_stays_off_the_card_after_a_restart(table):
    await table.open(pair())
    await table.attack()
    await table.gm.write("Item", "delete", {"parentUuid": f"Actor.{ident('Raider')}", "ids": [SHIELD["_id"]]})
    await table.settled()
    await table.restart()
    await table.gm.ask(action="rule", number=1, pins={"damage": 2})
    assert "Shield" not in text_of(table.card(1))


async def test_a_keepsake_that_is_spent_on_one_miss_goes_from_the_other(table):
    wren = pilot("Wren", owner="ada")
    wren["system"] |= {"keepsake": "A bent spanner", "keepsakeUsed": False}
    await table.open([mech("Lizzy", items=guns(), pilot="Wren", owner="ada"), wren, mech("Raider", 20)])
    for _ in range(2):
        await table.attack(pins={"attack": 3})
    assert "Keepsake" in buttons_of(table.card(1))
    await table.press(table.ada, table.card(2), "Keepsake")
    await table.settled()
    assert "Keepsake" not in buttons_of(table.card(1))


async def test_luck_that_was_raised_keeps_its_button(table):
    await table.open([mecha("Blue", "ada", luck=1), mecha("Red", structure=30)])
    await table.attack("Blue", "Red", "cannon", {"attack": 8})
    await table.gm.edit("Blue", {"flags": {"mechbridge": {"mecha": {"luck": 3}}}})
    await table.type(table.ada, "!spend 1 luck", "Blue")
    assert "1 Luck" in buttons_of(table.card(1))


async def test_luck_that_was_raised_and_all_spent_loses_its_button(table):
    await table.open([mecha("Blue", "ada", luck=1), mecha("Red", structure=30)])
    await table.attack("Blue", "Red", "cannon", {"attack": 8})
    await table.gm.edit("Blue", {"flags": {"mechbridge": {"mecha": {"luck": 2}}}})
    await table.type(table.ada, "!spend 2 luck", "Blue")
    assert "1 Luck" not in buttons_of(table.card(1))
