"""Whole fights drawn at random, and arbitrary input, through the real bridge."""

import asyncio
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from mechbridge.referee.actions import acting
from tests.support.games import RULESETS, fittings, guns, mech, mecha, part, pilot
from tests.support.table import Table
from tests.support.worlds import SCENE, ident, token

SEEDED = {"derandomize": True, "deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
MECHS, MECHA = ["Lizzy", "Raider", "Copy"], ["Blue", "Red", "Twin"]
WEAPONS = ["Autocannon", "Red Laser", "Mini Mortar", "Flamer", "Minigun", "Drill"]
D20, NET = st.sampled_from([1, 3, 7, 15, 20]), st.integers(-12, 25)
SALVAGE_PINS = st.fixed_dictionaries(
    {},
    optional={
        "attack": D20,
        "critical": D20,
        "escape": D20,
        "injury": D20,
        "damage": st.integers(0, 12),
        "push": st.just("yes"),
    },
)
MECHA_PINS = st.fixed_dictionaries(
    {},
    optional={
        "attack": NET,
        "location": st.integers(2, 18),
        "crit.1": NET,
        "powerplant": NET,
        "knockback": NET,
    },
)


def armed(name, sp, *more, **rest):
    arms = [
        part("Flamer", damage="1 SP", traits=["Burn (2)"]),
        part("Minigun", damage="4 SP", traits=["Multiattack (2)", "Hot (1)"]),
        part("Drill", damage="6 SP", traits=["Deadly"]),
    ]
    return mech(name, sp, items=[*guns(), *arms, *fittings(), *more], **rest)


class Sitting:
    """A table with both games on it, for tests that are not themselves coroutines."""

    def __init__(self):
        self._runner, self._folder = asyncio.Runner(), tempfile.TemporaryDirectory()
        self.run, self.table = self._runner.run, Table(Path(self._folder.name))
        actors = [
            armed("Lizzy", 6, part("Escape Hatch", traits=["Escape"]), pilot="Wren", owner="ada"),
            armed("Raider", 4, part("Armour Plating"), pilot="Vex"),
            *[armed("Stock mech", 4, type="npc-mech"), mecha("Stock mecha", hits=5, hot_powerplant=True)],
            *[
                pilot("Wren", owner="ada"),
                pilot("Vex"),
                mecha("Blue", "ada"),
                mecha("Red", hits=7, hot_powerplant=True),
            ],
        ]
        tokens = [token(name, x=3000 + 100 * place) for place, name in enumerate(MECHS[:2])]
        tokens += [
            token("Copy", "Stock mech", linked=False),
            token("Twin", "Stock mecha", linked=False, x=1100, y=1000),
        ]
        tokens += [token("Red", x=1000, y=1000), token("Blue", x=1000, y=1600)]
        combatants = [
            {"_id": ident(f"c{each['name']}"), "tokenId": each["_id"], "sceneId": SCENE, "defeated": False}
            for each in tokens
        ]
        combats = [{"_id": ident("combat"), "scene": SCENE, "round": 1, "turn": 0, "combatants": combatants}]
        self.run(self.table.open(actors, tokens, settings={"mecha.knockback": True}, combats=combats))

    def close(self):
        self.run(self.table.close())
        self._runner.close()
        self._folder.cleanup()

    def world(self):
        """All that a player could see, without the bridge's marks and the ids of its icons."""
        table = self.table
        units = {name: table.actor(name) for name in (*MECHS, *MECHA, "Wren", "Vex")}
        sheets = {
            name: {
                "system": unit["system"],
                "flags": unit["flags"],
                "items": {each["_id"]: each for each in unit["items"]},
                "statuses": sorted(table.statuses(name)),
            }
            for name, unit in units.items()
        }
        places = {name: [table.token(name)["x"], table.token(name)["y"]] for name in MECHA}
        marks = [each["defeated"] for each in table.server.world["combats"][0]["combatants"]]
        return _flat({"sheets": sheets, "places": places, "marks": marks})

    def faults(self):
        return [line for line in self.table.said if "failed" in line and line.startswith("Warning")]


def _flat(value, path=""):
    """Each value by its path. Null is as good as absent, and so is 0 in the bridge's own flags."""
    if isinstance(value, dict):
        kept = {key: each for key, each in value.items() if key not in ("write", "_stats")}
        return {at: leaf for key, each in kept.items() for at, leaf in _flat(each, f"{path}/{key}").items()}
    return {} if value is None or (value == 0 and "/flags/mechbridge/" in path) else {path: value}


@st.composite
def requests(draw):
    """A request, and pins that could be put on it."""
    if draw(st.booleans()):
        attacker, target = draw(st.permutations(MECHA))[:2]
        action, options = draw(
            st.sampled_from([("attack", {})] * 4 + [("hits", {"amount": 2}), ("repair", {})])
        )
        return (
            {"args": (action, attacker, target), "weapon": "cannon", "options": options},
            draw(MECHA_PINS),
            draw(MECHA_PINS),
        )
    attacker, target, bystander = draw(st.permutations(MECHS))
    weapon = draw(st.sampled_from(WEAPONS))
    blast = {"victims": [ident(f"t{bystander}")]} if weapon == "Mini Mortar" else {}
    others = [
        ("damage", {"amount": "5 SP"}),
        ("critical", {}),
        ("repair", {}),
        ("downtime", {"tech_level": 1}),
    ]
    action, options = draw(st.sampled_from([("attack", blast)] * 6 + others))
    return (
        {"args": (action, attacker, target), "weapon": weapon, "options": options},
        draw(SALVAGE_PINS),
        draw(SALVAGE_PINS),
    )


class Fights(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 2**32))
    def sit_down(self, seed):
        self.sitting, self.seed, self.done = Sitting(), seed, []
        self.patches = pytest.MonkeyPatch()
        self.patches.setattr(acting, "new_seed", lambda: f"{self.seed:016x}{len(self.done):016x}")

    def play(self, request, pins):
        fields = {"weapon": request["weapon"], "options": request["options"], "pins": pins}
        return self.sitting.run(self.sitting.table.act(*request["args"], **fields))

    def ask(self, **request):
        return self.sitting.run(self.sitting.table.gm.ask(**request))

    @rule(drawn=requests())
    def act(self, drawn):
        before = self.sitting.world()
        reply = self.play(*drawn[:2])
        if reply["status"] == "applied":
            self.done.append((reply["number"], before))
        else:
            assert (reply["code"] != "failed", self.sitting.world()) == (True, before), reply.get("reason")

    @rule(drawn=requests())
    def amending_the_latest_is_as_if_pinned_from_the_start(self, drawn):
        request, pins, amendment = drawn
        before = self.sitting.world()
        if not amendment or (reply := self.play(request, pins))["status"] != "applied":
            return
        assert self.ask(action="rule", number=reply["number"], pins=amendment)["status"] == "applied"
        amended = self.sitting.world()
        self.done.append((reply["number"], before))
        self.undoing_the_latest_restores_the_world()
        self.done.append((self.play(request, pins | amendment)["number"], before))
        assert self.sitting.world() == amended

    @precondition(lambda self: self.done)
    @rule()
    def undoing_the_latest_restores_the_world(self):
        number, before = self.done.pop()
        reply = self.ask(action="undo")
        assert (reply["status"], reply.get("number")) == ("undone", number), reply.get("reason")
        assert self.sitting.world() == before

    def teardown(self):
        if hasattr(self, "sitting"):
            try:
                while self.done:
                    self.undoing_the_latest_restores_the_world()
                assert self.sitting.faults() == []
            finally:
                self.patches.undo()
                self.sitting.close()


