import re
from pathlib import Path

from mechbridge.referee.intake import backlog, command, requests, throttle
from mechbridge.rules import dice, steps
from mechbridge_mecha import battle, powerplant
from mechbridge_salvage_union import weapons

PAGE = Path(__file__).parents[2] / "docs" / "guarantees.md"


def test_the_page_states_each_limit_as_the_source_has_it():
    section = PAGE.read_text(encoding="utf-8").partition("\n## Limits\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| ([^|]+) \| ([\d,]+) \|", section, re.MULTILINE)
    assert {name: int(figure.replace(",", "")) for name, figure in rows} == {
        "Bytes in a request": requests.MOST_BYTES,
        "Characters in a request's `id`": requests.MOST_ID,
        "Targets of one action": requests.MOST_TARGETS,
        "Characters in a typed command": command.MOST_LETTERS,
        "Requests a second from one player": throttle.PER_SECOND,
        "Requests from one player in a burst": throttle.BURST,
        "Dice in a formula": dice.MOST_DICE,
        "Faces on a die": dice.MOST_FACES,
        "Steps in one action": steps.MOST_STEPS,
        "Shots in a Salvage Union attack": weapons.MOST_SHOTS,
        "Powerplant rolls in a Mecha! chain": powerplant.MOST_ROLLS,
        "Steps of a Mecha! action in full detail": battle.MOST_DETAIL,
        "Missed commands that are offered": backlog.MOST_OFFERED,
    }
