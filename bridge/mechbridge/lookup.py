"""Answers a resolution's questions about the world, and remembers each answer so that it can be replayed."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from mechbridge.rules.board import Board
from mechbridge.rules.documents import Lately, Topic
from mechbridge.rules.geometry.obstacles import wall_across
from mechbridge.world import Document, World
from mechbridge.world.turns import Turns, fights_in, uuid_of

# Bulky, and of no concern to rules. The delta is in the actor already.
_LEFT_OFF_TOKENS = ("delta", "light", "sight", "ring", "texture", "detectionModes", "_movementHistory")
_PLACE = ("x", "y", "elevation", "rotation")
_SCENE_FIELDS = ("_id", "width", "height", "padding", "flags")


def _without(document: Document, keys: Iterable[str]) -> Document:
    kept = dict(document)
    for key in keys:
        kept.pop(key, None)
    return kept


@Lately
def _roles(*users: Document) -> dict[str, Document]:
    return {
        user["_id"]: {"role": user.get("role") or 0, "character": user.get("character")} for user in users
    }


def _places_of(*tokens: Document) -> dict[str, list[Any]]:
    return {token["_id"]: [token.get(key) for key in _PLACE] for token in tokens}


_places = Lately(_places_of, most=4)


class Lookup:
    """What `recorded` does not cover, such as a new target, is read from the world as it is now.

    Tokens are found at their recorded places, though.
    """

    def __init__(
        self,
        world: World,
        scene: str | None,
        recorded: Mapping[str, Any] | None = None,
        earlier: Callable[[str], list[Document]] = lambda moment: [],
        turns: Turns | None = None,
    ) -> None:
        self.seen = dict(recorded or {})
        self._world = world
        self._scene_id = scene or ""
        self._actions_in = earlier
        self._turns = turns or Turns()

    def __call__(self, topic: Topic, key: str = "", /) -> Any:
        name = f"{topic} {key}" if key else topic
        if name not in self.seen:
            self.seen[name] = getattr(self, f"_{topic}")(key)
        return self.seen[name]

    def _actor(self, uuid: str) -> Document | None:
        actor = self._world.actor(uuid)
        return actor and _without(actor, ("prototypeToken", "_stats"))

    def _token(self, token_id: str) -> Document | None:
        if uuid := self._world.actor_uuid(self._scene_id, token_id):
            token = _without(self._world.tokens(self._scene_id)[token_id], _LEFT_OFF_TOKENS)
            return self._at_its_place(token | {"uuid": uuid})
        return None

    def _at_its_place(self, token: Document) -> Document:
        place = self.seen.get("places", {}).get(token["_id"])
        return (
            token | {key: at for key, at in zip(_PLACE, place, strict=True) if at is not None}
            if place
            else token
        )

    def _places(self, _: str) -> dict[str, list[Any]]:
        return _places(*self._world.tokens(self._scene_id).values())

    def _token_of(self, actor: str) -> str | None:
        tokens = self._world.tokens(self._scene_id)
        if "." not in actor:
            copies = [each for each, token in tokens.items() if token.get("actorId") == actor]
            return copies[0] if len(copies) == 1 else None
        return next((each for each in tokens if self._world.actor_uuid(self._scene_id, each) == actor), None)

    def _tokens(self, which: str) -> list[str]:
        placed = self.seen.get("places") or self._world.tokens(self._scene_id)
        uuids = {id: self._world.actor_uuid(self._scene_id, id) for id in placed}
        if which != "party":
            return [id for id, uuid in uuids.items() if uuid]
        owners_of = Board(self).owners_of
        return [id for id, uuid in uuids.items() if uuid and owners_of(self._world.actor(uuid) or {})]

    def _roster(self, _: str) -> list[Document]:
        actors = self._world.actors.values()
        return [{key: actor.get(key) for key in ("_id", "name", "type", "ownership")} for actor in actors]

    def _users(self, _: str) -> dict[str, Document]:
        return _roles(*self._world.users.values())

    def _scene(self, _: str) -> Document | None:
        scene = self._world.scenes.get(self._scene_id)
        if scene is None:
            return None
        # A browser's scene knows the world's rule for diagonals, though it is not stored there.
        grid = {"diagonals": self._world.diagonals, **(scene.get("grid") or {})}
        return {key: scene[key] for key in _SCENE_FIELDS if key in scene} | {"grid": grid}

    def _walls(self, _: str) -> list[Document]:
        return self._world.walls(self._scene_id)

    def _wall_across(self, sightline: str) -> Document | None:
        return wall_across(self._world.walls(self._scene_id), sightline)

    def _regions(self, _: str) -> list[Document]:
        return self._world.regions(self._scene_id)

    def _combatants(self, uuid: str) -> dict[str, bool]:
        return {
            f"{combat['_id']}.{combatant['_id']}": bool(combatant.get("defeated"))
            for combat in self._world.combats.values()
            for combatant in combat.get("combatants") or ()
            if uuid_of(self._world, combat, combatant) == uuid
        }

    def _moment(self, _: str) -> str | None:
        running = self._turns.running(self._world.combats)
        running = [each for each in running if each.get("scene") in (None, self._scene_id)]
        if len(running) > 1:
            # One is a forgotten encounter. The first token asked about is the one that acts, or is acted on.
            first = next(
                (each for name, each in self.seen.items() if name.startswith("token ") and each), None
            )
            running = [
                each for each in running if first and fights_in(self._world, each, first["uuid"])
            ] or running
        return self._turns.moment_of(max(running, key=self._turns.last_moved)) if running else None

    def _earlier(self, _: str) -> list[Document]:
        moment = self("moment")
        return self._actions_in(moment) if moment else []

    def _module(self, module_id: str) -> Document | None:
        module = self._world.module(module_id)
        if module is None or not self._world.module_active(module_id):
            return None
        return {"version": str(module.get("version")), "generation": self._world.generation}
