import json
from copy import deepcopy
from pathlib import Path

import pytest
from aiohttp import web

from mechbridge.cli.doctor import trials
from mechbridge.practice.server import VERSIONS, Fault, PracticeServer
from tests.cli.commands import mechbridge
from tests.support.worlds import BRIDGE, MODULE, actor, item, token, user, world

SHIP = {"mechbridge": {"tall-ships": {"hull": 9, "guns": {"bertha": {"calibre": 3}}}}}

pytestmark = pytest.mark.usefixtures("ships")


def fleet(**more):
    return world([actor("Revenge", flags=SHIP, owner="ada", items=[item("Chart", "loot")])], **more)


def doctor(server, *more, user="bridge", **options):
    return mechbridge("doctor", server.url, "--user", user, *more, **options)


def lines(result, verdict):
    return [line[8:] for line in result.stdout.splitlines() if line.startswith(verdict)]


def test_a_sound_table_passes_and_nothing_is_written(serve):
    server, requests = serve(fleet()), []
    server.intercept = lambda request, sender: requests.append(request)
    result = doctor(server)
    assert (result.exit_code, lines(result, "note"), requests) == (0, [], [])
    assert "Units: 1 of Tall Ships." in lines(result, "ok")


@pytest.mark.parametrize(
    ("options", "name", "problem"),
    [
        ({"version": "11.315"}, "bridge", "Version: Foundry 11.315 is too old"),
        ({"passwords": {BRIDGE: "x"}}, "bridge", "Login: Foundry refused the password"),
        ({}, "brige", 'Login: This world has no user "brige"'),
        ({}, "ada", "make it an Assistant Gamemaster"),
        ({"modules": [MODULE | {"socket": False}]}, "bridge", "Module: the installed copy has no socket"),
    ],
)
def test_a_problem_is_named_and_fails(serve, options, name, problem):
    result = doctor(serve(fleet(), **options), user=name)
    [line] = lines(result, "PROBLEM")
    assert problem in line
    assert result.exit_code == 1


def test_it_does_not_wait_for_a_world_or_a_server(serve, elsewhere):
    server = serve(fleet())
    elsewhere.run(server.shut_down_world())
    assert "no world running" in lines(doctor(server), "PROBLEM")[0]
    elsewhere.run(server.stop())
    assert "Nothing answers" in lines(doctor(server), "PROBLEM")[0]


def test_this_computer_is_checked_too(serve):
    Path("file").touch()
    result = doctor(serve(fleet()), "--state-dir", "file/state", "--set", "templates=nowhere")
    assert [line.split(":")[0] for line in lines(result, "PROBLEM")] == ["Journals", "Templates"]


@pytest.mark.parametrize(
    ("table", "note"),
    [
        (fleet(modules=[]), "mechbridge module install"),
        (fleet(modules=[MODULE | {"active": False}]), "Manage Modules"),
        (fleet(modules=[MODULE | {"version": "0.0.1"}]), "it is version 0.0.1"),
        (fleet(users=[user("gm", 4), user("bridge", 4)]), "is a full Gamemaster"),
        (world(), "mechbridge import"),
    ],
)
def test_what_only_hampers_is_a_note(serve, table, note):
    result = doctor(serve(table))
    [line] = lines(result, "note")
    assert note in line
    assert result.exit_code == 0


def test_players_units_that_cards_would_not_name_are_listed(serve):
    actors = [actor(name, flags=SHIP, owner="ada") for name in ("Shy", "Bold", "Hidden")]
    tokens = [token("Shy", displayName=20), token("Bold"), token("Hidden", displayName=0, hidden=True)]
    server = serve(world([*actors, actor("Foe", flags=SHIP)], [*tokens, token("Foe", displayName=0)]))
    [note] = lines(doctor(server), "note")
    assert "the players' own Shy: " in note
    assert lines(doctor(server, "--set", "names=players"), "note") == []


def contents(server):
    users = [{key: value for key, value in each.items() if key != "_stats"} for each in server.world["users"]]
    return deepcopy(server.world | {"users": users})


@pytest.mark.parametrize("version", VERSIONS)
def test_every_trial_passes_and_leaves_the_world_as_it_was(serve, version):
    server = serve(fleet(), version=version)
    before = contents(server)
    result = doctor(server, "--write")
    assert result.exit_code == 0, result.output
    assert ("token with no delta" in result.stdout) == version.startswith("14")
    assert contents(server) == before


def forgetting(type, action, parent=""):
    def intercept(request, sender):
        operation = request["operation"]
        if (request["type"], request["action"]) == (type, action) and parent in operation.get(
            "parentUuid", ""
        ):
            return Fault.FORGET
        return None

    return intercept


def ignoring_ids(request, sender):
    request["operation"].pop("keepId", None)


def ignoring_deletions(request, sender):
    if request["type"] == "Actor" and "ForcedDeletion" in json.dumps(request):
        return Fault.FORGET
    return None


