"""Rulings on an action when turns have passed since."""

import pytest

from tests.referee.scenes import MISS, SHOCK, impairment, pair_in_combat, shock_duel
from tests.support.games import duel, guns, mech, part, pilot
from tests.support.people import until
from tests.support.table import HIT, text_of
from tests.support.worlds import combat

with_and_without_replay = pytest.mark.parametrize("replay", [True, False])


async def skirmish(table, *traits):
    lizzy = mech("Lizzy", 20, items=[part("Prod", damage="1 SP", traits=traits)], owner="ada")
    await table.open([lizzy, mech("Raider", 20, items=guns())], combats=[combat("Lizzy", "Raider")])


@with_and_without_replay
async def test_a_condition_put_on_in_the_past_has_run_out_by_now(table, replay):
    await skirmish(table, "Inflicts (Stunned)")
    await table.attack(weapon="Prod", pins=MISS)
    await table.go_to((1, 1), (2, 0), (2, 1))
    await table.attack("Raider", "Lizzy")
    await table.restart()
    await table.gm.ask(action="rule", number=1, pins=HIT, replay=replay)
    assert (table.statuses("Raider"), table.pool("Raider"), table.pool("Lizzy")) == (set(), 19, 16)
    assert (await table.gm.ask(action="undo", number=1, replay=replay))["status"] == "undone"
    assert (table.statuses("Raider"), table.pool("Raider")) == (set(), 20)


async def test_a_condition_put_on_in_the_past_holds_for_as_long_as_it_would_have(table):
    await skirmish(table, "Inflicts (Stunned)")
    await table.attack(weapon="Prod", pins=MISS)
    await table.go_to((1, 1))
    await table.attack("Raider", "Lizzy")
    await table.gm.ask(action="rule", number=1, pins=HIT, replay=True)
    assert (table.statuses("Raider"), table.pool("Lizzy")) == ({"stun"}, 20)
    await table.go_to((2, 0))
    await table.gm.ask(action="rule", number=1, pins=MISS, replay=True)
    assert (table.statuses("Raider"), table.pool("Lizzy")) == (set(), 16)


async def test_a_burn_that_would_have_fallen_due_is_offered(table):
    await skirmish(table, "Burn (2)")
    await table.attack(weapon="Prod", pins=MISS)
    await table.go_to((1, 1), (2, 0), (2, 1), (3, 0))
    await table.gm.ask(action="rule", number=1, pins=HIT, replay=True)
    await table.settled()
    assert "in a turn that has passed" in text_of(table.card(2, "gm"))
    await table.gm.ask(action="approve")
    assert (table.pool("Raider"), table.statuses("Raider")) == (17, set())


@pytest.mark.parametrize("writes", [half / 2 for half in range(10)])
async def test_that_burn_is_offered_once_wherever_the_referee_is_killed(table, writes):
    await skirmish(table, "Burn (2)")
    await table.attack(weapon="Prod", pins=MISS)
    await table.go_to((1, 1), (2, 0))
    table.writes_left = writes
    await table.gm.send(v=1, kind="request", id="once", action="rule", number=1, pins=HIT, replay=True)
    await until(table.bridge.done)
    table.writes_left = float("inf")
    await table.restart()
    await table.settled()
    await table.gm.ask(action="approve", number=2)
    await table.restart()
    await table.settled()
    numbers = {each["flags"]["mechbridge"].get("number") for each in table.messages} - {None}
    assert (table.pool("Raider"), table.statuses("Raider"), numbers) == (17, set(), {1, 2})


async def test_no_burn_is_offered_for_a_ruling_that_foundry_refuses(table):
    await skirmish(table, "Burn (2)")
    await table.attack(weapon="Prod", pins=MISS)
    await table.go_to((1, 1), (2, 0))
    table.refuses = lambda request: request["type"] == "ActiveEffect"
    assert (await table.gm.ask(action="rule", number=1, pins=HIT, replay=True))["code"] == "failed"
    await table.settled()
    assert not any("in a turn that has passed" in text_of(each) for each in table.messages)


async def test_a_burn_goes_and_comes_back_with_the_hit_that_lit_it(table):
    await skirmish(table, "Burn (2)")
    await table.attack(weapon="Prod")
    await table.go_to((1, 1), (2, 0))
    for pins, left in ((MISS, 20), (HIT, 17)):
        await table.gm.ask(action="rule", number=1, pins=pins, replay=True)
        await table.settled()
        assert (table.pool("Raider"), table.statuses("Raider")) == (left, set())
    assert (await table.gm.ask(action="pending", quiet=True))["data"]["waiting"] == []


async def test_a_heat_check_goes_and_comes_back_with_the_heat_that_called_for_it(table):
    await table.open(duel(20), combats=[combat("Lizzy", "Raider")])
    await table.gm.edit("Lizzy", {"system": {"heat": {"value": 7}}})
    await table.attack(weapon="Red Laser", pins=HIT | {"heat_check": 20})
    await table.go_to((1, 1), (2, 0))
    for change, status in (
        ({"weapon": "Autocannon"}, "undone"),
        ({"pins": MISS}, "undone"),
        ({"weapon": "Red Laser"}, "applied"),
    ):
        await table.gm.ask(action="rule", number=1, replay=True, **change)
        assert table.card(2)["flags"]["mechbridge"]["status"] == status


