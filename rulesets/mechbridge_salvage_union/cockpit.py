"""What a mech's owner does between attacks: name its pilot, board, dismount, vent and restart."""

from mechbridge.rules import Refusal, Strict, Unit, find, fold

from .harm.heat import heat_check
from .options import UNASKED, Text, not_due
from .settings import Fight
from .sheets.crew import PILOT, is_empty, mechs_of, pilot_of, set_aboard
from .sheets.sheet import Pool, Sheet
from .sheets.states import RESTART, SHUTDOWN, at_capacity, is_dead, move, power_up, require_able, shut_down

NOBODY = "none"
_OWNER = 3
_WAITS = {"turn": "when its next turn ends", "minutes": "after ten minutes"}


class PilotOptions(Strict):
    pilot: Text


def _mech(fight: Fight) -> Sheet:
    mech = Sheet(fight.unit, fight.settings)
    if not mech.is_mech:
        raise Refusal(f"{mech} is not a mech. Select the mech's token, and try again.", "invalid")
    return mech


def pilots_for(fight: Fight) -> list[Unit]:
    """Those that the sender may put in a mech."""
    return [unit for unit in fight.board.actors("pilot") if unit.permission(fight.request.sender) >= _OWNER]


def link_pilot(fight: Fight) -> None:
    mech, wanted = _mech(fight), fight.options(PilotOptions).pilot
    if fold(wanted) in (NOBODY, "nobody"):
        fight.report.title = f"{mech} has no pilot linked"
        mech.unit.set(PILOT, None, "pilot")
        if fallback := pilot_of(mech):
            fight.report.note(f"{fallback}, its owner's character, still counts as its pilot.")
        return
    pilots = pilots_for(fight)
    pilot = next((unit for unit in pilots if unit.get("_id") == wanted), None) or find(
        wanted, pilots, "pilot"
    )
    if not set(mech.unit.owners) <= set(pilot.owners):
        raise Refusal(f"Every player who owns {mech} must own {pilot} too. A GM can set that up.", "invalid")
    fight.report.title = f"{pilot} now pilots {mech}"
    mech.unit.set(PILOT, pilot.get("_id"), "pilot")
    _climb_in(fight, mech, Sheet(pilot, fight.settings))


def _climb_in(fight: Fight, mech: Sheet, pilot: Sheet) -> None:
    """Nobody is aboard two mechs."""
    for other in mechs_of(pilot):
        if other.unit.get("_id") != mech.unit.get("_id"):
            set_aboard(other, False)
    set_aboard(mech, True)
    fight.report.outcome("Aboard", f"{pilot} shares the fate of {mech}.", "good")


def _mech_and_pilot(fight: Fight) -> tuple[Sheet, Sheet]:
    """Either one's token may be the one that acts."""
    acting = Sheet(fight.unit, fight.settings)
    if acting.type != "pilot":
        if (pilot := pilot_of(_mech(fight))) is None:
            raise Refusal(f"{acting} has no pilot. Link one with !pilot and their name.", "invalid")
        return acting, pilot
    mechs = mechs_of(acting)
    targeted = [mech for mech in mechs if mech.unit.uuid in {unit.uuid for unit in fight.targets}]
    mechs = targeted or [mech for mech in mechs if not is_dead(mech)]
    if len(mechs) != 1:
        raise Refusal(
            f"{acting} pilots {len(mechs) or 'no'} mechs. Select the mech's token instead.", "invalid"
        )
    return mechs[0], acting


def board(fight: Fight) -> None:
    mech, pilot = _mech_and_pilot(fight)
    fight.report.title = f"{pilot} boards {mech}"
    if is_dead(mech):
        fight.forbid(f"{mech} is Destroyed, and can never be used again.")
    require_able(fight, pilot)
    _climb_in(fight, mech, pilot)


def dismount(fight: Fight) -> None:
    mech, pilot = _mech_and_pilot(fight)
    fight.report.title = f"{pilot} dismounts from {mech}"
    if is_empty(mech):
        raise Refusal(f"{pilot} is not aboard {mech}.", "invalid")
    set_aboard(mech, False)
    fight.report.outcome("On foot", f"{pilot} no longer shares the fate of {mech}.")


def _heat(mech: Sheet) -> Pool:
    if mech.heat is None:
        raise Refusal(f"{mech} tracks no Heat.", "invalid")
    return mech.heat


def check_heat(fight: Fight) -> None:
    mech = _mech(fight).checked()
    _heat(mech)
    if UNASKED in fight.request.context and not at_capacity(mech):
        raise not_due(fight.request, f"{mech} no longer needs a Heat Check.")
    if mech.condition:
        raise Refusal(f"{mech} is {mech.condition}, so its reactor is not running.", "invalid")
    fight.report.title = f"{mech} makes a Heat Check"
    heat_check(fight, mech)


def vent(fight: Fight) -> None:
    mech = _mech(fight)
    heat = _heat(mech)
    fight.report.title = f"{mech} vents its Heat"
    if mech.condition:
        require_able(fight, mech)
    fight.report.outcome("Vented", "It takes an hour shut down, and Vulnerable.", "good")
    move(fight, heat, 0)
    if fight.board.is_combatant(mech.unit):
        shut_down(mech, "hour")
        fight.report.note("It stays shut down for this combat. Type !restart when the hour is up.")


def restart(fight: Fight) -> None:
    mech = Sheet(fight.unit, fight.settings).checked()
    fight.report.title = f"{mech} restarts"
    if not mech.unit.has_status(SHUTDOWN):
        raise not_due(fight.request, f"{mech} is not shut down.")
    if mech.unit.get(RESTART) and fight.board.is_combatant(mech.unit) and not fight.by_gm:
        when = _WAITS.get(str(mech.unit.get(RESTART)), "after an hour")
        fight.forbid(f"{mech} restarts {when}, or when a GM says so.")
    fight.report.outcome("Running", f"{mech} can act again.", "good")
    power_up(mech)
    if mech.health.value == 0 and mech.is_mech and not mech.condition:
        move(fight, mech.health, 1)
