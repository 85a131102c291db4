"""Every chat command in the manual, typed at the bridge. Some pages' commands have tests of their own."""

import pytest

from mechbridge.rules import Sample
from mechbridge_mecha import RULESET as MECHA
from tests.docs.manual import PAGES, spans
from tests.support.games import brawler, duel, mech
from tests.support.table import HIT, text_of
from tests.support.worlds import ADA, ident

#: Named in passing, with nothing that they would need.
MENTIONS = {"!", "!rule", "!reroll", "!damage", "!hits", "!set"}
TESTED_ELSEWHERE = {"salvage-union.md", "salvage-union-armoury.md", "odds.md"}
SYSTEM_DESTRUCTION = HIT | {"critical": 3}

#: A command, and what the chat then says. Blue Knight is Ada's, and she has Red Ogre targeted.
MECHA_COMMANDS = {
    "!attack Beam Cannon at Red Ogre": "Blue Knight attacks Red Ogre with Beam Cannon",
    "!attack Beam Cannon at Ogre modifier=2": "+ modifier 2",
    "!attack Lance at Red Ogre modifier=-2 bonus_dice=1": "− modifier 2",
    "!attack Bare Hands at Red Ogre": "with Bare Hands",
    "!attack Lance at Red Ogre buy=luck": "buys a bonus die with Luck",
    "!check pursuit against 12": "Blue Knight checks Pursuit",
    "!stand": "already on its feet",
    "!defend": "takes up an Active Defense",
    "!spend 2 luck": "Luck 2 → 0",
    "!refill luck": "Luck 2 → 3",
    "!status": "Status of Red Ogre",
    "!status Blue Knight": "Shot Count 9",
    "!help": "!defend",
}
MECHA_GM_COMMANDS = {
    "!attack Lance at Red Ogre arc=back": "from behind",
    "!attack Lance attack=5": "19 vs 8",
    "!damage 20 to Red Ogre": "Red Ogre Hits 0 →",
    "!hits 2 to Red Ogre": "Hits 0 → 2",
    "!repair Old Smoky": "Hits 5 → 0",
}
POWERPLANT = "!powerplant 2 on Old Smoky"
#: Action 7 waits. It would take Raider's last 4 SP, and a System.
ANSWERS = {
    "!approve 7": "SP 4 → 0",
    "!cancel 7": "Cancelled",
    "!rule 7 part=Winch": "Winch",
    "!rule 7 critical=20": "Miraculous Survival",
    "!reroll 7 attack": "rerolled",
    "!rule 7 damage=half": "SP 4 → 2",
    "!rule 7 target=Ogre weapon=Red Laser": "Lizzy attacks Ogre with Red Laser",
}
OTHERS = {
    "!attack Red Laser at Raider",
    "!attack Red Laser at Raider as Lizzy",
    "!set confirm=players",
    "!rule 7 critical=20 hold",
    "!pending",
    "!roll",
    "!choose 7 bonus=other",
    "!rule 7 critical=null",
    "!undo",
    "!undo 7",
    "!undo 7 force",
    "!undo 7 replay",
    "!rule 7 attack=3 replay",
    "!redo 7",
    "!rule 7 crit.2=0",
    "!rule 7 force=4",
}


async def six_misses(table, token, target, weapon, attack):
    """The manual's action is number 7."""
    for _ in range(6):
        await table.attack(token, target, weapon, pins={"attack": attack})


async def salvage(table, sp=4):
    await table.open([*duel(sp), mech("Ogre")])
    await six_misses(table, "Lizzy", "Raider", "Autocannon", 3)


async def prompt(table):
    await salvage(table)
    await table.type(table.gm, "!set confirm=players")
    assert (await table.attack(pins=SYSTEM_DESTRUCTION))["status"] == "waiting"


async def raid(table):
    actors = {each["name"]: each | {"_id": ident(each["name"])} for each in MECHA.sample().actors}
    for each in actors.values():
        each["ownership"] = {ADA: 3} if Sample.PLAYER in each["ownership"] else {}
    actors["Blue Knight"]["flags"]["mechbridge"]["mecha"]["spent"] = {"luck": 1}
    await table.open(list(actors.values()))
    for person in (table.ada, table.gm):
        await person.target("Red Ogre")


def test_no_command_is_left_out():
    pages = set(PAGES) - TESTED_ELSEWHERE
    shown = {span for page in pages for span in spans(page) if span.startswith("!")}
    assert shown - MENTIONS == {*MECHA_COMMANDS, *MECHA_GM_COMMANDS, *ANSWERS, *OTHERS, POWERPLANT}


