"""The arguments that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from mechbridge.cli.configuration import PASSWORD, Configuration, configure
from mechbridge.cli.troubles import Trouble
from mechbridge.rules import fold

Command = TypeVar("Command", bound=Callable[..., Any])

_NO_PASSWORD_FLAG = (
    "Other programs can read a command line, so the password is never taken from one: "
    "run `mechbridge setup`, or set MECHBRIDGE_PASSWORD."
)

config_option = click.option(
    "--config",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A config file other than the usual one.",
)
state_dir_option = click.option("--state-dir", metavar="DIR", help="Where journals are kept.")


def _refuse_password(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        raise Trouble(_NO_PASSWORD_FLAG)


def connection_options(command: Command) -> Command:
    """What `run` takes. Hand them all to `configured`."""
    options = [
        click.argument("url", required=False),
        click.option("--user", metavar="NAME", help="The Assistant GM user to log in as."),
        state_dir_option,
        config_option,
        click.option(
            "--set", "pairs", metavar="KEY=VALUE", multiple=True, help="Any setting of `mechbridge config`."
        ),
        click.option("--password", hidden=True, expose_value=False, callback=_refuse_password),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def configured(config: Path | None = None, **options: Any) -> Configuration:
    return configure(config, flags_of(**options))


def flags_of(pairs: Iterable[str] = (), **named: str | None) -> dict[str, str]:
    """The settings on the command line. Of two for one key, the last counts."""
    flags: dict[str, str] = {}
    for key, value in (*map(_split, pairs), *named.items()):
        if value is not None:
            flags = {other: held for other, held in flags.items() if fold(other) != fold(key)} | {key: value}
    return flags


def _split(pair: str) -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    if fold(key) == PASSWORD:
        raise Trouble(_NO_PASSWORD_FLAG)
    if not equals:
        raise Trouble("--set takes KEY=VALUE with no spaces round the =, as in --set confirm=never.")
    return key, value
