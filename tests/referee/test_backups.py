"""The world or the journal is put back to an earlier day, and the other is not."""

from copy import deepcopy

import pytest

from mechbridge.practice.schema import now
from mechbridge.referee.journal.memory import MemoryStorage
from tests.referee.scenes import (
    SHOCK,
    impairment,
    pair,
    pair_in_combat,
    shock_duel,
    throw,
    waiting,
    with_3d_dice,
)
from tests.support.games import duel, guns, mech, mecha
from tests.support.in_memory import TableInMemory
from tests.support.people import until
from tests.support.table import text_of
from tests.support.worlds import combat, ident

WARNING = "The world and the journal do not match"


@pytest.fixture
async def unopened(tmp_path):
    table = TableInMemory(tmp_path)
    table.storage = MemoryStorage()
    yield table
    await table.close()


@pytest.fixture
async def table(unopened):
    return await unopened.open(duel(20, 30))


def warnings(table):
    return [text_of(each) for each in table.messages if WARNING in text_of(each)]


async def clear_chat(table):
    await table.gm.write("ChatMessage", "delete", {"ids": [each["_id"] for each in table.messages]})


async def backed_up(table):
    """The world, once the server's clock has gone past its last change."""
    taken = now()
    await until(lambda: now() > taken)
    return deepcopy(table.server.world)


async def restore(table, world=None, storage=None):
    await table.stop()
    table.server.world, table.storage = world or table.server.world, storage or table.storage
    await table.start()


async def test_only_what_the_restored_world_never_took_is_set_aside(table):
    await table.attack()
    backup = deepcopy(table.server.world)
    await table.attack()
    await table.attack(weapon="Sand Blaster")
    await restore(table, world=backup)
    assert "undone: 2 and 3." in warnings(table)[0]
    assert ((await table.gm.ask(action="undo", number=2))["code"], table.pool("Raider")) == ("stale", 16)
    await table.attack()
    await table.restart()
    assert (len(warnings(table)), len(table.cards())) == (1, 2)
    for _ in range(2):
        await table.gm.ask(action="undo")
    assert table.pool("Raider") == 20


async def test_an_undo_that_the_restored_world_never_took_cannot_be_redone(table):
    await table.attack()
    backup = deepcopy(table.server.world)
    await table.gm.ask(action="undo")
    await restore(table, world=backup)
    assert ((await table.gm.ask(action="redo", number=1))["code"], table.pool("Raider")) == ("stale", 16)
    assert "Set aside" in text_of(table.card(1))


async def test_a_sheet_put_back_while_the_referee_runs_is_not_healed_by_an_undo(table):
    await table.attack()
    old = deepcopy(table.actor("Raider"))
    await table.attack()
    await table.gm.edit("Raider", {key: old[key] for key in ("system", "flags")})
    assert ((await table.gm.ask(action="undo", number=2))["code"], table.pool("Raider")) == ("stale", 16)


@pytest.mark.parametrize("cleared", [False, True])
async def test_an_older_journal_lands_no_approved_action_again(table, cleared):
    await table.attack(hold=True)
    backup = deepcopy(table.storage)
    await table.gm.ask(action="approve", number=1)
    if cleared:
        await clear_chat(table)
    await restore(table, storage=backup)
    assert ((await table.gm.ask(action="approve", number=1))["code"], table.pool("Raider")) == ("stale", 16)
    assert len(warnings(table)) == 1
    assert (await table.attack())["status"] == "applied"


@pytest.mark.parametrize("cleared", [False, True])
async def test_an_older_journal_undoes_no_action_twice(table, cleared):
    await table.attack()
    backup = deepcopy(table.storage)
    await table.gm.ask(action="undo")
    if cleared:
        await clear_chat(table)
    await restore(table, storage=backup)
    assert ((await table.gm.ask(action="undo", number=1))["code"], table.pool("Raider")) == ("stale", 20)


async def test_a_cleared_chat_log_and_hand_edits_are_no_backup(table):
    await table.attack()
    await table.gm.edit("Raider", {"system": {"sp": {"value": 20}}})
    await clear_chat(table)
    await table.restart()
    assert (warnings(table), (await table.gm.ask(action="undo"))["status"]) == ([], "undone")


async def test_an_older_journal_is_noticed_after_later_hits_and_a_cleared_log(table):
    await table.attack(hold=True)
    await table.attack()
    backup = deepcopy(table.storage)
    await table.gm.ask(action="approve", number=1)
    await table.attack()
    await clear_chat(table)
    await restore(table, storage=backup)
    assert "undone: 1 and 2." in warnings(table)[0]
    assert ((await table.gm.ask(action="approve", number=1))["code"], table.pool("Raider")) == ("stale", 8)

    await table.attack(hold=True)
    await clear_chat(table)
    await table.restart()
    assert ((await table.gm.ask(action="approve"))["status"], table.pool("Raider")) == ("applied", 4)


async def test_what_waited_behind_a_lost_hit_is_set_aside_with_it(table):
    backup = deepcopy(table.server.world)
    await table.attack()
    await table.attack(hold=True)
    await table.attack()
    await restore(table, world=backup)
    assert ("undone: 1, 2 and 3." in warnings(table)[0], await waiting(table)) == (True, [])


