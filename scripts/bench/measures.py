"""Each goal's measurement. Contenders take turns, so that a busy moment falls on all of them alike."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from statistics import median

from mechbridge.practice.server import PracticeServer

from .tables import VERSION, Table
from .worlds import CATASTROPHE, FEW_ACTORS, HIT, MEGABYTE, Document, campaign, skirmish

_TURN = 20
_LATENCY_MS = 50


@dataclass(frozen=True)
class Effort:
    attacks: int
    history: int
    starts: int


@dataclass(frozen=True)
class Row:
    """It holds if its `figure` is at `most` that. Without one, it is only for information."""

    title: str
    bridge: str
    baseline: str
    figure: float
    unit: str = "x"
    most: float | None = None

    @property
    def holds(self) -> bool:
        return self.most is None or self.figure <= self.most


@asynccontextmanager
async def _pair(world: Document) -> AsyncIterator[tuple[Table, Table]]:
    """The bridge, and in a copy of its world the bare program, which makes the very same writes."""
    async with Table(world) as bridge, Table(world) as bare:
        await bridge.start_bridge()
        await bare.start_bare(await bridge.writes_of(HIT))
        yield bridge, bare


async def _medians(tables: list[Table], attacks: int) -> list[float]:
    times: list[list[float]] = [[] for _ in tables]
    for _ in range(attacks // _TURN):
        for table, taken in zip(tables, times, strict=True):
            taken += await table.hits(_TURN)
    return [median(each) for each in times]


def _growth(title: str, usual: list[float], burdened: list[float]) -> Row:
    """Each list is the bridge's time and the bare one. What the burden costs both is the server's doing."""
    server = max(0, burdened[1] - usual[1])
    took = f"{burdened[0]:.2f} ms, less {server:.2f}"
    return Row(title, took, f"{usual[0]:.2f} ms", (burdened[0] - server) / usual[0], most=1.2)


async def attacks(effort: Effort) -> AsyncIterator[Row]:
    async with AsyncExitStack() as stack:
        fresh, crowded, aged = [
            await stack.enter_async_context(_pair(skirmish(actors)))
            for actors in (FEW_ACTORS, 100 * FEW_ACTORS, FEW_ACTORS)
        ]
        await aged[0].hits(effort.history)
        times = await _medians([*fresh, *crowded, *aged], effort.attacks)
    yield Row("Attack to card", f"{times[0]:.2f} ms", f"{times[1]:.2f} ms", times[0] / times[1], most=3)
    yield _growth(f"With {100 * FEW_ACTORS:,} actors, not {FEW_ACTORS}", times[:2], times[2:4])
    yield _growth(f"After {effort.history:,} actions", times[:2], times[4:])


async def cursors(effort: Effort) -> AsyncIterator[Row]:
    """One process runs all the servers, so the quiet tables bear the cost of relaying too."""
    async with _pair(skirmish()) as quiet, _pair(skirmish()) as busy:
        for table in (*quiet, *busy):
            await table.seat_players(moving=table in busy)
        times = await _medians([*quiet, *busy], effort.attacks)
    yield _growth("With eight players' cursors moving", times[:2], times[2:])


async def round_trips(effort: Effort) -> AsyncIterator[Row]:
    """A ping takes the two hops of any request and its reply. The rest is the bridge's writing."""
    async with Table(skirmish()) as table:
        await table.start_bridge()
        writes = len(await table.writes_of(CATASTROPHE))
        await table.ask({"action": "undo"}, "undone")
        await table.stop()
        await table.start_bridge()
        await table.hits(1)
        table.server.latency = _LATENCY_MS / 1000
        ping = median([await table.ask({"action": "ping"}, "ready") for _ in range(5)])
        times = []
        for _ in range(1 + effort.starts):
            times.append(await table.ask(CATASTROPHE) - ping)
            await table.ask({"action": "undo"}, "undone")
    baseline = f"{_LATENCY_MS} ms"
    for title, took in (("the first", times[0]), ("later ones", median(times[1:]))):
        title = f"Catastrophic crit of {writes} writes, {title}"
        yield Row(title, f"{took:.0f} ms", baseline, took / _LATENCY_MS, " round trips", 3.5)


def _campaign() -> Document:
    return campaign(lambda world: PracticeServer(world, version=VERSION).world)


async def start_up(effort: Effort) -> AsyncIterator[Row]:
    bridge, bare = [], []
    async with Table(_campaign()) as table:
        for _ in range(effort.starts):
            bridge.append(await table.start_bridge())
            await table.stop()
            bare.append(await table.start_bare([{}]))
            await table.stop()
    ours, theirs = median(bridge), median(bare)
    yield Row("Ready on a 20 MB world", f"{ours:.2f} s", f"{theirs:.2f} s", ours / theirs, most=2)


async def memory(effort: Effort) -> AsyncIterator[Row]:
    async with _pair(_campaign()) as (table, bare):
        ready, baseline, early = table.megabytes(), bare.megabytes(), effort.history // 10
        await table.hits(early)
        warm = table.megabytes()
        await table.hits(effort.history - early)
        aged = table.megabytes()
        await table.stop()
        journal = sum(each.stat().st_size for each in (table.folder / "state").iterdir())
    after = f"after {effort.history:,} actions"
    yield Row("Memory with that world", f"{ready:.0f} MB", f"{baseline:.0f} MB", ready, " MB", 150)
    yield Row(f"Memory {after}", f"{aged:.0f} MB", "", aged, " MB", 150)
    yield Row(
        f"The same, against after {early:,}", f"{aged:.0f} MB", f"{warm:.0f} MB", aged / warm, most=1.05
    )
    yield Row(
        f"Journal {after}", f"{journal / MEGABYTE:.0f} MB", "", journal / effort.history / 1000, " kB each"
    )


MEASURES = {
    "attacks": attacks,
    "cursors": cursors,
    "round-trips": round_trips,
    "start-up": start_up,
    "memory": memory,
}
