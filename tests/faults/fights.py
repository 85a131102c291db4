"""Fights whose actions take many writes, with every die pinned so that two runs can be compared."""

from dataclasses import dataclass, field

from tests.support import worlds
from tests.support.worlds import SCENE, actor, ident, item, token


def full(points):
    return {"value": points, "max": points}


def mech(name, sp, parts=(), **rest):
    chassis = item(f"{name} chassis", "chassis", sp=sp, ep=6, heat=6, status=0)
    system = {"sp": full(sp), "energy-points": full(6), "heat": {"value": 0, "max": 6}}
    return actor(name, "mech", system, [chassis, *parts], **rest)


def part(name, type="system", damage=""):
    return item(name, type, damage=damage, traits=[], status=0)


def combat(tokens):
    combatants = [
        {
            "_id": ident("c" + each["name"]),
            "tokenId": each["_id"],
            "actorId": each["actorId"],
            "sceneId": SCENE,
        }
        for each in tokens
    ]
    return {
        "_id": ident("combat"),
        "scene": SCENE,
        "active": True,
        "round": 1,
        "turn": 0,
        "combatants": combatants,
    }


def scrapyard(linked=True, **more):
    """Lizzy and Mule have a 4 SP gun each. Raider has 9 SP, parts, cargo and a pilot; Hulk has 50 SP."""
    gear = [part("Saw"), part("Comms", "module"), part("Scrap", "salvage")]
    guns = [part("Cannon", damage="4 SP"), part("Railgun", damage="20 SP")]
    actors = [
        mech("Lizzy", 9, guns, owner="ada"),
        mech("Mule", 9, guns),
        mech("Raider", 9, gear, flags={"mechbridge": {"pilot": ident("Pilot")}}),
        mech("Hulk", 50),
        actor("Pilot", "pilot", {"hp": full(10), "healthType": "hp"}),
    ]
    tokens = [
        token(name, linked=linked or name != "Raider", x=100 * place)
        for place, name in enumerate(("Lizzy", "Mule", "Raider", "Hulk"))
    ]
    return worlds.world(actors, tokens, "salvage-union", combats=[combat(tokens)]) | more


def mecha(name, structure, **sheet):
    pilot = {"agility": 5, "guns": 5, "dodge": 5, "pursuit": 1}
    sheet = {"scale": "mecha", "structure": structure, "hits": 0, "actions": 5, "pilot": pilot, **sheet}
    health = {"value": structure, "min": 0, "max": structure}
    flags = {"mechbridge": {"mecha": sheet, "mirrored": {"hits": 0}}}
    return actor(name, system={"health": health}, flags=flags)


def depot():
    """Knight's shot knocks Smoky into a wall beside Tanker, and one powerplant sets off the other."""
    gun = {"name": "Beam", "location": "r_arm", "schticks": 1, "weapon": {"kind": "ranged", "damage": 5}}
    actors = [mecha("Knight", 10, systems={"beam": gun}), mecha("Smoky", 2), mecha("Tanker", 2)]
    tokens = [token("Knight"), token("Smoky", x=500), token("Tanker", linked=False, x=600, y=100)]
    wall = {"_id": ident("wall"), "c": [700, -100, 700, 100], "move": 20}
    return worlds.world(actors, scenes=[worlds.scene(tokens, walls=[wall])], combats=[combat(tokens)])


def attack(weapon="Cannon", by="Lizzy", at="Raider", **pins):
    return {
        "action": "attack",
        "scene": SCENE,
        "token": ident("t" + by),
        "targets": [ident("t" + at)],
        "weapon": weapon,
        "pins": {"attack": 15, **pins},
    }


CATASTROPHE = attack("Railgun", critical=1)
_SHOT = {"effect": 5, "location": 10, "crit.1": 9, "knockback": -12, "knockdown": -9}
_COLLISION = {"effect": 5, "location": 10, "crit.1": 9, "powerplant": -9}
_BLAST = {"location.1": 10, "location.2": 10, "crit.1": 9, "crit.2": 9, "powerplant": -9}
CHAIN = attack("Beam", "Knight", "Smoky", **_SHOT)
CHAIN["pins"] |= {f"collision/{key}": value for key, value in _COLLISION.items()}
CHAIN["pins"] |= {f"blast.1/{key}@{ident('tTanker')}": value for key, value in _BLAST.items()}


@dataclass(frozen=True)
class Play:
    """`request` is the one under test, made once those `before` it are applied."""

    world: dict
    request: dict
    before: list = field(default_factory=list)
    status: str = "applied"
    version: str = "13.351"


PLAYS = {
    "linked crit": Play(scrapyard(), CATASTROPHE),
    "unlinked crit": Play(scrapyard(linked=False), CATASTROPHE, version="14.368"),
    "chain explosion": Play(depot(), CHAIN),
    "undo": Play(scrapyard(linked=False), {"action": "undo", "number": 1}, [CATASTROPHE], "undone"),
    "amendment": Play(
        scrapyard(),
        {"action": "rule", "number": 1, "pins": {"critical": 20}},
        [CATASTROPHE],
        version="12.331",
    ),
}
