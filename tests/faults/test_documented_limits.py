import re
from pathlib import Path

from mechbridge.referee import contract, jobs
from mechbridge.referee.actions import amending
from mechbridge.referee.chat import offers
from mechbridge.referee.commands import splitting
from mechbridge.referee.intake import backlog, throttle
from mechbridge.referee.journal import turns
from mechbridge.rules import dice, steps
from mechbridge_mecha import battle, powerplant
from mechbridge_salvage_union import weapons

PAGE = Path(__file__).parents[2] / "docs" / "guarantees.md"


def test_the_page_states_each_limit_as_the_source_has_it():
    section = PAGE.read_text(encoding="utf-8").partition("\n## Limits\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| ([^|]+) \| ([\d,]+) \|", section, re.MULTILINE)
    assert {name: int(figure.replace(",", "")) for name, figure in rows} == {
        "Bytes in a request": contract.MOST_BYTES,
        "Characters in a request's `id`": contract.MOST_ID,
        "Targets of one action": contract.MOST_TARGETS,
        "Characters in a typed command": splitting.MOST_LETTERS,
        "Requests a second from one player": throttle.PER_SECOND,
        "Requests from one player in a burst": throttle.BURST,
        "Requests from one player that keep their place in the queue": jobs.FAIR_SHARE,
        "Later actions that a replay works through": amending.MOST_REPLAYED,
        "Starts and ends of turns that a replay lets pass again": turns.MOST_KEPT,
        "Steps listed under **Overrule a step**": offers.MOST_STEPS_SHOWN,
        "Dice in a formula": dice.MOST_DICE,
        "Faces on a die": dice.MOST_FACES,
        "Steps in one action": steps.MOST_STEPS,
        "Shots in a Salvage Union attack": weapons.MOST_SHOTS,
        "Powerplant rolls in a Mecha! chain": powerplant.MOST_ROLLS,
        "Steps of a Mecha! action in full detail": battle.MOST_DETAIL,
        "Missed commands that are offered": backlog.MOST_OFFERED,
    }
