import json
import sqlite3
from contextlib import closing

import pytest

from mechbridge.practice.server import Fault
from tests.faults.bridges import Fork
from tests.faults.fights import CATASTROPHE, scrapyard
from tests.faults.game import PASSWORD
from tests.support.worlds import BRIDGE


@pytest.mark.parametrize("version", ["12.331", "14.369"])
@pytest.mark.parametrize("flags", [[], ["--verbose"]], ids=["plain", "verbose"])
async def test_no_password_or_session_is_printed_or_stored(open_game, version, flags):
    game = await open_game(scrapyard(), version)
    await game.start(Fork, flags=flags)
    game.upon("Item", "update", Fault.CUT_AFTER)
    await game.gm.ask(**CATASTROPHE)
    sessions = set(game.server.sessions)
    await game.server.restart()
    await game.bridge.ready(3)
    sessions |= set(game.server.sessions)
    game.server.passwords[BRIDGE] = "changed"
    await game.server.restart()
    assert await game.bridge.ended() == 1

    assert ("Traceback" in game.bridge.output) == bool(flags)
    files = [each for each in game.folder.rglob("*") if each.is_file()]
    assert {".log", ".sqlite"} <= {each.suffix for each in files}
    for secret in (PASSWORD, *sessions, *game.server.sessions):
        assert [each for each in files if secret.encode() in each.read_bytes()] == []


async def test_no_seed_reaches_foundry(open_game):
    game = await open_game(scrapyard(), confirm="always")
    await game.start()
    sent = game.watch()
    for request in (
        CATASTROPHE,
        {"action": "inspect", "number": 1},
        {"action": "pending"},
        {"action": "rule", "number": 1, "reroll": ["critical"], "hold": True},
        {"action": "approve", "number": 1},
        {"action": "undo", "number": 1},
    ):
        assert (await game.gm.ask(**request))["status"] != "refused"
    with closing(sqlite3.connect(game.state_dir / "practice.sqlite")) as database:
        [(record,)] = database.execute("SELECT record FROM actions")
    record, everything = json.loads(record), json.dumps([sent, game.gm.events])
    assert record["uid"] in everything
    assert not [part for part in (record["seed"][:12], record["seed"][-12:]) if part in everything]
