"""Mecha!, a game from The Workshop wiki, as a mechbridge ruleset."""

from pathlib import Path

from mechbridge.rules import Action, Ruleset

from . import attack, gm, menu, piloting, sample, status, upkeep
from .mecha import has_sheet
from .settings import Settings
from .sheet import Sheet
from .steps import STEPS

__all__ = ["RULESET"]

_ACTIONS = (
    Action(
        "attack",
        attack.attack,
        "Attack a target.",
        "!attack Beam Cannon at Red Ogre modifier=-2",
        targets="one",
        subject="weapon",
        options=attack.AttackOptions,
    ),
    Action(
        "status",
        status.status,
        "Show a sheet, and all that follows from it.",
        "!status Blue Knight",
        who="anyone",
        token="optional",
        targets="self",
        query=True,
    ),
    Action(
        "defend",
        piloting.defend,
        "Take up an Active Defense, or drop it.",
        "!defend",
        targets="none",
        subject="active",
        options=piloting.DefendOptions,
    ),
    Action(
        "spend",
        piloting.spend,
        "Spend Luck, Focus or Power.",
        "!spend 2 luck",
        targets="none",
        subject="pool",
        options=piloting.PoolOptions,
    ),
    Action(
        "refill",
        piloting.refill,
        "Refill one pool, or all three.",
        "!refill luck",
        targets="none",
        subject="pool",
        options=piloting.PoolOptions,
    ),
    Action(
        "damage",
        gm.damage,
        "Deal Damage, which Structure and Armor soak.",
        "!damage 20 to Red Ogre",
        who="gm",
        token="none",
        subject="amount",
        options=gm.DamageOptions,
    ),
    Action(
        "hits",
        gm.hits,
        "Deal Hits, which nothing soaks.",
        "!hits 2 to Red Ogre",
        who="gm",
        token="none",
        subject="amount",
        options=gm.HitsOptions,
    ),
    Action(
        "repair",
        gm.repair,
        "Remove Hits and restore systems.",
        "!repair Old Smoky hits=2",
        who="gm",
        token="none",
        options=gm.RepairOptions,
    ),
)

RULESET = Ruleset(
    id="mecha",
    title="Mecha!",
    reads=has_sheet,
    actions=_ACTIONS,
    steps=STEPS,
    settings=Settings,
    notice=upkeep.notice,
    menu=menu.menu,
    checkup=upkeep.checkup,
    sheet=Sheet,
    sample=sample.sample,
    templates=Path(__file__).parent / "templates",
)
