"""No test can cut the power, so these watch what the disk is told to keep."""

import os

from tests.support.games import duel
from tests.support.people import until


async def test_an_action_is_forced_onto_the_disk_in_the_next_lull(table, monkeypatch):
    await table.open(duel())
    log, kept = table.state_dir / "practice.sqlite-wal", []
    monkeypatch.setattr(os, "fsync", lambda file: kept.append(os.fstat(file)))
    await table.attack()
    await table.settled()
    now = log.stat()
    await until(lambda: any((each.st_ino, each.st_size) == (now.st_ino, now.st_size) for each in kept))


async def test_a_disk_that_cannot_be_forced_is_tried_again_and_stops_nothing(table, monkeypatch):
    tries = []

    def fail(file):
        tries.append(file)
        raise OSError("Invalid argument")

    await table.open(duel())
    monkeypatch.setattr(os, "fsync", fail)
    await table.attack()
    await until(lambda: tries)
    assert ((await table.gm.ask(action="undo"))["status"], table.pool("Raider")) == ("undone", 9)
    await until(lambda: len(tries) > 1)
