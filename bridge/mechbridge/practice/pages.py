"""Serves the practice table's page, and the companion module for it to load."""

from collections.abc import Callable
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from mechbridge.assets import MODULE
from mechbridge.practice.demo import SEATS
from mechbridge.practice.login import is_same_origin
from mechbridge.practice.server import PracticeServer

PAGE = Path(__file__).with_name("page")

# Named here because Windows' registry often calls a script plain text, which browsers will not run.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:",
}


def add_page(server: PracticeServer, reset: Callable[[], object]) -> None:
    """Call this before the server starts. `reset` hears the page's Reset button."""

    async def sit(request: web.Request) -> web.Response:
        if request.match_info["seat"] not in SEATS:
            raise web.HTTPNotFound(text=f"The seats are {' and '.join(SEATS)}.")
        session = server.seat(SEATS[request.match_info["seat"]])
        response = web.json_response({"session": session})
        if server.release.reads_socket_cookie:
            response.set_cookie("session", session, httponly=True, samesite="Strict")
        return response

    async def start_again(_request: web.Request) -> web.Response:
        reset()
        return web.Response(status=202)

    server.app.middlewares.append(_doorman)
    server.app.add_routes(
        [
            web.get("/game", _sender(PAGE / "index.html")),
            web.post("/practice/seat/{seat}", sit),
            web.post("/practice/reset", start_again),
            *_files("/practice/page", PAGE),
            *_files("/module", MODULE),
        ]
    )


@web.middleware
async def _doorman(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path == "/":
        raise web.HTTPFound("/game")
    if request.method == "POST" and request.path.startswith("/practice/") and not is_same_origin(request):
        raise web.HTTPForbidden(text="Only the practice table's own page may ask for this.")
    return await handler(request)


def _files(prefix: str, folder: Path) -> list[web.RouteDef]:
    paths = [path for path in folder.rglob("*") if path.suffix in _TYPES]
    return [web.get(f"{prefix}/{path.relative_to(folder).as_posix()}", _sender(path)) for path in paths]


def _sender(path: Path) -> Handler:
    async def send(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(path, headers=_HEADERS | {"Content-Type": _TYPES[path.suffix]})

    return send
