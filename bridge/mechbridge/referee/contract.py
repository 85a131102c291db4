"""The requests of the socket contract. Typed commands are turned into the same models."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import PydanticSerializationError, to_json

from mechbridge.rules import Refusal, excerpt, validated

VERSION = 1
CHANNEL = "module.mechbridge"
MOST_BYTES = 32_768
#: A GM's import: a file of 1 MB, in base64.
MOST_FILE_BYTES = 1_500_000
MOST_TARGETS = 50
MOST_ID = 200
RULINGS = ("rule", "approve", "undo", "redo", "cancel", "roll")
COMMAND = "chat-command"
IMPORT = "import-file"

Text = Annotated[str, Field(max_length=500)]
Targets = Annotated[list[Text], Field(max_length=MOST_TARGETS)]
Mode = Literal["public", "gm", "blind", "self"]
Pins = dict[Text, bool | int | float | Text | None]


class Payload(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    action: Text

    @classmethod
    def read(cls, fields: dict[str, Any]) -> Self:
        """Macros often send null for what they leave out, so null means absent."""
        given = {name: value for name, value in fields.items() if value is not None}
        return validated(cls, given, "The request cannot be read")


class ScenePayload(Payload):
    scene: Text | None = None
    token: Text | None = None
    targets: Targets = Field(default_factory=list)


class ActionPayload(ScenePayload):
    """One of a ruleset's actions."""

    weapon: Text | None = None
    options: dict[Text, Any] = Field(default_factory=dict)
    pins: Pins = Field(default_factory=dict)
    mode: Mode = "public"
    hold: bool = False
    force: bool = False


class CommandPayload(ScenePayload):
    """A typed command. `force` and `replay` mean what the typed words do."""

    text: str
    mode: Mode = "public"
    force: bool = False
    replay: bool = False


class RulingPayload(Payload):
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
    replay: bool = False
    preview: bool = False


def request_id(payload: dict[str, Any]) -> str | int | None:
    """The id, if it is one that a request can be remembered by."""
    found = payload.get("id")
    if isinstance(found, str):
        return found if 0 < len(found) <= MOST_ID and found.isprintable() else None
    return found if type(found) is int and abs(found) < 2**53 else None


def checked(payload: dict[str, Any], *, by_gm: bool) -> dict[str, Any]:
    """`payload`, if it is of our version and of a size that may be read."""
    if type(payload.get("v")) is not int or payload["v"] != VERSION:
        version = excerpt(ascii(payload.get("v")))
        raise Refusal(f"mechbridge speaks version {VERSION} of the contract, and v is {version}.", "invalid")
    try:
        size = len(to_json(payload))
    except PydanticSerializationError as error:
        raise Refusal(f"The request cannot be read: {error}.", "invalid") from None
    if by_gm and payload.get("action") == IMPORT:
        if size > MOST_FILE_BYTES:
            raise Refusal(
                "That file is too large: the limit is 1 MB. Split it, and import each part.", "limit"
            )
    elif size > MOST_BYTES:
        raise Refusal(f"The request is too large: {size} bytes, and the limit is {MOST_BYTES}.", "limit")
    return payload
