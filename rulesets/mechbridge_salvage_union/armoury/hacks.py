"""Hacks and other attacks that roll on a table of their own, and what guards against them."""

from collections.abc import Callable

from mechbridge.rules import Table
from mechbridge_salvage_union.costs import bill_for, pay, why_unpayable
from mechbridge_salvage_union.harm.conditions import inflict
from mechbridge_salvage_union.harm.critical import break_part, wreck
from mechbridge_salvage_union.harm.damage import lose_points
from mechbridge_salvage_union.harm.heat import overload
from mechbridge_salvage_union.harm.injury import critical_injury
from mechbridge_salvage_union.moments import Source, pilot_aboard
from mechbridge_salvage_union.registry import CREATURE, MACHINE, MECH, Cost, Rule, Use, section
from mechbridge_salvage_union.sheets.lasting import Mark
from mechbridge_salvage_union.sheets.parts import DAMAGED, DESTROYED
from mechbridge_salvage_union.sheets.sheet import Sheet
from mechbridge_salvage_union.sheets.sides import are_allies, neighbours
from mechbridge_salvage_union.sheets.states import is_dead, why_helpless
from mechbridge_salvage_union.steps import OPTION, REACTION, SHIELD
from mechbridge_salvage_union.using import Using

from . import conditions
from .effects import break_chosen, chosen_part, roll_on, switch_off

enter = section("Hacks")
HACKING = ("hacking",)
_FAILS = ("Failure", "Nothing happens.")


def _guards(
    cost: Cost, texts: dict[int, str], then: Callable[[Using, Source, int], None] | None = None
) -> Callable[[Using, Source, Sheet], bool]:
    """It stops the hack on a 6 or more. `texts` add to the results that start at each roll."""

    def block(using: Using, source: Source, target: Sheet) -> bool:
        fight, bill = using.fight, bill_for(source, cost, source.name)
        if why_unpayable(bill, on_its_turn=False) or why_helpless(source.holder):
            return False
        options = {
            "none": "No reaction",
            source.id: f"{source} ({bill.price})" if bill.price else source.name,
        }
        label, by = f"{source.holder} guards {target}", source.holder.player
        if source.holder is target:
            label = f"Reaction of {target}"
        chosen = fight.steps.choose(
            REACTION,
            "none",
            options=options,
            by=by,
            offer=True,
            label=label,
            paid_from={source.id: bill.reserve},
        )
        if chosen == "none":
            return False
        roll = fight.steps.roll(SHIELD, label=source.name)
        text = next((text for low, text in texts.items() if roll >= low), "")
        name = "Blocked" if roll > 5 else "Not stopped"
        fight.report.outcome(name, text, "good" if roll > 5 else "harm", roll=roll, table=source.name)
        pay(fight, bill)
        if then:
            then(using, source, roll)
        return roll > 5

    return block


def _firewall(using: Using, source: Source, roll: int) -> None:
    if roll == 20:
        allies = [each for each in neighbours(source.holder, 2) if are_allies(each, source.holder)]
        for mech in (source.holder, *(each for each in allies if each.is_machine)):
            inflict(using.fight, mech, conditions.FIREWALLED)
    elif roll == 1 and source.part:
        break_part(using.fight, source.holder, source.part, DAMAGED)


enter(
    Rule(
        "Firewall",
        "For 2 EP, stops a hack on its mech, or on an ally within Medium range, on a 6 or more.",
        hacked=_guards(Cost(2), {11: "", 6: "A Tough Choice is owed."}, _firewall),
    )
)
_ANSWERS = {
    20: "They may hack back for free.",
    11: "They may hack back.",
    2: "",
    1: "The hacker may hack again.",
}
enter(
    Rule(
        "Counter-Hacking",
        "For 1 AP, stops a hack on the pilot's mech, or on an ally within Medium range, on a 6 or more.",
        aboard=True,
        hacked=_guards(Cost(1), _ANSWERS),
    )
)


def _overload(using: Using) -> None:
    if using.target.condition:
        using.report.note(f"The reactor of {using.target} is not running.")
    else:
        overload(using.fight, using.target, less=using.x)


