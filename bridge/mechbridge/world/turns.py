"""Follows Foundry's combat tracker as GMs really move it, and gives each turn a name: its moment.

A moment is "<combat id>.<round>.<place>", with the place in the order that the turn had when it began. It
grows longer where that would not be unique: after a reset, or when the order has shifted.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Literal

from mechbridge.world.events import CombatChanged
from mechbridge.world.merging import Document
from mechbridge.world.world import World

_ROUNDS_REMEMBERED = 10
_COMBATS_REMEMBERED = 20


@dataclass(frozen=True, slots=True)
class Beat:
    """A combatant's turn starts, starts again after a step back, or ends; or its combat is over."""

    kind: Literal["start", "again", "end", "over"]
    combatant: Document
    moment: str


@dataclass(slots=True)
class _Track:
    """What one combat's document does not say.

    at      the round and turn that it was last seen at
    holder  whose turn is under way, though a change of order may have left the tracker pointing at another
    moved   when it last moved: by the server's clock, and then by a count of moves
    names   for each round, the moment of each combatant's turn that has begun
    """

    at: list[int] = field(default_factory=lambda: [0, -1])
    holder: str | None = None
    resets: int = 0
    moved: list[float] = field(default_factory=lambda: [0, 0])
    names: dict[str, dict[str, str]] = field(default_factory=dict)

    def of_round(self, round_: int) -> dict[str, str]:
        return self.names.get(str(round_), {})

    def name(self, combat: Document, round_: int, combatant: str | None) -> str:
        known, order = self.of_round(round_), _order(combat)
        if combatant in known:
            return known[combatant]
        name = self.spelt(combat, round_, list(order).index(combatant) if combatant in order else -1)
        while name in known.values():
            name += "+"
        return name

    def spelt(self, combat: Document, round_: int, place: int | str) -> str:
        return f"{combat['_id']}.{round_}.{place}" + (f".{self.resets}" if self.resets else "")

    def beat(self, combat: Document, round_: int, combatant: str, *, ends: bool = False) -> Beat:
        is_new, name = combatant not in self.of_round(round_), self.name(combat, round_, combatant)
        self.names.setdefault(str(round_), {})[combatant] = name
        return Beat("end" if ends else "start" if is_new else "again", _order(combat)[combatant], name)

    def presume_played(self, combat: Document) -> None:
        """Take it that the round's turns so far have begun, though nobody saw them."""
        round_, turn = position_of(combat)
        for combatant in list(_order(combat))[: turn + 1] if round_ else ():
            self.beat(combat, round_, combatant)


class Turns:
    """`stored` is what `as_stored` gave. Without it, turns are known only by their places."""

    def __init__(self, stored: Mapping[str, Document] | None = None) -> None:
        self._tracks = {id: _Track(**track) for id, track in (stored or {}).items()}
        #: The changes that the world shows already, but whose place in the referee's queue has not come.
        self.unfollowed: deque[CombatChanged] = deque()

    def running(self, combats: Mapping[str, Document]) -> list[Document]:
        """As far as they have been followed, so that an attack belongs to the turn in which it was made."""
        earlier = {
            (each.before or each.after or {})["_id"]: each.before for each in reversed(self.unfollowed)
        }
        return [each for each in {**combats, **earlier}.values() if each and each.get("round")]

    def as_stored(self) -> dict[str, Document]:
        return {id: asdict(track) for id, track in self._tracks.items()}

    def moment_of(self, combat: Document) -> str:
        track, position = self._tracks.get(combat["_id"]) or _Track(), position_of(combat)
        is_held = track.at == position and track.holder in _order(combat)
        return track.name(combat, position[0], track.holder if is_held else _shown(combat))

    def is_as_last_seen(self, combat: Document) -> bool:
        return combat["_id"] in self._tracks and self._tracks[combat["_id"]].at == position_of(combat)

    def last_moved(self, combat: Document) -> tuple[float, ...]:
        """Of two combats, the one being fought has the higher value."""
        moved = (
            self._tracks[combat["_id"]].moved if self.is_as_last_seen(combat) else [last_changed(combat), 0]
        )
        return *moved, bool(combat.get("active"))

    def follow(self, before: Document | None, after: Document | None) -> list[Beat]:
        """What one change to a combat comes to, in order."""
        before = before or (after or {}) | {"round": 0, "turn": None}
        track = self._caught_up(before)
        if not (after and after.get("round")):
            beats = list(_ending(track, before)) if before.get("round") else []
            self._tracks[before["_id"]] = _Track(resets=track.resets + bool(before.get("round")))
            if after is None:
                del self._tracks[before["_id"]]
            return beats
        was, now = position_of(before), position_of(after)
        if was[0] == now[0] and _initiatives(before) != _initiatives(after):
            beats = list(_reordering(track, before, after))
        elif was == now or (was[0] == now[0] and track.holder and track.holder == _shown(after)):
            # The second is how a browser puts the turn back with its holder, after rolling initiative.
            beats = []
        else:
            beats = list(_advancing(track, before, after) if now > was else _stepping_back(track, after))
            track.holder = _shown(after)
            track.moved = [last_changed(after), 1 + max(each.moved[1] for each in self._tracks.values())]
        track.at = now
        track.names = {
            key: each for key, each in track.names.items() if int(key) > now[0] - _ROUNDS_REMEMBERED
        }
        return beats

    def _caught_up(self, combat: Document) -> _Track:
        """The combat may be new to us, or have moved while nobody listened."""
        track = self._tracks.pop(combat["_id"], None) or _Track()
        self._tracks = dict(list(self._tracks.items())[1 - _COMBATS_REMEMBERED :]) | {combat["_id"]: track}
        if track.at != position_of(combat) or track.holder not in (None, *_order(combat)):
            track.holder, track.moved = _shown(combat), [last_changed(combat), 0]
            track.presume_played(combat)
        return track


