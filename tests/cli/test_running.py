import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows cannot send a child these signals")

SCRIPT = """
import asyncio, sys
from mechbridge.cli.running import until_stopped

async def work(stop):
    print("working", flush=True)
    await stop.wait()
    await asyncio.to_thread(sys.stdin.readline)
    return "finished"

print(until_stopped(work))
"""


@pytest.fixture
def process():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCRIPT], **pipes) as process:
        assert process.stdout.readline() == "working\n"
        yield process
        process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_work_in_hand_is_finished(process, number):
    process.send_signal(number)
    assert process.stdout.readline().startswith("Stopping.")
    assert process.communicate("\n")[0] == "finished\n"
    assert process.returncode == 0


def test_a_second_ctrl_c_leaves_at_once(process):
    process.send_signal(signal.SIGINT)
    assert "Ctrl-C again" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(10) == 130
