from dataclasses import replace

import pytest

from mechbridge.rules import Action, Amount, RulesetError, Strict
from mechbridge.rules.loading import checked, load_rulesets
from tests.support.games import BRAWL, ROOT


class NoDefault(Strict):
    luck: int


def test_both_games_load_through_their_entry_points():
    rulesets, faults = load_rulesets()
    assert ({"mecha", "salvage-union"} <= rulesets.keys(), faults) == (True, [])


@pytest.mark.parametrize(
    ("ruleset", "cause"),
    [
        ({"id": "brawl"}, "not a Ruleset"),
        (replace(BRAWL, id="fisticuffs"), "entry point's name"),
        (replace(BRAWL, steps=[*BRAWL.steps, Amount("damage", "Again")]), "damage is declared twice"),
        (replace(BRAWL, steps=[Amount("Big Hit", "Big")]), "lower-case"),
        (replace(BRAWL, actions=[Action("undo", print, "")]), "the bridge's own"),
        (replace(BRAWL, actions=[Action("kick", None, "")]), "no function"),
        (replace(BRAWL, actions=[Action("kick", print, "", subject="boot")]), "not one of its options"),
        (replace(BRAWL, actions=[Action("kick", print, "", token="none")]), "no token to own"),
        (replace(BRAWL, settings=dict), "pydantic"),
        (replace(BRAWL, settings=NoDefault), "luck has no default"),
    ],
)
def test_a_faulty_ruleset_is_caught_at_load(ruleset, cause):
    with pytest.raises(RulesetError, match=cause):
        checked(ruleset, "brawl")


def test_the_bridge_names_no_game():
    files = [
        path for path in (ROOT / "bridge").rglob("*") if path.suffix in (".py", ".mjs", ".html", ".json")
    ]
    words = ("salvage", "mecha!", '"mecha', "mecha.", "schtick")
    assert files
    assert [path for path in files if any(word in path.read_text("utf-8").lower() for word in words)] == []