def _advancing(track: _Track, before: Document, after: Document) -> Iterator[Beat]:
    (last_round, last), (round_, turn) = position_of(before), position_of(after)
    order, shown = list(_order(before)), _shown(before)
    # A holder that was moved down the order has put its turn off until that place.
    if track.holder and order.index(track.holder) <= last:
        yield track.beat(before, last_round, track.holder, ends=True)
    if shown and shown not in track.of_round(last_round):
        yield from _passing(track, before, last_round, [shown])
    if last_round:
        yield from _passing(
            track, before, last_round, order[last + 1 : turn if round_ == last_round else None]
        )
    if last_round and round_ > last_round + 1:
        # A longer jump corrects the counter: nobody wants forty Heat Checks of it.
        yield from _passing(track, after, round_ - 1, _order(after))
    if round_ > last_round:
        yield from _passing(track, after, round_, list(_order(after))[: max(turn, 0)])
    if starting := _shown(after):
        yield track.beat(after, round_, starting)


def _passing(track: _Track, combat: Document, round_: int, combatants: Iterable[str]) -> Iterator[Beat]:
    """The tracker skips the defeated because they have no turn."""
    order = _order(combat)
    for each in combatants:
        if not order[each].get("defeated"):
            yield track.beat(combat, round_, each)
            yield track.beat(combat, round_, each, ends=True)


def _stepping_back(track: _Track, combat: Document) -> Iterator[Beat]:
    """Only a turn that never began starts, as when initiative was rolled afresh for this round."""
    round_, shown = position_of(combat)[0], _shown(combat)
    if not track.of_round(round_):
        track.presume_played(combat)
    elif shown and shown not in track.of_round(round_):
        yield track.beat(combat, round_, shown)


def _reordering(track: _Track, before: Document, after: Document) -> Iterator[Beat]:
    (round_, turn), old, new = position_of(after), list(_order(before)), list(_order(after))
    holder, names = track.holder, track.of_round(round_)
    if holder is None:
        return
    # One that has had its turn, and is now to have another, needs another moment for it.
    to_come = new[new.index(holder) + 1 :] if holder in new else new[max(turn, 0) :]
    for each in set(old[: old.index(holder)]).intersection(to_come, names):
        name = names.pop(each)
        names[name] = name
    if holder not in new:
        yield track.beat(before, round_, holder, ends=True)
        track.holder = _shown(after)
        if track.holder:
            yield track.beat(after, round_, track.holder)


def _ending(track: _Track, combat: Document) -> Iterator[Beat]:
    if track.holder:
        yield track.beat(combat, combat["round"], track.holder, ends=True)
    for combatant in _order(combat).values():
        yield Beat("over", combatant, track.spelt(combat, combat["round"], "end"))


def uuid_of(world: World, combat: Document, combatant: Document) -> str | None:
    """The actor that a combatant stands for."""
    scene = combatant.get("sceneId") or combat.get("scene") or ""
    if token := combatant.get("tokenId"):
        return world.actor_uuid(scene, token)
    return f"Actor.{combatant['actorId']}" if combatant.get("actorId") in world.actors else None


def fights_in(world: World, combat: Document, uuid: str) -> bool:
    return any(uuid_of(world, combat, each) == uuid for each in combat.get("combatants") or ())


def _order(combat: Document) -> dict[str, Document]:
    """The combatants by id: highest initiative first, then by id, as browsers sort them."""
    order = sorted(combat.get("combatants") or (), key=lambda each: (-_initiative(each), each["_id"]))
    return {each["_id"]: each for each in order}


def _shown(combat: Document) -> str | None:
    """The combatant that the tracker points at."""
    (round_, turn), order = position_of(combat), list(_order(combat))
    return order[turn] if round_ and 0 <= turn < len(order) else None


def position_of(combat: Document) -> list[int]:
    turn = combat.get("turn")
    return [combat.get("round") or 0, -1 if turn is None else turn]


def _initiatives(combat: Document) -> dict[str, float]:
    return {each["_id"]: _initiative(each) for each in combat.get("combatants") or ()}


def _initiative(combatant: Document) -> float:
    value = combatant.get("initiative")
    return value if isinstance(value, int | float) else -math.inf


def last_changed(combat: Document) -> float:
    """By the server's clock."""
    return (combat.get("_stats") or {}).get("modifiedTime") or 0
