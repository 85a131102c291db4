"""Turns a report into the HTML of a chat card, for one audience."""

from typing import Any

from mechbridge.rules import Audience, Ruleset
from mechbridge.rules.resolution import Resolution

from .card import Button, Card, Offer, State
from .drawing import Cards, TemplateFault
from .rolls import foundry_rolls
from .view import gm_additions, holds_secret

__all__ = [
    "Button",
    "Card",
    "Cards",
    "Offer",
    "State",
    "TemplateFault",
    "foundry_rolls",
    "gm_additions",
    "holds_secret",
    "preview",
]


def preview(ruleset: Ruleset[Any], resolution: Resolution, audience: Audience = Audience.GM) -> str:
    """The card for a resolution, without its buttons. A fault in the ruleset's templates is raised."""
    card = Card(audience, resolution.title, resolution.lines, ruleset.id, 1, "applied")
    return Cards({ruleset.id: ruleset}).draw(card)
