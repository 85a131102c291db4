"""From a file to sheets that their rulesets accept, or to a list of every mistake in it."""

import json
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from mechbridge.cli.schemas import Schema
from mechbridge.cli.toml_files import read_toml
from mechbridge.cli.troubles import Trouble
from mechbridge.foundry import Document
from mechbridge.rules import Ruleset, excerpt, fold, listed

NOTHING_CHANGED = "Nothing was imported."

schema_of = cache(Schema.of)


@dataclass(frozen=True)
class Entry:
    ruleset: Ruleset[Any]
    model: type[BaseModel]
    name: str
    #: The keys that the file gives, as the model spells them.
    table: Document

    @property
    def sheet(self) -> Document:
        return self.sheet_from(self.table)

    def sheet_from(self, table: Document) -> Document:
        """The sheet as it is stored. Raises Trouble, with a line for each mistake."""
        try:
            return self.model.model_validate(table).model_dump(mode="json", by_alias=True, exclude_none=True)
        except ValidationError as error:
            faults = [_fault(schema_of(self.model), detail) for detail in error.errors(include_url=False)]
            raise Trouble(*(f"{self.name}: {fault}" for fault in dict.fromkeys(faults))) from None


def name_key(name: str) -> str:
    """The same for any case and spacing. Punctuation counts: Raider 1.5 is not Raider 15."""
    return "".join(unicodedata.normalize("NFKC", name).replace("’", "'").casefold().split())


def read_units(path: Path, rulesets: Mapping[str, Ruleset[Any]]) -> list[Entry]:
    models = {id: ruleset.sheet for id, ruleset in rulesets.items() if ruleset.sheet}
    example = f'[{next(iter(models), "ruleset")}."Blue Knight"]'
    entries: dict[tuple[str, str], Entry] = {}
    mistakes: list[str] = []
    for typed, units in read_toml(path).items():
        id = _spelt(typed, rulesets)
        if id not in models or not isinstance(units, dict):
            mistakes.append(_wrong_heading(typed, rulesets.get(id), list(models), example))
            continue
        for written, table in units.items():
            name = " ".join(written.split())
            if not name or not isinstance(table, dict):
                mistakes.append(
                    f'"{excerpt(name)}" is not a unit: begin each with a heading such as {example}.'
                )
            elif (id, name_key(name)) in entries:
                mistakes.append(f"{name}: the file has this unit under two spellings; use one.")
            else:
                entries[id, name_key(name)] = _entry(rulesets[id], models[id], name, table, mistakes)
    if mistakes:
        raise Trouble(*mistakes, NOTHING_CHANGED)
    if not entries:
        raise Trouble(f"{path} has no unit: begin each with a heading such as {example}.")
    return list(entries.values())


def _entry(
    ruleset: Ruleset[Any], model: type[BaseModel], name: str, table: Document, mistakes: list[str]
) -> Entry:
    faults: list[str] = []
    entry = Entry(ruleset, model, name, _respelt(table, schema_of(model), "", faults))
    mistakes += [f"{name}: {fault}" for fault in faults]
    try:
        entry.sheet_from(entry.table)
    except Trouble as trouble:
        mistakes += trouble.args
    return entry


def _wrong_heading(typed: str, ruleset: Ruleset[Any] | None, ids: list[str], example: str) -> str:
    if ruleset and not ruleset.sheet:
        return f"{ruleset.title} keeps its sheets in its Foundry system, so they cannot be imported."
    hint = "" if ruleset else _nearest(typed, ids)
    return f'"{excerpt(typed)}" is not under a heading such as {example}.{hint}'


def _spelt(typed: str, names: Iterable[Any]) -> Any:
    """The one of `names` that differs from `typed` in case or separators at most, or else `typed`."""
    alike = [name for name in names if isinstance(name, str) and fold(name) == fold(typed)]
    return alike[0] if len(alike) == 1 else typed


def _respelt(value: Any, schema: Schema, path: str, faults: list[str]) -> Any:
    if isinstance(value, str):
        return _spelt(value.strip(), schema.choices)
    if isinstance(value, bool) and schema.node.get("type") in ("integer", "number"):
        faults.append(f"{path[:-1]} cannot be {json.dumps(value)}. It should be a number.")
    if isinstance(value, list):
        return [_respelt(each, schema.child(0), path, faults) for each in value]
    if not isinstance(value, dict):
        return value
    table: Document = {}
    for typed, each in value.items():
        key = _spelt(typed.strip(), schema.fields)
        if any(name_key(key) == name_key(other) for other in table):
            faults.append(f"{path}{key} is given twice; keep one.")
        elif "." in key or key.startswith(("-=", "==")):
            faults.append(f'Foundry cannot store the key {path}"{excerpt(key)}"; use letters and digits.')
        else:
            table[key] = _respelt(each, schema.child(key), f"{path}{key}.", faults)
    return table


def _fault(schema: Schema, detail: Any) -> str:
    keys = [key for key in detail["loc"] if key != "[key]"]
    parent = schema
    for key in keys:
        parent, schema = schema, schema.child(key)
    field = excerpt(".".join(map(str, keys)))
    message = detail["msg"].removeprefix("Value error, ").replace("Input", "It", 1).rstrip(".")
    message = message.partition(", unable to parse")[0]
    if detail["type"] == "missing":
        return f"{field} is missing."
    if detail["type"] == "extra_forbidden" or "[key]" in detail["loc"]:
        others = f" Choose from {listed(parent.fields, 'or', 30)}." if parent.fields else f" {message}."
        return f"there is no {field}.{_nearest(str(keys[-1]), parent.fields) or others}"
    if isinstance(detail["input"], dict) and detail["type"] == "value_error":
        return f"{field}: {message}." if field else f"{message}."
    if detail["type"] in ("model_type", "dict_type"):
        message = "It should be a table, such as { name = value }"
    shown = excerpt(json.dumps(detail["input"], ensure_ascii=False, default=str))
    hint = _nearest(str(detail["input"]), schema.choices)
    return f"{field} cannot be {shown}.{hint} {message[:1].upper()}{message[1:]}."


def _nearest(typed: str, names: Iterable[Any]) -> str:
    spellings = {fold(str(name)): name for name in names}
    near = get_close_matches(fold(typed)[:80], spellings, 1)
    return f" Did you mean {spellings[near[0]]}?" if near else ""