enter(
    Rule(
        "Reactor Overload",
        "For 2 EP, a mech rolls Reactor Overload.",
        tags=HACKING,
        uses=(Use(_overload, Cost(2), "foe", MECH),),
    )
)
enter(
    Rule(
        "Pop Goes The Weasel",
        "A mech rolls Reactor Overload, less 1 for each EP spent.",
        tags=HACKING,
        uses=(Use(_overload, Cost("X"), "foe", MECH, asks_x="the EP to spend"),),
    )
)

_SCRAMBLER = Table(
    {
        20: ("Berserk", "It fires every weapon at a random ally, and then can do nothing."),
        (11, 19): ("Confused", "It fires a random weapon at a random ally."),
        (6, 10): ("Glitch", "A random System that is no weapon goes off, with a Tough Choice."),
        (2, 5): ("Twitch", "A random Module goes off, with a Tough Choice."),
        1: ("Haywire", "It lurches one range band, and falls."),
    }
)


def _scramble(using: Using) -> None:
    for target in using.each():
        result = roll_on(using, _SCRAMBLER)
        if result == "Haywire":
            inflict(using.fight, target, conditions.PRONE)


enter(
    Rule(
        "Mech Scrambler",
        "For 2 EP each, mechs roll on its table. The GM makes any attack that it forces.",
        tags=HACKING,
        uses=(Use(_scramble, Cost(2, each=True), "foes", MECH),),
    )
)

_TONGUE = Table(
    {
        20: ("Three caught", ""),
        (11, 19): ("Two caught", ""),
        (6, 10): ("One caught", ""),
        (2, 5): _FAILS,
        1: ("Backfire", "It turns on its own mech."),
    }
)


def _lick(using: Using) -> None:
    result = roll_on(using, _TONGUE)
    caught = using.targets[: {"Three caught": 3, "Two caught": 2, "One caught": 1}.get(result, 0)]
    for target in [using.user] if result == "Backfire" else caught:
        inflict(using.fight, target, conditions.IMMOBILE)


enter(
    Rule(
        "Aardvarks Tongue",
        "For 4 EP, up to three mechs are Immobile, in the order targeted.",
        tags=HACKING,
        uses=(Use(_lick, Cost(4), "foes", MECH),),
    )
)

_DENIAL = Table(
    {
        20: ("Flooded", ""),
        (11, 19): ("Stalled", ""),
        (6, 10): ("Slowed", "On its next turn each may move or act, but not both."),
        (2, 5): _FAILS,
        1: ("Backfire", "Every mech at Close range shuts down, the hacker's too."),
    }
)


def _flood(using: Using) -> None:
    fight, result = using.fight, roll_on(using, _DENIAL)
    if result == "Backfire":
        using.targets = []
        for mech in (each for each in (using.user, *using.caught()) if each.is_mech):
            switch_off(fight, mech, "minutes")
    for target in using.targets if result in ("Flooded", "Stalled") else ():
        switch_off(fight, target, "minutes" if result == "Flooded" else "turn")


enter(
    Rule(
        "Denial of Service Attack",
        "For 1 AP each, machines shut down on an 11 or more.",
        aboard=True,
        tags=HACKING,
        uses=(Use(_flood, Cost(1, each=True), "foes", MACHINE),),
    )
)

_HACKER = Table(
    {
        20: ("Burnt out", ""),
        (11, 19): ("Broken", ""),
        (6, 10): ("Disabled", ""),
        (2, 5): _FAILS,
        1: ("Locked out", ""),
    }
)


def _hack_part(using: Using) -> None:
    fight, target, named, result = using.fight, using.target, using.options.part, roll_on(using, _HACKER)
    if result in ("Burnt out", "Broken"):
        break_chosen(fight, target, named, DESTROYED if result == "Burnt out" else DAMAGED)
    elif result == "Disabled" and (part := chosen_part(fight, target, named, DAMAGED)):
        inflict(fight, target, conditions.OFFLINE, Mark("turn ends", about=part.id), what=part.name)
    elif result == "Locked out":
        inflict(fight, target, conditions.FIREWALLED)


enter(
    Rule(
        "System and Software Hacker",
        "For 2 AP, the `part` named is Offline on 6-10, Damaged on 11-19 and Destroyed on a 20.",
        aboard=True,
        tags=HACKING,
        aims=True,
        uses=(Use(_hack_part, Cost(2), "foe", MACHINE),),
    )
)

