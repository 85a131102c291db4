"""Every setting, with where its value came from. The bridge's own are here; each ruleset brings more."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from functools import cached_property
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, Field, ValidationError
from pydantic.fields import FieldInfo

from .rules import Ruleset, Strict, excerpt, fold
from .rules.board import Names

Source = Literal["default", "file", "Foundry", "environment", "flag"]
_RISING: tuple[Source, ...] = ("file", "Foundry", "environment", "flag")


class SettingError(Exception):
    """A key or a value is wrong. The message names it, and the nearest right one."""


class Play(Strict):
    """The settings that a GM may also change from inside Foundry."""

    confirm: Literal["never", "grave", "players", "always"] = Field(
        "grave",
        title="Ask the GM first",
        description="grave: when a player's unit would go down or die, or a powerplant would explode. "
        "players: also for any harm to a player's unit.",
    )
    names: Names = Field(
        "display",
        title="Names on table cards",
        description="display: those that the token's Display Name shows to everyone. "
        "players: also every player's unit. all: every token that is not hidden.",
    )
    physical_dice: bool = Field(
        False, title="Physical dice", description="Players may give their own attack roll, as attack=14."
    )
    dice_wait: float = Field(
        3,
        ge=0,
        le=30,
        title="Seconds to wait for 3D dice",
        description="With Dice So Nice active, token bars move this long after the dice are thrown.",
    )


class Own(Play):
    url: str = Field("", description="Foundry's address, as in the browser.")
    user: str = Field("", description="The Assistant GM user that the bridge logs in as.")
    ca_file: str = Field("", description="A certificate file to trust, for a server with a private CA.")
    state_dir: str = Field("", description="Where journals are kept. Empty means the platform's usual place.")
    templates: str = Field("", description="A folder of your own card templates.")
    ruleset: str = Field("", description="Use this ruleset for every unit. Empty goes by each unit's sheet.")
    step_out_after: float = Field(
        60, ge=0, description="Leave the world this many seconds after its last GM does. 0 stays."
    )


@dataclass(frozen=True)
class Setting:
    key: str
    value: Any
    source: Source
    title: str
    meaning: str
    choices: list[Any]
    in_foundry: bool


class Settings:
    """Flags beat the environment, which beats a choice made in Foundry, which beats the file.

    Each layer maps dotted keys, such as `confirm` or `<ruleset id>.<name>`, to values or to their text.
    """

    def __init__(
        self, rulesets: Mapping[str, Ruleset[Any]], layers: Mapping[Source, Mapping[str, Any]] | None = None
    ) -> None:
        self._rulesets = rulesets
        self._models: dict[str, type[BaseModel]] = {name: each.settings for name, each in rulesets.items()}
        self._fields = dict(_fields(Own))
        for name, model in self._models.items():
            self._fields.update(_fields(model, f"{name}."))
        self.layers = {source: self._read(values) for source, values in (layers or {}).items()}
        self._chosen = {
            key: (value, source) for source in _RISING for key, value in self.layers.get(source, {}).items()
        }
        self.own = Own.model_validate(self._validated(Own, ""))
        self._of = {name: self._validated(model, f"{name}.") for name, model in self._models.items()}
        if self.own.ruleset not in ("", *rulesets):
            raise SettingError(_wrong_value("ruleset", self.own.ruleset, list(rulesets), ""))

    def of(self, ruleset: str) -> BaseModel:
        return self._of[ruleset]

    def with_layer(self, source: Source, values: Mapping[str, Any]) -> "Settings":
        return Settings(self._rulesets, {**self.layers, source: values})

    def key(self, typed: str) -> str:
        """The key that `typed` spells, in any case and with any separators."""
        if found := self._keys.get(fold(typed)):
            return found
        near = [key for key in self._fields if fold(key.rpartition(".")[2]) == fold(typed)]
        near = near or get_close_matches(typed.lower()[:80], self._fields, 1, 0.5)
        hint = f" Did you mean {near[0]}?" if near else " `mechbridge config` lists them."
        raise SettingError(f'There is no setting "{excerpt(typed)}".{hint}')

    def __iter__(self) -> Iterator[Setting]:
        for key, field in self._fields.items():
            owner, _, path = key.partition(".")
            value: Any = self._of[owner] if path else self.own
            for name in (path or key).split("."):
                value = getattr(value, name)
            title = field.title or key.rpartition(".")[2].replace("_", " ").capitalize()
            source = self._chosen[key][1] if key in self._chosen else "default"
            in_foundry = key in Play.model_fields or key.count(".") == 1
            value = value.value if isinstance(value, Enum) else value
            yield Setting(key, value, source, title, field.description or "", _choices(field), in_foundry)

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {fold(key): key for key in self._fields}

    def _read(self, values: Mapping[str, Any]) -> dict[str, Any]:
        keyed = {self.key(key): value for key, value in values.items()}
        return {key: _tidied(value, _choices(self._fields[key])) for key, value in keyed.items()}

    def _validated(self, model: type[BaseModel], prefix: str) -> BaseModel:
        tree: dict[str, Any] = {}
        for key, (value, _) in self._chosen.items():
            if key.startswith(prefix) and (prefix or "." not in key):
                *branches, leaf = key.removeprefix(prefix).split(".")
                node = tree
                for branch in branches:
                    node = node.setdefault(branch, {})
                node[leaf] = value
        try:
            return model.model_validate(tree)
        except ValidationError as error:
            fault = error.errors()[0]
            key = prefix + ".".join(map(str, fault["loc"]))
            choices = _choices(self._fields[key]) if key in self._fields else []
            raise SettingError(_wrong_value(key, fault["input"], choices, fault["msg"])) from None


def _fields(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from _fields(field.annotation, f"{prefix}{name}.")
        else:
            yield prefix + name, field


def _choices(field: FieldInfo) -> list[Any]:
    kind = field.annotation
    if kind is bool:
        return [True, False]
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [member.value for member in kind]
    return list(get_args(kind)) if get_origin(kind) is Literal else []


def _tidied(value: Any, choices: list[Any]) -> Any:
    if not isinstance(value, str):
        return value
    return next((choice for choice in choices if fold(str(choice)) == fold(value)), value.strip())


def _wrong_value(key: str, value: Any, choices: list[Any], message: str) -> str:
    said = f"The setting {key} cannot be {excerpt(json.dumps(value, default=str, ensure_ascii=False))}."
    if not choices:
        return f"{said} {message.removeprefix('Value error, ').replace('Input', 'It', 1)}."
    texts = [str(choice).lower() for choice in choices]
    near = get_close_matches(str(value).lower()[:80], texts, 1)
    return f"{said}{f' Did you mean {near[0]}?' if near else ''} It takes: {', '.join(texts)}."
