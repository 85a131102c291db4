"""Salvage Union, on the Foundry system `salvage-union`. See NOTICE for the game's licence."""

from pathlib import Path

from mechbridge.rules import Ruleset

from .actions import ACTIONS
from .menu import menu
from .notices import notice
from .sample import sample
from .settings import Settings
from .sheets.sheet import reads
from .status import checkup
from .steps import STEPS

__all__ = ["RULESET"]

RULESET = Ruleset(
    id="salvage-union",
    title="Salvage Union",
    reads=reads,
    actions=ACTIONS,
    steps=STEPS,
    settings=Settings,
    notice=notice,
    menu=menu,
    checkup=checkup,
    sample=sample,
    templates=Path(__file__).parent / "templates",
)
