"""Who may do what, and who may know what."""

import json

import pytest

from tests.support.games import duel, guns, mech, part
from tests.support.table import HIT, text_of
from tests.support.worlds import ADA, BO, BRIDGE, GM, SCENE, ident, token


def in_public(table):
    return json.dumps([each for each in table.messages if not each["whisper"]], ensure_ascii=False)


async def test_only_an_owner_or_a_gm_acts_with_a_unit(table):
    await table.open(duel())
    reply = await table.attack(pins={}, by=table.bo, userId=GM, sender=GM)
    assert (reply["code"], table.messages) == ("forbidden", [])
    assert (await table.attack(pins={}, by=table.ada))["status"] == "applied"


async def test_replies_go_to_the_sender_alone(table):
    await table.open(duel())
    await table.attack(pins={}, by=table.ada)
    await table.bo.catch_up()
    assert (len(table.ada.replies), table.bo.replies) == (1, [])


@pytest.mark.parametrize(
    "request_",
    [
        {"action": "approve"},
        {"action": "undo"},
        {"action": "cancel"},
        {"action": "inspect"},
        {"action": "settings"},
        {"action": "rule", "pins": {"attack": 1}},
        {"action": "rule", "reroll": ["attack"]},
        {"action": "rule"},
        {"action": "damage", "targets": [ident("tLizzy")], "options": {"amount": "3"}},
    ],
)
async def test_a_player_cannot_speak_for_the_gm(table, request_):
    await table.open(duel(), settings={"confirm": "always"})
    await table.attack()
    assert (await table.bo.ask(number=1, **request_))["code"] == "forbidden"
    assert (table.pool("Raider"), table.pool("Lizzy")) == (9, 9)


async def test_a_player_pins_only_an_attack_roll_and_only_with_physical_dice(table):
    await table.open(duel())
    assert (await table.attack(by=table.ada))["code"] == "forbidden"
    await table.gm.ask(action="settings", values={"physical_dice": True})
    for pins in ({"damage": 9}, HIT | {"critical": 1}, {"push/attack": 20}):
        assert (await table.attack(pins=pins, by=table.ada))["code"] == "forbidden"
    assert ((await table.attack(by=table.ada))["status"], table.pool("Raider")) == ("applied", 5)
    assert "physical dice" in text_of(table.card(1))


async def test_an_npcs_health_is_in_words_for_the_table_and_in_figures_for_the_gm(table):
    await table.open([mech("Lizzy", items=guns(), owner="ada"), mech("Raider", 37, 53)])
    await table.attack()
    assert "lightly damaged" in text_of(table.card(1))
    assert not {"37", "33", "53"} & set(text_of(table.card(1)).split())
    assert "62%" not in table.card(1)["content"]
    assert "SP 37 → 33" in text_of(table.card(1, "gm"))
    assert table.card(1, "gm")["whisper"] == [GM]


async def test_no_gm_card_is_posted_when_it_has_nothing_to_add(table):
    await table.open(duel())
    await table.attack()
    assert table.cards("gm") == []


@pytest.mark.parametrize(
    "secret", [{"hidden": True}, {"displayName": 0}, {"displayName": 20}, {"displayName": 40}]
)
async def test_a_name_that_the_map_hides_is_on_the_gms_card_alone(table, secret):
    await table.open(duel(2), [token("Lizzy", **secret), token("Raider", **secret)])
    await table.attack(weapon="Red Laser", pins=HIT | {"critical": 3})
    await table.gm.ask(action="rule", number=1, pins={"critical": 1})
    await table.gm.ask(action="undo", number=1)
    assert "Catastrophic" in in_public(table)
    assert "Lizzy" not in in_public(table)
    assert "Raider" not in in_public(table)
    assert "Lizzy attacks Raider" in text_of(table.card(1, "gm"))


@pytest.mark.parametrize(("names", "shown"), [("players", ["Lizzy"]), ("all", ["Lizzy", "Ogre"])])
async def test_the_names_setting_shows_more(table, names, shown):
    tokens = [token("Lizzy", displayName=0), token("Ogre", displayName=0)]
    await table.open(
        [mech("Lizzy", items=guns(), owner="ada"), mech("Ogre")], tokens, settings={"names": names}
    )
    await table.attack(target="Ogre")
    assert [name for name in ("Lizzy", "Ogre") if name in in_public(table)] == shown


async def test_a_player_cannot_tell_a_hidden_token_from_none(table):
    await table.open(
        [*duel(), mech("Lurker")], [token("Lizzy"), token("Raider"), token("Lurker", hidden=True)]
    )
    hidden, absent = [await table.attack(target=name, pins={}, by=table.ada) for name in ("Lurker", "Nobody")]
    assert (hidden["code"], hidden["reason"]) == (absent["code"], absent["reason"])
    for name in ("Lurker", "lurk", "Lurkre", "zzz"):
        answer = await table.type(table.ada, f"!attack autocannon at {name}", "Lizzy")
        assert "no token called" in answer
        assert "Lurker" not in answer.replace(f'"{name}"', "")