TestFights = Fights.TestCase
# Each example starts a server and a bridge, so shrinking one would take many minutes.
TestFights.settings = settings(max_examples=15, stateful_step_count=25, phases=[Phase.generate], **SEEDED)


@pytest.fixture(scope="module")
def sitting():
    sitting = Sitting()
    yield sitting
    sitting.close()


ACTIONS = sorted({name for each in RULESETS.values() for name in each.action_named})
OWN = ["rule", "approve", "undo", "cancel", "roll", "menu", "inspect", "sheet", "help", "pending"]
OPTIONS = sorted(
    {name for each in RULESETS.values() for action in each.actions for name in action.options.model_fields}
)
STEPS = sorted({name for each in RULESETS.values() for name in each.step_named})
TOKENS = st.sampled_from(
    [ident(f"t{name}") for name in (*MECHS, *MECHA)] + [f"Actor.{ident('Vex')}", "a.b.c", "Scene..Token."]
)
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers(-3, 25)
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8)
)
JSON = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)
PLAUSIBLE = {
    "token": TOKENS,
    "targets": st.lists(TOKENS, max_size=3),
    "weapon": st.sampled_from([*WEAPONS, "cannon"]),
    "options": st.dictionaries(st.sampled_from(OPTIONS), JSON, max_size=1),
    "pins": st.dictionaries(st.sampled_from(STEPS), SCALARS, max_size=2),
    "number": st.integers(0, 30),
    "reroll": st.lists(st.sampled_from(STEPS), max_size=1),
    "ruleset": st.sampled_from(sorted(RULESETS)),
    "force": st.booleans(),
    "hold": st.booleans(),
}


@settings(max_examples=400, **SEEDED)
@given(
    action=st.sampled_from([*ACTIONS, *OWN]),
    fields=st.fixed_dictionaries(
        {name: PLAUSIBLE[name] for name in ("token", "targets")},
        optional={name: each for name, each in PLAUSIBLE.items() if name not in ("token", "targets")},
    ),
    garbage=st.dictionaries(
        st.sampled_from([*PLAUSIBLE, "v", "action", "scene", "mode", "value", "uid"]), JSON, max_size=1
    ),
)
def test_any_request_gets_a_result_or_a_refusal(sitting, action, fields, garbage):
    reply = sitting.run(sitting.table.gm.ask(**{"action": action, **fields, **garbage}))
    assert reply["status"] in ("ready", "applied", "waiting", "undone") or reply["reason"]
    assert (reply.get("code") != "failed", sitting.faults()) == (True, []), json.dumps(reply)


WORDS = st.sampled_from(
    [
        *MECHS,
        *MECHA,
        *WEAPONS,
        "at",
        "with",
        "and",
        ",",
        '"',
        "=",
        "force",
        "hold",
        "1",
        "#2",
        "3 SP",
        "reroll",
        "<b>",
        "&amp;",
    ]
)
PAIRS = st.builds(
    "{}={}".format,
    st.sampled_from([*OPTIONS, *STEPS, "target", "weapon", "reroll"]),
    WORDS | st.text(max_size=4),
)


@settings(max_examples=300, **SEEDED)
@given(
    name=st.sampled_from([*ACTIONS, *OWN, "choose", "reroll", "force"]),
    words=st.lists(WORDS | PAIRS | st.text(max_size=6), max_size=5),
    speaker=st.sampled_from([None, "Lizzy", "Blue"]),
)
def test_any_command_gets_a_result_or_a_refusal(sitting, name, words, speaker):
    said = sitting.run(sitting.table.type(sitting.table.gm, " ".join([f"!{name}", *words]), speaker))
    assert ("failed, and changed nothing" not in said, sitting.faults()) == (True, [])