async def test_a_mech_that_overheats_in_the_past_restarts_when_its_next_turn_ends(table):
    await table.open(duel(), combats=[combat("Lizzy", "Raider")])
    await table.gm.edit("Lizzy", {"system": {"heat": {"value": 2}}})
    await table.act("heat_check", "Lizzy", pins={"heat_check": 20})
    await table.go_to((1, 1), (2, 0))
    await table.gm.ask(action="rule", number=1, pins={"heat_check": 1, "overload": 15}, replay=True)
    assert "shutdown" in table.statuses("Lizzy")
    await table.go_to((2, 1))
    assert table.statuses("Lizzy") == set()


async def test_that_restart_is_offered_if_its_turn_has_ended_already(table):
    await table.open(duel(), combats=[combat("Lizzy", "Raider")])
    await table.gm.edit("Lizzy", {"system": {"heat": {"value": 2}}})
    await table.act("heat_check", "Lizzy", pins={"heat_check": 20})
    await table.go_to((1, 1), (2, 0), (2, 1), (3, 0), (3, 1))
    await table.gm.ask(action="rule", number=1, pins={"heat_check": 1, "overload": 15}, replay=True)
    await table.settled()
    assert "Restart for Lizzy fell due" in text_of(table.card(2, "gm"))
    await table.gm.ask(action="approve", number=2)
    assert table.statuses("Lizzy") == set()


@with_and_without_replay
async def test_an_icon_goes_when_one_of_its_causes_has_run_out_and_the_other_is_undone(table, replay):
    wren = pilot("Wren", items=[part("Snipe", "ability"), part("Charge", "ability")])
    lizzy = mech("Lizzy", items=guns(), pilot="Wren")
    await table.open([lizzy, wren, mech("Raider")], combats=[combat("Lizzy", "Raider")])
    for ability in ("Snipe", "Charge"):
        assert (await table.act("use", "Lizzy", weapon=ability))["status"] == "applied"
    await table.go_to((1, 1))
    assert table.statuses("Lizzy") == {"primed"}
    await table.gm.ask(action="undo", number=1, replay=replay)
    assert table.statuses("Lizzy") == set()


async def mecha_duel(table):
    await table.open(shock_duel(), combats=[combat("Blue", "Red")])


@with_and_without_replay
async def test_an_active_defense_that_has_dropped_can_be_undone(table, replay):
    await mecha_duel(table)
    await table.act("defend", "Red")
    await table.go_to((1, 1))
    assert (await table.gm.ask(action="undo", number=1, replay=replay))["status"] == "undone"
    assert table.statuses("Red") == set()


@with_and_without_replay
@pytest.mark.parametrize(("sequence", "left"), [(1, 3), (2, 2), (3, 1), (4, 0)])
async def test_a_shock_in_the_past_has_faded_by_one_in_each_sequence_since(table, replay, sequence, left):
    await mecha_duel(table)
    await table.attack("Blue", "Red", "cannon", {"attack": -20})
    await table.go_to(*((round, turn) for round in range(2, sequence + 1) for turn in (0, 1)))
    await table.gm.ask(action="rule", number=1, pins=SHOCK, replay=replay)
    assert (impairment(table), "impaired" in table.statuses("Red")) == (left, left > 0)
    await table.go_to((sequence + 1, 0))
    assert impairment(table) == max(0, left - 1)


@with_and_without_replay
async def test_a_second_ruling_builds_on_the_turns_as_the_first_left_them(table, replay):
    await mecha_duel(table)
    await table.attack("Blue", "Red", "cannon", SHOCK)
    await table.go_to((2, 0), (3, 0))
    for effect, left in ((5, 0), (25, 3), (15, 1)):
        await table.restart()
        await table.gm.ask(action="rule", number=1, pins={"effect": effect}, replay=replay)
        assert impairment(table) == left


async def test_a_later_attack_is_replayed_with_the_impairment_that_was_left_by_then(table):
    await mecha_duel(table)
    await table.attack("Blue", "Red", "cannon", {"attack": -20})
    await table.go_to((2, 0), (3, 0))
    await table.attack("Red", "Blue", "cannon", {"attack": -5})
    assert "7 vs" in text_of(table.card(2))  # Agility 7, Guns 7, Maneuver -2 and the dice.
    await table.gm.ask(action="rule", number=1, pins=SHOCK, replay=True)
    assert "6 vs" in text_of(table.card(2))


async def test_a_ruling_leaves_no_count_of_sequences_once_the_combat_is_over(table):
    await mecha_duel(table)
    await table.attack("Blue", "Red", "cannon", {"attack": -20})
    await table.go_to((2, 0), (0, None))
    await table.gm.ask(action="rule", number=1, pins=SHOCK, replay=True)
    assert (impairment(table), table.actor("Red")["flags"]["mechbridge"].get("sequences")) == (0, None)


async def test_a_turn_that_is_played_again_burns_though_a_replay_undid_its_first_burn(table):
    await pair_in_combat(table)
    await table.attack(weapon="Flamer")
    await table.go_to((1, 1), (2, 0))
    await table.gm.ask(action="undo", number=1, replay=True)
    await table.go_to((1, 1), (1, 0))
    await table.attack(weapon="Flamer")
    await table.go_to((1, 1), (2, 0))
    assert table.pool("Raider") == 17