@pytest.mark.parametrize(("command", "said"), (MECHA_COMMANDS | MECHA_GM_COMMANDS).items())
async def test_a_mecha_command(table, command, said):
    await raid(table)
    if command in MECHA_GM_COMMANDS:
        assert "Not done" in await table.type(table.ada, command, "Blue Knight")
    person = table.gm if command in MECHA_GM_COMMANDS else table.ada
    assert said in await table.type(person, command, "Blue Knight")


async def test_the_powerplant_of_a_broken_mecha(table):
    await raid(table)
    assert "not a broken mecha" in await table.type(table.gm, POWERPLANT)
    await table.gm.edit("Old Smoky", {"flags": {"mechbridge": {"mecha": {"hits": 6}}}})
    # Structure 6 and the dice, against Actions 4 and 5 for the second Hit.
    assert "9 vs 9" in await table.type(table.gm, f"{POWERPLANT} powerplant=3")


async def test_setting_a_crit_check(table):
    await raid(table)
    await six_misses(table, "Blue Knight", "Red Ogre", "Lance", -20)
    await table.attack("Blue Knight", "Red Ogre", "Lance", pins={"attack": 0, "effect": 12, "crit.2": 9})
    await table.type(table.gm, "!rule 7 crit.2=0")
    assert "10 vs 12" in text_of(table.card(7, "gm"))


@pytest.mark.parametrize(("command", "said"), ANSWERS.items())
async def test_an_answer_to_a_prompt(table, command, said):
    await prompt(table)
    await table.type(table.gm, command)
    assert said in text_of(table.card(7))
    assert "deciding" not in text_of(table.card(7))


async def test_looking_before_answering(table):
    await prompt(table)
    assert "Lizzy attacks Raider" in await table.type(table.gm, "!pending")
    await table.type(table.bo, "!roll")
    assert "3 Critical Damage" in text_of(table.card(7))
    await table.type(table.gm, "!rule 7 critical=20 hold")
    assert "Miraculous Survival" in text_of(table.card(7, "gm"))
    assert table.pool("Raider") == 4


async def test_a_players_attack_and_choice(table):
    await salvage(table, sp=9)
    await table.type(table.ada, "!attack Red Laser at Raider")
    await table.type(table.gm, "!rule 7 attack=20")
    assert table.pool("Raider") == 3
    await table.type(table.ada, "!choose 7 bonus=other")
    assert table.pool("Raider") == 6


async def test_taking_a_pin_off(table):
    await salvage(table)
    await table.attack()
    pools = [table.pool("Raider")]
    for command in ("!rule 7 critical=20", "!rule 7 critical=null"):
        await table.type(table.gm, command)
        pools.append(table.pool("Raider"))
    assert pools == [0, 1, 0]


@pytest.mark.parametrize("command", ["!undo", "!undo 7"])
async def test_an_undo(table, command):
    await salvage(table, sp=9)
    await table.attack()
    assert table.pool("Raider") == 5
    await table.type(table.gm, command)
    assert table.pool("Raider") == 9


async def test_a_forced_undo(table):
    await salvage(table, sp=9)
    await table.attack()
    await table.gm.edit("Raider", {"system": {"sp": {"value": 0}}})
    assert "Not done" in await table.type(table.gm, "!undo 7")
    await table.type(table.gm, "!undo 7 force")
    assert table.pool("Raider") == 4


async def test_naming_who_acts(table):
    await salvage(table)
    assert "Lizzy attacks Raider" in await table.type(table.gm, "!attack Red Laser at Raider as Lizzy")


async def test_a_redo(table):
    await salvage(table, sp=9)
    await table.attack()
    await table.type(table.gm, "!undo 7")
    await table.type(table.gm, "!redo 7")
    assert table.pool("Raider") == 5


@pytest.mark.parametrize("command", ["!undo 7 replay", "!rule 7 attack=3 replay"])
async def test_a_replay(table, command):
    await salvage(table, sp=6)
    await table.attack()
    await table.attack(pins=SYSTEM_DESTRUCTION | {"critical": 15})
    assert table.pool("Raider") == 0
    await table.type(table.gm, command)
    await table.type(table.gm, "!approve 7")
    assert table.pool("Raider") == 2


async def test_the_guides_ruling(table):
    await table.open([brawler("Ox"), brawler("Wren")])
    await six_misses(table, "Ox", "Wren", None, 1)
    await table.attack("Ox", "Wren", None, pins={"attack": 3, "force": 1})
    await table.type(table.gm, "!rule 7 force=4")
    assert table.pool("Wren", "grit") == 2
