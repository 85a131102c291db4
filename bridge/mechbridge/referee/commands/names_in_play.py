"""Keeps a name whole though it holds what commands are made of: E=MC2, Hard as Nails, Transport Hold."""

from collections.abc import Callable, Iterator

from mechbridge.rules import Board
from mechbridge.rules.names import words
from mechbridge.world import World


class NamesInPlay:
    """Those of the units that the board's sender can see, and of their items."""

    def __init__(self, world: World, scene: str | None, board: Board) -> None:
        self._world, self._scene, self._board = world, scene or "", board

    def end(self, text: str) -> bool:
        """Whether `text` ends in a name of several words."""
        typed = words(text)
        return self._any(lambda name: len(words(name)) > 1 and typed[-len(words(name)) :] == words(name))

    def join_by_equals(self, before: str, after: str) -> bool:
        joint = words(before)[-1:], words(after)[:1]

        def has_it(name: str) -> bool:
            left, sign, right = name.partition("=")
            return bool(sign) and (words(left)[-1:], words(right)[:1]) == joint

        return self._any(has_it)

    def join_by_as(self, before: str, after: str) -> bool:
        left, right = "".join(words(before)[-1:]), "".join(words(after)[:1])

        def has_it(name: str) -> bool:
            parts = ("", *words(name), "")
            return len(parts) > 3 and any(
                word == "as" and first in ("", left) and (not last or (right and last.startswith(right)))
                for first, word, last in zip(parts, parts[1:], parts[2:], strict=False)
            )

        return self._any(has_it)

    def _any(self, test: Callable[[str], bool]) -> bool:
        units = (self._board.unit(whose) for name, whose in self._names() if test(name))
        return any(unit and self._board.can_see(unit) for unit in units)

    def _names(self) -> Iterator[tuple[str, str]]:
        """Read from the world itself, since to make a unit of every token would slow each command."""
        world = self._world
        for id, token in world.tokens(self._scene).items():
            actor = world.actor(world.actor_uuid(self._scene, id) or "") or {}
            yield from ((str(each.get("name")), id) for each in (token, *(actor.get("items") or ())))
        yield from ((str(actor.get("name")), f"Actor.{id}") for id, actor in world.actors.items())
