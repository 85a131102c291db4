"""Writes settings into the config file, and keeps what else it holds, notes included."""

import os
import tempfile
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import InvalidStringError

from mechbridge.cli.toml_files import toml_text
from mechbridge.rules import fold

_HEADING = "# Settings for mechbridge. `mechbridge config` lists them all. Keep this file to yourself.\n"


def save_config(path: Path, values: Mapping[str, Any]) -> None:
    """`values` has dotted keys; None removes one. Only its owner can read the file, at any moment."""
    path = path.resolve()
    document = tomlkit.parse(toml_text(path) if path.exists() else _HEADING)
    for key, value in values.items():
        _put(document, key, value)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(tomlkit.dumps(document))
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _put(table: MutableMapping[str, Any], key: str, value: Any) -> None:
    spelt = {fold(name): name for name in table}
    section, dot, rest = key.partition(".")
    if dot and fold(key) not in spelt:
        if fold(section) not in spelt:
            table[section] = tomlkit.table()
        _put(table[spelt.get(fold(section), section)], rest, value)
    elif value is None:
        table.pop(spelt.get(fold(key), key), None)
    else:
        table[spelt.get(fold(key), key)] = _written(value) if isinstance(value, str) else value


def _written(text: str) -> Any:
    """Literal quotes keep a backslash as it is typed, for the next person who edits the line."""
    if "\\" not in text and '"' not in text and text.isprintable():
        return text
    try:
        return tomlkit.string(text, literal=True, multiline="'" in text)
    except InvalidStringError:
        return tomlkit.string(text, multiline=True)
