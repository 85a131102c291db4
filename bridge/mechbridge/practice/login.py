"""Foundry's HTTP side: the status route and the login."""

import time
from collections.abc import Mapping

from aiohttp import web

from mechbridge.practice.merging import Document
from mechbridge.practice.shelves import find
from mechbridge.practice.table import Table

JOIN_PAGE = "<!DOCTYPE html><title>Join Game Session</title><h1>Join Game Session</h1>"
NO_WORLD_PAGE = "<!DOCTYPE html><title>Critical Failure!</title><p>There is no active game session.</p>"
SUCCESS = {"request": "join", "status": "success", "message": "JOIN.LoginSuccess"}


class Login:
    def __init__(self, table: Table, prefix: str, passwords: Mapping[str, str]) -> None:
        self.table, self.prefix, self.passwords = table, prefix, passwords
        self.started = time.monotonic()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"{self.prefix}/", self.front_door),
            web.get(f"{self.prefix}/api/status", self.status),
            web.get(f"{self.prefix}/join", self.join_page),
            web.post(f"{self.prefix}/join", self.join),
        ]

    async def front_door(self, request: web.Request) -> web.Response:
        page = "game" if self.table.user_of(request.cookies.get("session", "")) else "join"
        raise web.HTTPFound(f"{self.prefix}/{page if self.table.running else 'setup'}")

    async def status(self, _request: web.Request) -> web.Response:
        status: Document = {"active": self.table.running, "version": str(self.table.release)}
        if self.table.running:
            world = self.table.world
            status |= {
                "world": world["world"]["id"],
                "system": world["system"]["id"],
                "systemVersion": world["system"].get("version"),
                "users": len(self.table.active_users),
                "uptime": int(time.monotonic() - self.started),
            }
        return web.json_response(status)

    async def join_page(self, request: web.Request) -> web.Response:
        response = _page(JOIN_PAGE if self.table.running else NO_WORLD_PAGE)
        # Merely looking at this page logs the session out.
        self._logins(request, response).clear()
        return response

    async def join(self, request: web.Request) -> web.Response:
        if self.table.release.checks_origin and not is_same_origin(request):
            return web.json_response({"error": "The request could not be processed."}, status=400)
        if not self.table.running:
            return _page(NO_WORLD_PAGE)
        form = await _form(request)
        user = find(self.table.world["users"], form.get(self.table.release.login_field))
        if user is None:
            raise web.HTTPUnauthorized(text="JOIN.ErrorUserDoesNotExist")
        if user["role"] == 0:
            raise web.HTTPUnauthorized(text="JOIN.ErrorBanned")
        if (form.get("password") or "") != self.passwords.get(user["_id"], ""):
            raise web.HTTPUnauthorized(text="JOIN.ErrorInvalidPassword")
        response = web.json_response(SUCCESS | {"redirect": f"{self.prefix}/game"})
        self._logins(request, response)[self.table.world["world"]["id"]] = user["_id"]
        return response

    def _logins(self, request: web.Request, response: web.Response) -> dict[str, str]:
        """The logins of the caller's session, which is a new one if theirs is unknown."""
        session = request.cookies.get("session", "")
        if session not in self.table.sessions:
            session = self.table.new_session()
            response.set_cookie("session", session, max_age=86400, httponly=True, samesite="Strict")
        return self.table.sessions[session]


def _page(html: str) -> web.Response:
    return web.Response(text=html, content_type="text/html")


def is_same_origin(request: web.Request) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site == "same-origin"
    return request.headers.get("Origin") == f"{request.scheme}://{request.host}"


async def _form(request: web.Request) -> Document:
    try:
        form = await request.json()
    except ValueError:
        return {}
    return form if isinstance(form, dict) else {}