_WORM = Table(
    {
        20: ("Crippled", "Each chassis is Damaged."),
        (11, 19): ("Ravaged", "Each loses a System and a Module."),
        (6, 10): ("Bitten", "Each loses a part."),
        (2, 5): ("Nibbled", "The first loses a part."),
        1: _FAILS,
    }
)


def _burrow(using: Using) -> None:
    fight, result = using.fight, roll_on(using, _WORM)
    for target in using.each({"Nibbled": using.targets[:1], "Failure": []}.get(result, using.targets)):
        if result == "Crippled":
            wreck(fight, target, DAMAGED)
        elif result == "Ravaged":
            for kind in ("system", "module"):
                with fight.steps.scope(kind):
                    break_chosen(fight, target, None, DAMAGED, kind)
        else:
            break_chosen(fight, target, using.options.part, DAMAGED)


enter(
    Rule(
        "Worm",
        "For 1 AP each, mechs have parts Damaged, or on a 20 their chassis.",
        aboard=True,
        tags=HACKING,
        uses=(Use(_burrow, Cost(1, each=True), "foes", MECH),),
    )
)

_SCREECH = Table(
    {
        20: ("Ruptured", "All who hear it drop."),
        (11, 19): ("Stunned", ""),
        (6, 10): ("Reeling", "Each is either Stunned or Vulnerable."),
        (2, 5): _FAILS,
        1: ("Feedback", "It fills its own cockpit."),
    }
)


def _screech(using: Using) -> None:
    fight, result = using.fight, roll_on(using, _SCREECH)
    if result == "Feedback" and (pilot := pilot_aboard(using.user)) and not is_dead(pilot):
        critical_injury(fight, pilot)
    mark = Mark("turn ends", clock=using.user.unit.uuid)
    for target in using.each([each for each in using.targets if each.health.value]):
        suffers = {"stun", "vulnerable"} if result == "Stunned" else set()
        if result == "Reeling":
            options = {"vulnerable": "Be Vulnerable", "stun": "Be Stunned"}
            suffers = {
                fight.steps.choose(OPTION, "vulnerable", options=options, by=target.player, offer=True)
            }
        elif result == "Ruptured":
            lose_points(fight, target, target.health.value)
        for lasting in (each for each in (conditions.STUNNED, conditions.VULNERABLE) if each.id in suffers):
            inflict(fight, target, lasting, mark)


enter(
    Rule(
        "Sonic Screecher",
        "For 2 EP, creatures are Stunned or Vulnerable, or on a 20 drop to 0 HP.",
        uses=(Use(_screech, Cost(2), "foes", CREATURE),),
    )
)

_DISTORTER = Table(
    {
        20: ("Remade", "It becomes any part of its Tech Level that you choose."),
        (11, 19): ("Changed", "It becomes a random part of its Tech Level."),
        (6, 10): ("Degraded", "It becomes any Tech 1 part that you choose."),
        (2, 5): ("Mangled", ""),
        1: ("Awakened", "It becomes a hostile Meld Nanoid."),
    }
)


def _distort(using: Using) -> None:
    if roll_on(using, _DISTORTER) in ("Mangled", "Awakened"):
        break_chosen(using.fight, using.target, using.options.part, DESTROYED)
    else:
        using.report.note(
            "If it no longer fits, it falls off Damaged, and deals 1 SP for each slot too many."
        )


enter(
    Rule(
        "Meld Distorter",
        "For 3 EP, rolls for the `part` named. One that changes is swapped on the sheet by hand.",
        aims=True,
        uses=(Use(_distort, Cost(3), "foe", MACHINE),),
    )
)


def _replicates(kind: str) -> Callable[[Using], None]:
    def effect(using: Using) -> None:
        break_chosen(using.fight, using.target, using.options.part, DESTROYED, kind)
        using.report.note(f"The {using.name} is now a copy of it. Put that on the sheet until Downtime.")

    return effect


for _kind, _ep in (("System", 4), ("Module", 3)):
    enter(
        Rule(
            f"Meld {_kind} Replicator",
            f"For {_ep} EP, the {_kind} named as `part` is Destroyed. Its copy is put on the sheet by hand.",
            aims=True,
            uses=(Use(_replicates(_kind.lower()), Cost(_ep), "anyone", MACHINE),),
        )
    )
