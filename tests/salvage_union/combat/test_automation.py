import json

import pytest

from mechbridge.rules import Advice, MessagePosted
from tests.salvage_union.yard import (
    duel,
    weapon,
)

MODULE = "salvage-union-combat-automation"


def card(total=14, target="Actor.Foe", formula="1d20", **changes):
    """The flag claims far more damage than the sheet's weapon has."""
    flags = {"SalvageUnion": {"item": weapon("99 SP")}, MODULE: {"damage": "99 SP", "target": target}}
    return {
        "_id": "message",
        "rolls": [json.dumps({"formula": formula, "total": total})],
        "flags": flags,
    } | changes


def table(*traits, modules=(MODULE, "mechbridge"), **world):
    return duel(weapon("3 SP", "Hot (1)", *traits, uses=2), modules=modules, **world)


def hear(yard, message):
    return yard.notice(MessagePosted(message), "Lizzy", "ada")


def click(yard, total, **pins):
    (proposal,) = hear(yard, card(total))
    asked = proposal.request
    done = yard.play(
        "attack",
        asked.token,
        asked.targets,
        weapon=asked.weapon,
        context=asked.context,
        pins=proposal.pins | pins,
    )
    if not done.question and not done.redirect:
        values = {step.key: step.value for step in done.steps}
        aim = {"token": asked.token, "targets": list(asked.targets), "weapon": asked.weapon}
        yard.earlier.append(
            {
                "number": len(yard.earlier) + 1,
                "action": "attack",
                "context": asked.context,
                "values": values,
                **aim,
            }
        )
    return done


def test_its_roll_is_used_with_the_sheets_weapon_and_nothing_is_charged_again():
    yard = table()
    click(yard, 20)
    assert (yard.sp(), yard.heat(), yard.uses()) == (24, 0, 2)
    assert "Combat Automation" in yard.table_card


def test_the_last_use_which_it_has_already_spent_still_fires():
    yard = table()
    yard.item("Gun", "Lizzy")["system"]["uses"]["value"] = 0
    click(yard, 14)
    assert yard.sp() == 27


def test_one_message_is_one_request_from_its_author():
    (first,), (second,) = hear(table(), card()), hear(table(), card())
    assert first.id == second.id != hear(table(), card(_id="another"))[0].id
    assert first.request.sender == "ada"
    assert ".su-combatautomation-damagebutton" in first.hide


def test_an_older_card_names_its_weapon_only_in_its_markup():
    old = card(flags={MODULE: {"target": "Actor.Foe"}}, content='<section data-item-id="Gun">')
    assert hear(table(), old)[0].request.weapon == "Gun"


@pytest.mark.parametrize(
    ("yard", "message"),
    [
        (table(modules=()), card()),
        (table(settings={"combat_automation": False}), card()),
        *((table(), message) for message in (card(target=None), card(25), card(formula="1d20 + 5"))),
        *((table(), card(rolls=rolls)) for rolls in ([], ["{"], "14", [7])),
    ],
)
def test_what_is_not_trusted_is_ignored(yard, message):
    assert hear(yard, message) == []


def test_without_the_companion_module_the_gm_is_warned():
    assert isinstance(hear(table(modules=(MODULE,)), card())[1], Advice)


def test_a_second_click_asks_push_or_new_attack():
    yard = table()
    click(yard, 3)
    assert click(yard, 15).question == "repeat"
    assert click(yard, 15, repeat="push").redirect == (1, {"push": "yes", "push/attack": 15})
    assert yard.sp() == 30
    click(yard, 15, repeat="new")
    assert yard.sp() == 27


def test_where_no_push_is_open_the_second_click_is_a_reroll():
    yard = table()
    yard.actor("Lizzy")["system"]["heat"]["value"] = 8
    click(yard, 3)
    assert click(yard, 15, repeat="push").redirect == (1, {"attack": 15})


def test_each_click_is_one_shot_of_a_multi_attack():
    yard = table("Multiattack (2)")
    assert [click(yard, 14).question for _ in range(3)] == [None, None, "repeat"]
    assert yard.sp() == 24
