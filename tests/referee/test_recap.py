import csv

import pytest

from mechbridge.process import log_lines
from tests.support.games import brawler, guns, mech, part
from tests.support.people import until
from tests.support.table import text_of
from tests.support.worlds import GM, combat, ident, token


@pytest.fixture
async def ring(table):
    actors = [brawler("Ox", 20, owner="ada"), brawler("Wren", 7), brawler("Lurker")]
    tokens = [token("Ox"), token("Wren"), token("Lurker", hidden=True)]
    return await table.open(actors, tokens, combats=[combat("Ox", "Wren")])


async def punch(table, attacker, target, force, **more):
    pins = {"attack": 6, "force": force} if force else {"attack": 1}
    return (await table.attack(attacker, target, None, pins, **more))["number"]


async def go_to_round(table, number):
    await table.gm.write("Combat", "update", {"updates": [{"_id": ident("combat"), "round": number}]})


async def recap(table, by=None):
    data = (await table.act("recap", by=by))["data"]
    return data["rounds"], {each["name"]: (each["dealt"], each["taken"]) for each in data["units"]}


def recaps(table):
    return [each for each in table.messages if text_of(each).startswith("Recap")]


async def test_it_adds_up_what_stands_as_it_was_last_ruled(ring):
    await punch(ring, "Ox", "Wren", 2)
    await ring.gm.ask(action="undo", number=await punch(ring, "Wren", "Ox", 4))
    await go_to_round(ring, 2)
    await ring.gm.ask(action="rule", number=await punch(ring, "Wren", "Ox", 1), pins={"damage": "+2"})
    await punch(ring, "Ox", "Wren", 0)
    assert await recap(ring) == (2, {"Ox": ({"Grit": 2}, {"Grit": 3}), "Wren": ({"Grit": 3}, {"Grit": 2})})
    assert "Ox Dealt 2 Grit Took 3 Grit Hit with 1 of 2 attacks" in text_of(recaps(ring)[-1])


async def test_the_table_learns_no_npcs_health_and_nothing_hidden_or_whispered(ring):
    await punch(ring, "Ox", "Wren", 4)
    await punch(ring, "Ox", "Wren", 4)
    await punch(ring, "Lurker", "Ox", 1)
    await punch(ring, "Lurker", "Ox", 2, mode="gm")
    assert (await recap(ring, ring.ada))[1] == {"Ox": ({}, {"Grit": 1}), "Wren": ({}, {})}
    assert (await recap(ring))[1]["Ox"] == ({"Grit": 7}, {"Grit": 3})
    *public, secret = recaps(ring)
    assert (secret["whisper"], "Lurker" in text_of(secret), len(public)) == ([GM], True, 2)
    assert not any(each["whisper"] or "Lurker" in text_of(each) or "7" in text_of(each) for each in public)


async def test_it_is_posted_when_the_combat_ends_and_outlives_its_tokens(ring):
    await punch(ring, "Wren", "Ox", 3)
    await go_to_round(ring, 4)
    await ring.gm.write("Token", "delete", {"ids": [ident("tWren")], "parentUuid": f"Scene.{ident('scene')}"})
    await ring.gm.write("Combat", "delete", {"ids": [ident("combat")]})
    assert "4 rounds and 1 action" in text_of((await until(lambda: recaps(ring)))[0])
    await punch(ring, "Lurker", "Ox", 1)
    await ring.restart()
    assert await recap(ring, ring.ada) == (4, {"Ox": ({}, {"Grit": 3}), "Wren": ({"Grit": 3}, {})})


async def test_a_combat_that_is_reset_starts_afresh(ring):
    await punch(ring, "Wren", "Ox", 3)
    await go_to_round(ring, 0)
    await until(lambda: recaps(ring))
    await go_to_round(ring, 1)
    await punch(ring, "Wren", "Ox", 1)
    assert (await recap(ring))[1]["Ox"] == ({}, {"Grit": 1})


async def test_with_no_combat_there_is_a_plain_answer(table):
    await table.open([brawler("Ox"), brawler("Wren")])
    await punch(table, "Ox", "Wren", 1)
    assert "no combat to recap" in (await table.act("recap"))["reason"]


def log(table, format):
    return list(log_lines(table.state_dir / "practice.sqlite", None, format=format))


async def test_the_log_is_grouped_by_combat_and_round(ring):
    await punch(ring, "Ox", "Wren", 1)
    await punch(ring, "Wren", "Ox", 1)
    await go_to_round(ring, 2)
    await punch(ring, "Ox", "Wren", 1)
    await ring.gm.write("Combat", "delete", {"ids": [ident("combat")]})
    await punch(ring, "Ox", "Wren", 1)
    outline = [line.strip("=- ").split("  ")[0] for line in log(ring, "text") if line[0] != " "]
    assert outline == ["Combat 1", "Round 1", "#1", "#2", "Round 2", "#3", "Out of combat", "#4"]
    headings = [line for line in log(ring, "markdown") if line.startswith("#")]
    assert headings == ["## Combat 1", "### Round 1", "### Round 2", "## Out of combat"]
    rows = [(row["Combat"], row["Round"], row["Dice"]) for row in csv.DictReader(log(ring, "csv"))]
    assert rows[2:] == [("1", "2", "Punch: 6 | Force: 1"), ("", "", "Punch: 6 | Force: 1")]


@pytest.mark.parametrize("name", ['=HYPERLINK("x")', "+1;=2", "@SUM(1)", "-2,\n=3", "<b>*[a](b)*"])
async def test_a_name_stays_text_in_a_spreadsheet_and_in_markdown(table, name):
    await table.open([brawler("Ox"), brawler("Wren")], [token("Ox") | {"name": name}, token("Wren")])
    await punch(table, "Ox", "Wren", 1)
    for separator in ",;":
        _, row = csv.reader(log(table, "csv"), delimiter=separator)
        assert not [cell for cell in row if cell.startswith(tuple("=+-@"))]
    assert not any(markup in "\n".join(log(table, "markdown")) for markup in ("<b>", "[a]"))


async def test_a_game_with_a_tally_tells_the_cards_damage_its_crits_and_what_to_repair(table):
    ours = mech("Lizzy", 3, items=[*guns(), part("Winch")], owner="ada")
    await table.open([ours, mech("Raider", 3, items=guns())], combats=[combat("Lizzy", "Raider")])
    await table.attack("Lizzy", "Raider", pins={"attack": 14, "critical": 20})
    await table.attack("Raider", "Lizzy", pins={"attack": 14, "critical": 3, "part": "Winch"})
    # The Raider had 3 SP, which the 4 that the card told does not give away.
    assert (await recap(table, table.ada))[1]["Raider"] == ({"SP": 4}, {"SP": 4})
    (card,) = map(text_of, recaps(table))
    assert "Suffered 1 crit (System Destruction). Lost Winch. 2 rulings by the GM." in card
    assert card.endswith("To repair or heal Lizzy: 9 SP, Chassis (Damaged), Winch (Destroyed).")


async def test_a_recap_that_foundry_refuses_is_still_answered_and_the_fight_goes_on(ring):
    await punch(ring, "Ox", "Wren", 2)
    ring.refuses = lambda request: request["type"] == "ChatMessage"
    assert await recap(ring) == (1, {"Ox": ({"Grit": 2}, {}), "Wren": ({}, {"Grit": 2})})
    ring.refuses = lambda request: False
    assert await punch(ring, "Ox", "Wren", 1) == 2
