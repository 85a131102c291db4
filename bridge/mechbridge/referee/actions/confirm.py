"""When the GM is asked before an action lands."""

from mechbridge.rules import Harm
from mechbridge.rules.resolution import Stakes


def needs_gm(confirm: str, stakes: Stakes) -> bool:
    if confirm in ("never", "always"):
        return confirm == "always"
    threshold = Harm.DOWN if confirm == "grave" else Harm.HURT
    return bool(stakes.alarms) or stakes.harm_to_players >= threshold
