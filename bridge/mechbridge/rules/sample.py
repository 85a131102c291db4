"""The fight that a ruleset brings to the practice table."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from .documents import Document


@dataclass(frozen=True, slots=True)
class Sample:
    """`scene` is a Foundry Scene with its `grid`, `tokens`, `walls` and `regions`.

    Give `PLAYER` ownership of the player's actors. `tips` say what to try, and `settings` apply in the demo.
    """

    PLAYER: ClassVar[str] = "practicePlayer00"

    scene: Document
    actors: list[Document]
    tips: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
