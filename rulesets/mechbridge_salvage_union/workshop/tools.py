"""Repair tools and abilities, who holds them, and what they cost."""

from dataclasses import dataclass

from mechbridge.rules import Refusal, find, fold, matches
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.crew import at_the_controls
from mechbridge_salvage_union.sheets.parts import Part
from mechbridge_salvage_union.sheets.sheet import CRAWLER, Pool, Sheet
from mechbridge_salvage_union.sheets.states import move, require_able
from mechbridge_salvage_union.weapons import why_broken

PATCH_COST, PART_COST, CHASSIS_COST = 2, 2, 4
MENDER_BONUS = 4


@dataclass(frozen=True, slots=True)
class Rating:
    """It repairs up to `tech_level`, and its Patch restores `patch` SP."""

    tech_level: int
    patch: int
    own_parts_only: bool = False

    def reaches(self, tech_level: int | None) -> bool:
        """The best tools repair anything, Bio and Nanite technology included."""
        return self.tech_level == 6 or (tech_level is not None and tech_level <= self.tech_level)


RATINGS = {
    "rivetinggun": Rating(1, 4),
    "weldinglaser": Rating(2, 5),
    "fabricationarm": Rating(3, 6),
    "advfabricationarm": Rating(4, 7),
    "naniterepairarm": Rating(6, 10),
    "autorepairdroid": Rating(4, 6, own_parts_only=True),
    "handheldrivetinggun": Rating(1, 2),
    "portablearcwelder": Rating(2, 3),
    "handheldepoxycanister": Rating(3, 4),
    "advepoxyapplicator": Rating(4, 5),
    "miniaturisedrepairarm": Rating(5, 6),
    "naniterepairinjector": Rating(6, 8),
}


@dataclass(frozen=True, slots=True)
class Tool:
    """A System is paid for in its mech's EP, and equipment or an ability in its pilot's AP."""

    part: Part
    holder: Sheet

    def __str__(self) -> str:
        return self.name

    @property
    def id(self) -> str:
        return self.part.id

    @property
    def name(self) -> str:
        return self.part.name

    @property
    def rating(self) -> Rating:
        return RATINGS[self.part.key]

    @property
    def power(self) -> Pool | None:
        return self.holder.ep or self.holder.ap

    def why_unusable(self, cost: int) -> str:
        power = self.power
        if self.part.intact and power and power.value < cost:
            return f"{self} costs {cost} {power.label}, and {self.holder} has {power.value}."
        return why_broken(self.part)

    def pay(self, fight: Fight, cost: int) -> None:
        require_able(fight, self.holder)
        if reason := self.why_unusable(cost):
            fight.forbid(reason)
        if power := self.power:
            move(fight, power, power.value - cost)


def crew_of(sheet: Sheet) -> list[Sheet]:
    """The unit, and the pilot aboard if it is a mech."""
    pilot = at_the_controls(sheet) if sheet.is_mech else None
    return [sheet, pilot] if pilot else [sheet]


def tools_of(worker: Sheet) -> list[Tool]:
    return [Tool(part, each) for each in crew_of(worker) for part in each.parts if part.key in RATINGS]


def find_tool(worker: Sheet, text: str) -> Tool:
    tools = tools_of(worker)
    found = matches(text, tools)
    if len({fold(tool.name) for tool in found}) == 1:
        return min(found, key=lambda tool: tool.part.condition)
    if not found and (others := matches(text, worker.parts)):
        raise Refusal(
            f"{others[0]} is not a repair tool that mechbridge knows. A GM can use !restore.", "invalid"
        )
    return find(text, tools, "repair tool")


def ability_of(worker: Sheet, key: str) -> Tool | None:
    return next((Tool(part, each) for each in crew_of(worker) if (part := each.working(key))), None)


def mender_bonus(worker: Sheet) -> int:
    return MENDER_BONUS if ability_of(worker, "mender") else 0


def require_rigging(fight: Fight, worker: Sheet) -> None:
    require_able(fight, worker)
    parts = (part for each in crew_of(worker) for part in each.parts)
    if fight.settings.needs_rigging and not any(part.intact and "rigging" in part.traits for part in parts):
        fight.forbid(f"That needs the Rigging trait, and {worker} has no working item with it.")


def union_crawler(fight: Fight) -> Sheet | None:
    """The players' crawler, or else the world's only one."""
    crawlers = fight.board.actors(CRAWLER, player_owned=True) or fight.board.actors(CRAWLER)
    return Sheet(crawlers[0], fight.settings) if len(crawlers) == 1 else None


def crawler_tech_level(fight: Fight, given: int | None) -> int:
    crawler = None if given else union_crawler(fight)
    level = given or (crawler and crawler.tech_level)
    if not level:
        cause = (
            "The Union Crawler has no Tech Level" if crawler else "There is no single Union Crawler to go by"
        )
        raise Refusal(f"{cause}. A GM can give the level, as tech_level=2.", "invalid")
    return level
