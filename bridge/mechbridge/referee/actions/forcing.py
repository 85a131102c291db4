"""Keeps the world and the card true when a GM forces a ruling past a conflict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mechbridge.referee.cells import present
from mechbridge.referee.journal.delivery import Wish
from mechbridge.referee.journal.record import Record
from mechbridge.referee.replay.what_if import noticed
from mechbridge.referee.resolving import Resolver
from mechbridge.rules import Advice, Audience, Line, Proposal, Report, SheetEdited, whole_number
from mechbridge.rules.changes import Change
from mechbridge.rules.sandbox import Sandbox


def outruns_the_rules(writes: Iterable[Change], records: Iterable[Record]) -> bool:
    """Whether a unit falls or rises by figures that an earlier ruling has moved, so that no rule saw it."""
    crossing = {each.cell for each in writes if each.gauge and each.gauge.brink in (each.before, each.after)}
    return any(
        each.cell in crossing and each not in record.resolution.changes
        for record in records
        for each in record.written
    )


def with_marks(
    resolver: Resolver, records: Sequence[Record], writes: list[Change]
) -> tuple[list[Change], list[Wish]]:
    """The rulesets hear of it as of a hand edit, so that marks follow health and a 0 offers its roll."""
    scene, offers = records[0].terms.request.scene, list[Wish]()
    before, after = resolver.lookup(scene), Sandbox(resolver.lookup(scene))
    after.apply(writes)
    net = {change.cell: change for change in writes}
    for uuid in dict.fromkeys(change.cell.actor for change in writes):
        edit = SheetEdited(before("actor", uuid), after("actor", uuid))
        tidying, asked = noticed(resolver, edit, uuid, scene, after)
        after.apply(tidying)
        net |= {each.cell: replace(each, before=present(resolver.world, each)) for each in tidying}
        offers += [each for each in asked if not any(_has_rolled(record, each[1]) for record in records)]
    return list(net.values()), offers


def _has_rolled(record: Record, asked: Proposal | Advice) -> bool:
    """Whether the action has itself made the roll that is offered, which then has a step of its name."""
    step = record.resolution.step(asked.request.action) if isinstance(asked, Proposal) else None
    return record.stands and step is not None and step.kind == "roll"


def as_written(
    resolver: Resolver, record: Record, writes: Sequence[Change], replayed: Sequence[Record]
) -> Record:
    """The action, with its bars showing what is really written in place of what the rules came to.

    A write that `replayed` actions have a share in fits no one bar, so it gets a line of its own.
    """
    if not record.stands:
        return record
    lines, ruled = record.resolution.lines, {change.cell: change for change in record.resolution.changes}
    board = resolver.board(record.terms.request.scene, None)
    board.private = False
    shared = {change.cell for each in replayed for change in each.written}
    for write in writes:
        rule, unit = ruled.get(write.cell), board.unit(write.cell.actor)
        before, after = whole_number(write.before), whole_number(write.after)
        if not (write.gauge and unit) or before is None or after is None or (rule and rule.after == after):
            continue
        bars = [each for each in _walk(lines) if each.figures and each.data.get("unit") == str(unit)]
        bar = next((each for each in bars if rule and each.figures.get("after") == rule.after), None)
        if bar and write.cell not in shared:
            report = Report()
            report.pool(unit, bar.data["label"], before, after, bar.figures["maximum"], kind=bar.kind)
            alike = [each for each in bars if each.data["label"] == bar.data["label"]]
            lines = _replaced(lines, alike, report.lines[0])
        elif write.gauge.high is not None or write.gauge.brink is not None:  # Any other is bookkeeping.
            lines = [
                *lines,
                Line("note", f"As forced, {write.label}: {before} → {after}", audience=Audience.GM),
            ]
    return replace(record, resolution=replace(record.resolution, lines=lines))


def _walk(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from _walk(line.children)


def _replaced(lines: Sequence[Line], old: Sequence[Line], new: Line) -> list[Line]:
    """With `new` in the place of the last of the `old`, and the others left out."""
    kept = [line for line in lines if not any(line is each for each in old[:-1])]
    return [
        new if line is old[-1] else replace(line, children=_replaced(line.children, old, new))
        for line in kept
    ]
