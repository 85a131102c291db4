"""Gathers the config file, the environment and the flags into what a command works with."""

import os
import stat
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import click
import platformdirs

from mechbridge.cli import terminal
from mechbridge.cli.toml_files import notepad_twin, read_toml
from mechbridge.cli.troubles import Trouble, conceal
from mechbridge.foundry import Address, Login
from mechbridge.rules import Ruleset, fold
from mechbridge.rules.loading import GROUP, load_rulesets
from mechbridge.settings import SettingError, Settings, Source

PREFIX = "MECHBRIDGE_"
PASSWORD = "password"
PATHS = ("ca_file", "state_dir", "templates")


@dataclass(frozen=True)
class Configuration:
    file: Path
    rulesets: dict[str, Ruleset[Any]]
    #: A sentence on each ruleset that did not load.
    faults: list[str]
    settings: Settings
    password: str | None = field(repr=False)
    password_source: Source

    @property
    def state_dir(self) -> Path:
        chosen = self.settings.own.state_dir
        return Path(chosen) if chosen else platformdirs.user_state_path("mechbridge", appauthor=False)

    def login(self) -> Login:
        """Asks for the password, if none is saved and somebody is there to ask."""
        own = self.settings.own
        if not own.url:
            raise Trouble("Foundry's address is not known: run `mechbridge setup`, or give the address.")
        address = Address.parse(own.url)
        if not own.user:
            raise Trouble("The bridge's Foundry user is not known: run `mechbridge setup`, or give --user.")
        password = self.password
        if password is None and terminal.is_interactive():
            password = ask_password(own.user)
        return Login(address, own.user, password or "", own.ca_file or None)


def usual_file() -> Path:
    # platformdirs heeds XDG_CONFIG_HOME on some platforms only.
    if (home := Path(os.environ.get("XDG_CONFIG_HOME", ""))).is_absolute():
        return home / "mechbridge" / "config.toml"
    return platformdirs.user_config_path("mechbridge", appauthor=False) / "config.toml"


def ask_password(user: str) -> str:
    question = terminal.shown(f'Foundry password of "{user}" (nothing shows as you type)')
    password: str = click.prompt(
        question, default="", show_default=False, hide_input=terminal.is_interactive(), err=True
    )
    conceal(password)
    return password


def configure(file: Path | None, flags: Mapping[str, str], *, must_exist: bool = True) -> Configuration:
    path = file.expanduser() if file else usual_file()
    saved = read_toml(path) if path.exists() or notepad_twin(path) or (file and must_exist) else {}
    environment = {name: text for name, text in os.environ.items() if name.upper().startswith(PREFIX)}
    password, source = _take_password(path, saved, environment)
    rulesets, faults = load_rulesets()
    unloaded = {each.name for each in entry_points(group=GROUP)} - rulesets.keys() if faults else set()
    defaults = Settings(rulesets, unloaded=unloaded)
    try:
        from_file = _anchored(defaults.with_layer("file", saved).layers["file"], path.absolute().parent)
    except SettingError as error:
        raise Trouble(f"{path}: {error}") from None
    settings = defaults.with_layer("file", from_file)
    settings = settings.with_layer("environment", _anchored(_from_environment(environment, settings), Path()))
    settings = settings.with_layer(
        "flag", _anchored(settings.with_layer("flag", flags).layers["flag"], Path())
    )
    return Configuration(path, rulesets, faults, settings, password, source)


def _take_password(
    path: Path, saved: dict[str, Any], environment: dict[str, str]
) -> tuple[str | None, Source]:
    """Removes it from both, so that it is never among the settings."""
    password: str | None = None
    source: Source = "default"
    for key in [key for key in saved if fold(key) == PASSWORD]:
        password, source = saved.pop(key), "file"
        if not isinstance(password, str):
            raise Trouble(f"{path}: put the password between 'single quotes'.")
        conceal(password)
        if password and os.name == "posix" and path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
            terminal.warn(f"others on this computer can read the password. Run: chmod 600 '{path}'")
    for name in [name for name in environment if name.upper() == PREFIX + PASSWORD.upper()]:
        # A file of variables that was saved on Windows leaves a carriage return on each.
        password, source = environment.pop(name).rstrip("\r\n"), "environment"
        conceal(password)
    return password, source


def _from_environment(environment: Mapping[str, str], settings: Settings) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, text in environment.items():
        key = name[len(PREFIX) :]
        if not text.strip() or settings.is_unloaded(key):
            continue
        try:
            key = settings.key(key)
        except SettingError as error:
            # Not fatal: Docker and Kubernetes make up variables from a service's name.
            terminal.warn(f"{name} is ignored. {error}")
            continue
        try:
            values |= settings.with_layer("environment", values | {key: text}).layers["environment"]
        except SettingError as error:
            raise Trouble(f"{name}: {error}") from None
    return values


def _anchored(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """A relative path starts at `folder`, so that a config file means the same from wherever it is used."""
    return {
        key: str(folder / Path(value).expanduser()) if key in PATHS and value else value
        for key, value in values.items()
    }
