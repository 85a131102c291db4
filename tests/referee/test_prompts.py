import asyncio

import pytest

from tests.support.games import duel, fittings, guns, mech, mecha, part
from tests.support.people import until
from tests.support.table import HIT, buttons_of, text_of
from tests.support.worlds import GM, ROLES, SCENE, ident, user

GRAVE, ALWAYS = {"confirm": "grave"}, {"confirm": "always"}
LOSES_A_SYSTEM = HIT | {"critical": 3}


@pytest.mark.parametrize(
    ("confirm", "asked_about"),
    [
        ("never", []),
        ("grave", ["Frail"]),
        ("players", ["Frail", "Sturdy"]),
        ("always", ["Frail", "Sturdy", "Wreck", "Missed"]),
    ],
)
async def test_each_confirm_mode_asks_about_what_it_should(table, confirm, asked_about):
    targets = [
        mech("Frail", 2, owner="bo"),
        mech("Sturdy", owner="bo"),
        mech("Wreck", 2),
        mech("Missed", 2, owner="bo"),
    ]
    names = [each["name"] for each in targets]
    await table.open(
        [*targets, *(mech(f"Gun{name}", items=guns()) for name in names)], settings={"confirm": confirm}
    )
    replies = {
        name: await table.attack(f"Gun{name}", name, pins={"attack": 3} if name == "Missed" else HIT)
        for name in names
    }
    assert [name for name, reply in replies.items() if reply["status"] == "waiting"] == asked_about


async def test_an_npcs_exploding_powerplant_is_grave(table):
    await table.open([mecha("Blue"), mecha("Red", hits=9, hot_powerplant=True)], settings=GRAVE)
    pins = {"attack": 11, "location": 10, "powerplant": -9}
    assert (await table.attack("Blue", "Red", "cannon", pins))["status"] == "waiting"


async def test_the_gm_sees_the_outcome_and_the_table_only_that_the_gm_is_deciding(table):
    await table.open(duel(2), settings=GRAVE)
    await table.attack(pins=LOSES_A_SYSTEM)
    assert table.pool("Raider") == 2
    assert "System Destruction" in text_of(table.card(1, "gm"))
    assert (table.card(1, "gm")["whisper"], table.card(1, "gm").get("rolls") or []) == ([GM], [])
    assert "The GM is deciding" in text_of(table.card(1))
    assert "Destruction" not in table.card(1)["content"]
    assert table.card(1)["rolls"] == []


async def test_approval_lands_it_edits_the_card_in_place_and_replies_again(table):
    await table.open(duel(2), settings=GRAVE)
    await table.attack(pins=LOSES_A_SYSTEM, id="shot")
    assert (await table.press(table.gm, table.card(1, "gm"), "Approve"))["status"] == "applied"
    assert (table.pool("Raider"), len(table.cards()), len(table.card(1)["rolls"])) == (0, 1, 2)
    assert "System Destruction" in text_of(table.card(1))
    assert "Approve" not in buttons_of(table.card(1, "gm"))
    await table.settled()
    assert [reply["status"] for reply in table.gm.replies if reply["id"] == "shot"] == ["waiting", "applied"]


@pytest.mark.parametrize(
    "answer",
    [
        "!rule 1 part=Floodlights",
        "!rule 1 part=2",
        "!rule #1 PART = flood",
        "!rule 1 floodlights",
        "!rule 2",
        "!choose part=2",
    ],
)
async def test_a_pick_is_typed_by_number_or_by_name(table, answer):
    await table.open(duel(2), settings=GRAVE)
    await table.attack(pins=LOSES_A_SYSTEM | {"part": "Winch"})
    assert "!rule 1 part=2 Floodlights" in text_of(table.card(1, "gm"))
    said = await table.type(table.gm, answer)
    if answer == "!rule 2":
        assert "no action 2" in said
    else:
        assert (table.condition("Raider", "Floodlights"), table.condition("Raider", "Winch")) == (2, 0)


