"""A prompt keeps up with changes that reach its units in roundabout ways."""

from tests.support.games import duel, part
from tests.support.table import text_of
from tests.support.worlds import ident, token


async def test_a_prompt_follows_an_edit_of_an_unlinked_tokens_actor(table):
    await table.open(duel(12), [token("Lizzy"), token("Raider", linked=False)])
    await table.attack(hold=True)
    await table.gm.edit("Raider", {"system": {"sp": {"value": 6}}})
    await table.settled()
    assert table.pool("Raider") == 6
    assert "SP 6 → 2" in text_of(table.card(1, "gm"))


async def test_a_replaced_weapon_can_be_chosen(table):
    await table.open(duel(20))
    await table.attack(hold=True)
    lizzy = {"parentUuid": f"Actor.{ident('Lizzy')}"}
    new = part("Autocannon", damage="9 SP") | {"_id": ident("new")}
    await table.gm.write("Item", "delete", lizzy | {"ids": [ident("Autocannon")]})
    await table.gm.write("Item", "create", lizzy | {"data": [new], "keepId": True})
    assert (await table.gm.ask(action="inspect", number=1))["data"]["weapon"] is None
    await table.type(table.gm, "!rule 1 weapon=Autocannon")
    assert table.pool("Raider") == 11
