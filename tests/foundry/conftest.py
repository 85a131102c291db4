from contextlib import AsyncExitStack

import pytest

from mechbridge.foundry import connect
from mechbridge.practice.server import VERSIONS, PracticeServer
from tests.foundry.rig import QUICK, login_to, skirmish
from tests.support.people import Person


@pytest.fixture
def version():
    return VERSIONS[-1]


@pytest.fixture
async def enter():
    """Enters an async context for the rest of the test."""
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


@pytest.fixture
async def server(enter, version):
    return await enter(PracticeServer(skirmish(), version=version))


@pytest.fixture
async def gm(enter, server):
    return await enter(Person(server, "gm"))


@pytest.fixture
async def link(enter, server, gm):
    return await enter(await connect(login_to(server), timings=QUICK))


@pytest.fixture
def events(link):
    heard = []
    link.listen(heard.append)
    return heard
