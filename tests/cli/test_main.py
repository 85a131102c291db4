import logging
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from mechbridge import __version__
from mechbridge.cli import config, main
from tests.cli.commands import mechbridge

COMMANDS = ["demo", "setup", "run", "doctor", "config", "import", "log", "module"]
SECRETS = "hunter2 at http://proxy:swordfish@host/?session=abc123 with {'Cookie': 'session=abc123'}"


def test_help_and_version():
    assert re.findall(r"^  (\w+)  ", mechbridge("--help").stdout, re.MULTILINE) == COMMANDS
    assert mechbridge("--version").stdout == f"mechbridge {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_verbose(command):
    assert "--verbose" in mechbridge(command, "--help").stdout


def test_a_misspelt_command_is_named_with_the_nearest():
    assert "Did you mean doctor?" in mechbridge("docter").stderr


@pytest.fixture
def failing(monkeypatch):
    def fail(*_):
        try:
            raise ValueError(SECRETS)
        except ValueError:
            logging.getLogger("mechbridge.part").exception("A part failed")
            raise

    monkeypatch.setattr(config, "_show", fail)
    monkeypatch.setenv("MECHBRIDGE_PASSWORD", "hunter2")


@pytest.mark.parametrize(
    ("arguments", "tracebacks"), [(["--verbose", "config"], 2), (["config", "--verbose"], 2), (["config"], 0)]
)
def test_a_traceback_comes_only_on_request_and_with_no_secret(failing, arguments, tracebacks):
    result = mechbridge(*arguments)
    assert result.exit_code == 1
    assert result.stderr.count("Traceback") == tracebacks
    assert "a fault of its own (ValueError" in result.stderr
    assert not re.search("hunter2|swordfish|abc123", result.output)


def test_run_imports_nothing_that_it_does_not_need():
    script = "import sys, mechbridge.cli.run, mechbridge.referee; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"rich", "tomlkit", "mechbridge.practice", "mechbridge.cli.doctor"} & set(modules)


@pytest.mark.parametrize("page", ["connecting.md", "settings.md", "unattended.md"])
def test_every_command_in_the_manual_parses(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    lines = re.findall(r"(?:^|`|-m |bin/)mechbridge ([a-z][^`\n#\"]*)", text, re.MULTILINE)
    assert lines
    for line in lines:
        command, words = main, shlex.split(line)
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= known, line
