import pytest

from tests.support.table import Table


@pytest.fixture
async def table(tmp_path):
    table = Table(tmp_path / "state")
    yield table
    await table.close()
