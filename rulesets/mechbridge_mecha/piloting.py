"""What a pilot does between attacks: Active Defense, and spending from pools."""

import re
from typing import Any

from pydantic import Field, model_validator

from mechbridge.rules import Fight, Refusal, listed

from .mecha import Mecha
from .settings import Settings
from .sheet import MOST, Lenient
from .weapons import ACTIVE_DEFENSE_BONUS
from .words import Pool

_AMOUNT = re.compile(r"(?<!\S)-?[0-9]+(?!\S)")


class DefendOptions(Lenient):
    active: bool | None = None


class PoolOptions(Lenient):
    pool: Pool | None = None
    amount: int | None = Field(None, ge=1, le=MOST)

    @model_validator(mode="before")
    @classmethod
    def _amount_beside_the_pool(cls, data: Any) -> Any:
        """`2 luck` and `luck 2` both arrive as the pool's name."""
        text = data.get("pool") if isinstance(data, dict) else None
        if isinstance(text, str) and (number := _AMOUNT.search(text)) and "amount" not in data:
            return {**data, "pool": _AMOUNT.sub("", text, 1), "amount": number[0]}
        return data


def defend(fight: Fight[Settings]) -> None:
    mecha = Mecha(fight.unit, fight.settings)
    wanted = fight.options(DefendOptions).active
    active = not mecha.defending if wanted is None else wanted
    if active and mecha.broken:
        fight.forbid(f"{mecha} is {mecha.down_words} and cannot defend itself.")
    mecha.set_defending(active)
    fight.report.title = f"{mecha} {'takes up' if active else 'drops'} an Active Defense"
    if active:
        fight.report.outcome(
            f"Defense +{ACTIVE_DEFENSE_BONUS}", "Costs 1 Shot; lasts until it next acts", "good"
        )
    else:
        fight.report.note("Its Defense is passive again.")


def spend(fight: Fight[Settings]) -> None:
    mecha, options = Mecha(fight.unit, fight.settings), fight.options(PoolOptions)
    pool, amount = options.pool, options.amount or 1
    if pool is None:
        raise Refusal("Name the pool to spend from: Luck, Focus or Power.", "invalid")
    if mecha.broken:
        fight.forbid(f"{mecha} is {mecha.down_words} and cannot use its pools.")
    if amount > mecha.left(pool):
        fight.forbid(f"{mecha} has {mecha.unit.figure(mecha.left(pool), 'too little')} {pool.label} left.")
    fight.report.title = f"{mecha} spends {amount} {pool.label}"
    _move(fight, mecha, pool, -amount)


def refill(fight: Fight[Settings]) -> None:
    mecha, options = Mecha(fight.unit, fight.settings), fight.options(PoolOptions)
    named = [options.pool] if options.pool else list(Pool)
    pools = [pool for pool in named if mecha.left(pool) < mecha.cap(pool)]
    if not pools:
        raise Refusal(f"{mecha} has spent no {listed([pool.label for pool in named], 'or')}.", "invalid")
    fight.report.title = f"{mecha} regains {listed([pool.label for pool in pools])}"
    for pool in pools:
        _move(fight, mecha, pool, options.amount or MOST)


def _move(fight: Fight[Settings], mecha: Mecha, pool: Pool, by: int) -> None:
    before, cap = mecha.left(pool), mecha.cap(pool)
    mecha.set_left(pool, max(0, min(before + by, cap)))
    fight.report.pool(mecha.unit, pool.label, before, mecha.left(pool), cap, words="")
