import json
import re
import shutil
import sys
import zipfile

import pytest
from click.testing import CliRunner

from mechbridge import __version__
from mechbridge.assets import MANIFEST, MODULE
from mechbridge.cli.module import find_data_folder, module


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("FOUNDRY_VTT_DATA_PATH", "XDG_DATA_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def foundry(tmp_path):
    (tmp_path / "My Foundry/Data/modules").mkdir(parents=True)
    return tmp_path / "My Foundry"


def run(*arguments):
    return CliRunner().invoke(module, [str(each) for each in arguments])


def named_by(manifest):
    return [*manifest["esmodules"], *manifest["styles"], *(each["path"] for each in manifest["languages"])]


@pytest.mark.parametrize("typed", ["{}", "{}/", "{}/Data", "{}/Data/modules", ' "{}" ', "~/My Foundry"])
def test_install_takes_the_folder_as_people_give_it(foundry, typed):
    result = run("install", typed.format(foundry))
    installed = foundry / "Data/modules/mechbridge"
    manifest = json.loads((installed / "module.json").read_bytes())
    assert result.exit_code == 0
    assert (manifest["id"], manifest["version"], manifest["socket"]) == ("mechbridge", __version__, True)
    assert all((installed / name).is_file() for name in named_by(manifest))
    assert [each.name for each in (foundry / "Data").iterdir()] == ["modules"]


def test_install_replaces_an_older_version_whole(foundry):
    run("install", foundry)
    stale = foundry / "Data/modules/mechbridge/scripts/old.mjs"
    stale.touch()
    assert run("install", foundry).exit_code == 0
    assert not stale.exists()
    assert stale.with_name("main.mjs").exists()


def test_a_failed_install_keeps_the_older_version(foundry, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    run("install", foundry)
    old = foundry / "Data/modules/mechbridge/old.mjs"
    old.touch()
    monkeypatch.setattr(shutil, "copytree", full_disk)
    assert "No space left on device" in run("install", foundry).output
    assert old.exists()


def test_install_leaves_a_folder_that_is_not_the_module(foundry):
    notes = foundry / "Data/modules/mechbridge/notes.txt"
    notes.parent.mkdir()
    notes.touch()
    assert "something other than the module" in run("install", foundry).output
    assert notes.exists()


@pytest.mark.parametrize(
    ("arguments", "said"), [([], "was not found"), (["~"], "holds no Data"), (["~/x"], "There is no folder")]
)
def test_install_says_what_is_wrong_with_the_folder(tmp_path, arguments, said):
    result = run("install", *arguments)
    assert (result.exit_code, said in result.output) == (1, True)
    assert not list(tmp_path.rglob("module.json"))


@pytest.mark.parametrize(
    ("platform", "usual"),
    [
        ("win32", "AppData/Local/FoundryVTT"),
        ("darwin", "Library/Application Support/FoundryVTT"),
        ("linux", ".local/share/FoundryVTT"),
    ],
)
def test_the_folder_is_found_where_it_is_or_where_it_was_moved(
    tmp_path, foundry, monkeypatch, platform, usual
):
    monkeypatch.setattr(sys, "platform", platform)
    options = tmp_path / usual / "Config/options.json"
    options.parent.mkdir(parents=True)
    (tmp_path / usual / "Data").mkdir()
    options.write_text("not JSON")
    assert find_data_folder() == tmp_path / usual
    options.write_text(json.dumps({"dataPath": str(foundry)}), encoding="utf-8-sig")
    assert find_data_folder() == foundry


@pytest.mark.parametrize("ending", ["", "/", "/module.json", "/module.zip"])
def test_zip_builds_a_release_for_the_address_given(tmp_path, ending):
    run("zip", "--url", f"https://example.org/v1{ending}", "--output", tmp_path / "out")
    manifest = json.loads((tmp_path / "out/module.json").read_bytes())
    assert manifest["manifest"] == "https://example.org/v1/module.json"
    assert manifest["download"] == "https://example.org/v1/module.zip"
    with zipfile.ZipFile(tmp_path / "out/module.zip") as archive:
        assert json.loads(archive.read("module.json")) == manifest
        assert set(named_by(manifest)) < set(archive.namelist())


def test_zip_invents_no_address(tmp_path):
    run("zip", "--output", tmp_path)
    assert not {"manifest", "download"} & set(json.loads((tmp_path / "module.json").read_bytes()))


@pytest.mark.parametrize("url", ["example.org/v1", "https://", "https://[x", "https://example.org/?v=1"])
def test_zip_refuses_an_address_that_foundry_could_not_use(tmp_path, url):
    result = run("zip", "--url", url, "--output", tmp_path / "out")
    assert (result.exit_code, "--url" in result.output) == (2, True)
    assert not (tmp_path / "out").exists()


def test_the_manifest_has_the_version_of_the_bridge():
    assert json.loads(MANIFEST.read_bytes())["version"] == __version__


def test_every_word_that_the_module_asks_for_is_in_its_language_file():
    words = json.loads((MODULE / "lang/en.json").read_bytes())["MECHBRIDGE"]
    known = {f"{group}.{key}" for group, keys in words.items() if isinstance(keys, dict) for key in keys}
    scripts = "".join(each.read_text(encoding="utf-8") for each in MODULE.glob("scripts/*.mjs"))
    asked = set(re.findall(r'"(?:MECHBRIDGE\.)?([A-Z]\w+\.[A-Z]\w+)"', scripts))
    assert len(asked) > 30
    assert asked <= known
