"""The baseline: a program that logs in, downloads the world, and answers each attack with no rules.

It is run as a script, with an address, a user id and a file of the writes to make, and imports no more than
that takes.
"""

import asyncio
import json
import secrets
import sys
from pathlib import Path
from typing import Any

import aiohttp
import socketio

CHANNEL = "module.mechbridge"


async def log_in(url: str, user: str) -> str:
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
        async with http.get(f"{url}/join") as page:
            session = page.cookies["session"].value
        async with http.post(
            f"{url}/join", json={"action": "join", "userid": user, "password": ""}
        ) as joined:
            joined.raise_for_status()
    return session


async def connect(url: str, session: str) -> socketio.AsyncClient:
    client = socketio.AsyncClient(
        reconnection=False, handle_sigint=False, websocket_extra_options={"max_msg_size": 0}
    )
    await client.connect(f"{url}?session={session}", transports=["websocket"])
    return client


async def serve(url: str, user: str, update: Any, *cards: Any) -> None:
    client = await connect(url, await log_in(url, user))

    async def answer(request: dict[str, Any], sender: str) -> None:
        update["operation"]["updates"][0]["system"]["sp"]["value"] -= 1
        await client.call("modifyDocument", update)
        for card in cards:
            card["operation"]["data"][0]["_id"] = secrets.token_hex(8)
        await asyncio.gather(*(client.call("modifyDocument", card) for card in cards))
        reply = {"v": 1, "kind": "reply", "id": request["id"], "status": "applied", "number": 1}
        await client.emit(CHANNEL, (reply, {"recipients": [sender]}))

    client.on(CHANNEL, answer)
    await client.call("world")
    print("Ready.", flush=True)
    await client.wait()


if __name__ == "__main__":
    address, user_id, writes = sys.argv[1:]
    asyncio.run(serve(address, user_id, *json.loads(Path(writes).read_bytes())))
