"""A game in progress: the server, its GM, and the bridges that come and go."""

import inspect
import json
import re
from contextlib import AsyncExitStack

from mechbridge.practice.server import PracticeServer
from tests.faults.bridges import Fork, Task
from tests.support.people import Person, named, until
from tests.support.table import text_of
from tests.support.worlds import BRIDGE, SCENE, ident

PASSWORD = "correct horse battery"
_RANDOM_ID = re.compile(r"\b[0-9a-f]{16}\b")
_BOOKKEEPING = ("mirrored", "_stats", "timestamp", "write")


class Game(AsyncExitStack):
    def __init__(self, folder, world, version="13.351", **settings):
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.state_dir = folder, folder / "state"
        self.settings = {"confirm": "never", "mecha.knockback": "true", **settings}
        self.server = PracticeServer(world, version=version, passwords={BRIDGE: PASSWORD})
        self._started = self._deciding = 0

    async def __aenter__(self):
        await self.enter_async_context(self.server)
        self.gm = await self.seat("gm")
        return self

    async def seat(self, name):
        return await self.enter_async_context(Person(self.server, name))

    def launch(self, kind=Task, user="bridge", state_dir=None, **more):
        self._started += 1
        password, log = PASSWORD if user == "bridge" else "", self.folder / f"bridge-{self._started}.log"
        bridge = kind(
            self.server.url, user, password, state_dir or self.state_dir, self.settings, log, **more
        )
        self.push_async_callback(bridge.discard)
        return bridge

    async def start(self, kind=Task, **more):
        self.bridge = await self.launch(kind, **more).ready()
        return self.bridge

    def watch(self, decide=lambda request, place: None):
        """Have `decide` give the fault for each of the bridge's reads and writes, which are returned."""
        seen = []

        async def intercept(request, user):
            if user != BRIDGE or request["type"] == "User":
                return None
            seen.append(request)
            self._deciding += 1
            verdict = decide(request, len(seen) - 1)
            fault = await verdict if inspect.isawaitable(verdict) else verdict
            self._deciding -= 1
            return fault

        self.server.intercept = intercept
        return seen

    def upon(self, type, action, fault):
        """Meet the bridge's next such request with a fault, or with what a coroutine function returns."""

        def decide(request, _):
            if (request["type"], request["action"]) != (type, action):
                return None
            self.server.intercept = None
            return fault() if callable(fault) else fault

        self.watch(decide)

    async def kill_during(self, request, type, action, moment):
        """Start a bridge, and kill it at that write of the request, whose id is "once"."""

        async def kill():
            await self.bridge.kill()
            return moment

        await self.start(Fork)
        self.upon(type, action, kill)
        await self.gm.send(**{"v": 1, "kind": "request", "id": "once", **request})
        await self.bridge.ended()
        await self.gone()

    async def gone(self):
        """Wait until the server is done with the bridge's socket."""
        await until(lambda: BRIDGE not in self.server.active_users and not self._deciding)
        await self.gm.catch_up()

    def unit(self, name):
        return self.server.token_actor(SCENE, ident("t" + name))

    def sp(self, name="Raider"):
        return self.unit(name)["system"]["sp"]["value"]

    def statuses(self, name="Raider"):
        return [status for effect in self.unit(name)["effects"] for status in effect["statuses"]]

    async def set_sp(self, value, name="Raider"):
        await self.gm.edit(name, {"system": {"sp": {"value": value}}})

    def _messages(self, flag, value):
        messages = self.server.world["messages"]
        return [each for each in messages if each["flags"].get("mechbridge", {}).get(flag) == value]

    def cards(self, audience="table"):
        return self._messages("audience", audience)

    def told(self, name="gm"):
        """All that the bridge has whispered to somebody, cards aside."""
        user = named(self.server.world["users"], name)["_id"]
        return " ".join(text_of(each) for each in self._messages("note", True) if user in each["whisper"])

    def board(self):
        """All that people can see of the units, whichever way Foundry has stored it."""
        world = self.server.world
        tokens = world["scenes"][0]["tokens"]
        return _comparable(
            {
                "actors": [_sorted(each) for each in world["actors"]],
                "units": [_sorted(self.server.token_actor(SCENE, each["_id"])) for each in tokens],
                "places": [[each["x"], each["y"]] for each in tokens],
                "defeated": [
                    bool(one.get("defeated")) for each in world["combats"] for one in each["combatants"]
                ],
            }
        )

    def chat(self):
        return _comparable(self.server.world["messages"])


def _sorted(actor):
    return actor | {key: sorted(actor[key], key=lambda each: each["name"]) for key in ("items", "effects")}


def _comparable(value):
    """Null counts as absent, as it does for the rules."""

    def without_bookkeeping(found):
        return {
            key: each for key, each in found.items() if key not in _BOOKKEEPING and each not in ({}, None)
        }

    return json.loads(_RANDOM_ID.sub("<id>", json.dumps(value)), object_hook=without_bookkeeping)
