"""Answers a resolution's questions about the world, and remembers each answer so that it can be replayed."""

from collections.abc import Callable, Mapping
from typing import Any

from mechbridge.foundry import Document, World
from mechbridge.referee.turns import moment_of
from mechbridge.rules.documents import Topic

# Bulky, and of no concern to rules. The delta is in the actor already.
_LEFT_OFF_TOKENS = frozenset(
    {"delta", "light", "sight", "ring", "texture", "detectionModes", "_movementHistory"}
)
_SCENE_FIELDS = ("_id", "grid", "width", "height", "padding", "flags")


class Window:
    """What `recorded` does not cover, such as a new target, is read from the world as it is now."""

    def __init__(
        self,
        world: World,
        scene: str | None,
        recorded: Mapping[str, Any] | None = None,
        earlier: Callable[[str], list[Document]] = lambda moment: [],
    ) -> None:
        self.seen = dict(recorded or {})
        self._world = world
        self._scene_id = scene or ""
        self._actions_in = earlier

    def __call__(self, topic: Topic, key: str = "", /) -> Any:
        name = f"{topic} {key}" if key else topic
        if name not in self.seen:
            self.seen[name] = getattr(self, f"_{topic}")(key)
        return self.seen[name]

    def _actor(self, uuid: str) -> Document | None:
        actor = self._world.actor(uuid)
        return actor and {
            key: value for key, value in actor.items() if key not in ("prototypeToken", "_stats")
        }

    def _token(self, token_id: str) -> Document | None:
        if uuid := self._world.actor_uuid(self._scene_id, token_id):
            token = self._world.tokens(self._scene_id)[token_id]
            return {key: value for key, value in token.items() if key not in _LEFT_OFF_TOKENS} | {
                "uuid": uuid
            }
        return None

    def _token_of(self, uuid: str) -> str | None:
        tokens = self._world.tokens(self._scene_id)
        return next((each for each in tokens if self._world.actor_uuid(self._scene_id, each) == uuid), None)

    def _tokens(self, _: str) -> list[str]:
        tokens = self._world.tokens(self._scene_id)
        return [each for each in tokens if self._world.actor_uuid(self._scene_id, each)]

    def _roster(self, _: str) -> list[Document]:
        actors = self._world.actors.values()
        return [{key: actor.get(key) for key in ("_id", "name", "type", "ownership")} for actor in actors]

    def _users(self, _: str) -> dict[str, Document]:
        return {
            user_id: {"role": user.get("role") or 0, "character": user.get("character")}
            for user_id, user in self._world.users.items()
        }

    def _scene(self, _: str) -> Document | None:
        scene = self._world.scenes.get(self._scene_id)
        return scene and {key: scene[key] for key in _SCENE_FIELDS if key in scene}

    def _walls(self, _: str) -> list[Document]:
        return self._world.walls(self._scene_id)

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
        running = [
            combat
            for combat in self._world.combats.values()
            if combat.get("round") and combat.get("scene") in (None, self._scene_id)
        ]
        return moment_of(max(running, key=lambda combat: bool(combat.get("active")))) if running else None

    def _earlier(self, _: str) -> list[Document]:
        moment = self("moment")
        return self._actions_in(moment) if moment else []

    def _module(self, module_id: str) -> bool:
        return self._world.module_active(module_id)


def uuid_of(world: World, combat: Document, combatant: Document) -> str | None:
    """The actor that a combatant stands for."""
    scene = combatant.get("sceneId") or combat.get("scene") or ""
    if token := combatant.get("tokenId"):
        return world.actor_uuid(scene, token)
    return f"Actor.{combatant['actorId']}" if combatant.get("actorId") in world.actors else None
