"""Says what the referee is and what it can do: `ping` and `!help`."""

from mechbridge import __version__
from mechbridge.cards import Card
from mechbridge.referee.admitting import spoken
from mechbridge.referee.chat.offers import command_line
from mechbridge.referee.contract import Payload, ScenePayload
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.services import Services
from mechbridge.rules import Document, Line

_HINTS = (
    'Your selected token acts. To name another, end the command with "as" and its name.',
    "If you have a target, you need not name it. Whisper a command, and its answer is as private.",
)
_FOR_ALL = {
    "!choose 7 2": "Make a choice that card 7 offers you.",
    "!roll": "Roll your own die while the GM decides.",
    "!pending": "List what is waiting.",
    "!odds Weapon at Name": "See how an attack is likely to go, without making it.",
    "!recap": "Sum up the combat so far, or the last one.",
}
_FOR_GMS = {
    "!approve 7": "Let a waiting action land.",
    "!rule 7 damage=half": 'Set any step, before or after it lands. End with "hold" to see the result first.',
    "!rule 7 target=Name": "Change the target. Likewise weapon=Name.",
    "!reroll 7 attack": "Roll a step again.",
    "!undo 7": "Take an action back; the latest, with no number.",
    "!undo 7 replay": 'Also work out again what followed it. !rule takes "replay" too.',
    "!redo 7": "Make an undone action again, with the same dice.",
    "!cancel 7": "Drop what is waiting.",
    "!forecast": "Play this scene's fight many times over, to see how hard it is.",
    "!forecast cancel": "Stop a forecast.",
    "!set confirm=players": "Change a setting. Alone, it lists them.",
}


async def ping(services: Services, origin: Origin, payload: Payload) -> Document:
    statuses = {status.id: status for each in services.resolver.rulesets.values() for status in each.statuses}
    return {
        "version": __version__,
        "host": "browser" if services.link.is_person else "process",
        "commands": services.commands.names,
        "statuses": [{"id": each.id, "name": each.name, "img": each.icon} for each in statuses.values()],
        **({"waiting": len(services.waiting.actions)} if services.people.is_gm(origin.sender) else {}),
    }


async def commands(services: Services, origin: Origin, payload: ScenePayload) -> None:
    resolver, people, sender = services.resolver, services.people, origin.sender
    board, is_gm = resolver.board(people.scene_for(sender, payload.scene), sender), people.is_gm(sender)
    in_play = {each.id for unit in board.units() for each in resolver.reading([unit])}
    sections = {
        ruleset.title: {
            action.example or f"!{spoken(action.name)}": action.summary
            for action in ruleset.actions
            if is_gm or action.who != "gm"
        }
        for ruleset in resolver.rulesets.values()
        if ruleset.id in in_play or not in_play
    }
    sections["Any game"] = {
        command: text
        for command, text in (_FOR_ALL | _FOR_GMS if is_gm else _FOR_ALL).items()
        if command[1:].partition(" ")[0] not in resolver.action_names
    }
    lines = [
        Line("section", title, children=[command_line(*each) for each in section.items()])
        for title, section in sections.items()
    ]
    hints = [Line("note", text) for text in _HINTS]
    await services.chat.whisper(sender, Card(people.audience(sender), "Commands", [*hints, *lines]))
