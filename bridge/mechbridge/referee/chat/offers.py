"""The buttons on a card, each with the command that does the same."""

import re
from collections import Counter
from collections.abc import Iterable

from mechbridge.cards import Button, Offer
from mechbridge.rules import Line, Option
from mechbridge.rules.resolution import Resolution
from mechbridge.rules.steps import Taken

MOST_STEPS_SHOWN = 60
_WORD = re.compile("[a-z]{1,10}|[0-9]{1,3}")


def button(label: str, action: str, command: str = "", who: str = "gm", **data: str) -> Button:
    return Button(label, {"action": action, "who": who, **data}, command)


EDIT = button("Edit…", "edit")
APPLIED_BUTTONS = (EDIT, button("Undo", "undo"))
ENDED_BUTTONS = (button("Redo", "redo"),)
QUEUED_BUTTONS = (button("Cancel", "cancel"),)


def command_line(command: str, text: str) -> Line:
    return Line("command", text, data={"command": command})


def decision(number: int, *, can_approve: bool = True, can_edit: bool = True) -> Offer:
    approve = [button("Approve", "approve", f"!approve {number}")] if can_approve else []
    edit = [EDIT] if can_edit else []
    return Offer("Your call", [*approve, *edit, button("Cancel", "cancel", f"!cancel {number}")])


def choice(number: int, taken: Taken, *, for_players: bool = False) -> Offer:
    """A button for each option but the one in force."""
    verb, who = ("choose", " ".join(taken.players)) if for_players else ("rule", "gm")
    buttons = [
        button(
            option.name,
            "rule",
            f"!{verb} {number} {taken.key}={_typed(taken, option, place)}",
            who,
            key=taken.key,
            value=option.id,
        )
        for place, option in enumerate(taken.options, 1)
        if option.id != taken.value or taken.kind == "pick"
    ]
    if taken.kind == "pick":
        at_random = f"!rule {number} {taken.key}=random"
        buttons.append(button("At random", "rule", at_random, key=taken.key, value=""))
    return Offer(taken.label, buttons)


def _typed(taken: Taken, option: Option, place: int) -> str:
    """A word where the option has one, and its number where it has only an id."""
    return option.id if taken.kind == "choice" and _WORD.fullmatch(option.id) else str(place)


def question(number: int, taken: Taken) -> Offer:
    if taken.options:
        return choice(number, taken)
    return Offer(
        f"{taken.label}: how much?", [button("Set…", "edit")], f"!rule {number} {taken.key}=<number>"
    )


def own_roll(number: int, taken: Taken) -> Offer:
    return Offer(taken.label, [button("Roll the die", "roll", f"!roll {number}", " ".join(taken.players))])


def gm_choices(number: int, resolution: Resolution) -> list[Offer]:
    """What the rules leave to the GM and ask to have offered."""
    return [choice(number, taken) for taken in resolution.steps if is_gm_choice(taken)]


def is_gm_choice(taken: Taken) -> bool:
    return taken.offered and taken.value is not None and not taken.pin and not taken.owner


def picks(number: int, resolution: Resolution) -> list[Offer]:
    open_picks = [taken for taken in resolution.steps if taken.kind == "pick" and len(taken.options) > 1]
    return [choice(number, taken) for taken in open_picks[:3]]


def overrides(number: int, steps: Iterable[Taken]) -> list[Offer]:
    """One entry for each step, whose buttons show the result before anything lands.

    Where there are too many for a card, those that come up over and over make room for the rare ones.
    """
    settled = [taken for taken in steps if taken.value is not None]
    times = Counter(_name(taken) for taken in settled)
    kept = {taken.key for taken in sorted(settled, key=lambda each: times[_name(each)])[:MOST_STEPS_SHOWN]}
    shown = [_override(number, taken) for taken in settled if taken.key in kept]
    left_out = len(settled) - len(shown)
    return [*shown, Offer(f"{left_out} more steps", [EDIT])] if left_out else shown


def _name(taken: Taken) -> str:
    return re.split("[.@]", taken.key.rpartition("/")[2])[0]


def _override(number: int, taken: Taken) -> Offer:
    label, rule = f"{taken.label}: {taken.shown}", f"!rule {number} {taken.key}="
    if taken.kind == "roll":
        return Offer(label, [button("Reroll", "rule", reroll=taken.key, hold="")], f"{rule}{taken.value}")
    if taken.kind == "amount":
        scales = [("Halve", "half"), ("Double", "double")]
        buttons = [button(name, "rule", key=taken.key, value=value, hold="") for name, value in scales]
        return Offer(label, buttons, f"{rule}{taken.value}")
    return Offer(label, command=f"{rule}{taken.shown}")