async def test_a_pick_that_is_not_on_offer_is_refused_and_the_prompt_stays(table):
    await table.open(duel(2), settings=GRAVE)
    await table.attack(pins=LOSES_A_SYSTEM)
    reply = await table.gm.ask(action="rule", number=1, pins={"part": ident("Comms")})
    assert (reply["status"], table.pool("Raider")) == ("refused", 2)
    assert (await table.press(table.gm, table.card(1, "gm"), "At random"))["status"] == "applied"
    assert sum(each["system"]["status"] == 2 for each in table.actor("Raider")["items"]) == 1
    assert "System left to chance" in text_of(table.card(1))


@pytest.mark.parametrize(("damage", "left"), [("half", 7), ("double", 1), (6, 3), (0, 9)])
async def test_the_gm_halves_doubles_or_sets_the_damage(table, damage, left):
    await table.open(duel(), settings=ALWAYS)
    await table.attack()
    await table.gm.ask(action="rule", number=1, pins={"damage": damage})
    assert table.pool("Raider") == left


async def test_hold_shows_the_result_first(table):
    await table.open(duel(), settings=ALWAYS)
    await table.attack()
    assert (await table.press(table.gm, table.card(1, "gm"), "Double"))["status"] == "waiting"
    assert (table.pool("Raider"), "SP 9 → 1" in text_of(table.card(1, "gm"))) == (9, True)
    await table.type(table.gm, "!approve")
    assert table.pool("Raider") == 1


async def test_a_new_target_keeps_the_attack_roll(table):
    await table.open([*duel(), mech("Other", 50)], settings=ALWAYS)
    await table.attack(pins={})
    [roll] = [
        step
        for step in (await table.gm.ask(action="inspect", number=1))["data"]["steps"]
        if step["key"] == "attack"
    ]
    await table.type(table.gm, "!rule 1 target=other")
    assert table.pool("Raider") == 9
    assert table.pool("Other") == 50 - (8 if roll["value"] == 20 else 4 if roll["value"] >= 6 else 0)
    assert f"1d20 = {roll['value']}" in text_of(table.card(1))


async def test_cancelling_changes_nothing_and_gives_nothing_away(table):
    await table.open(duel(2), settings=GRAVE)
    await table.attack(pins=LOSES_A_SYSTEM)
    assert (await table.gm.ask(action="undo", number=1))["status"] == "undone"
    assert (await table.gm.ask(action="approve", number=1))["status"] == "refused"
    assert (table.pool("Raider"), "Cancelled" in text_of(table.card(1))) == (2, True)
    assert "Destruction" not in table.card(1)["content"]


async def test_actions_on_the_same_units_queue_in_order_and_others_go_on(table):
    others = [
        mech("Third", items=guns()),
        mech("Fourth", items=guns()),
        mech("Other"),
        mech("Far", items=guns()),
        mech("Away"),
    ]
    await table.open([*duel(4), *others], settings=GRAVE)
    pairs = [
        ("Lizzy", "Raider"),
        ("Third", "Raider"),
        ("Third", "Other"),
        ("Far", "Away"),
        ("Fourth", "Other"),
    ]
    replies = [
        await table.attack(*pair, "Sand Blaster" if number else "Autocannon")
        for number, pair in enumerate(pairs)
    ]
    assert [reply["status"] for reply in replies] == ["waiting", "waiting", "waiting", "applied", "waiting"]
    assert "Waiting behind it: #2, #3 and #5" in await table.type(table.gm, "!pending")
    assert "#3 Third attacks Other with Sand Blaster (behind #1)" in await table.type(table.ada, "!pending")

    await table.gm.ask(action="rule", number=1, pins={"damage": 1})
    await table.settled()
    assert (table.pool("Raider"), table.pool("Other")) == (2, 7)
    assert ["SP 3 → 2" in text_of(table.card(2)), "SP 8 → 7" in text_of(table.card(5, "gm"))] == [True, True]
    assert "Nothing is waiting" in await table.type(table.gm, "!pending")


async def test_a_queued_action_that_the_rules_now_forbid_is_refused_in_its_turn(table):
    await table.open(duel(2), settings=GRAVE)
    await table.attack(pins=LOSES_A_SYSTEM)
    await table.attack("Raider", "Lizzy", pins={}, by=table.bo)
    await table.gm.ask(action="approve", number=1)
    await until(lambda: len(table.bo.replies) == 2)
    assert ([reply["status"] for reply in table.bo.replies], table.pool("Lizzy")) == (
        ["waiting", "refused"],
        9,
    )
    assert "Damaged" in text_of(table.card(2))


