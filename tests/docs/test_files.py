"""The files that the manual has people write."""

import configparser
import plistlib
import tomllib

import pytest

from tests.cli.commands import mechbridge
from tests.docs.manual import PAGES, ROOT, blocks

TOML = [pytest.param(code, id=page) for page in PAGES for code in blocks(page, "toml")]


@pytest.mark.parametrize("code", TOML)
def test_a_toml_example_is_taken_by_what_it_is_for(code, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    file, tables = tmp_path / "example.toml", tomllib.loads(code)
    file.write_text(code, encoding="utf-8")
    if "project" in tables:
        assert code in (ROOT / "docs/example/pyproject.toml").read_text(encoding="utf-8")
    elif "url" in tables:
        shown = mechbridge("config", "--config", file, "--state-dir", tmp_path).stdout
        assert "mecha.knockback = true  (file)" in shown
    else:
        assert f"No mistakes in {len(tables['mecha'])} unit" in mechbridge("import", file, "--check").stdout


def test_the_services_are_well_formed_and_run_the_bridge():
    [unit], [agent] = blocks("unattended.md", "ini"), blocks("unattended.md", "xml")
    service = configparser.ConfigParser(interpolation=None)
    service.read_string(unit)
    assert service["Service"]["ExecStart"].endswith("/mechbridge run")
    assert " ".join(plistlib.loads(agent.encode())["ProgramArguments"]).endswith("/mechbridge run")
