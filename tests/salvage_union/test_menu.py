import pytest

from mechbridge.rules import Sample
from mechbridge.rules.testing import Tabletop
from mechbridge_salvage_union import RULESET
from tests.salvage_union.yard import (
    DAMAGED,
    Yard,
    duel,
    hulk,
    item,
    mech,
    npc,
    pilot,
    weapon,
)


def entries(yard, *targets, sender="ada"):
    return {entry.label: entry for entry in RULESET.menu(yard.fight("Lizzy", targets, sender))}


def test_only_weapons_are_listed_and_the_unusable_say_why():
    items = (
        weapon(status=DAMAGED),
        weapon("", "Missile", name="Fat Boy"),
        item("Winch"),
        weapon("-", name="Lamp"),
    )
    menu = entries(Yard(mech("Lizzy", *items, owner="ada")))
    assert [label for label in menu if menu[label].action == "attack"] == ["Gun", "Fat Boy", "Unarmed attack"]
    assert "Damaged" in menu["Gun"].unusable
    assert not menu["Fat Boy"].unusable


def test_a_blast_suggests_the_nearest_tokens_and_no_hidden_one():
    yard = duel(weapon("3 SP", "Explosive (1)"), mech("Foe"), npc("Mob"), npc("Lurker"))
    yard.token("Mob")["x"] = yard.token("Foe")["x"] + 100
    yard.token("Lurker")["hidden"] = True
    (victims,) = entries(yard, "Foe")["Gun"].inputs
    assert [choice.name for choice in victims.choices] == ["Mob (nearby)", "Lizzy"]


def test_a_player_gets_no_gm_tools_and_picks_among_their_own_pilots():
    menu = entries(Yard(mech("Lizzy", owner="ada"), pilot("Vex", owner="ada"), pilot("Kit", owner="bo")))
    assert [choice.id for choice in menu["Choose pilot"].inputs[0].choices] == ["Vex", "none"]
    assert all(RULESET.action_named[entry.action].who != "gm" for entry in menu.values())


def busy_yard():
    abilities = [item(name, "ability") for name in ("Mass Field Maintenance", "Mass Field Repair")]
    parts = weapon("X SP", "Hot (X)", uses=2), item("Welding Laser"), item("Winch", status=DAMAGED)
    lizzy = mech("Lizzy", *parts, sp=4, heat=2, pilot="Vex")
    return Yard(
        lizzy, pilot("Vex", *abilities, owner="ada"), mech("Foe", sp=0), hulk("Home", kind="union-crawler")
    )


@pytest.mark.parametrize(
    "label", {**entries(busy_yard(), sender=None), **entries(busy_yard(), "Foe", sender=None)}
)
def test_every_entry_works_as_it_is_sent(label):
    yard = busy_yard()
    entry = entries(yard, sender=None).get(label) or entries(yard, "Foe", sender=None)[label]
    options = entry.options | {each.name: each.default for each in entry.inputs if each.default is not None}
    done = yard.play(
        entry.action, "Lizzy", ["Lizzy" if entry.on_self else "Foe"], weapon=entry.weapon, options=options
    )
    assert done.lines
    assert done.question is None


def test_the_sample_is_sound_and_its_first_tip_wrecks_a_mech():
    sample = RULESET.sample()
    table = Tabletop(RULESET, sample.actors, sample.scene, users={Sample.PLAYER: {"role": 1}})
    tokens = {token["name"]: token["_id"] for token in sample.scene["tokens"]}
    assert [fault for token in tokens.values() for fault in RULESET.checkup(table.fight(token))] == []
    done = table.play(
        "attack", tokens["Tin Lizzy"], [tokens["Rustbucket"]], weapon="Red Laser", pins={"attack": 6}
    )
    assert done.step("critical")