async def test_a_restored_prompt_says_what_approve_does(table):
    await table.attack(hold=True)
    backup = deepcopy(table.server.world)
    await table.press(table.gm, table.card(1, "gm"), "Double")
    await restore(table, world=backup)
    assert "SP 20 → 12" in text_of(table.card(1, "gm"))
    await table.press(table.gm, table.card(1, "gm"), "Approve")
    assert table.pool("Raider") == 12


async def test_a_restored_turn_has_its_burn_and_its_heat_check_again(unopened):
    table = unopened
    await pair_in_combat(table)
    await table.attack(weapon="Flamer")
    await table.gm.edit("Lizzy", {"system": {"heat": {"value": 20, "max": 20}}})
    await table.go_to((1, 1))
    backup = await backed_up(table)
    for _ in range(2):
        await table.go_to((2, 0))
        checks = [each for each in table.cards() if "Heat Check" in text_of(each)]
        assert (table.pool("Raider"), len(checks)) == (17, 1)
        await restore(table, world=deepcopy(backup))


@pytest.mark.parametrize("ended", [False, True])
async def test_turns_that_the_restored_world_never_had_fade_no_shock(unopened, ended):
    table = await unopened.open(shock_duel(), combats=[combat("Blue", "Red")])
    await table.attack("Blue", "Red", "cannon", SHOCK)
    await table.go_to((1, 1))
    backup = await backed_up(table)
    if ended:
        await table.gm.write("Combat", "delete", {"ids": [ident("combat")]})
    await table.go_to(*[] if ended else [(2, 0), (3, 0)])
    await table.settled()
    await restore(table, world=backup)
    await table.gm.ask(action="rule", number=1, pins={"effect": 25}, replay=True)
    assert impairment(table) == 5


async def test_a_step_back_with_no_referee_is_no_backup(unopened):
    table = await unopened.open(shock_duel(), combats=[combat("Blue", "Red")])
    await table.attack("Blue", "Red", "cannon", SHOCK)
    await table.go_to((2, 0), (3, 0))
    await table.stop()
    await table.gm.write("Combat", "update", {"updates": [{"_id": ident("combat"), "round": 2, "turn": 1}]})
    await table.start()
    await table.gm.ask(action="rule", number=1, pins={"effect": 25}, replay=True)
    assert (warnings(table), impairment(table)) == ([], 3)


async def test_a_journal_saved_while_dice_rolled_does_not_land_an_undone_hit_again(unopened):
    table = await unopened.open(pair(), **with_3d_dice(30))
    await throw(table, "a", "Lizzy", "Raider", "Autocannon")
    backup = deepcopy(table.storage)
    await table.restart()
    await table.gm.ask(action="undo", number=1)
    await restore(table, storage=backup)
    await table.restart()
    assert (table.pool("Raider"), len(warnings(table))) == (20, 1)


async def test_one_sheet_that_lost_its_mark_sets_aside_no_other_units_prompt(table):
    await table.open([*pair(), mech("A", items=guns()), mech("B")])
    await table.attack()
    await table.attack("A", "B", hold=True)
    await table.gm.edit("Raider", {"flags": {"mechbridge": {"-=write": None}}})
    await table.gm.write("ChatMessage", "delete", {"ids": [each["_id"] for each in table.messages]})
    await table.restart()
    assert (await table.gm.ask(action="approve", number=2))["status"] == "applied"


async def test_a_later_combat_of_other_units_hides_no_lost_turn(table):
    await table.open([*shock_duel(), mecha("A"), mecha("B")], combats=[combat("Blue", "Red")])
    await table.attack("Blue", "Red", "cannon", SHOCK)
    await table.go_to((1, 1))
    backup = await backed_up(table)
    await table.go_to((2, 0), (3, 0))
    await table.gm.write("Combat", "delete", {"ids": [ident("combat")]})
    second = combat("A", "B") | {"_id": ident("second"), "round": 0}
    await table.gm.write("Combat", "create", {"keepId": True, "data": [second]})
    await table.gm.write("Combat", "update", {"updates": [{"_id": ident("second"), "round": 1, "turn": 0}]})
    await table.settled()
    await restore(table, world=backup)
    await table.gm.ask(action="rule", number=1, pins={"effect": 25}, replay=True)
    assert impairment(table) == 5


async def test_a_miss_on_other_units_is_set_aside_with_a_restored_world(unopened):
    table = await unopened.open([*duel(20), mech("A", items=guns()), mech("B")])
    backup = await backed_up(table)
    await table.attack()
    await table.attack("A", "B", pins={"attack": 3})
    await restore(table, world=backup)
    await table.gm.ask(action="rule", number=2, pins={"attack": 14})
    assert table.pool("B") == 9


async def test_changes_that_cancel_out_in_a_replay_are_no_backup(unopened):
    table = await unopened.open(duel(20, 20))
    await table.attack(pins={"attack": 3})
    await table.act("restore", None, "Raider")
    await table.gm.ask(action="rule", number=1, pins={"attack": 14}, replay=True)
    await table.restart()
    assert (warnings(table), table.pool("Raider")) == ([], 20)
    await table.gm.ask(action="undo", number=2)
    assert table.pool("Raider") == 16
