"""The table of questions, and what they all have in common: who may ask, and the reply."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from mechbridge.referee.contract import IMPORT, Payload, ScenePayload
from mechbridge.referee.journal.record import Origin
from mechbridge.referee.long_work import Task
from mechbridge.referee.questions import (
    foreseeing,
    helping,
    house_rules,
    inspecting,
    menus,
    pending,
    recapping,
    tools,
)
from mechbridge.referee.services import Services
from mechbridge.world import Document


@dataclass(frozen=True, slots=True)
class Question:
    """`answer` gives the reply's data, if it has any, or a task that will.

    With a `deed`, only a GM may ask. Unless it `has_effect`, a retry is answered afresh.
    """

    payload: type[Payload]
    answer: Callable[[Services, Origin, Any], Awaitable[Document | Task | None]]
    deed: str = ""
    has_effect: Callable[[Any], bool] = lambda payload: False


QUESTIONS = {
    "ping": Question(Payload, helping.ping),
    "help": Question(ScenePayload, helping.commands, has_effect=lambda _: True),
    "menu": Question(ScenePayload, menus.menu),
    "sheet": Question(menus.SheetPayload, menus.sheet, has_effect=lambda asked: asked.value is not None),
    "pending": Question(pending.PendingPayload, pending.listing, has_effect=lambda asked: not asked.quiet),
    "odds": Question(foreseeing.OddsPayload, foreseeing.attack_odds),
    "recap": Question(ScenePayload, recapping.recap),
    "forecast": Question(foreseeing.ForecastPayload, foreseeing.forecast, "ask for a forecast"),
    "cancel-forecast": Question(Payload, foreseeing.stop_forecast, "stop a forecast", lambda _: True),
    "inspect": Question(inspecting.InspectPayload, inspecting.inspect, "look inside an action"),
    "settings": Question(
        house_rules.SettingsPayload,
        house_rules.show_or_change,
        "see or change the settings",
        lambda asked: bool(asked.values),
    ),
    "check-sheets": Question(Payload, tools.check_sheets, "check the sheets"),
    "read-log": Question(tools.LogPayload, tools.read_log, "read the log"),
    "export-file": Question(tools.ExportPayload, tools.export_file, "export units"),
    IMPORT: Question(tools.ImportPayload, tools.import_file, "import a file"),
}


async def answer(services: Services, origin: Origin, payload: Payload) -> None:
    question = QUESTIONS[payload.action]
    if question.deed:
        services.people.require_gm(origin.sender, question.deed)
    data = await question.answer(services, origin, payload)
    if isinstance(data, Task):
        services.long_work.begin(origin, data)
    elif not services.journal.answer_to(origin):  # A sheet that is saved is answered by its delivery.
        services.chat.reply(origin, "ready", **({"data": data} if data else {}))
