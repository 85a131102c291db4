"""The optional rules, and each place where the rules page leaves room for more than one reading."""

from typing import Literal

from pydantic import Field

from mechbridge.rules import Strict
from mechbridge.rules.geometry import Diagonals


class Settings(Strict):
    knockback: bool = Field(
        False,
        title="Knockback and knockdown",
        description="The optional rule: Effect can push a token away from the shooter, and knock it prone.",
    )
    facing: bool = Field(
        True,
        title="Tokens have a facing",
        description="A target's facing decides the arc, and a token that was never turned faces "
        "south (down the screen). Switch this off if your table does not turn its tokens, or every attack "
        "from the north will strike the Back. When it is off, every attack is Front.",
        json_schema_extra={"ask": "Does your table turn its tokens to show which way they face?"},
    )
    front_arc: Literal["wide", "narrow"] = Field(
        "wide",
        title="Width of the Front arc",
        description="wide: three hexsides, or 90 degrees either way. narrow: one hexside, like the Back.",
    )
    players_choose_arc: bool = Field(
        False,
        title="Players may choose the arc",
        description="Otherwise they see the arc that the map gives, and only a GM can name another.",
    )
    open_dice: bool = Field(
        True,
        title="Open dice",
        description="In every d10 − d10 roll, a die that shows 10 is rolled again and added.",
    )
    location_dice: Literal["d8+d10", "2d9", "3d6"] = Field(
        "d8+d10",
        title="Hit location dice",
        description="d8+d10 and 2d9 cover the table evenly from left to right. 3d6 favours the right side.",
    )
    crit_difficulty: Literal["effect", "five_per_hit", "hits_taken"] = Field(
        "effect",
        title="Crit check difficulty",
        description="effect: the attack's Effect. five_per_hit: 5 for each Hit in the attack. "
        "hits_taken: all the Hits that the mecha has taken so far.",
    )
    bare_hit_difficulty: int = Field(
        5,
        ge=0,
        le=99,
        title="Crit check difficulty without Effect",
        description="For Hits dealt directly, by a blast or by the GM, where there is no Effect.",
    )
    crit_takes: Literal["schtick", "system"] = Field(
        "schtick",
        title="A failed Crit check costs",
        description="schtick: one schtick, and a system works until it has none. system: all of it at once.",
    )
    excess_hits: bool = Field(
        True,
        title="Hits beyond Structure count",
        description="They call for Crit checks and make the powerplant roll harder. Otherwise they are lost.",
    )
    powerplant_actions: Literal["mecha_actions", "shot_count"] = Field(
        "mecha_actions",
        title="Actions in the powerplant roll",
        description="mecha_actions: the attribute. shot_count: the pilot's Shot Count with Mecha Actions "
        "added, which makes explosions far more likely.",
    )
    scaled_blasts: bool = Field(
        True,
        title="Blasts have the wreck's scale",
        description="A mecha's blast deals 10 more Damage to Powered Armor, and 20 more to a human.",
    )
    chain_reactions: bool = Field(
        True,
        title="Chain reactions",
        description="A mecha that a blast breaks down rolls for its own powerplant.",
    )
    knockback_rounding: Literal["down", "up"] = Field(
        "down",
        title="Rounding of knockback",
        description="down: a hex for each full 5 points failed by. up: any failure moves at least a hex.",
    )
    soak_collisions: bool = Field(
        True,
        title="Collisions are soaked",
        description="Structure and Armor reduce a collision's Damage. Otherwise each hex left is a Hit.",
    )
    diagonals: Diagonals = Field(
        "equidistant",
        title="Diagonals on square grids",
        description="What a diagonal step counts for in blasts and knockback. equidistant: 1. "
        "alternating: 1, then 2. exact: 1.41. rectilinear: 2.",
    )
    bar: str = Field(
        "system.health",
        pattern=r"^([\w-]+(\.[\w-]+)*)?$",
        title="Token bar",
        description="The actor's field, with a value and a max, that shows Structure minus Hits. "
        "Empty leaves every bar alone.",
    )
