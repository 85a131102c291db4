"""Somebody else's ruleset: installed as a package of its own, or broken."""

import asyncio
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from mechbridge.practice.server import PracticeServer
from mechbridge.rules import Action, Refusal
from tests.support.games import BRAWL, ROOT, RULESETS, brawler, duel
from tests.support.people import Person
from tests.support.table import text_of
from tests.support.worlds import GM, SCENE, ident, world

EXAMPLE = ROOT / "docs/example"


@pytest.fixture
def installed(tmp_path):
    """A folder with the example installed in it, beside a ruleset that cannot be imported."""
    site = tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", site, EXAMPLE], check=True
    )
    broken = site / "broken-1.dist-info"
    broken.mkdir()
    (broken / "METADATA").write_text("Metadata-Version: 2.1\nName: broken\nVersion: 1\n")
    (broken / "entry_points.txt").write_text("[mechbridge.rulesets]\nwobbly = no_such_module:RULESET\n")
    return site


async def test_the_guides_example_is_installed_and_played_through_the_real_bridge(installed, tmp_path):
    (tmp_path / "config.toml").write_text("[brawl]\nto_hit = 5\n")
    async with (
        PracticeServer(world([brawler("Ox"), brawler("Wren", 3)])) as server,
        Person(server, "gm") as gm,
    ):
        arguments = [
            "run",
            server.url,
            "--user",
            "bridge",
            "--state-dir",
            tmp_path,
            "--config",
            tmp_path / "config.toml",
        ]
        environment = os.environ | {"PYTHONPATH": str(installed), "MECHBRIDGE_PASSWORD": ""}
        bridge = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "mechbridge", *arguments, env=environment, stdout=subprocess.PIPE
        )
        try:
            await gm.insist(action="ping")
            places = {"scene": SCENE, "token": ident("tOx"), "targets": [ident("tWren")]}
            left = []
            for roll in (4, 5):
                await gm.ask(action="attack", pins={"attack": roll, "force": 4}, **places)
                left.append(server.actor(ident("Wren"))["system"]["grit"]["value"])
            menu = await gm.ask(action="menu", **places)
        finally:
            bridge.kill()
            output, _ = await bridge.communicate()
        chat = " ".join(map(text_of, server.world["messages"]))
    assert left == [3, 0]
    assert "★★★★ Wren sees stars" in chat
    assert [entry["action"] for entry in menu["data"]["entries"]] == ["attack"]
    assert "wobbly" in chat
    assert b"wobbly" in output


def test_the_guide_quotes_the_example_and_it_is_short():
    sources = [
        path.read_text("utf-8") for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".toml", ".j2")
    ]
    guide = (ROOT / "docs/writing-a-ruleset.md").read_text("utf-8")
    quoted = re.findall(r"```(?:python|toml|jinja)\n(.*?)```", guide.partition("## Testing")[0], re.DOTALL)
    assert quoted
    assert [block for block in quoted if not any(block in source for source in sources)] == []
    assert sum(source.count("\n") for source in sources) < 100


def test_the_guides_own_test_passes(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    guide = (ROOT / "docs/writing-a-ruleset.md").read_text("utf-8")
    names = {}
    exec(re.search(r"## Testing.*?```python\n(.*?)```", guide, re.DOTALL)[1], names)
    [test] = [value for name, value in names.items() if name.startswith("test_")]
    test()


def crashes(fight):
    fight.targets[0].set_gauge("system.grit.value", 0, "Grit")
    raise KeyError("elbow")


def refuses_after_a_die(fight):
    fight.steps.roll(BRAWL.step_named["attack"])
    raise Refusal("No.")


def rolls_twice(fight):
    for _ in range(2):
        fight.steps.roll(BRAWL.step_named["attack"])


def stores_what_is_not_json(fight):
    fight.targets[0].set("system.grit.value", {1, 2}, "Grit")


@pytest.mark.parametrize(
    ("resolve", "cause"),
    [
        (crashes, "elbow"),
        (refuses_after_a_die, "after a die"),
        (rolls_twice, "twice"),
        (stores_what_is_not_json, "set"),
    ],
)
async def test_a_ruleset_that_raises_is_named_and_the_others_go_on(table, resolve, cause):
    faulty = replace(BRAWL, actions=[Action("attack", resolve, "Fails.")])
    await table.open([*duel(), brawler("Ox"), brawler("Wren")], rulesets=RULESETS | {"brawl": faulty})
    reply = await table.attack("Ox", "Wren", None, {})
    assert (reply["code"], table.pool("Wren", "grit"), table.cards()) == ("failed", 6, [])
    [told] = table.messages
    assert (told["whisper"], "brawl" in text_of(told), cause in text_of(told)) == ([GM], True, True)
    assert any("brawl" in line and cause in line for line in table.said)
    assert (await table.attack())["status"] == "applied"


async def test_a_ruleset_whose_hooks_raise_stops_no_other(table):
    def broken(*_):
        raise ValueError("elbow")

    await table.open(
        duel(),
        rulesets={
            "brawl": replace(BRAWL, reads=broken, notice=broken),
            **{name: each for name, each in RULESETS.items() if name != "brawl"},
        },
    )
    assert "brawl" in await table.type(table.ada, "Hello")
    assert await table.type(table.ada, "Hello again") == ""
    assert (await table.attack())["status"] == "applied"


async def test_a_setting_forces_one_ruleset(table):
    both = [each | {"system": each["system"] | {"grit": {"value": 6, "max": 6}}} for each in duel()]
    await table.open(both)
    assert (await table.attack())["code"] == "ambiguous"
    table.settings = table.settings.with_layer("flag", {"ruleset": "brawl"})
    await table.restart()
    await table.attack(pins={"attack": 6, "force": 2})
    assert (table.pool("Raider"), table.pool("Raider", "grit")) == (9, 4)