async def test_approving_out_of_turn_keeps_the_order(table):
    await table.open(duel(), settings=ALWAYS)
    await table.attack()
    await table.attack(weapon="Sand Blaster")
    assert ((await table.gm.ask(action="approve", number=2))["status"], table.pool("Raider")) == (
        "waiting",
        9,
    )
    await table.gm.ask(action="approve", number=1)
    await table.settled()
    assert table.pool("Raider") == 4


async def test_an_answer_meets_the_world_as_it_is_then(table):
    await table.open(duel(), settings=ALWAYS)
    await table.attack()
    await table.gm.edit("Raider", {"system": {"sp": {"value": 6}}})
    assert ((await table.gm.ask(action="approve", number=1))["status"], table.pool("Raider")) == (
        "applied",
        2,
    )


async def test_the_gm_is_asked_again_if_the_outcome_has_become_graver(table):
    await table.open(duel(), settings=ALWAYS)
    await table.attack(pins=LOSES_A_SYSTEM)
    await table.gm.edit("Raider", {"system": {"sp": {"value": 3}}})
    assert ((await table.gm.ask(action="approve", number=1))["status"], table.pool("Raider")) == (
        "waiting",
        3,
    )
    assert all(words in text_of(table.card(1, "gm")) for words in ("graver", "System Destruction"))
    assert ((await table.gm.ask(action="approve", number=1))["status"], table.pool("Raider")) == (
        "applied",
        0,
    )


async def test_what_the_gms_own_ruling_makes_graver_is_not_asked_again(table):
    await table.open(duel(), settings=ALWAYS)
    await table.attack()
    reply = await table.gm.ask(action="rule", number=1, pins={"damage": 9, "critical": 1})
    assert (reply["status"], table.pool("Vex", "hp")) == ("applied", 0)


async def test_a_prompt_survives_a_restart_with_the_same_dice(table):
    await table.open(duel(2), settings=GRAVE)
    await table.attack()
    before = (await table.gm.ask(action="inspect", number=1))["data"]["steps"]
    await table.restart()
    await table.gm.ask(action="approve", number=1)
    assert (await table.gm.ask(action="inspect", number=1))["data"]["steps"] == before


async def test_a_prompt_whose_card_was_deleted_can_still_be_answered(table):
    await table.open(duel(), settings=ALWAYS)
    await table.attack()
    await table.gm.write("ChatMessage", "delete", {"ids": [], "deleteAll": True})
    assert "!approve 1" in await table.type(table.gm, "!pending")
    assert (await table.gm.ask(action="approve", number=1))["status"] == "applied"
    assert "SP 9 → 5" in text_of(table.card(1))


async def test_of_two_gms_the_first_answer_wins_and_the_other_is_told(table):
    users = [*(user(name, role) for name, role in ROLES.items()), user("cleo", 4)]
    await table.open(duel(2), settings=GRAVE, users=users)
    cleo = await table.seat("cleo")
    await table.attack(pins=LOSES_A_SYSTEM)
    prompt = dict(table.card(1, "gm"), flags={"mechbridge": dict(table.card(1, "gm")["flags"]["mechbridge"])})
    assert set(prompt["whisper"]) == {GM, ident("cleo")}
    await table.press(cleo, prompt, "Winch")
    late = await table.press(table.gm, prompt, "Floodlights")
    assert (late["code"], "cleo" in late["reason"]) == ("stale", True)
    assert "cleo answered" in await table.type(table.gm, "!approve 1")
    assert (table.condition("Raider", "Winch"), table.condition("Raider", "Floodlights")) == (2, 0)


async def test_two_gms_answering_at_once_without_a_revision_do_not_both_win(table):
    users = [*(user(name, role) for name, role in ROLES.items()), user("cleo", 4)]
    await table.open(duel(), settings=ALWAYS, users=users)
    cleo = await table.seat("cleo")
    await table.attack()
    table.server.latency = 0.05
    answers = {table.gm: 1, cleo: 2}
    replies = await asyncio.gather(
        *(gm.ask(action="rule", number=1, pins={"damage": n}) for gm, n in answers.items())
    )
    [winner] = [n for n, reply in zip(answers.values(), replies, strict=True) if reply["status"] == "applied"]
    assert table.pool("Raider") == 9 - winner


