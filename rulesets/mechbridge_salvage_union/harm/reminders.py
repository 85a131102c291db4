"""What bears on a hit but is left to the GM. It is named on their card, so that it is never just ignored."""

from collections.abc import Iterable, Iterator, Mapping

from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.sheet import Sheet

OF_WEAPON = {
    "cacblaser": "+5 SP for each turn running on one target",
    "m2xmauler": "2 SP to a second target at Close",
    "shotgun": "2 HP to a second target at Close",
    "teslacoils": "4, 3 and 2 SP to three targets",
    "grapplingharpoon": "the target is tethered",
    "blindingbluelaserrifle": "it can Blind",
    "n15fatboy": "its blast and fallout",
    "napalmshotgun": "2 SP and Burn (2) to a second target at Close",
    "biorifle": "an injury of the attacker's choosing",
    "edgalpha": "it drains 2 EP to the attacker",
    "supersonicscreecher": "2 SP to everyone aboard",
    "epoxygun": "it stops a mech from cooling",
}
OF_ATTACKER = {
    "pinpointtargeter": "if used, a chosen part is Damaged",
    "advtargetingarray": "if used, a chosen part is Damaged",
    "offensiveprotocols": "if used, add the weapon's Tech Level",
    "stabilisinglocomotionsystem": "+2 SP on the first attack while stabilised",
    "weaponlink": "linked weapons fire too",
    "advweaponlink": "linked weapons fire too",
}
OF_PILOT = {
    "snipe": "if used, double damage",
    "charge": "if used, add the weapon's Tech Level",
    "steelpact": "if used, a second die and more damage",
    "valiantspeech": "if given, a 19 is Nailed It",
}
OF_PILOT_IN_MELEE = {"bionicendoskeleton": "Melee attacks deal SP in place of HP"}
OF_ATTACKER_ON_A_MISS = {
    "laserguidance": "if used, the attack hits",
    "targetpainter": "missiles hit a painted target",
}
OF_TARGET = {
    "shielddome": "if raised, it takes the damage first",
    "stabilisinglocomotionsystem": "2 SP less while stabilised",
    "evasionprotocols": "it may try to evade",
    "teslacoils": "if its field is up",
    "electromagnetichardening": "immune to Ion",
}
OF_CRITICAL = {"meldregenerator": "its Nanite Reconstruction table"}
OF_LOST_PART = {"compositearmour": "5 less maximum SP", "heatsink": "less Heat Capacity"}
OF_FALLEN = {"meldsplitter": "it splits into two Nanoids", "tyrant": "it regains 10 SP a turn, even at 0"}


def fitted(sheet: Sheet, table: Mapping[str, str]) -> Iterator[str]:
    return (f"{part} ({table[part.key]})" for part in sheet.parts if part.key in table and part.intact)


def remind(fight: Fight, things: Iterable[str]) -> None:
    if named := [thing for thing in dict.fromkeys(things) if thing]:
        fight.report.note(f"Not automated: {'; '.join(named)}.", gm_only=True)
