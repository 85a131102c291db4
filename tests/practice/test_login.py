import ssl

import aiohttp
import pytest
import trustme

from mechbridge.practice.server import VERSIONS, PracticeServer
from tests.practice.tables import HERO, hero_health, skirmish, wire
from tests.support.people import Person
from tests.support.worlds import ADA, BO, GM

SAME_ORIGIN = {"Sec-Fetch-Site": "same-origin"}


@pytest.fixture
async def http():
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
        yield http


async def visit(http, server, **options):
    return (await http.get(f"{server.url}/join", **options)).cookies["session"].value


async def join(http, server, headers=SAME_ORIGIN, **form):
    return await http.post(f"{server.url}/join", json={"action": "join", **form}, headers=headers)


async def door(http, server):
    return (await http.get(f"{server.url}/", allow_redirects=False)).headers["Location"]


async def test_status_names_the_world_only_while_it_runs(server, http, gm):
    status = await (await http.get(f"{server.url}/api/status")).json()
    assert (status["active"], status["world"], status["users"]) == (True, "practice", 1)
    await server.shut_down_world()
    assert await (await http.get(f"{server.url}/api/status")).json() == {"active": False, "version": "14.369"}


@pytest.mark.parametrize(
    ("version", "read", "ignored"),
    [(version, "userid", "userId") for version in VERSIONS[:3]] + [("14.369", "userId", "userid")],
)
async def test_each_version_reads_one_spelling_of_the_id(server, http, read, ignored):
    refused = await join(http, server, **{ignored: GM})
    assert (refused.status, await refused.text()) == (401, "JOIN.ErrorUserDoesNotExist")
    assert (await (await join(http, server, **{read: GM})).json())["status"] == "success"


async def test_a_wrong_password_or_a_ban_is_a_plain_text_401(server, http):
    server.passwords[ADA] = "sesame"
    server.world["users"][3]["role"] = 0
    for user, text in ((ADA, "JOIN.ErrorInvalidPassword"), (BO, "JOIN.ErrorBanned")):
        reply = await join(http, server, userId=user, password="")
        assert (reply.status, reply.content_type, await reply.text()) == (401, "text/plain", text)
    assert (await join(http, server, userId=ADA, password="sesame")).status == 200


@pytest.mark.parametrize(("version", "refusal"), [("14.364", 200), ("14.369", 400)])
async def test_late_builds_check_the_origin(server, http, refusal):
    async def status(headers):
        return (await join(http, server, headers, userid=GM, userId=GM)).status

    assert await status({"Origin": server.url}) == 200
    assert await status({}) == refusal
    assert await status({"Origin": "http://elsewhere.invalid"}) == refusal
    assert await status({"Origin": server.url, "Sec-Fetch-Site": "cross-site"}) == refusal


async def test_with_no_world_a_login_gets_a_page_and_a_200(server, http):
    await server.shut_down_world()
    async with wire(server, await visit(http, server)) as client:
        assert await client.call("getJoinData") == await client.call("world") == {}
    reply = await join(http, server, userId=GM)
    assert (reply.status, reply.content_type, await door(http, server)) == (200, "text/html", "/setup")


async def test_looking_at_the_join_page_logs_out(server, http):
    await join(http, server, userId=GM)
    assert await door(http, server) == "/game"
    await http.get(f"{server.url}/join")
    assert await door(http, server) == "/join"


async def test_a_socket_opened_before_the_login_lists_users_and_stays_anonymous(server, http, gm):
    session = await visit(http, server)
    async with wire(server, session) as client:
        assert client.session == {"sessionId": session, "userId": None}
        data = await client.call("getJoinData")
        assert [user["name"] for user in data["users"]] == ["gm", "bridge", "ada", "bo"]
        assert (data["release"], data["activeUsers"]) == ({"generation": 14, "build": 369}, [GM])
        await join(http, server, userId=ADA)
        await gm.say("Unheard")
        assert await client.is_ignored("world")
        assert len(client.events) == 1
    async with wire(server, session) as client:
        assert client.session["userId"] == ADA


@pytest.mark.parametrize(
    ("version", "read", "ignored"),
    [(version, "query", "cookie") for version in VERSIONS[:2]]
    + [(version, "cookie", "query") for version in VERSIONS[2:]],
)
async def test_a_socket_with_its_session_in_the_wrong_place_gets_silence(server, read, ignored):
    session = server.seat(GM)
    async with wire(server, session, by=[ignored]) as stranger:
        await stranger.emit("getJoinData")
        await stranger.emit("getWorldStatus")
        async with wire(server, session, by=[read]) as known:
            assert (await known.call("world"))["userId"] == GM
        assert (stranger.session, stranger.acks, stranger.socket.closed) == (None, {}, False)


@pytest.mark.parametrize("version", ["13.351"])
async def test_clients_written_for_version_13_log_in_and_write(server, http, gm):
    message = (await gm.say("Soon gone"))["_id"]
    session = await visit(http, server)
    assert (await join(http, server, {}, userid=GM, password="")).status == 200
    first = {"broadcast": True, "pack": None, "modifiedTime": 1}
    second = {"pack": None, "modifiedTime": 1, "render": True}
    async with wire(server, session, by=["query"]) as client:

        async def write(kind, action, operation):
            ack = await client.call(
                "modifyDocument", {"type": kind, "action": action, "operation": operation}
            )
            return ack["result"]

        dotted = [{"_id": HERO, "system.health.value": 7}]
        await write("Actor", "update", first | {"updates": dotted, "diff": True, "recursive": True})
        assert hero_health(server) == 7
        prone = [{"name": "prone", "statuses": ["prone"]}]
        await write("ActiveEffect", "create", first | {"data": prone, "parentUuid": f"Actor.{HERO}"})
        assert server.actor(HERO)["effects"][0]["statuses"] == ["prone"]
        plain = {"updates": [{"system": {"health": {"value": 6}}, "_id": HERO}], "action": "update"}
        await write("Actor", "update", second | plain | {"diff": False, "recursive": True})
        assert server.actor(HERO)["system"] == {"health": {"value": 6, "max": 10}}
        deletion = {"ids": [message], "action": "delete", "deleteAll": False}
        assert await write("ChatMessage", "delete", second | deletion) == [message]


@pytest.mark.parametrize("prefix", ["vtt", "/vtt/"])
async def test_a_prefix_moves_every_route(http, prefix):
    async with PracticeServer(skirmish(), prefix=prefix) as server, Person(server, "gm"):
        assert server.url == f"http://127.0.0.1:{server.port}/vtt"
        assert (await (await join(http, server, userId=GM)).json())["redirect"] == "/vtt/game"
        assert (await http.get(f"http://127.0.0.1:{server.port}/api/status")).status == 404


async def test_tls(http):
    authority = trustme.CA()
    serving, trusting = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    authority.configure_trust(trusting)
    async with PracticeServer(skirmish(), ssl_context=serving) as server:
        with pytest.raises(aiohttp.ClientConnectorCertificateError):
            await visit(http, server)
        async with wire(server, await visit(http, server, ssl=trusting), ssl=trusting) as client:
            assert await client.call("getWorldStatus") is True
            await server.restart()


def test_a_mistyped_version_is_named():
    with pytest.raises(ValueError, match="'fourteen' is not a Foundry version"):
        PracticeServer({}, version="fourteen")
