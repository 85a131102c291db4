import pytest

from mechbridge.rules import Audience
from mechbridge.rules.testing import text_of
from mechbridge_salvage_union import RULESET
from tests.salvage_union.yard import (
    DAMAGED,
    Yard,
    actor,
    duel,
    hulk,
    item,
    mech,
    npc,
    pilot,
    refused,
    weapon,
)


@pytest.mark.parametrize(
    ("document", "ours"),
    [
        *((each, True) for each in (mech("A"), pilot("A"), npc("A"), hulk("A"), actor("A", "bio-titan", {}))),
        (actor("A", "npc", {"attributes": {"hp": {"value": 5}}}), False),
        (actor("A", "vehicle", {"attributes": {"hp": {"value": 5}}, "traits": {}}), False),
        *(
            (actor("A", kind, {"hp": {"value": 5}, "heat": {"value": 0}}), False)
            for kind in ("mech", "pilot", "npc")
        ),
        (actor("A", "character", {"sp": {"value": 5}}), False),
    ],
)
def test_other_systems_actors_are_not_claimed(document, ours):
    assert RULESET.reads(Yard(document).fight("A").unit) == ours


@pytest.mark.parametrize(("stored", "after"), [("7", 4), (7.5, 4), (-3, 0)])
def test_untidy_numbers_are_read(stored, after):
    yard = duel(weapon())
    yard.actor("Foe")["system"]["sp"]["value"] = stored
    yard.attack()
    assert yard.sp() == after


def test_health_that_cannot_be_read_is_refused_with_the_cure():
    yard = duel(weapon())
    yard.actor("Foe")["system"]["sp"]["value"] = "NaN"
    with refused(r'SP of Foe \(system.sp.value\) is "NaN". Type a number'):
        yard.attack()
    yard.do("restore", None, "Foe")
    assert yard.sp() == 30


def test_maxima_come_from_the_chassis():
    yard = Yard(mech("Foe", sp=1, full=12))
    yard.actor("Foe")["system"]["sp"]["max"] = 0
    yard.do("restore", None, "Foe")
    assert yard.sp() == 12


def test_paths_can_be_overridden():
    yard = duel(
        weapon("", hurt="4 SP"),
        hulk("Foe", hull=10),
        settings={"paths": {"damage": "system.hurt", "sp": "system.hull"}},
    )
    yard.attack()
    assert (yard.get("Foe", "system.hull"), yard.sp()) == (6, 30)


def test_status_shows_pools_parts_and_pilot_to_an_owner_and_only_words_to_others():
    parts = weapon(uses=3), item("Winch", status=DAMAGED)
    yard = Yard(mech("Foe", *parts, sp=4, pilot="Vex", owner="bo"), pilot("Vex", owner="bo"))
    owner, other = (
        text_of(yard.do("status", None, "Foe", sender=user), Audience.SENDER) for user in ("bo", "ada")
    )
    for fact in ("SP 4/9", "Heat 0/8", "Gun (3/3 Uses)", "Damaged: Winch", "Vex, aboard", "HP 10/10"):
        assert fact in owner
    assert other == "Status of Foe\nFoe: badly damaged"


def test_checkup_names_each_fault_with_its_cure():
    yard = Yard(
        mech("Foe", weapon("lots", "Hot (very)"), ep=None), mech("Sound", weapon(), pilot="Vex"), pilot("Vex")
    )
    faults = list(RULESET.checkup(yard.fight("Foe")))
    for fault, words in zip(faults, ("EP of Foe", '"lots"', '"Hot (very)"', "!pilot"), strict=True):
        assert words in fault
    assert list(RULESET.checkup(yard.fight("Sound"))) == []
