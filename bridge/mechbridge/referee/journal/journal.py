"""The memory of one world: its actions, the requests already answered, and the writes still owed.

An action, the request that caused it and its writes are committed together, before anything is sent.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from mechbridge.referee.journal import inputs, turns
from mechbridge.referee.journal.delivery import Delivery, Wish
from mechbridge.referee.journal.packing import pack, unpack, unpack_as
from mechbridge.referee.journal.record import Origin, Record
from mechbridge.referee.ports import Batch, JournalError, Storage, StoredAction, StoredAnswer
from mechbridge.rules import Refusal
from mechbridge.rules.changes import Cell, Change

_MOST_INPUTS_KNOWN = 1000
_WISHES_NOTE, _TURN_COUNT_NOTE = "wishes", "turn count"


class Journal:
    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.highest_number = storage.highest_number()
        self.sequence = next((each.sequence for each in storage.actions()), 0)
        self._last_delivery = max(storage.outbox(), default=0)
        self._delivered: list[int] = []
        self._unsaved: dict[str, bytes] = {}
        self._stored_inputs: set[str] = set()
        with self._unpacking():
            packed = storage.note(_WISHES_NOTE)
            self._wishes = unpack_as(tuple[Wish, ...], packed) if packed else ()

    @property
    def wishes(self) -> tuple[Wish, ...]:
        """Those of deliveries that have landed. A new value is stored with the next commit."""
        return self._wishes

    @wishes.setter
    def wishes(self, wishes: tuple[Wish, ...]) -> None:
        if wishes != self._wishes:
            self._wishes, self._unsaved[_WISHES_NOTE] = wishes, pack(wishes)

    async def commit(self, delivery: Delivery, records: Iterable[Record] = ()) -> None:
        """Note that `delivery` is owed. If it has an id already, it replaces the one with that id."""
        batch = Batch(outbox={delivery.id: None} if delivery.id else {})
        delivery.id = self._last_delivery = self._last_delivery + 1
        batch.actions = [self._stored(record, batch) for record in records]
        if delivery.asker:
            refusal = Refusal(delivery.failure, "failed") if delivery.failure else None
            batch.answers[_key(delivery.asker)] = _answer(delivery.number, refusal)
        await self._commit(self._owing(delivery, batch))
        for stored in batch.actions:
            self.highest_number = max(self.highest_number, stored.number)
            self.sequence = max(self.sequence, stored.sequence)

    async def revise(self, delivery: Delivery) -> None:
        await self._commit(self._owing(delivery, Batch()))

    async def delivered(self, delivery: Delivery) -> None:
        """If this cannot be noted now, the next commit notes it too, or fails too."""
        self._delivered.append(delivery.id)
        if not delivery.failure:
            self.wishes += tuple(delivery.wishes)
            self._unsaved |= {turn.note: pack(turn) for turn in delivery.turns}
        await self._commit(Batch())

    def undelivered(self) -> list[Delivery]:
        rows = sorted(self.storage.outbox().items())
        with self._unpacking():
            owed = [unpack_as(Delivery, packed) for id, packed in rows if id not in self._delivered]
            for each in owed:
                each.previous = each.previous and self._whole(each.previous)
                each.followers = [self._whole(follower) for follower in each.followers]
        return owed

    async def answered(
        self, origins: Iterable[Origin], refusal: Refusal | None = None, number: int | None = None
    ) -> None:
        """Remember requests that changed no action."""
        await self._commit(Batch(answers={_key(origin): _answer(number, refusal) for origin in origins}))

    async def forget(self, origin: Origin) -> None:
        await self._commit(Batch(answers={_key(origin): None}))

    def answer_to(self, origin: Origin) -> tuple[int | None, Refusal | None] | None:
        """The action that a request led to, and its refusal. None if it is new."""
        stored = self.storage.answer(*_key(origin))
        if stored is None:
            return None
        with self._unpacking():
            return stored[0], Refusal(*unpack(stored[1])) if stored[1] else None

    def has_refused(self, origin: Origin | None) -> bool:
        answer = self.answer_to(origin) if origin else None
        return bool(answer and answer[1])

    def record(self, number: int) -> Record | None:
        stored = self.storage.action(number)
        return self.opened(stored) if stored else None

    def opened(self, stored: StoredAction) -> Record:
        with self._unpacking():
            return self._whole(unpack_as(Record, stored.record))

    def waiting(self) -> list[Record]:
        return [self.opened(each) for each in self.storage.waiting_actions()]

    def newest(self, most: int | None = None) -> Iterator[Record]:
        """The last action first."""
        return self.readable(islice(self.storage.actions(), most))

    def readable(self, actions: Iterable[StoredAction]) -> Iterator[Record]:
        """One that is damaged is passed over, so that it stops only rulings on itself."""
        for stored in actions:
            with suppress(JournalError):
                yield self.opened(stored)

    def latest(self) -> Record | None:
        """The last action that still stands or waits."""
        live = (each for each in self.storage.actions() if each.status in ("applied", "prompt", "queued"))
        return next(map(self.opened, live), None)

    def applied(self, most: int, moment: str | None = None) -> list[Record]:
        """Those that stand among the last `most`, oldest first; with a `moment`, only of that combat turn."""
        last = reversed(list(islice(self.storage.actions(), most)))
        return list(self.readable(each for each in last if each.stands and moment in (None, each.moment)))

    def since(self, record: Record) -> Iterator[StoredAction]:
        """The actions that came after this one, the last first."""
        return takewhile(lambda each: each.sequence > record.sequence, self.storage.actions())

    def later_action_on(self, record: Record, cell: Cell) -> int | None:
        """The number of the first later action that touched this cell and still stands."""
        named = _cell(cell)
        found = [each.number for each in self.since(record) if each.stands and named in each.cells]
        return found[-1] if found else None

    async def keep_turn(
        self,
        event: turns.TurnEvent,
        unit: str,
        scene: str | None,
        tracker: str | None,
        written: list[Change],
        time: float,
    ) -> None:
        kind = next(kind for kind, shape in turns.EVENTS.items() if isinstance(event, shape))
        number = self.note(_TURN_COUNT_NOTE, 0)
        turn = turns.Turn(number, self.sequence, kind, event.moment, unit, scene, tracker, written, time)
        await self._commit(Batch(notes={turn.note: pack(turn), _TURN_COUNT_NOTE: pack(number + 1)}))

    def last_turns(self) -> Iterator[turns.Turn]:
        """The newest first."""
        for number in reversed(range(self.note(_TURN_COUNT_NOTE, 0))):
            with self._unpacking():
                turn = unpack_as(turns.Turn, self._packed_note(turns.note_of(number)) or b"")
            if turn.number != number:  # A later one has taken its key.
                return
            yield turn

    def turns_since(self, record: Record) -> list[turns.Turn]:
        """In the order in which they passed."""
        return list(takewhile(lambda turn: turn.sequence >= record.sequence, self.last_turns()))[::-1]

    async def forget_turns(self, first: turns.Turn) -> None:
        """That one, and all after it."""
        await self.keep_note(_TURN_COUNT_NOTE, first.number)

    def _packed_note(self, key: str) -> bytes | None:
        return self._unsaved.get(key) or self.storage.note(key)

    def note_later(self, key: str, value: Any) -> None:
        """It is stored with the next commit."""
        self._unsaved[key] = pack(value)

    def note(self, key: str, default: Any = None) -> Any:
        packed = self._packed_note(key)
        with self._unpacking():
            return default if packed is None else unpack(packed)

    async def keep_note(self, key: str, value: Any) -> None:
        await self._commit(Batch(notes={key: pack(value)}))

    async def _commit(self, batch: Batch) -> None:
        batch.outbox |= dict.fromkeys(self._delivered)
        batch.notes = self._unsaved | batch.notes
        await self.storage.commit(batch)
        self._delivered.clear()
        self._unsaved.clear()
        if len(self._stored_inputs) > _MOST_INPUTS_KNOWN:
            self._stored_inputs.clear()
        self._stored_inputs.update(batch.inputs)

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self.storage.damaged(error) from error

    def _stored(self, record: Record, batch: Batch) -> StoredAction:
        cells = "".join(_cell(change.cell) for change in record.written)
        packed = self.storage.packed(self._slim(record, batch))
        return StoredAction(
            record.number, record.sequence, record.status, record.waits, record.moment, cells, packed
        )

    def _owing(self, delivery: Delivery, batch: Batch) -> Batch:
        if delivery.previous:
            followers = [self._slim(each, batch) for each in delivery.followers]
            delivery = replace(delivery, previous=self._slim(delivery.previous, batch), followers=followers)
        batch.outbox[delivery.id] = self.storage.packed(delivery)
        return batch

    def _slim(self, record: Record, batch: Batch) -> Record:
        slim, parts = inputs.split(record.inputs)
        for digest in parts.keys() - self._stored_inputs:
            batch.inputs[digest] = parts[digest]
        return record.but(inputs=slim)

    def _whole(self, record: Record) -> Record:
        fetched = inputs.joined(record.inputs, lambda digest: unpack(self.storage.input(digest) or b""))
        return replace(record, inputs=fetched)


def _key(origin: Origin) -> tuple[str, str]:
    """A user's ids are their own. Those of chat messages and of a ruleset's proposals are the world's."""
    whose = (origin.sender or "") if origin.channel == "socket" else f"({origin.channel})"
    return whose, str(origin.id)


def _answer(number: int | None, refusal: Refusal | None) -> StoredAnswer:
    return number, pack([refusal.reason, refusal.code]) if refusal else None


def _cell(cell: Cell) -> str:
    return f"<{cell.kind} {cell.actor} {cell.item} {cell.name}>"
