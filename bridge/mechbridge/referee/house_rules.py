"""The settings that a GM changes from inside Foundry. They are kept in the world's journal."""

from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from mechbridge.cards import Card
from mechbridge.foundry import Document
from mechbridge.referee.chat.replies import reply
from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.journal.storage import explained, journal_path, journals, open_for_reading, read_note
from mechbridge.rules import Audience, Line, Refusal
from mechbridge.settings import Setting, SettingError, Settings

_NOTE = "settings"
_FIXED_BY = {"flag": "a --set flag", "environment": "an environment variable"}


def recall(desk: Desk) -> None:
    desk.settings = _with_stored(desk.settings, desk.journal.note(_NOTE, {}), desk.say)


def with_house_rules(settings: Settings, state_dir: Path, world_id: str | None = None) -> Settings:
    """The settings as they are in that world, or in the one last played. A running bridge is no bar."""
    path = journal_path(state_dir, world_id) if world_id else next(iter(journals(state_dir)), None)
    if path is None or not path.exists():
        return settings
    with explained(path), closing(open_for_reading(path)) as database:
        return _with_stored(settings, read_note(database, _NOTE, {}), lambda line: None)


def _with_stored(settings: Settings, stored: Mapping[str, Any], say: Callable[[str], None]) -> Settings:
    """One that no longer fits, as when its ruleset is gone, stays stored but has no effect."""
    for key, value in stored.items():
        try:
            settings = settings.with_layer("Foundry", settings.layers.get("Foundry", {}) | {key: value})
        except SettingError as error:
            say(f"Warning: a setting chosen in Foundry is ignored. {error}")
    return settings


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
