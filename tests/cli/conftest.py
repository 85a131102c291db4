import os

import pytest

from mechbridge.cli import configuration
from mechbridge.practice.server import PracticeServer
from tests.cli.commands import SHIPS, Elsewhere


@pytest.fixture(autouse=True)
def config_file(tmp_path, monkeypatch):
    """Every test has an empty home, and no setting of whoever runs it."""
    for name in [name for name in os.environ if name.startswith("MECHBRIDGE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "config" / "mechbridge" / "config.toml"


@pytest.fixture
def save(config_file):
    def save(text, encoding="utf-8"):
        config_file.parent.mkdir(parents=True, exist_ok=True)
        config_file.write_bytes(text.encode(encoding))
        config_file.chmod(0o600)

    return save


@pytest.fixture
def ships(monkeypatch):
    monkeypatch.setattr(configuration, "load_rulesets", lambda: ({SHIPS.id: SHIPS}, []))


@pytest.fixture
def elsewhere():
    elsewhere = Elsewhere()
    yield elsewhere
    elsewhere.close()


@pytest.fixture
def serve(elsewhere):
    servers = []

    async def start(world, **options):
        servers.append(PracticeServer(world, **options))
        await servers[-1].start()
        return servers[-1]

    yield lambda world, **options: elsewhere.run(start(world, **options))
    for server in servers:
        elsewhere.run(server.stop())
