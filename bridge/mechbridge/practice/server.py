"""A server on this computer alone that speaks Foundry's protocol, unfriendly habits included."""

from collections.abc import Mapping
from ssl import SSLContext
from typing import Self

from aiohttp import web

from mechbridge.practice.faults import Fault, FaultyTable
from mechbridge.practice.login import Login
from mechbridge.practice.merging import Document
from mechbridge.practice.release import VERSIONS, Release
from mechbridge.practice.shelves import actor_of, find

__all__ = ["VERSIONS", "Fault", "PracticeServer"]

LOOPBACK = "127.0.0.1"


class PracticeServer(FaultyTable):
    """Serves a copy of `world`, which has the shape of Foundry's `world` event.

    `modules`, if given, takes the place of the world's own list. A user with no entry in
    `passwords` has an empty password.
    """

    def __init__(
        self,
        world: Document,
        *,
        version: str = VERSIONS[-1],
        prefix: str = "",
        passwords: Mapping[str, str] | None = None,
        modules: list[Document] | None = None,
        ssl_context: SSLContext | None = None,
    ) -> None:
        super().__init__(world, Release.parse(version), modules)
        self.prefix = f"/{prefix.strip('/')}".rstrip("/")
        self.passwords = dict(passwords or {})
        self.port = 0
        self.app = web.Application()
        self.app.add_routes(Login(self, self.prefix, self.passwords).routes())
        self._engine.attach(self.app, f"{self.prefix}/socket.io")
        self._ssl_context = ssl_context
        self._runner: web.AppRunner | None = None

    @property
    def url(self) -> str:
        return f"{'https' if self._ssl_context else 'http'}://{LOOPBACK}:{self.port}{self.prefix}"

    async def start(self, port: int = 0) -> None:
        # No access log: a socket's URL holds its session id.
        runner = self._runner = web.AppRunner(self.app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.TCPSite(runner, LOOPBACK, port, ssl_context=self._ssl_context).start()
        except OSError:
            await self.stop()
            raise
        self.port = runner.addresses[0][1]

    async def stop(self) -> None:
        """Stop as a process would: the world is kept for another `start`, and sessions are not."""
        runner, self._runner = self._runner, None
        if runner:
            for site in runner.sites:
                await site.stop()
            self.sessions.clear()
            await self._hang_up()
            await runner.cleanup()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    def seat(self, user_id: str) -> str:
        """The id of a new session that is logged in as this user."""
        _existing(find(self.world["users"], user_id), f"user {user_id}")
        session = self.new_session()
        self.sessions[session][self.world["world"]["id"]] = user_id
        return session

    def actor(self, actor_id: str) -> Document:
        return _existing(find(self.world["actors"], actor_id), f"actor {actor_id}")

    def token_actor(self, scene_id: str, token_id: str) -> Document:
        """A token's actor, with its delta laid over it if the token is unlinked."""
        scene = _existing(find(self.world["scenes"], scene_id), f"scene {scene_id}")
        token = _existing(find(scene["tokens"], token_id), f"token {token_id}")
        return _existing(actor_of(token, self.world), f"actor for token {token_id}")


def _existing(document: Document | None, description: str) -> Document:
    if document is None:
        raise LookupError(f"The world has no {description}")
    return document
