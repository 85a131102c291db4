"""Salvage Union, on the Foundry system `salvage-union`. See NOTICE for the game's licence."""

from mechbridge.rules import Ruleset

from .actions import ACTIONS
from .menu import menu
from .sample import sample
from .settings import Settings
from .sheet import reads
from .steps import STEPS

__all__ = ["RULESET"]

RULESET = Ruleset(
    id="salvage-union",
    title="Salvage Union",
    reads=reads,
    actions=ACTIONS,
    steps=STEPS,
    settings=Settings,
    menu=menu,
    sample=sample,
)
