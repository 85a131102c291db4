"""Reads a request's fields as the model that its action calls for."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from mechbridge.referee.contract import MOST_TARGETS, RULINGS, ActionPayload, Payload, RulingPayload
from mechbridge.referee.questions.answering import QUESTIONS
from mechbridge.rules import Refusal, excerpt

_MODELS = {name: each.payload for name, each in QUESTIONS.items()} | dict.fromkeys(RULINGS, RulingPayload)
_FIELDS = {"v", "kind", "id", *ActionPayload.model_fields}.union(
    *(each.model_fields for each in _MODELS.values())
)


def read(fields: dict[str, Any], taken: Collection[str]) -> Payload:
    """`taken` are the names of the rulesets' actions. They win over names that the bridge has added since."""
    targets, action = fields.get("targets"), fields.get("action")
    if isinstance(targets, list) and len(targets) > MOST_TARGETS:
        raise Refusal(f"There are {len(targets)} targets, and the limit is {MOST_TARGETS}.", "limit")
    model: type[Payload] = Payload
    if isinstance(action, str):
        # The module's menu asks for these by itself, which must never set off a ruleset's action.
        is_menus = action == "odds" and fields.get("quiet") is True
        model = ActionPayload if action in taken and not is_menus else _MODELS.get(action, ActionPayload)
    _refuse_misspellings(fields, model)
    return model.read(fields)


def _refuse_misspellings(fields: dict[str, Any], model: type[Payload]) -> None:
    """A strange field may be a later version's, but to ignore `num` would be to undo the wrong action."""
    for name in list(fields.keys() - _FIELDS)[:20]:
        cut_short = [field for field in model.model_fields if len(name) > 2 and field.startswith(name)]
        if near := cut_short or get_close_matches(name[:40].lower(), model.model_fields, 1, 0.85):
            raise Refusal(f'A request has no field "{excerpt(name)}". Did you mean {near[0]}?', "invalid")
    if isinstance(fields.get("number"), bool):
        raise Refusal("The number must be that on the action's card.", "invalid")
