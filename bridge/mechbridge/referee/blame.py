"""Tells a ruleset's failures from the referee's own."""

from typing import Any

from mechbridge.referee.ports import JournalError
from mechbridge.rules import Refusal, Ruleset


class RulesetFailure(Exception):
    """A ruleset's own code raised."""

    def __init__(self, ruleset: str, cause: Exception) -> None:
        self.what = f"The ruleset {ruleset}"
        self.cause = cause


class blaming:
    """Whatever goes wrong within is this ruleset's failure."""

    def __init__(self, ruleset: Ruleset[Any]) -> None:
        self._ruleset = ruleset

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, Refusal | JournalError):
            raise RulesetFailure(self._ruleset.id, error) from error
