"""Chassis with a rule of their own."""

from dataclasses import dataclass
from functools import lru_cache

from mechbridge.rules import fold

from .sheet import Sheet


@dataclass(frozen=True, slots=True)
class Chassis:
    heavily_armoured: bool = False
    """A 20 against it is an ordinary hit."""
    nailed_it: int = 2
    """What its own 20 multiplies damage by."""
    close_bonus: int = 0
    """SP added at Close range, before other modifiers."""
    armour: int = 0
    reinforced: bool = False
    """It has its own Critical Damage table."""
    most_heat: int | None = None
    """From any one source."""
    shield_per_ep: int = 0
    when_attacking: str = ""
    when_hit: str = ""
    when_critical: str = ""


_BIO_TABLE = "the Bio-Chassis damage table"
_STABILISERS = "the Ravager's stabilisers, if they are deployed"
CHASSIS = {
    "aegis": Chassis(shield_per_ep=3),
    "brawler": Chassis(close_bonus=2),
    "colossus": Chassis(heavily_armoured=True, nailed_it=4),
    "jackhammer": Chassis(reinforced=True),
    "leviathan": Chassis(heavily_armoured=True, nailed_it=4),
    "mirrorball": Chassis(when_hit="the Mirrorball's Shield Dome, if it is raised"),
    "thresher": Chassis(heavily_armoured=True),
    "vorpal": Chassis(most_heat=1),
    "impaler": Chassis(armour=1),
    "ravager": Chassis(when_attacking=_STABILISERS, when_hit=_STABILISERS),
    "paladin": Chassis(when_attacking="the Paladin's Energy Smite, if it was used"),
    "blackdragon": Chassis(when_attacking="the Black Dragon's Excoriate, if it was used"),
    "cerberus": Chassis(when_hit="the Cerberus's heads, which are damaged apart from its chassis"),
    "trooper": Chassis(when_critical="the Trooper's re-roll"),
    "fleshripper": Chassis(when_hit="the Fleshripper's carapace", when_critical=_BIO_TABLE),
    "stormterror": Chassis(when_critical=_BIO_TABLE),
    "cranium": Chassis(when_critical=_BIO_TABLE),
    "scuttler": Chassis(when_critical=_BIO_TABLE),
}
_ORDINARY = Chassis()


def chassis_of(sheet: Sheet) -> Chassis:
    return _named(sheet.chassis.name) if sheet.chassis else _ORDINARY


@lru_cache(maxsize=512)
def _named(name: str) -> Chassis:
    """By any word of the name, since tables add a pattern or a nickname to it."""
    keys = [fold(name), *map(fold, name.replace("-", " ").split())]
    return next((CHASSIS[key] for key in keys if key in CHASSIS), _ORDINARY)
