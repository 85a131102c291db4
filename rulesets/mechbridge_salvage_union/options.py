"""Types for options, which arrive as JSON from the module and as text from the chat."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from mechbridge.rules import fold

from .sheets.notation import read_tech_level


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


WORD = BeforeValidator(_as_word)
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list), Field(max_length=50)]
Text = Annotated[str, BeforeValidator(_as_text)]
TechLevel = Annotated[int, BeforeValidator(_as_tech_level)]
Amounts = Annotated[tuple[Annotated[int, Field(ge=0, le=999)], ...], BeforeValidator(_as_list)]
