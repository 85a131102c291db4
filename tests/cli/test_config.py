import os
import re
from pathlib import Path

import pytest

from mechbridge.cli import configuration
from mechbridge.cli.options import configured
from mechbridge.rules.loading import load_rulesets
from tests.cli.commands import mechbridge


def test_flags_beat_the_environment_which_beats_the_file(save, ships):
    save('confirm = "never"\nnames = "all"\ndice_wait = 1\n[tall-ships]\nwind = false\n')
    env = {"MECHBRIDGE_NAMES": "players", "MECHBRIDGE_DICE_WAIT": "2", "MECHBRIDGE_TALL_SHIPS_KNOTS": "8"}
    lines = mechbridge("config", "--set", "dice_wait=9", "--set", "Dice-Wait=4", env=env).stdout.splitlines()
    assert {
        'confirm = "never"  (file)',
        'names = "players"  (environment)',
        "dice_wait = 4.0  (flag)",
        "physical_dice = false  (default)",
        "tall-ships.knots = 8  (environment)",
        "tall-ships.wind = false  (file)",
        "    Wind. Wind matters. Takes: true, false.",
    } <= set(lines)


def test_no_password_is_shown(save):
    save("password = 'hunter2'\nurl = 'https://proxy:swordfish@example.test/vtt/game'\n")
    output = mechbridge("config").output
    assert 'url = "https://example.test/vtt"' in output
    assert "password = <set, and never shown>  (file)" in output
    assert "hunter2" not in output
    assert "swordfish" not in output


@pytest.mark.parametrize(
    "flags", [["--password", "hunter2"], ["--password=hunter2"], ["--set", "Password=hunter2"]]
)
def test_no_flag_takes_a_password(flags):
    result = mechbridge("run", *flags)
    assert result.exit_code == 1
    assert "MECHBRIDGE_PASSWORD" in result.stderr
    assert "hunter2" not in result.output


def test_the_environments_password_beats_the_files_and_keeps_its_spaces(save, monkeypatch):
    save("password = 'old'\nurl = 'localhost'\nuser = 'bridge'")
    assert configured().login().password == "old"
    monkeypatch.setenv("MECHBRIDGE_PASSWORD", " new \r")
    assert configured().login().password == " new "


@pytest.mark.parametrize(("interactive", "password"), [(True, "typed"), (False, "")])
def test_the_password_is_asked_for_only_on_a_terminal(monkeypatch, interactive, password):
    monkeypatch.setattr(configuration.terminal, "is_interactive", lambda: interactive)
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda question: "typed")
    assert configured(url="localhost", user="bridge").login().password == password


@pytest.mark.skipif(os.name != "posix", reason="Windows guards the folder, not the file")
def test_a_password_that_others_can_read_is_warned_of(save, config_file):
    save("password = 'hunter2'")
    assert "chmod" not in mechbridge("config").stderr
    config_file.chmod(0o644)
    assert "chmod 600" in mechbridge("config").stderr


def test_a_mistake_says_where_it_is(save, config_file):
    result = mechbridge("config", env={"MECHBRIDGE_CONFIRM": "nevr"})
    assert (result.exit_code, result.stderr.split(": ")[0]) == (1, "MECHBRIDGE_CONFIRM")
    assert "There is no file nowhere.toml" in mechbridge("config", "--config", "nowhere.toml").stderr
    save("confrim = 'never'")
    said = f'{config_file}: There is no setting "confrim". Did you mean confirm?\n'
    assert mechbridge("config").stderr == said


def test_an_unknown_variable_is_only_warned_of():
    result = mechbridge("config", env={"MECHBRIDGE_CONFRIM": "never"})
    assert result.exit_code == 0
    assert "MECHBRIDGE_CONFRIM is ignored" in result.stderr
    assert "Did you mean confirm?" in result.stderr


def test_a_path_in_the_file_starts_at_its_folder(save, config_file):
    save("state_dir = 'journals'\ntemplates = '~/cards'")
    given = configured()
    assert given.state_dir == config_file.parent / "journals"
    assert Path(given.settings.own.templates) == Path.home() / "cards"
    assert configured(state_dir="here").state_dir == Path("here")


def test_a_ruleset_that_failed_to_load_stops_no_other(save, monkeypatch):
    rulesets, _ = load_rulesets()
    del rulesets["mecha"]
    monkeypatch.setattr(configuration, "load_rulesets", lambda: (rulesets, ["It is broken."]))
    save("confirm = 'never'\n[mecha]\nknockback = true")
    result = mechbridge("config", "--set", "mecha.facing=false", env={"MECHBRIDGE_MECHA_KNOCKBACK": "1"})
    assert (result.exit_code, result.stderr) == (0, "Warning: It is broken.\n")
    assert 'confirm = "never"' in result.stdout


def test_the_manuals_example_is_a_working_config(save):
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    save(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert "mecha.knockback = true  (file)" in mechbridge("config").stdout
