"""After a forced ruling, the card has the figures that were written, in the game's words."""

from tests.referee.scenes import pair, waiting
from tests.support.games import fittings, guns, mech, mecha
from tests.support.table import HIT, text_of
from tests.support.worlds import token


async def test_a_forced_replay_shows_what_was_written(table):
    await table.open(pair(9))
    await table.attack()
    await table.gm.edit("Raider", {"system": {"sp": {"value": 2}}})
    await table.gm.ask(action="rule", number=1, pins={"damage": 8}, replay=True, force=True)
    assert (table.pool("Raider"), "SP 2 → 0" in text_of(table.card(1))) == (0, True)
    assert "9 → 1" not in text_of(table.card(1))


async def test_what_a_forced_replay_wrote_for_several_actions_has_a_line_of_its_own(table):
    await table.open(pair())
    await table.attack()
    await table.attack()
    await table.gm.edit("Raider", {"system": {"sp": {"value": 2}}})
    await table.gm.ask(action="rule", number=1, pins={"damage": 8}, replay=True, force=True)
    assert "SP 20 → 12" in text_of(table.card(1))
    assert "As forced, Raider: SP: 2 → 0" in text_of(table.card(1, "gm"))


async def test_a_forced_mecha_card_shows_no_bookkeeping(table):
    await table.open([mecha("Blue", "ada"), mecha("Red", "bo")])
    for _ in range(2):
        await table.attack("Blue", "Red", "cannon", {"attack": 8, "effect": 20, "crit": 40, "powerplant": 40})
    await table.gm.ask(action="rule", number=1, pins={"effect": 35}, force=True)
    assert table.actor("Red")["flags"]["mechbridge"]["mecha"]["hits"] == 10
    assert "mirrored" not in " ".join(text_of(each) for each in table.messages)


async def test_a_hit_that_is_forced_to_a_miss_shows_what_was_written(table):
    await table.open([mech("Lizzy", items=guns()), mech("Raider", 12, items=fittings())])
    await table.attack(pins=HIT | {"damage": 8})
    await table.attack(pins=HIT | {"damage": 6, "critical": 8})
    await table.gm.ask(action="rule", number=1, pins={"attack": 3}, force=True)
    assert table.pool("Raider") == 8
    assert "SP: 0 → 8" in text_of(table.card(1, "gm"))


async def test_a_forced_breakdown_offers_the_powerplant_roll_while_it_lasts(table):
    await table.open([mecha("Blue", structure=30), mecha("Red")], [token("Blue"), token("Red", x=3000)])
    for _ in range(2):
        await table.attack("Blue", "Red", "cannon", {"attack": 8, "effect": 20, "crit": 40})
    offer = "Red has broken down. Roll for its powerplant, as after a blow of 2 Hits?"
    for effect, offers in ((30, [offer]), (20, []), (30, [offer])):
        await table.gm.ask(action="rule", number=1, pins={"effect": effect}, force=True)
        assert await waiting(table) == offers
    await table.gm.ask(action="rule", number=4, pins={"powerplant": -30})
    assert "explodes" in text_of(table.card(4))


async def test_a_breakdown_by_hand_offers_no_roll(table):
    await table.open([mecha("Red")])
    await table.gm.edit("Red", {"flags": {"mechbridge": {"mecha": {"hits": 10}}}})
    assert (await waiting(table), table.statuses("Red")) == ([], {"dead"})
