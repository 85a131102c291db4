"""Mecha!, a game from The Workshop wiki, as a mechbridge ruleset."""

from pathlib import Path

from mechbridge.rules import DEAD, PRONE, Action, Ruleset

from . import attack, checks, gm, menu, piloting, pools, repairs, sample, status, upkeep
from .mecha import ACTIVE_DEFENSE, IMPAIRED, has_sheet
from .settings import Settings
from .sheet import Sheet
from .steps import STEPS
from .tactics import TACTICS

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
    Action("stand", piloting.stand, "Get up from prone.", "!stand", targets="none"),
    Action(
        "check",
        checks.check,
        "Roll a skill or an attribute against a difficulty.",
        "!check pursuit against 12",
        targets="none",
        subject="rating",
        options=checks.CheckOptions,
    ),
    Action(
        "spend",
        pools.spend,
        "Spend Luck, Focus, Power or Shots.",
        "!spend 2 luck",
        targets="none",
        subject="pool",
        options=pools.PoolOptions,
    ),
    Action(
        "refill",
        pools.refill,
        "Refill one pool, or all three.",
        "!refill luck",
        targets="none",
        subject="pool",
        options=pools.PoolOptions,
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
        "powerplant",
        gm.powerplant,
        "Roll for a broken mecha's powerplant, as after a blow of so many Hits.",
        "!powerplant 2 on Old Smoky",
        who="gm",
        token="none",
        targets="one",
        subject="amount",
        options=gm.HitsOptions,
    ),
    Action(
        "repair",
        repairs.repair,
        "Remove Hits, restore systems and Armor, and reload.",
        "!repair Old Smoky hits=2",
        who="gm",
        token="none",
        options=repairs.RepairOptions,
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
    statuses=(DEAD, PRONE, ACTIVE_DEFENSE, IMPAIRED),
    vitals=upkeep.vitals,
    tactics=TACTICS,
)
