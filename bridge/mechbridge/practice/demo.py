"""The demo's world: a scene for each ruleset's sample fight, and the three users at the table."""

import json
from collections.abc import Mapping

from mechbridge.assets import MANIFEST
from mechbridge.practice.merging import Document
from mechbridge.rules import Sample

GM, BRIDGE = "practiceGamemast", "practiceBridge00"
BRIDGE_NAME = "Bridge"
SEATS = {"gm": GM, "player": Sample.PLAYER}

# Later versions seat a socket by its cookie, which every tab and every port of a host would share.
VERSION = "13.351"


def demo_world(samples: Mapping[str, Sample]) -> Document:
    """`samples` go by the title of their game."""
    scenes = [
        sample.scene | {"active": place == 0, "flags": _flags(game, sample)}
        for place, (game, sample) in enumerate(samples.items())
    ]
    return {
        "modules": [json.loads(MANIFEST.read_text(encoding="utf-8")) | {"active": True}],
        "users": [
            {"_id": GM, "name": "Gamemaster", "role": 4},
            {"_id": BRIDGE, "name": BRIDGE_NAME, "role": 3},
            {"_id": Sample.PLAYER, "name": "Player", "role": 1},
        ],
        "actors": [actor for sample in samples.values() for actor in sample.actors],
        "scenes": scenes,
    }


def _flags(game: str, sample: Sample) -> Document:
    return {**sample.scene.get("flags", {}), "practice": {"game": game, "tips": sample.tips}}
