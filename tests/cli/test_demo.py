import asyncio
import re
import socket
import sys
import threading
import webbrowser
from dataclasses import replace

import aiohttp
import click
import pytest
from click.testing import CliRunner

from mechbridge.cli import demo as command
from mechbridge.cli.demo import Demo
from mechbridge.rules.loading import load_rulesets


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
async def test_it_serves_the_page_with_the_bridge_joined_and_stops_when_asked():
    arguments = [sys.executable, "-m", "mechbridge", "demo", "--port", "0", "--no-browser"]
    process = await asyncio.create_subprocess_exec(*arguments, stdout=asyncio.subprocess.PIPE)
    try:
        said = (await process.stdout.readuntil(b"Ready")).decode()
        async with aiohttp.ClientSession(re.search(r"http://127\.0\.0\.1:\d+", said)[0]) as http:
            assert "practice table" in await (await http.get("/")).text()
            assert (await http.get("/module/scripts/main.mjs")).content_type == "text/javascript"
            assert (await http.post("/practice/reset")).status == 403
            assert (await (await http.get("/api/status")).json())["users"] == 1
    finally:
        process.terminate()
    assert await process.wait() == 0
    assert "Warning" not in said


def test_it_opens_the_browser_on_a_free_port_when_the_usual_one_is_taken(taken_port, monkeypatch):
    addresses, opened = [], threading.Event()

    async def play(self, _stop):
        await self.server.stop()

    monkeypatch.setattr(command, "USUAL_PORT", taken_port)
    monkeypatch.setattr(Demo, "play", play)
    monkeypatch.setattr(webbrowser, "open", lambda url: (addresses.append(url), opened.set()))
    result = CliRunner().invoke(command.demo)
    assert opened.wait(10)
    assert addresses[0] in result.output
    assert not addresses[0].endswith(f":{taken_port}")


def test_a_port_in_use_is_named(taken_port):
    result = CliRunner().invoke(command.demo, ["--port", str(taken_port), "--no-browser"])
    assert (result.exit_code, f"Port {taken_port} is in use" in result.output) == (1, True)


def test_a_broken_sample_is_named_and_stops_no_other():
    rulesets, _ = load_rulesets()
    demo = Demo(rulesets | {"mecha": replace(rulesets["mecha"], sample=lambda: 1 / 0)}, [])
    assert [scene["flags"]["practice"]["game"] for scene in demo.world["scenes"]] == ["Salvage Union"]
    assert "mecha" in demo.faults[0]


def test_a_sample_brings_its_settings():
    assert Demo(*load_rulesets()).settings.of("mecha").knockback is True


def test_with_no_fight_to_play_it_says_so():
    with pytest.raises(click.ClickException, match="No installed ruleset has a sample fight"):
        Demo({}, [])
