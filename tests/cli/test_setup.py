import os
import tomllib

import pytest

from mechbridge.cli import setup
from mechbridge.cli.options import configured
from tests.cli.commands import mechbridge
from tests.support.worlds import BRIDGE, user, world

PASSWORD = 'c:\\orrect "horse"'

pytestmark = pytest.mark.usefixtures("ships")


@pytest.fixture
def server(serve):
    return serve(world(), passwords={BRIDGE: PASSWORD})


def answering(*answers, arguments=(), env=None):
    return mechbridge("setup", *arguments, input="".join(f"{each}\n" for each in answers), env=env)


def test_its_answers_become_a_private_config_that_needs_no_arguments(server, config_file):
    result = answering(f"{server.url}/game", "", PASSWORD, "n", "Rough", "")
    assert result.exit_code == 0, result.output
    assert "2. bridge (Assistant Gamemaster)" in result.stdout
    assert "User Management" in result.stdout
    assert "Tall Ships: Is there wind? [Y/n]" in result.stdout
    assert tomllib.loads(config_file.read_text(encoding="utf-8")) == {
        "url": server.url,
        "user": "bridge",
        "password": PASSWORD,
        "tall-ships": {"wind": False, "sea": "rough"},
    }
    assert os.name != "posix" or config_file.stat().st_mode & 0o777 == 0o600
    assert configured().login().password == PASSWORD


def test_each_wrong_answer_is_explained_and_asked_again(server):
    answers = ["ftp://x", server.url, "ada", "nobody", "2", "wrong", PASSWORD, "", "stormy", "", "n"]
    result = answering(*answers)
    for said in (
        "not a web address",
        "may not change",
        'no user "nobody"',
        "refused the password",
        "calm, rough",
    ):
        assert said in result.stdout
    assert (configured().settings.own.user, configured().password) == ("bridge", None)


def test_a_retyped_password_is_never_taken_for_a_name(server):
    result = answering(server.url, "", "wrong", "also wrong", PASSWORD, "", "", "")
    assert result.stdout.count("refused the password") == 2
    assert result.stdout.count("The users of") == 1
    assert configured().password == PASSWORD


def test_enter_after_a_refused_password_goes_back_to_the_users(server):
    result = answering(server.url, "", "wrong", "", "gm", "", "", "")
    assert result.stdout.count("The users of") == 2
    assert configured().settings.own.user == "gm"


def test_a_user_that_is_made_meanwhile_is_found(serve, monkeypatch):
    server = serve(world(users=[user("gm", 4), user("Helpful Ada", 3)]))
    answers = iter([server.url, "", "", "", "", ""])

    def answer(*_, **__):
        if (typed := next(answers)) == "" and len(server.world["users"]) == 2:
            server.world["users"].append(user("mechbridge", 3))
        return typed

    monkeypatch.setattr("click.prompt", answer)
    assert answering("").stdout.count("The users of") == 2
    assert configured().settings.own.user == "mechbridge"


def test_running_it_again_keeps_notes_and_other_settings(server, save, config_file):
    kept = "# My notes\r\nconfirm = “never”\r\n"
    save(
        f"{kept}URL = 'x'\r\nUser = 'bridge'\r\nPassword = '{PASSWORD}'\r\n[Tall_Ships]\r\nWind = false",
        "utf-16",
    )
    result = answering("", "", "", "", arguments=[server.url, "--set", "names=all"])
    assert result.exit_code == 0, result.output
    assert "# My notes" in config_file.read_text(encoding="utf-8")
    settings = configured().settings
    assert (settings.own.url, settings.own.confirm, settings.own.names) == (server.url, "never", "all")
    assert settings.of("tall-ships").wind is False


def test_leaving_half_way_saves_nothing(server, config_file):
    assert answering(server.url, "", PASSWORD).exit_code == 1
    assert not config_file.exists()


def test_it_offers_to_install_a_missing_module(serve, tmp_path, monkeypatch):
    (tmp_path / "Data" / "modules").mkdir(parents=True)
    (tmp_path / "Data" / "worlds" / "practice").mkdir(parents=True)
    monkeypatch.setattr(setup, "find_data_folder", lambda: tmp_path)
    result = answering(serve(world(), modules=[]).url, "", "", "", "", "")
    assert (tmp_path / "Data" / "modules" / "mechbridge" / "module.json").exists()
    assert "Manage Modules" in result.stdout