async def test_a_card_from_another_journal_is_stale(table):
    await table.open(duel(), settings=ALWAYS)
    await table.attack()
    assert (await table.gm.ask(action="approve", number=1, uid="another"))["code"] == "stale"


async def test_blank_damage_waits_for_the_gms_figure_even_when_nothing_is_confirmed(table):
    await table.open([mech("Lizzy", items=[part("Fat Boy", damage="lots")]), mech("Raider")])
    assert (await table.attack(weapon="Fat Boy"))["status"] == "waiting"
    assert all(words in text_of(table.card(1, "gm")) for words in ("Fat Boy", "lots", "!rule 1 damage="))
    assert "needs an answer" in (await table.gm.ask(action="approve", number=1))["reason"]
    await table.type(table.gm, "!rule 1 7")
    assert table.pool("Raider") == 2


async def test_dropping_a_mech_by_hand_offers_the_roll_and_holds_nothing_up(table):
    await table.open([mech("Lizzy", items=guns()), mech("Raider", items=fittings()), mech("Other")])
    await table.gm.edit("Lizzy", {"system": {"sp": {"value": 0}}})
    await table.settled()
    assert (table.cards(), table.condition("Lizzy", "Scrapper")) == ([], 0)
    assert "Critical Damage" in text_of(table.card(1, "gm"))
    assert (
        await table.gm.ask(
            action="damage", scene=SCENE, targets=[ident("tLizzy")], options={"amount": "1 SP"}
        )
    )["status"] == "applied"
    await table.gm.ask(action="rule", number=1, pins={"critical": 15})
    assert table.condition("Lizzy", "Scrapper") == 1


async def test_an_offer_waits_only_once(table):
    await table.open([mech("Lizzy")])
    for value in (0, 9, 0):
        await table.gm.edit("Lizzy", {"system": {"sp": {"value": value}}})
        await table.settled()
    assert [each["flags"]["mechbridge"]["status"] for each in table.cards("gm")] == ["refused", "waiting"]


async def test_answering_for_x_does_not_approve_a_grave_outcome(table):
    beam = part("Beam", damage="X SP", traits=["Hot (X)"])
    await table.open([mech("Lizzy", items=[beam]), mech("Raider", 2, owner="bo")], settings=GRAVE)
    await table.attack(weapon="Beam")
    assert ((await table.gm.ask(action="rule", number=1, pins={"x": 3}))["status"], table.pool("Raider")) == (
        "waiting",
        2,
    )


@pytest.mark.parametrize("answer", ["!rule 2 damage=1 hold", "!approve 2 hold", "!rule 2 damage=9"])
async def test_a_queued_action_that_is_held_or_grave_is_shown_in_its_turn(table, answer):
    await table.open(duel(), settings=GRAVE)
    await table.type(table.gm, "!attack autocannon at raider attack=14 hold", "Lizzy")
    await table.attack()
    await table.type(table.gm, answer)
    await table.type(table.gm, "!approve 1")
    assert (table.pool("Raider"), "If you agree" in text_of(table.card(2, "gm"))) == (5, True)


async def test_a_queued_card_names_what_it_waits_for_now(table):
    await table.open(duel(50), settings=ALWAYS)
    for _ in range(3):
        await table.attack()
    await table.type(table.gm, "!cancel 2")
    assert "Waiting for action 1" in text_of(table.card(3))


async def test_of_two_gms_who_type_at_once_only_the_first_wins(table):
    users = [*(user(name, role) for name, role in ROLES.items()), user("cleo", 4)]
    await table.open(duel(), settings=ALWAYS, users=users)
    cleo = await table.seat("cleo")
    await table.attack()
    table.server.latency = 0.05
    await asyncio.gather(table.gm.say("!rule 1 damage=1"), cleo.say("!rule 1 damage=2"))
    await table.settled()
    assert sum("answered it" in text_of(each) for each in table.messages) == 1
