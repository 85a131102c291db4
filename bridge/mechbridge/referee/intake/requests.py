"""The requests of the socket contract. Typed commands are turned into the same models."""

from difflib import get_close_matches
from typing import Annotated, Any, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field

from mechbridge.rules import Refusal, excerpt, validated

VERSION = 1
CHANNEL = "module.mechbridge"
MOST_BYTES = 32_768
MOST_TARGETS = 50
MOST_ID = 200

Text = Annotated[str, Field(max_length=500)]
Targets = Annotated[list[Text], Field(max_length=MOST_TARGETS)]
Pins = dict[Text, bool | int | float | Text | None]


class Ask(BaseModel):
    """Macros often send null for what they leave out, so null means absent."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    action: Text


class OnScene(Ask):
    scene: Text | None = None
    token: Text | None = None
    targets: Targets = Field(default_factory=list)


class Act(OnScene):
    """One of a ruleset's actions."""

    weapon: Text | None = None
    options: dict[Text, Any] = Field(default_factory=dict)
    pins: Pins = Field(default_factory=dict)
    mode: Literal["public", "gm", "blind", "self"] = "public"
    hold: bool = False
    force: bool = False


class Ruling(Ask):
    """`rule`, and the other requests about one numbered action."""

    number: int | None = Field(None, ge=0, lt=2**53)
    uid: Text | None = None
    revision: int | None = None
    pins: Pins = Field(default_factory=dict)
    reroll: list[Text] = Field(default_factory=list)
    targets: Targets | None = None
    weapon: Text | None = None
    hold: bool = False
    force: bool = False


class SheetAsk(OnScene):
    ruleset: Text
    value: dict[str, Any] | None = None


class SettingsAsk(Ask):
    values: dict[Text, Any] = Field(default_factory=dict)


_MODELS: dict[str, type[Ask]] = {
    **dict.fromkeys(("rule", "approve", "undo", "cancel", "roll", "inspect"), Ruling),
    **dict.fromkeys(("ping", "pending"), Ask),
    **dict.fromkeys(("menu", "help"), OnScene),
    "sheet": SheetAsk,
    "settings": SettingsAsk,
}


_FIELDS = {"v", "kind", "id", *Act.model_fields}.union(*(model.model_fields for model in _MODELS.values()))


def request_id(payload: dict[str, Any]) -> str | int | None:
    """The id, if it is one that a request can be remembered by."""
    found = payload.get("id")
    if isinstance(found, str):
        return found if 0 < len(found) <= MOST_ID and found.isprintable() else None
    return found if type(found) is int and abs(found) < 2**53 else None


def read_request(payload: dict[str, Any]) -> Ask:
    if type(payload.get("v")) is not int or payload["v"] != VERSION:
        version = excerpt(ascii(payload.get("v")))
        raise Refusal(f"This bridge speaks version {VERSION} of the contract, and v is {version}.", "invalid")
    try:
        size = len(orjson.dumps(payload))
    except orjson.JSONEncodeError as error:
        raise Refusal(f"The request cannot be read: {error}.", "invalid") from None
    if size > MOST_BYTES:
        raise Refusal(f"The request is too large: {size} bytes, and the limit is {MOST_BYTES}.", "limit")
    return as_model(payload)


def as_model(fields: dict[str, Any]) -> Ask:
    targets, action = fields.get("targets"), fields.get("action")
    if isinstance(targets, list) and len(targets) > MOST_TARGETS:
        raise Refusal(f"There are {len(targets)} targets, and the limit is {MOST_TARGETS}.", "limit")
    model = _MODELS.get(action, Act) if isinstance(action, str) else Ask
    _refuse_misspellings(fields, model)
    given = {name: value for name, value in fields.items() if value is not None}
    return validated(model, given, "The request cannot be read")


def _refuse_misspellings(fields: dict[str, Any], model: type[Ask]) -> None:
    """A strange field may be a later version's, but to ignore `num` would be to undo the wrong action."""
    for name in list(fields.keys() - _FIELDS)[:20]:
        cut_short = [field for field in model.model_fields if len(name) > 2 and field.startswith(name)]
        if near := cut_short or get_close_matches(name[:40].lower(), model.model_fields, 1, 0.85):
            raise Refusal(f'A request has no field "{excerpt(name)}". Did you mean {near[0]}?', "invalid")
    if isinstance(fields.get("number"), bool):
        raise Refusal("The number must be that on the action's card.", "invalid")
