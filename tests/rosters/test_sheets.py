"""Saving one sheet, as the editor does."""

import pytest

from mechbridge.rosters import plan_import, read_roster, sheet_changes
from mechbridge.rules import Request
from mechbridge.rules.errors import FormRefusal
from mechbridge.settings import Settings
from mechbridge.world import World
from mechbridge_mecha import RULESET
from tests.support.worlds import GM, actor, ident, world

GAMES = {"mecha": RULESET}


def world_with(**sheet):
    return World(world([actor("Rust", flags={"mechbridge": {"mecha": sheet}})]) | {"userId": GM})


def faults(sheet):
    request = Request("sheet", token=f"Actor.{ident('Rust')}")
    with pytest.raises(FormRefusal) as refusal:
        sheet_changes(world_with(structure=10), RULESET, Settings(GAMES), request, sheet)
    return refusal.value.reason, refusal.value.faults


def test_each_impossible_value_is_refused_at_its_field_and_by_its_label():
    reason, located = faults({"structure": 10, "hits": 25, "systems": {"gyro": {"schticks": 2, "failed": 7}}})
    assert located == [
        {"path": ["hits"], "text": "With Structure 10 it can take 10 Hits at most."},
        {"path": ["systems", "gyro", "failed"], "text": "Gyro has only 2 schticks."},
    ]
    assert "Systems, gyro, Failed cannot be 7" in reason


def test_a_bad_key_is_located_at_its_entry():
    _, located = faults({"systems": {"mk.2": {}}})
    assert [each["path"] for each in located] == [["structure"], ["systems", "mk.2"]]


def test_an_import_keeps_wear_but_brings_back_no_weapon_that_the_file_has_dropped():
    gun = {"weapon": {"shots": 3, "fired": 2}}
    here = world_with(structure=10, armor_lost={"chest": 2}, systems={"gun": gun, "pod": gun})
    text = b"[mecha.Rust]\nstructure = 9\nsystems.gun.weapon.shots = 4\nsystems.pod = {}"
    plan = plan_import(read_roster("a.toml", text, GAMES), here, GAMES)
    assert "weapon" not in plan.steps[0].sheet["systems"]["pod"]
    assert plan.lines(done=False) == [
        "Will update Rust. Kept from play: armor_lost.chest = 2 and systems.gun.weapon.fired = 2.",
        "Warning: Rust will lose systems.pod.weapon.fired = 2, since the file leaves that part out.",
    ]
