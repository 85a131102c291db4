import pytest

from mechbridge.practice.server import VERSIONS, PracticeServer
from tests.practice.tables import skirmish
from tests.support.people import Person


@pytest.fixture
def version():
    return VERSIONS[-1]


@pytest.fixture
async def server(version):
    async with PracticeServer(skirmish(), version=version) as server:
        yield server


@pytest.fixture
async def gm(server):
    async with Person(server, "gm") as person:
        yield person


@pytest.fixture
async def ada(server):
    async with Person(server, "ada") as person:
        yield person


@pytest.fixture
async def bo(server):
    async with Person(server, "bo") as person:
        yield person
