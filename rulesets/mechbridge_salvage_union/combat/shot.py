"""An attack in the making. The armoury's entries are handed these, and change them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mechbridge.rules import Choice, Dice, Reserve, Table, Tone
from mechbridge_salvage_union.harm.damage import Blow, Factor
from mechbridge_salvage_union.moments import Source, sources
from mechbridge_salvage_union.settings import Fight
from mechbridge_salvage_union.sheets.notation import Points, Quantity, Trait
from mechbridge_salvage_union.sheets.sheet import Sheet
from mechbridge_salvage_union.steps import DAMAGE_DICE, RANGE, TRAIT_DICE
from mechbridge_salvage_union.weapons import Weapon


@dataclass(frozen=True, slots=True)
class Band:
    result: str
    name: str
    tone: Tone

    @property
    def hits(self) -> bool:
        return self.result == "Hit"


NAILED_IT = Band("Hit", "Nailed It", "good")
SUCCESS = Band("Hit", "Success", "good")
TOUGH_CHOICE = Band("Hit", "Tough Choice", "good")
FAILURE = Band("Miss", "Failure", "plain")
CASCADE_FAILURE = Band("Miss", "Cascade Failure", "harm")
BANDS = Table({20: NAILED_IT, (11, 19): SUCCESS, (6, 10): TOUGH_CHOICE, (2, 5): FAILURE, 1: CASCADE_FAILURE})


@dataclass(slots=True)
class Attack:
    """What the shots of one action share.

    salvo      the Weapon Link or the like that fires them
    part       the name of the target's part that the attacker is aiming for
    victims    who is Close to each target, by its uuid, once that is known
    ruled      the GM's figure for each weapon whose damage cannot be read
    heat       the attacker's, as the card last showed it
    left       each target's uuid, with a condition that an earlier shot has left on it
    reminders  for the GM, who is told each of them once
    """

    fight: Fight
    attacker: Sheet
    salvo: Source | None = None
    part: str | None = None
    x: int = 0
    shots: list["Shot"] = field(default_factory=list)
    victims: dict[str, list[Sheet]] = field(default_factory=dict)
    ruled: dict[str, Blow] = field(default_factory=dict)
    heat: int = 0
    left: set[tuple[str, str]] = field(default_factory=set)
    reminders: list[str] = field(default_factory=list)

    def amount_of(self, trait: Trait | None) -> int:
        if trait is None or not isinstance(trait.amount, Dice):
            return self.fixed(trait.amount if trait else None)
        with self.fight.steps.scope(trait.key):
            return max(self.fight.steps.roll(TRAIT_DICE, dice=trait.amount, label=trait.text), 0)

    def fixed(self, amount: Quantity | None) -> int:
        return amount if isinstance(amount, int) else self.x if amount == "X" else 0


@dataclass(frozen=True, slots=True)
class SecondChance:
    """A re-roll that the attacker may `spend`."""

    name: str
    spend: Callable[[], None]
    reserve: Reserve | None = None


@dataclass(slots=True, eq=False)
class Shot:
    """One weapon against one target. It is the `n`th of its attack, and may share the roll of a `lead`."""

    attack: Attack
    weapon: Weapon
    target: Sheet
    n: int = 1
    lead: "Shot | None" = None
    tags: set[str] = field(default_factory=set)
    """Traits that this shot has beyond its weapon's."""

    # Settled before the roll
    certain: str = ""
    """What makes it hit with no roll."""
    best_of_two: str = ""
    worst_of_two: str = ""
    bands: Table[Band] = BANDS
    can_push: bool = True
    nails_on: int = 20
    nailed_it: int = 2
    no_bonus: str = ""
    deadly: bool = False
    unaffected: bool = False
    chances: dict[str, SecondChance] = field(default_factory=dict)
    hazard: tuple[str, Blow] | None = None
    """A setback that this target adds to the usual ones, by name."""

    # The roll, and the attacker's choices on it
    roll: int | None = None
    band: Band = SUCCESS
    bonus: str = ""
    setback: str = ""
    close: bool | None = None

    # The damage
    listed: int | None = None
    """In place of the weapon's own figure."""
    adds: list[tuple[str, int, Points | None]] = field(default_factory=list)
    factors: list[tuple[str, Factor]] = field(default_factory=list)
    hotter: int = 0
    """Added to its Burn."""
    blow: Blow | None = None
    """None once it has been stopped."""
    has_effects: bool = True
    felled: bool = False

    fight: Fight = field(init=False)
    attacker: Sheet = field(init=False)

    def __post_init__(self) -> None:
        self.fight, self.attacker = self.attack.fight, self.attack.attacker

    @property
    def points(self) -> Points:
        """Those of the weapon, which its traits' figures are in too."""
        damage = self.weapon.damage
        return (damage and damage.points) or "SP"

    def has(self, trait: str) -> bool:
        return trait in self.tags or trait in self.weapon.traits

    def sources(self, hook: str) -> list[Source]:
        """All on the attacker's side that bears on this shot."""
        found, salvo = self.weapon.sources(hook), self.attack.salvo
        if salvo and hook in salvo.rule.hooks:
            found.append(salvo)
        if standing := sources(self.attacker, hook):
            found += [each for each in standing if not (each.rule.arms or each.rule.salvo)]
        return found

    def label(self, step: Choice) -> str:
        """With several shots, a button must say which one it answers."""
        return step.label if len(self.attack.shots) == 1 else f"{step.label}, attack {self.n}"

    def choose(
        self,
        step: Choice,
        default: str,
        options: dict[str, str] | None = None,
        paid_from: dict[str, Reserve | None] | None = None,
    ) -> str:
        """A choice of the attacker's."""
        by, label = self.attacker.player, self.label(step)
        return self.fight.steps.choose(
            step, default, options=options, by=by, offer=True, label=label, paid_from=paid_from
        )

    def at_close(self) -> bool:
        """Range matters only to the few things that hit harder at Close. It is asked once for each target."""
        if self.close is None and not (self.weapon.close_only or self.fight.steps.is_pinned(RANGE)):
            alike = (each for each in self.attack.shots if each.target.unit.uuid == self.target.unit.uuid)
            self.close = next((each.close for each in alike if each.close is not None), None)
        if self.close is None:
            self.close = self.weapon.close_only or self.choose(RANGE, "further") == "close"
        return self.close

    def listed_blow(self) -> Blow:
        """The weapon's own damage."""
        damage = self.weapon.damage
        if damage is None:
            return self.attack.ruled.get(self.weapon.id) or Blow(0, self.target.points)
        if self.listed is not None:
            amount = self.listed
        elif isinstance(damage.amount, Dice):
            amount = max(self.fight.steps.roll(DAMAGE_DICE, dice=damage.amount), 0)
        else:
            amount = self.attack.fixed(damage.amount)
        return Blow(amount, damage.points or self.target.points)
