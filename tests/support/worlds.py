"""Small worlds for the practice table, of no particular game. Every id follows from a name."""

import hashlib
import re


def ident(word):
    """A readable 16-character id. The hash keeps "Raider 1" apart from "Raider 10"."""
    readable = re.sub("[^A-Za-z0-9]", "", word)[:11]
    return (readable + hashlib.sha256(word.encode()).hexdigest())[:16]


ROLES = {"gm": 4, "bridge": 3, "ada": 1, "bo": 1}
GM, BRIDGE, ADA, BO = map(ident, ROLES)
SCENE = ident("scene")
MODULE = {"id": "mechbridge", "title": "mechbridge", "version": "0.1.0", "socket": True, "active": True}


def user(name, role=1, **rest):
    return {"_id": ident(name), "name": name, "role": role, "character": None, **rest}


def item(name, type, /, **system):
    return {"_id": ident(name), "name": name, "type": type, "system": system, "effects": [], "flags": {}}


def actor(name, type="character", system=None, items=(), owner=None, flags=None, **rest):
    """`owner` is a user's name, or the id of one of the usual four."""
    owners = [] if owner is None else [owner if owner in (GM, BRIDGE, ADA, BO) else ident(owner)]
    return {
        "_id": ident(name),
        "name": name,
        "type": type,
        "system": system or {},
        "items": list(items),
        "effects": [],
        "ownership": {"default": 0} | dict.fromkeys(owners, 3),
        "flags": flags or {},
        **rest,
    }


def token(name, of=None, linked=True, x=0, y=0, **rest):
    """A token of the actor named `of`, by default its namesake."""
    return {
        "_id": ident("t" + name),
        "name": name,
        "actorId": ident(of or name),
        "actorLink": linked,
        "x": x,
        "y": y,
        "displayName": 30,
        **rest,
    }


def scene(tokens=(), name="scene", **rest):
    grid = {"type": 1, "size": 100, "distance": 1, "units": ""}
    return {"_id": ident(name), "name": name, "active": True, "grid": grid, "tokens": list(tokens), **rest}


def combat(*names):
    """In its first turn. The tokens of these names act in this order."""
    combatants = [
        {
            "_id": ident(f"c{name}"),
            "tokenId": ident(f"t{name}"),
            "sceneId": SCENE,
            "initiative": -place,
            "defeated": False,
        }
        for place, name in enumerate(names)
    ]
    begun = {"_id": ident("combat"), "scene": SCENE, "active": True, "round": 1, "turn": 0}
    return begun | {"combatants": combatants}


def world(actors=(), tokens=None, system="worldbuilding", **collections):
    """One scene and four users, with the companion module installed.

    Without `tokens`, each actor has a linked token and they stand in a row. Any other key of the
    `world` event, such as `combats`, `scenes` or `modules`, can be given or replaced by name.
    """
    if tokens is None:
        tokens = [token(each["name"], x=100 * place) for place, each in enumerate(actors)]
    return {
        "world": {"id": "practice", "title": "Practice table"},
        "system": {"id": system, "title": system, "version": "1.0.0"} if isinstance(system, str) else system,
        "modules": [dict(MODULE)],
        "users": [user(name, role) for name, role in ROLES.items()],
        "actors": list(actors),
        "scenes": [scene(tokens)],
        **collections,
    }
