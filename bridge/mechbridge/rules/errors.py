"""The two ways a resolution can fail: the request is at fault, or the ruleset is."""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from .faults import excerpt as excerpt
from .faults import faults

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


class FormRefusal(Refusal):
    """Each of `faults` has the `path` of a field, as a list of keys, and the `text` to show beside it."""

    def __init__(self, reason: str, faults: list[dict[str, Any]], code: Code = "invalid") -> None:
        super().__init__(reason, code)
        self.faults = faults


class RulesetError(Exception):
    """A ruleset broke the contract of this API."""


def validated(model: type[Model], data: Any, what: str) -> Model:
    """`data` as a `model`, or a refusal that names `what` it is and each field at fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise Refusal(f"{what}: {'; '.join(map(str, faults(model, error)[:5]))}.", "invalid") from None


def read_options(model: type[Model], options: Any) -> Model:
    try:
        return model.model_validate(options)
    except ValidationError as error:
        raise Refusal(" ".join(each.of_an_option() for each in faults(model, error)[:5]), "invalid") from None