async def test_a_name_that_is_not_displayed_is_taken_whole_but_never_completed(table):
    await table.open([*duel(), mech("Warlord")], [token("Lizzy"), token("Warlord", displayName=0)])
    assert "Warlord" not in await table.type(table.ada, "!attack autocannon at war", "Lizzy")
    await table.type(table.ada, "!attack autocannon at warlord", "Lizzy")
    assert len(table.cards()) == 1


async def test_a_hidden_victim_of_a_blast_is_on_the_gms_card_alone(table):
    await table.open(
        [*duel(), mech("Lurker")], [token("Lizzy"), token("Raider"), token("Lurker", hidden=True)]
    )
    await table.attack(weapon="Mini Mortar", options={"victims": ["Lurker"]})
    assert table.pool("Lurker") == 8
    assert "catches" not in in_public(table)
    assert "catches Lurker" in text_of(table.card(1, "gm"))


@pytest.mark.parametrize(
    ("mode", "readers", "blind"), [("gm", {GM, ADA}, False), ("blind", {GM}, True), ("self", {ADA}, False)]
)
async def test_a_card_is_no_more_public_than_its_request(table, mode, readers, blind):
    await table.open(duel())
    await table.attack(pins={}, by=table.ada, mode=mode)
    await table.gm.ask(action="rule", number=1, pins=HIT)
    assert (set(table.card(1)["whisper"]), table.card(1)["blind"]) == (readers, blind)
    assert all(each["whisper"] and BO not in each["whisper"] for each in table.messages)
    assert any(GM in each["whisper"] and "SP 9 → 5" in text_of(each) for each in table.messages)


async def test_a_whispered_command_gets_a_whispered_card(table):
    await table.open(duel())
    await table.type(table.ada, "!attack autocannon at raider", "Lizzy", whisper=[GM])
    assert set(table.card(1)["whisper"]) == {GM, ADA}


async def test_status_gives_figures_only_to_those_who_may_know(table):
    await table.open([mech("Lizzy", 7, owner="ada"), mech("Ogre", 37, 53)])
    assert "37" not in await table.type(table.ada, "!status Ogre", "Lizzy")
    assert "37" in await table.type(table.gm, "!status Ogre")
    assert "SP 7" in await table.type(table.ada, "!status", "Lizzy")
    assert [each["whisper"] for each in table.messages] == [[ADA], [GM], [ADA]]


async def test_names_stay_text_everywhere(table):
    nasty = '<img src=x onerror=go()> [[/r 1d6]] @UUID[Actor.x]{y} "quoted" {{ 7*7 }} \ufdd0\u202e'
    weapon = part("Gun", damage="4 SP") | {"name": nasty}
    actors = [
        mech("Lizzy", items=[weapon]),
        mech("Raider", 2, items=[part("Winch") | {"name": nasty}, part("Saw")]),
    ]
    await table.open(
        actors, [token("Lizzy"), token("Raider") | {"name": nasty}], settings={"confirm": "always"}
    )
    await table.attack(weapon=ident("Gun"), pins=HIT | {"critical": 3})
    drawn = [each["content"] for each in table.messages]
    await table.type(table.gm, "!pending")
    await table.type(table.gm, "!attack [[1d6]] at @UUID[x]", "Lizzy")
    await table.gm.ask(action="approve", number=1)
    for content in [*drawn, *(each["content"] for each in table.messages)]:
        assert not any(active in content for active in ("<img", "[[", "UUID[", "\u202e", "\ufdd0"))
    assert '<img src=x onerror=go()> [[/r 1d6]] @UUID[Actor.x]{y} "quoted" {{ 7*7 }}' in text_of(
        table.card(1)
    )


async def test_the_menu_is_for_owners_and_leaves_out_the_gms_tools(table):
    await table.open(duel())
    ask = {"action": "menu", "scene": SCENE, "token": ident("tLizzy"), "targets": [ident("tRaider")]}
    gm, ada, bo = [await person.ask(**ask) for person in (table.gm, table.ada, table.bo)]
    assert bo["code"] == "forbidden"
    assert "damage" in {entry["action"] for entry in gm["data"]["entries"]}
    assert "damage" not in {entry["action"] for entry in ada["data"]["entries"]}
    assert any(
        entry["weapon"] == ident("Autocannon") and entry["needs_target"] for entry in ada["data"]["entries"]
    )


async def test_pending_keeps_a_hidden_attackers_name_from_players(table):
    await table.open(duel(), [token("Lizzy", hidden=True), token("Raider")], settings={"confirm": "always"})
    await table.attack()
    assert "Unseen attacker attacks Raider" in await table.type(table.bo, "!pending")
    assert "Lizzy attacks Raider" in await table.type(table.gm, "!pending")


async def test_a_blind_roll_cannot_be_probed(table):
    await table.open(duel())
    await table.attack(pins={}, by=table.ada, mode="blind")
    await table.gm.ask(action="rule", number=1, pins={"attack": 20})
    replies = [
        await table.ada.ask(action="rule", number=1, pins={key: "zzz"}) for key in ("bonus", "setback")
    ]
    assert len({(reply["code"], reply["reason"]) for reply in replies}) == 1


async def test_a_command_whispered_to_the_bridge_still_reaches_a_gm(table):
    await table.open(duel())
    await table.type(table.ada, "!attack autocannon at raider", "Lizzy", whisper=[BRIDGE])
    assert table.card(1, "gm")["whisper"] == [GM]
