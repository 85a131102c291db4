"""The two ways a resolution can fail: the request is at fault, or the ruleset is."""

from difflib import get_close_matches
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

Code = Literal[
    "invalid",  # the request, or a sheet, cannot be read
    "unknown",  # it names something that is not there
    "ambiguous",  # it names more than one thing
    "rules",  # the game does not allow it; a GM may force it
    "conflict",  # the world has moved on; a GM may force it
    "forbidden",  # not this user's to ask
    "stale",  # it answers an older state of the card
    "limit",  # too large, or too often
    "failed",  # the bridge, a ruleset or Foundry could not do it
]
Model = TypeVar("Model", bound=BaseModel)


class Refusal(Exception):
    """The request is turned down and nothing changes. `reason` is a sentence that a player can act on."""

    def __init__(self, reason: str, code: Code = "rules") -> None:
        super().__init__(reason)
        self.reason = reason
        self.code: Code = code


class RulesetError(Exception):
    """A ruleset broke the contract of this API."""


def validated(model: type[Model], data: Any, what: str) -> Model:
    """`data` as a `model`, or a refusal that names `what` it is and each field at fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [_fault(model, detail) for detail in error.errors(include_url=False)[:5]]
        raise Refusal(f"{what}: {'; '.join(faults)}.", "invalid") from None


def _fault(model: type[BaseModel], detail: Any) -> str:
    field = excerpt(".".join(map(str, detail["loc"])))
    if detail["type"] == "missing":
        return f"{field} is missing"
    if detail["type"] == "extra_forbidden":
        near = get_close_matches(field, list(model.model_fields), 1)
        return f"there is no {field}" + (f" (did you mean {near[0]}?)" if near else "")
    message = detail["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
    return f"{field} is {excerpt(repr(detail['input']))} ({message})" if field else str(message)


def excerpt(text: str, length: int = 60) -> str:
    """Enough of a user's text to recognise it in a refusal."""
    return text if len(text) <= length else f"{text[: length - 1]}…"