def stripping_buttons(request, sender):
    for message in request["operation"].get("data", ()) if request["type"] == "ChatMessage" else ():
        message["content"] = message["content"].replace("<button", "<span")


@pytest.mark.parametrize(
    ("intercept", "topics"),
    [
        (ignoring_ids, ["Chosen ids", "Their items", "Their effects", "Cards"]),
        (ignoring_deletions, ["Deleting a key"]),
        (stripping_buttons, ["Cards"]),
        (forgetting("Actor", "update"), ["Updates", "Deleting a key"]),
        (forgetting("ActorDelta", "update"), ["Unlinked tokens"]),
        (forgetting("Item", "update", "ActorDelta"), ["Their items"]),
        (forgetting("Item", "create", "ActorDelta"), ["Their items"]),
        (forgetting("ActiveEffect", "delete", "ActorDelta"), ["Their effects"]),
        (forgetting("User", "update"), ["Own user"]),
        (forgetting("ChatMessage", "update"), ["Cards"]),
    ],
)
def test_each_trial_can_fail_and_is_still_cleared_up(serve, intercept, topics):
    server = serve(fleet())
    before, server.intercept = contents(server), intercept
    result = doctor(server, "--write")
    assert [line.split(":")[0] for line in lines(result, "PROBLEM")] == topics
    assert contents(server) == before


def test_a_silent_module_channel_is_noticed(serve, monkeypatch):
    monkeypatch.setattr(trials, "RELAY_PATIENCE", 0.05)
    result = doctor(serve(fleet(), modules=[MODULE | {"socket": False}]), "--write")
    assert lines(result, "PROBLEM")[-1].startswith("Module channel")


@pytest.mark.parametrize("fault", [Fault.CUT_AFTER, Fault.REFUSE])
@pytest.mark.parametrize("type", ["Actor", "Scene", "ActorDelta", "User", "ChatMessage"])
def test_nothing_is_left_after_a_cut_or_a_refusal(serve, type, fault):
    server, faults = serve(fleet()), [fault]
    before = contents(server)
    server.intercept = lambda request, sender: faults.pop() if faults and request["type"] == type else None
    result = doctor(server, "--write")
    assert "Clearing up: every scratch document is gone." in lines(result, "ok")
    assert (faults, contents(server)) == ([], before)


def test_what_cannot_be_removed_is_pointed_out(serve):
    server = serve(fleet())
    server.intercept = forgetting("Scene", "delete")
    [problem] = lines(doctor(server, "--write"), "PROBLEM")
    assert "the Scenes tab" in problem


def test_the_report_has_shapes_and_nothing_that_a_person_wrote(serve):
    system = {
        "hp": {"value": "7"},
        "biography": "zzlore",
        "attributes": {"zzskills": {"zzguns": {"value": 1}}},
    }
    sheet = {"hull": 9, "zztypo": 1, "guns": {"zzbertha": {"calibre": 3}}}
    flags = {"mechbridge": {"tall-ships": sheet}, "notes": {"zzplot": 1}}
    hero = actor(
        "Zzhero", system=system, flags=flags, owner="ada", items=[item("Zzsword", "weapon", damage=2)]
    )
    table = world(
        [hero], [token("Zztoken", "Zzhero", displayName=0)], world={"id": "zzid", "title": "Zztitle"}
    )
    table["users"].append(user("Zzuser", 3))
    server = serve(table, prefix="zzprefix", passwords={table["users"][-1]["_id"]: "zzpassword"})
    for password in ("zzwrong", "zzpassword"):
        doctor(server, "--report", "--write", user="Zzuser", env={"MECHBRIDGE_PASSWORD": password})
        text = Path("mechbridge-report.json").read_text(encoding="utf-8")
        for secret in ("zz", "127.0.0.1", str(Path.cwd()), *server.sessions):
            assert secret.lower() not in text.lower()
    shapes = json.loads(text)["shapes"]
    assert shapes["Actor (character)"]["system.hp.value"] == "number as text"
    assert shapes["Actor (character)"]["flags.mechbridge.tall-ships.guns.*.calibre"] == "number"
    assert shapes["Item (weapon)"]["system.damage"] == "number"


@pytest.mark.parametrize(
    ("route", "location", "explanation"),
    [
        ("/", "https://forge-vtt.com/login", "make the game public"),
        ("/", "/lobby?status=NOT_RUNNING", "Molten server at"),
        ("/socket.io", None, "pass websocket upgrades"),
    ],
)
def test_a_known_dead_end_is_explained(elsewhere, route, location, explanation):
    @web.middleware
    async def host(request, handler):
        if request.path.startswith(route):
            raise web.HTTPFound(location) if location else web.HTTPBadRequest()
        return await handler(request)

    server = PracticeServer(fleet())
    server.app.middlewares.append(host)
    elsewhere.run(server.start())
    [problem] = lines(doctor(server), "PROBLEM")
    elsewhere.run(server.stop())
    assert explanation in problem
