"""Units of the two games, and of the guide's example, for tests that play through the bridge."""

import runpy
from pathlib import Path

from mechbridge.rules.loading import load_rulesets
from tests.support.worlds import actor, ident, item

ROOT = Path(__file__).parents[2]
BRAWL = runpy.run_path(str(ROOT / "docs/example/mechbridge_brawl/__init__.py"))["RULESET"]
RULESETS = load_rulesets()[0] | {"brawl": BRAWL}


def part(name, type="system", damage="", traits=(), **system):
    return item(
        name, type, **{"damage": damage, "traits": list(traits), "status": 0, "techLevel": "T1"} | system
    )


def guns():
    return [
        part("Autocannon", damage="4 SP"),
        part("Sand Blaster", damage="1 SP"),
        part("Red Laser", damage="3 SP", traits=["Energy", "Hot (1)"]),
        part("Mini Mortar", damage="5 SP", traits=["Explosive (1)"], uses={"value": 5, "max": 5}),
    ]


def fittings():
    return [part("Winch"), part("Floodlights"), part("Comms", "module"), part("Scrap", "salvage")]


def mech(name, sp=9, full=None, items=(), pilot=None, type="mech", **rest):
    full = full or max(sp, 9)
    pools = {
        "sp": {"value": sp, "max": full},
        "energy-points": {"value": 9, "max": 9},
        "heat": {"value": 0, "max": 8},
    }
    flags = {"mechbridge": {"pilot": ident(pilot)}} if pilot else {}
    return actor(
        name, type, pools, [part("Scrapper", "chassis", sp=full, ep=9, heat=8), *items], flags=flags, **rest
    )


def pilot(name, **rest):
    pools = {"hp": {"value": 10, "max": 10}, "healthType": "hp", "ability-points": {"value": 5, "max": 5}}
    return actor(name, "pilot", pools, **rest)


def duel(sp=9, full=None):
    """Ada's Lizzy against Bo's Raider, with Vex inside it."""
    raider = mech("Raider", sp, full, [*fittings(), *guns()], "Vex", owner="bo")
    return [mech("Lizzy", items=guns(), owner="ada"), raider, pilot("Vex", owner="bo")]


def mecha(name, owner=None, **sheet):
    cannon = {
        "name": "Cannon",
        "location": "r_arm",
        "schticks": 2,
        "failed": 0,
        "weapon": {"kind": "ranged", "damage": 6},
    }
    sheet = {
        "scale": "mecha",
        "strength": 8,
        "maneuver": -2,
        "structure": 10,
        "actions": 1,
        "perception": 7,
        "hits": 0,
        "pilot": {"agility": 7, "guns": 7, "dodge": 6, "pursuit": 5},
        "armor": {"chest": 3},
        "systems": {
            "cannon": cannon,
            "gyro": {"name": "Gyro", "location": "chest", "schticks": 2, "failed": 0},
        },
    } | sheet
    health = {"value": sheet["structure"] - sheet["hits"], "max": sheet["structure"]}
    return actor(name, system={"health": health}, owner=owner, flags={"mechbridge": {"mecha": sheet}})


def brawler(name, grit=6, **rest):
    return actor(name, system={"grit": {"value": grit, "max": max(grit, 6)}}, **rest)
