"""Everything that can be asked of this ruleset."""

from mechbridge.rules import Action

from .attack import AttackOptions, attack, death_blow

ACTIONS = (
    Action(
        "attack",
        attack,
        "Attack with a weapon, or unarmed",
        "!attack Red Laser at Rustbucket",
        subject="weapon",
        options=AttackOptions,
    ),
    Action("death_blow", death_blow, "Finish off a helpless target", "!death blow Rustbucket", targets="one"),
)
