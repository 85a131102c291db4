"""The world as it was between two actions, put together from what the later ones recorded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mechbridge.lookup import Lookup
from mechbridge.referee.journal.record import Record
from mechbridge.referee.journal.turns import Turn
from mechbridge.referee.resolving import Resolver
from mechbridge.rules.changes import Change
from mechbridge.rules.documents import Look, Topic
from mechbridge.rules.sandbox import Sandbox, question_of

_WITH_CELLS: tuple[Topic, ...] = ("actor", "token", "combatants")


@dataclass(frozen=True, slots=True)
class Since:
    """What has followed some point of the fight, each in order."""

    actions: Sequence[Record] = ()
    turns: Sequence[Turn] = ()


class Past(Lookup):
    """The world just before `record`, or with none before all that has come `since`.

    A unit is taken from the next action that read it, or else from the present, less what the turns up to
    there wrote.
    """

    def __init__(
        self, resolver: Resolver, scene: str | None, since: Since, record: Record | None = None
    ) -> None:
        self.scene = scene
        self._since = since
        super().__init__(
            resolver.world,
            scene,
            record.inputs if record else None,
            partial(resolver.applied_in, before=record),
        )

    def __call__(self, topic: Topic, key: str = "", /) -> Any:
        name = input_name(topic, key)
        if topic in _WITH_CELLS and name not in self.seen:
            readers = (each for each in self._since.actions if name in each.inputs)
            reader = next(
                (each for each in readers if topic != "token" or each.terms.request.scene == self.scene), None
            )
            view = Sandbox(_recorded(reader.inputs) if reader else super().__call__)
            turns = (each for each in self._since.turns if not reader or each.sequence < reader.sequence)
            written = [
                each for turn in turns for each in turn.written if question_of(each.cell) == (topic, key)
            ]
            view.apply(map(backwards, reversed(written)))
            found = view(topic, key)
            self.seen[name] = self._at_its_place(found) if found and topic == "token" else found
        return super().__call__(topic, key)


def backwards(change: Change) -> Change:
    return replace(change, before=change.after, after=change.before)


def _recorded(inputs: dict[str, Any]) -> Look:
    return lambda topic, key="", /: inputs.get(input_name(topic, key))


def inputs_after(inputs: dict[str, Any], changes: Sequence[Change]) -> dict[str, Any]:
    view = Sandbox(_recorded(inputs))
    view.apply(changes)
    for change in changes:
        token = question_of(change.cell)[1]
        if change.cell.kind == "position" and (place := inputs["places"].get(token)):
            inputs = inputs | {"places": inputs["places"] | {token: [*change.after, *place[2:]]}}
    return inputs | {input_name(*question): answer for question, answer in view.changed.items()}


def input_name(topic: str, key: str) -> str:
    return f"{topic} {key}" if key else topic
