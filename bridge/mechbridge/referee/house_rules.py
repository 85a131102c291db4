"""The settings that a GM changes from inside Foundry. They are kept in the world's journal."""

from collections.abc import Mapping
from typing import Any

from ..cards import Card
from ..foundry import Document
from ..rules import Audience, Line, Refusal
from ..settings import Setting, SettingError
from .desk import Desk
from .record import Origin
from .replies import reply

_NOTE = "settings"
_FIXED_BY = {"flag": "a --set flag", "environment": "an environment variable"}


def recall(desk: Desk) -> None:
    """One that no longer fits, as when its ruleset is gone, stays stored but has no effect."""
    usable: dict[str, Any] = {}
    for key, value in desk.journal.note(_NOTE, {}).items():
        try:
            desk.settings = desk.settings.with_layer("Foundry", usable | {key: value})
            usable[key] = value
        except SettingError as error:
            desk.say(f"Warning: a setting chosen in Foundry is ignored. {error}")


async def show_or_change(desk: Desk, origin: Origin, values: Mapping[str, Any]) -> None:
    desk.require_gm(origin.sender, "see or change the settings")
    changed = _change(desk, values)
    shown = [each for each in desk.settings if each.in_foundry]
    reply(desk, origin, "ready", data={"settings": [_described(desk, each) for each in shown]})
    if origin.channel == "chat" and origin.sender:
        lines = [_line(each) for each in shown if each.key in changed or not changed]
        await desk.whisper([origin.sender], Card(Audience.GM, "Settings", lines))


def _change(desk: Desk, values: Mapping[str, Any]) -> dict[str, Any]:
    current = {each.key: each for each in desk.settings}
    try:
        asked = {desk.settings.key(key): value for key, value in values.items()}
        for key in asked:
            if not current[key].in_foundry:
                raise Refusal(f"{key} can be set only in the bridge's config file.", "forbidden")
        changed = {key: value for key, value in asked.items() if value != current[key].value}
        if fixed := next((current[key] for key in changed if current[key].source in _FIXED_BY), None):
            raise Refusal(f"{fixed.key} is fixed by {_FIXED_BY[fixed.source]} on the bridge.", "forbidden")
        settings = desk.settings.with_layer("Foundry", desk.settings.layers.get("Foundry", {}) | changed)
    except SettingError as error:
        raise Refusal(str(error), "invalid") from None
    if changed:
        desk.journal.keep_note(_NOTE, desk.journal.note(_NOTE, {}) | changed)
        desk.settings = settings
        desk.say(
            f"Settings changed in Foundry: {', '.join(f'{key}={value}' for key, value in changed.items())}"
        )
    return asked


def _described(desk: Desk, setting: Setting) -> Document:
    ruleset = desk.rulesets.get(setting.key.partition(".")[0])
    fields = {name: getattr(setting, name) for name in ("key", "title", "meaning", "value", "choices")}
    return fields | {
        "group": ruleset.title if ruleset else "mechbridge",
        "locked": setting.source in _FIXED_BY,
    }


def _line(setting: Setting) -> Line:
    value = str(setting.value).lower() if isinstance(setting.value, bool) else setting.value
    return Line("command", setting.title, data={"command": f"!set {setting.key}={value}"})
