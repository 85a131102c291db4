import asyncio
import time

import pytest

from mechbridge.practice.server import Fault
from tests.practice.tables import health, hero_health, hurt, skirmish, wire
from tests.support.people import Person, until
from tests.support.worlds import BRIDGE, GM


@pytest.fixture
def session(server):
    return server.seat(BRIDGE)


@pytest.fixture
async def client(server, session):
    async with wire(server, session) as client:
        yield client


@pytest.mark.parametrize(
    ("fault", "saved", "ack", "cut"),
    [
        (None, True, "result", False),
        (Fault.CUT_BEFORE, False, None, True),
        (Fault.CUT_AFTER, True, None, True),
        (Fault.LOSE_ACK, True, None, False),
        (Fault.REFUSE, False, "error", False),
        (Fault.FORGET, False, "result", False),
    ],
)
async def test_what_each_fault_saves_announces_and_acknowledges(server, gm, client, fault, saved, ack, cut):
    seen = []
    server.intercept = lambda *request: seen.append(request) or fault
    write = await client.emit("modifyDocument", hurt(3))
    status = await client.emit("getWorldStatus")
    await until(lambda: client.socket.closed or status in client.acks)
    await gm.catch_up()
    assert seen == [(hurt(3), BRIDGE)]
    assert (hero_health(server), len(gm.heard("modifyDocument"))) == ((3, 1) if saved else (10, 0))
    assert (client.socket.closed, BRIDGE not in server.active_users) == (cut, cut)
    assert ack in client.acks[write][0] if ack else write not in client.acks


async def test_a_cut_loses_the_requests_behind_it(server, client):
    async def cut_once(*_):
        server.intercept = None
        await sent.wait()
        return Fault.CUT_AFTER

    sent, server.intercept = asyncio.Event(), cut_once
    for value in (3, 2):
        await client.emit("modifyDocument", hurt(value))
    sent.set()
    await until(lambda: client.socket.closed)
    assert hero_health(server) == 3


async def test_a_held_write_stops_no_one_else_and_lands_after_its_sender_has_gone(server, gm, client):
    held, release = asyncio.Event(), asyncio.Event()

    async def hold(_request, user):
        if user == BRIDGE:
            held.set()
            await release.wait()

    server.intercept = hold
    await client.emit("modifyDocument", hurt(3))
    await held.wait()
    await client.socket.close()
    await until(lambda: server.active_users == [GM])
    await gm.edit("Hero", health(8))
    release.set()
    await until(lambda: hero_health(server) == 3)


async def test_a_session_survives_a_drop_but_not_a_restart(server, session, client):
    await server.drop(BRIDGE)
    assert server.active_users == []
    await until(lambda: client.socket.closed)
    async with wire(server, session) as again:
        assert again.session["userId"] == BRIDGE
        await server.restart()
        await until(lambda: again.socket.closed)
    async with wire(server, session) as stranger:
        assert stranger.session is None


async def test_a_stopped_server_starts_again_with_its_world(server, gm):
    await gm.edit("Hero", health(4))
    await server.stop()
    await until(lambda: not gm.socket.connected)
    await server.start(server.port)
    async with Person(server, "gm") as returned:
        assert (await returned.call("world"))["actors"][0]["system"]["health"]["value"] == 4


async def test_a_shutdown_leaves_the_socket_open_and_stranded(server, session, client):
    await server.shut_down_world()
    assert await client.call("getWorldStatus") is False
    assert client.events[-1] == ["shutdown", {"world": "practice", "userId": None}]
    await server.launch_world()
    assert await client.call("getWorldStatus") is True
    assert await client.is_ignored("modifyDocument", hurt(3))
    assert server.active_users == []
    async with wire(server, session) as fresh:
        assert fresh.session["userId"] == BRIDGE


async def test_a_login_does_not_hold_for_another_world(server, session):
    await server.launch_world(skirmish(world={"id": "other"}))
    async with wire(server, session) as client:
        assert client.session["userId"] is None
        assert (await client.call("getJoinData"))["world"] == {"id": "other"}


async def test_a_silent_link_hears_nothing_does_nothing_and_looks_present(server, session, gm, client):
    server.go_silent(BRIDGE)
    await client.emit("modifyDocument", hurt(3))
    await gm.say("Anyone there?")
    async with wire(server, session) as fresh:
        assert await fresh.call("getWorldStatus") is True
    assert (len(client.events), client.acks, client.socket.closed) == (1, {}, False)
    await client.socket.close()
    await gm.catch_up()
    assert (hero_health(server), BRIDGE in server.active_users) == (10, True)


async def test_a_change_during_the_load_is_broadcast_before_a_snapshot_that_lacks_it(server, gm, client):
    server.before_world_reply = lambda: gm.edit("Hero", health(3))
    world = await client.call("world")
    assert world["actors"][0]["system"]["health"]["value"] == 10
    assert client.events[-1][1]["result"][0]["system"] == {"health": {"value": 3}}


async def test_requests_sent_together_share_their_latency(server, client, monkeypatch):
    waits = []
    sleep = asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(seconds))
    server.latency = 0.2
    due = time.monotonic() + server.latency
    ids = [await client.emit("modifyDocument", hurt(value)) for value in range(10)]
    await client.answer(ids[-1])
    assert list(client.acks) == ids
    assert len([seconds for seconds in waits if seconds > server.latency / 2]) <= 1
    assert time.monotonic() >= due
