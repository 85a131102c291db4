"""What a ruling sets off happens once, whatever stands in its way at first, and goes with its cause."""

from dataclasses import replace

import pytest

from mechbridge.referee.journal.memory import MemoryStorage
from mechbridge.referee.ports import JournalError
from mechbridge.rules import Proposal, Request, SheetEdited
from tests.referee.scenes import MISS, pair, pair_in_combat, set_pool, throw, waiting, with_3d_dice
from tests.referee.test_replay_turns import skirmish
from tests.support.games import RULESETS, duel, guns, mech
from tests.support.people import until
from tests.support.table import HIT, text_of
from tests.support.worlds import MODULE, SCENE, ident


class Filling(MemoryStorage):
    room = float("inf")

    async def commit(self, batch):
        self.room -= 1
        if self.room < 0:
            raise JournalError("The disk is full.")
        await super().commit(batch)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("room", range(1, 6))
async def test_an_overdue_burn_is_offered_once_the_journal_has_room_again(table, room, restart):
    table.storage = Filling()
    await skirmish(table, "Burn (2)")
    await table.attack(weapon="Prod", pins=MISS)
    await table.go_to((1, 1), (2, 0))
    table.storage.room = room
    assert (await table.gm.ask(action="rule", number=1, pins=HIT, replay=True))["status"] == "applied"
    await table.settled()
    table.storage.room = float("inf")
    await (table.restart() if restart else table.settled())
    await table.settled()
    assert ["in a turn that has passed" in text_of(each) for each in table.cards("gm")].count(True) == 1
    await table.gm.ask(action="approve", number=2)
    assert (table.pool("Raider"), table.statuses("Raider")) == (17, set())


def with_shrapnel():
    """A house rule: a mech that is set to 0 SP deals the Mule 3 damage, unasked."""

    def notice(event, fight):
        if isinstance(event, SheetEdited) and event.after["system"]["sp"]["value"] == 0:
            yield Proposal(Request("damage", SCENE, targets=(ident("tMule"),), options={"amount": "3 SP"}))

    return {id: replace(each, notice=notice) if "salvage" in id else each for id, each in RULESETS.items()}


@pytest.mark.parametrize("restart", [False, True])
async def test_what_a_forced_ruling_sets_off_waits_for_the_dice_of_a_bystander(table, restart):
    actors = [*duel(9), mech("Gunner", items=guns()), mech("Mule", 20)]
    await table.open(actors, rulesets=with_shrapnel(), modules=[MODULE, MODULE | {"id": "dice-so-nice"}])
    await table.gm.ask(action="settings", values={"dice_wait": 0})
    await table.attack()
    await table.attack()
    await table.gm.ask(action="settings", values={"dice_wait": 30 if restart else 0.2})
    await throw(table, "shot", "Gunner", "Mule", "Autocannon")
    await table.gm.ask(action="rule", number=1, pins={"damage": 8}, force=True)
    if restart:
        assert table.pool("Mule") == 20
        await table.restart()
    await until(lambda: len(table.cards()) == 4)
    await table.settled()
    assert (table.pool("Raider"), table.pool("Mule"), "SP 16 → 13" in text_of(table.card(4, "gm"))) == (
        0,
        13,
        True,
    )


async def test_the_offer_of_a_crit_is_there_just_while_the_mech_is_at_0(table):
    await table.open(pair(9))
    await table.attack()
    await table.attack()
    for damage, left, offers in ((8, 0, 1), (4, 1, 0), (8, 0, 1)):
        await table.gm.ask(action="rule", number=1, pins={"damage": damage}, force=True)
        assert (table.pool("Raider"), len(await waiting(table))) == (left, offers)
    assert "Withdrawn. Raider no longer needs that roll." in text_of(table.card(3, "gm"))


async def test_no_crit_is_offered_for_a_0_that_was_never_written(table):
    await table.open(pair(9), **with_3d_dice(0.01))
    await table.attack()
    await table.attack()
    await table.gm.ask(action="settings", values={"dice_wait": 30})
    await table.gm.send(v=1, kind="request", id="a", action="rule", number=1, pins={"attack": 20}, force=True)
    await table.settled()
    await table.gm.edit("Raider", {"system": {"sp": {"value": 7}}})
    await table.restart()
    assert (table.pool("Raider"), await waiting(table)) == (7, [])


async def test_the_offer_of_a_burn_goes_and_comes_back_with_the_hit(table):
    await pair_in_combat(table)
    await table.attack(weapon="Flamer", pins=MISS)
    await table.go_to((1, 1), (2, 0))
    for pins, offers in ((HIT, 1), (MISS, 0), (HIT, 1)):
        await table.gm.ask(action="rule", number=1, pins=pins, replay=True)
        assert len(await waiting(table)) == offers


async def test_the_offer_of_a_heat_check_goes_with_the_heat_even_after_a_restart(table):
    await pair_in_combat(table)
    await table.gm.edit("Lizzy", {"system": {"heat": {"value": 20, "max": 20}}})
    await table.go_to((0, None))
    assert await waiting(table) == ["Lizzy ends the combat at its Heat Capacity. Make a Heat Check?"]
    await table.restart()
    await table.gm.edit("Lizzy", {"system": {"heat": {"value": 2}}})
    assert await waiting(table) == []


async def test_a_field_that_is_blank_for_a_moment_withdraws_no_offer(table):
    await table.open(pair())
    for value in (0, None, 0):
        await set_pool(table, "Raider", "sp", value)
    assert len(await waiting(table)) == 1


async def test_a_mech_that_has_shut_down_is_offered_no_heat_check(table):
    await pair_in_combat(table)
    await set_pool(table, "Lizzy", "heat", 8)
    await table.gm.write("Combat", "delete", {"ids": [ident("combat")]})
    await table.settled()
    await table.act("heat_check", "Lizzy", pins={"heat_check": 1, "overload": 15})
    assert (table.statuses("Lizzy"), await waiting(table)) == ({"shutdown"}, [])


async def test_a_withdrawn_offer_can_be_redone_once_its_cause_is_back(table):
    await table.open(pair())
    await set_pool(table, "Raider", "sp", 0)
    await table.act("restore", None, "Raider")
    assert (await table.gm.ask(action="redo", number=1))["code"] == "stale"
    await table.gm.ask(action="undo", number=2)
    assert (await table.press(table.gm, table.card(1, "gm"), "Redo"))["status"] == "applied"
