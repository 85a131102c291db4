from copy import deepcopy

import pytest

from mechbridge.rules import SheetEdited, TurnEnded, TurnStarted
from tests.salvage_union.yard import (
    INTACT,
    Yard,
    duel,
    hulk,
    mech,
    npc,
    pilot,
    weapon,
)


def edit(yard, name, sp=None, hp=None, chassis=None):
    document = yard.actor(name)
    before = deepcopy(document)
    for pool, value in (("sp", sp), ("hp", hp)):
        if value is not None:
            document["system"][pool] = {**document["system"][pool], "value": value}
    if chassis is not None:
        yard.item("chassis1", name)["system"]["status"] = chassis
    return yard.notice(SheetEdited(before, document), name)


def obey(yard, proposals):
    for each in proposals:
        yard.play(each.request.action, each.request.token, each.request.targets, pins={"heat_check": 20})
    return [each.request.action for each in proposals]


@pytest.mark.parametrize("sp", [0, -3])
def test_dropping_a_mech_to_0_by_hand_offers_the_roll_once(sp):
    yard = Yard(mech("Foe"))
    assert edit(yard, "Foe", sp=4) == []
    (proposal,) = edit(yard, "Foe", sp=sp)
    assert (proposal.request.action, proposal.request.targets) == ("critical", ("Foe",))
    assert "Roll Critical Damage?" in proposal.offer
    assert edit(yard, "Foe", sp=0) == []


def test_repairing_the_chassis_by_hand_clears_our_marks_but_sp_alone_does_not():
    yard = duel(weapon("9 SP"), mech("Foe"), combat={"Foe": False})
    yard.attack(critical=8)
    edit(yard, "Foe", sp=9)
    assert (yard.icons(), yard.combat["Foe"]) == ({"dead"}, True)
    edit(yard, "Foe", chassis=INTACT)
    assert (yard.icons(), yard.combat["Foe"]) == (set(), False)


@pytest.mark.parametrize(
    ("target", "pool"), [(pilot("Foe"), "hp"), (npc("Foe", hp=3), "hp"), (hulk("Foe", sp=3), "sp")]
)
def test_healing_by_hand_clears_our_marks(target, pool):
    yard = duel(weapon("9 SP"), target, combat={"Foe": False})
    yard.attack(injury=15)
    edit(yard, "Foe")
    assert yard.combat["Foe"]
    edit(yard, "Foe", **{pool: 2})
    assert (yard.icons(), yard.combat["Foe"]) == (set(), False)


def test_the_gms_own_marks_are_left_alone():
    yard = Yard(mech("Foe", sp=0), combat={"Foe": True})
    yard.show("Foe", "dead")
    edit(yard, "Foe", sp=5)
    assert (yard.icons(), yard.combat["Foe"]) == ({"dead"}, True)


def test_burn_lands_once_at_the_end_of_the_targets_turn():
    yard = duel(weapon("1 SP", "Burn (2)"), combat={"Foe": False})
    yard.attack()
    assert yard.notice(TurnStarted("1"), "Foe") == yard.notice(TurnEnded("0"), "Lizzy") == []
    for moment in "12":
        obey(yard, yard.notice(TurnEnded(moment), "Foe"))
    assert yard.sp() == 27


@pytest.mark.parametrize(("heat", "actions"), [(8, ["heat_check"]), (7, [])])
def test_a_turn_that_starts_at_capacity_calls_for_a_heat_check(heat, actions):
    yard = Yard(mech("Foe", heat=heat))
    assert obey(yard, yard.notice(TurnStarted("1"), "Foe")) == actions


def test_an_overheated_mech_restarts_when_its_next_turn_ends():
    yard = Yard(mech("Foe", heat=3), combat={"Foe": False})
    yard.notice(TurnStarted("1"), "Foe")
    yard.do("heat_check", "Foe", pins={"heat_check": 1, "overload": 15})
    assert yard.notice(TurnEnded("1"), "Foe") == []
    yard.notice(TurnStarted("2"), "Foe")
    obey(yard, yard.notice(TurnEnded("2"), "Foe"))
    assert (yard.icons(), yard.sp()) == (set(), 6)


def test_a_stalled_jackhammer_restarts_with_1_sp():
    yard = duel(weapon("9 SP"), mech("Foe", chassis="Jackhammer"), combat={"Foe": False})
    yard.attack(critical=15)
    yard.notice(TurnStarted("2"), "Foe")
    obey(yard, yard.notice(TurnEnded("2"), "Foe"))
    assert (yard.icons(), yard.sp()) == (set(), 1)
