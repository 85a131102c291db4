"""Luck, Focus and Power: spending and refilling them, and the bonus die that a point buys."""

import re
from typing import Any

from pydantic import Field, field_validator, model_validator

from mechbridge.rules import Fight, Refusal, Reserve, Roll, excerpt, listed

from .battle import Battle
from .fields import MOST, Lenient
from .mecha import Mecha
from .sequences import shots_left, take_shots
from .settings import Settings
from .steps import BONUS, BUY, action_dice, bonus_die
from .weapons import Terms
from .words import Pool, counted, gist

NO_DIE, SHOTS = "none", "shots"
_AMOUNT = re.compile(r"(?<!\S)-?[0-9]+(?!\S)")


class RollOptions(Lenient):
    modifier: int = Field(0, ge=-99, le=99)
    bonus_dice: int = Field(0, ge=0, le=10)
    buy: Pool | None = None

    @field_validator("buy", mode="before")
    @classmethod
    def _unless_none(cls, pool: Any) -> Any:
        return None if gist(str(pool)) in (NO_DIE, "no") else pool


class PoolOptions(Lenient):
    pool: str | None = None
    amount: int | None = Field(None, ge=1, le=MOST)

    @model_validator(mode="before")
    @classmethod
    def _amount_beside_the_pool(cls, data: Any) -> Any:
        """`2 luck` and `luck 2` both arrive as the pool's name."""
        text = data.get("pool") if isinstance(data, dict) else None
        if isinstance(text, str) and (number := _AMOUNT.search(text)) and "amount" not in data:
            return {**data, "pool": _AMOUNT.sub("", text, 1), "amount": number[0]}
        return data


def roll_dice(battle: Battle, mecha: Mecha, step: Roll, options: RollOptions) -> Terms:
    """All that is added to a rating: the dice, the modifier, and a die that is bought with the roll."""
    if options.buy and not mecha.left(options.buy):
        battle.fight.forbid(f"{mecha} has no {options.buy.label} left to buy a die with.")
    dice = battle.steps.roll(step, dice=action_dice(battle.settings.open_dice, options.bonus_dice))
    terms: Terms = ("dice", dice), ("modifier", options.modifier)
    if options.buy:
        terms += _buy(
            battle, mecha, battle.steps.choose(BUY, options.buy.value, options=_for_sale(mecha, options.buy))
        )
    return terms


def offer_a_die(battle: Battle, mecha: Mecha, options: RollOptions) -> Terms:
    """After a success, unless one was bought already."""
    if options.buy or len(choices := _for_sale(mecha)) == 1:
        return ()
    reserves: dict[str, Reserve] = {each.value: mecha.reserve(each) for each in Pool if each.value in choices}
    return _buy(
        battle, mecha, battle.steps.choose(BUY, NO_DIE, options=choices, by=mecha.unit, paid_from=reserves)
    )


def _for_sale(mecha: Mecha, asked: Pool | None = None) -> dict[str, str]:
    pools = [pool for pool in Pool if pool is asked or mecha.left(pool)]
    return {NO_DIE: "No die"} | {pool.value: f"1 {pool.label}" for pool in pools}


def _buy(battle: Battle, mecha: Mecha, choice: str) -> Terms:
    if choice == NO_DIE:
        return ()
    die = battle.steps.roll(BONUS, dice=bonus_die(battle.settings.open_dice))
    battle.report.note(f"{mecha} buys a bonus die with {Pool(choice).label}: +{die}.", "good")
    _move(battle, mecha, Pool(choice), -1)
    return (("bonus die", die),)


def spend(fight: Fight[Settings]) -> None:
    battle, options = Battle(fight), fight.options(PoolOptions)
    mecha, amount = battle.mecha(fight.unit), options.amount or 1
    if options.pool is None:
        raise Refusal("Name the pool to spend from: Luck, Focus, Power or Shots.", "invalid")
    if mecha.broken:
        fight.forbid(f"{mecha} is {mecha.down_words} and cannot use its pools.")
    if gist(options.pool) == SHOTS:
        fight.report.title = f"{mecha} spends {counted(amount, 'Shot')}"
        _move_shots(battle, mecha, amount)
        return
    pool = _pool(options.pool)
    if amount > mecha.left(pool):
        fight.forbid(f"{mecha} has {mecha.unit.figure(mecha.left(pool), 'too little')} {pool.label} left.")
    fight.report.title = f"{mecha} spends {amount} {pool.label}"
    _move(battle, mecha, pool, -amount)


def refill(fight: Fight[Settings]) -> None:
    battle, options = Battle(fight), fight.options(PoolOptions)
    mecha = battle.mecha(fight.unit)
    if gist(options.pool or "") == SHOTS:
        fight.report.title = f"{mecha} regains Shots"
        _move_shots(battle, mecha, -(options.amount or MOST))
        return
    named = [_pool(options.pool)] if options.pool else list(Pool)
    pools = [pool for pool in named if mecha.left(pool) < mecha.cap(pool)]
    if not pools:
        raise Refusal(f"{mecha} has spent no {listed([pool.label for pool in named], 'or')}.", "invalid")
    fight.report.title = f"{mecha} regains {listed([pool.label for pool in pools])}"
    for pool in pools:
        _move(battle, mecha, pool, options.amount or MOST)


def _pool(name: str) -> Pool:
    try:
        return Pool(name)
    except ValueError:
        raise Refusal(
            f'There is no pool called "{excerpt(name)}". Choose Luck, Focus, Power or Shots.', "invalid"
        ) from None


def _move_shots(battle: Battle, mecha: Mecha, shots: int) -> None:
    if shots_left(mecha, battle.settings) is None:
        raise Refusal(
            f"The Shots of {mecha} are not being counted. That takes a combat that it is in, a Shot Count on "
            "its sheet, and the setting Count Shots.",
            "invalid",
        )
    take_shots(battle, mecha, shots)


def _move(battle: Battle, mecha: Mecha, pool: Pool, by: int) -> None:
    before, cap = mecha.left(pool), mecha.cap(pool)
    mecha.set_left(pool, max(0, min(before + by, cap)))
    battle.report.pool(mecha.unit, pool.label, before, mecha.left(pool), cap, words="")
