"""The whispers that answer `!help` and `!pending`."""

from mechbridge.cards import Card
from mechbridge.referee.actions.judging import readers
from mechbridge.referee.chat.moments import choices_of, roll_of, sees_card
from mechbridge.referee.desk import Desk
from mechbridge.referee.journal.record import Record
from mechbridge.rules import Audience, Line

_FOR_ALL = {
    "!choose 7 2": "Make a choice that card 7 offers you.",
    "!roll": "Roll your own die while the GM decides.",
    "!pending": "List what is waiting.",
}
_FOR_GMS = {
    "!approve 7": "Let a waiting action land.",
    "!rule 7 damage=half": 'Set any step, before or after it lands. End with "hold" to see the result first.',
    "!rule 7 target=Name": "Change the target. Likewise weapon=Name.",
    "!reroll 7 attack": "Roll a step again.",
    "!undo 7": 'Take an action back; the latest, with no number. End with "force" to go past a conflict.',
    "!cancel 7": "Drop what is waiting.",
    "!set confirm=players": "Change a setting. Alone, it lists them.",
}


def help_card(desk: Desk, sender: str | None, scene: str | None) -> Card:
    is_gm, forced = desk.is_gm(sender), desk.settings.own.ruleset
    in_play = {
        each.id
        for unit in desk.board(scene, sender).units()
        for each in readers(desk.rulesets, forced, [unit])
    }
    sections = {
        ruleset.title: {
            action.example or f"!{action.name}": action.summary
            for action in ruleset.actions
            if is_gm or action.who != "gm"
        }
        for ruleset in desk.rulesets.values()
        if ruleset.id in in_play or not in_play
    }
    sections["Any game"] = _FOR_ALL | _FOR_GMS if is_gm else _FOR_ALL
    lines = [
        Line("section", title, children=[_command(*each) for each in commands.items()])
        for title, commands in sections.items()
    ]
    hint = Line("note", "Select your token first. If you have a target, you need not name it.")
    return Card(desk.audience(sender), "Commands", [hint, *lines])


def pending_card(desk: Desk, sender: str | None) -> Card:
    visible = [each for _, each in sorted(desk.waiting.items()) if sees_card(desk, each, sender)]
    lines = [_pending(desk, sender, record) for record in visible]
    audience = Audience.GM if desk.is_gm(sender) else Audience.TABLE
    return Card(audience, "Waiting" if lines else "Nothing is waiting", lines)


def _pending(desk: Desk, user: str | None, record: Record) -> Line:
    number, text = record.number, f"#{record.number} {record.resolution.title}"
    if record.status == "queued":
        return Line("note", f"{text} (behind #{record.behind})")
    if desk.is_gm(user):
        asked = record.question
        return _command(f"!rule {number} {asked.key}=…" if asked else f"!approve {number}", text)
    if roll_of(desk, record, user):
        return _command(f"!roll {number}", text)
    theirs = choices_of(desk, record, user)
    return Line("note", f"{text} ({'you have a choice on its card' if theirs else 'the GM is deciding'})")


def _command(command: str, text: str) -> Line:
    return Line("command", text, data={"command": command})
