"""The settings that a GM changes from inside Foundry. They are kept in the world's journal."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from pydantic import Field

from mechbridge.cards import Card
from mechbridge.referee.chat.offers import command_line
from mechbridge.referee.contract import Payload, Text
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.services import Services
from mechbridge.rules import Audience, Line, Refusal, excerpt, fold
from mechbridge.rules.errors import Code, FormRefusal
from mechbridge.settings import Setting, SettingError, Settings
from mechbridge.world import Document

_NOTE = "settings"
_FIXED_BY = {"flag": "a --set flag", "environment": "an environment variable"}


class SettingsPayload(Payload):
    values: dict[Text, Any] = Field(default_factory=dict)


def with_stored_settings(settings: Settings, journal: Journal, say: Callable[[str], None]) -> Settings:
    """One that no longer fits, as when its ruleset is gone, stays stored but has no effect."""
    for key, value in journal.note(_NOTE, {}).items():
        try:
            settings = _with(settings, {key: value})
        except SettingError as error:
            say(f"Warning: a setting chosen in Foundry is ignored. {error}")
    return settings


async def show_or_change(services: Services, origin: Origin, payload: SettingsPayload) -> Document:
    changed = await _change(services, payload.values)
    shown = [each for each in services.resolver.settings if each.in_foundry]
    if origin.was_typed and origin.sender:
        lines = [_line(each) for each in shown if each.key in changed or not changed]
        await services.chat.whisper(origin.sender, Card(Audience.GM, "Settings", lines))
    return {"settings": [_described(services, each) for each in shown]}


async def _change(services: Services, values: Mapping[str, Any]) -> dict[str, Any]:
    before = services.resolver.settings
    current = {each.key: each for each in before}
    asked = {_key(before, typed): value for typed, value in values.items()}
    changed = {
        key: value
        for key, value in asked.items()
        if value != current[key].value or not current[key].in_foundry
    }
    if locked := {key: why for key in changed if (why := _why_locked(services, current[key]))}:
        raise _refusal(locked, "forbidden")
    try:
        settings = _with(before, changed)
    except SettingError as error:
        wrong = {key: why for key, value in changed.items() if (why := _why_wrong(before, key, value))}
        raise _refusal(wrong, "invalid") if wrong else Refusal(str(error), "invalid") from None
    if changed:
        await services.journal.keep_note(_NOTE, services.journal.note(_NOTE, {}) | changed)
        services.resolver.settings = settings
        services.waiting.stir(services.waiting.asking.values())
        services.chat.say(
            f"Settings changed in Foundry: {', '.join(f'{key}={value}' for key, value in changed.items())}"
        )
    return asked


def _key(settings: Settings, typed: str) -> str:
    with suppress(SettingError):
        return settings.key(typed)
    keys = [each for each in settings if each.in_foundry]
    spellings = {
        fold(name): each.key for each in keys for name in (each.key, each.key.rpartition(".")[2], each.title)
    }
    near = get_close_matches(fold(typed)[:80], spellings, 1)
    hint = f"Did you mean {spellings[near[0]]}?" if near else "Type !set for a list."
    raise _refusal({typed: f'There is no setting "{excerpt(typed)}". {hint}'}, "invalid")


def _refusal(wrong: Mapping[str, str], code: Code) -> Refusal:
    faults = [{"path": [key], "text": text} for key, text in wrong.items()]
    return FormRefusal(" ".join(wrong.values()), faults, code)


def _with(settings: Settings, changed: Mapping[str, Any]) -> Settings:
    return settings.with_layer("Foundry", {**settings.layers.get("Foundry", {}), **changed})


def _why_wrong(settings: Settings, key: str, value: Any) -> str:
    try:
        _with(settings, {key: value})
    except SettingError as error:
        return str(error)
    return ""


def _why_locked(services: Services, setting: Setting) -> str:
    if setting.source in _FIXED_BY and setting.in_foundry:
        return f'"{setting.title}" is fixed by {_FIXED_BY[setting.source]} of the bridge program.'
    if setting.in_foundry:
        return ""
    if services.link.is_person:
        return f"{setting.key} is a setting of the separate bridge program, which this table is not using."
    return f"{setting.key} can be set only in the bridge program's config file."


def _described(services: Services, setting: Setting) -> Document:
    ruleset = services.resolver.rulesets.get(setting.key.partition(".")[0])
    fields = {name: getattr(setting, name) for name in ("key", "title", "meaning", "value", "choices")}
    return fields | {
        "group": ruleset.title if ruleset else "mechbridge",
        "locked": setting.source in _FIXED_BY,
    }


def _line(setting: Setting) -> Line:
    value = str(setting.value).lower() if isinstance(setting.value, bool) else setting.value
    return command_line(f"!set {setting.key}={value}", setting.title)
