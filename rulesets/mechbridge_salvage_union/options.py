"""Types for options, which arrive as JSON from the module and as text from the chat."""

from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field

from mechbridge.rules import Refusal, Request, Strict, fold

from .sheets.notation import read_tech_level

#: In the context of what the game does by itself, which is refused once its cause has gone.
UNASKED = "unasked"


def not_due(request: Request, reason: str) -> Refusal:
    """As `stale`, it withdraws the offer that the game made."""
    return Refusal(reason, "stale" if UNASKED in request.context else "invalid")


def _as_list(value: object) -> object:
    return [piece.strip() for piece in value.split(",") if piece.strip()] if isinstance(value, str) else value


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int) and not isinstance(value, bool) else value


def _as_word(value: object) -> object:
    return fold(value) if isinstance(value, str) else _as_text(value)


def _as_tech_level(value: object) -> int:
    if (level := read_tech_level(value)) is None:
        raise ValueError("a Tech Level runs from 1 to 6")
    return level


MOST_SHOTS = 20
WORD = BeforeValidator(_as_word)
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list), Field(max_length=50)]
Text = Annotated[str, BeforeValidator(_as_text)]
TechLevel = Annotated[int, BeforeValidator(_as_tech_level)]
Amounts = Annotated[tuple[Annotated[int, Field(ge=0, le=999)], ...], BeforeValidator(_as_list)]


class ActOptions(Strict):
    """Shared by `attack` and `use`, since either may be typed for the other's items."""

    x: int | None = Field(None, ge=1, le=999, validation_alias=AliasChoices("x", "X"))
    shots: int | None = Field(None, ge=1, le=MOST_SHOTS)
    victims: Names = ()
    close: Names = ()
    blast: Names = ()
    weapons: Names = Field((), validation_alias=AliasChoices("with", "weapons"))
    mode: Text | None = None
    part: Text | None = None

    @property
    def bystanders(self) -> tuple[str, ...]:
        return (*self.victims, *self.close, *self.blast)
