"""Mecha Attributes: a sheet with all that is derived from it."""

from mechbridge.rules import Audience, Fight, Line, Report, listed

from . import lines
from .battle import Battle
from .mecha import Fitted, Mecha
from .settings import Settings
from .weapons import PHYSICAL, attack_terms, damage_terms, defense_terms
from .words import Kind, Location, Pool, Scale, signed, total

Facts = dict[str, int | str]


def status(fight: Fight[Settings]) -> None:
    report = fight.report
    report.title = f"Status of {listed(fight.targets)}"
    for mecha in Battle(fight).targets():
        lines.track(report, mecha, mecha.hits, mecha.hits)
        if mecha.defending:
            report.note("Active Defense is up.", "good")
        audience = mecha.unit.figures_known_to
        _facts(report, audience, "Pools", _pools(mecha))
        _facts(report, audience, f"{mecha.sheet.scale.label} scale", _attributes(mecha))
        _facts(report, audience, "In a fight", _derived(mecha))
        _facts(report, audience, "On the human scale", _human_scale(mecha))
        _facts(report, audience, "Armor", _armor(mecha))
        for fitted in mecha.systems():
            report.add(_system(mecha, fitted))


def _facts(report: Report, audience: Audience, title: str, facts: Facts) -> None:
    pairs = [[name, signed(value) if isinstance(value, int) else value] for name, value in facts.items()]
    if pairs:
        text = f"{title}: {', '.join(map(' '.join, pairs))}"
        report.add(Line("facts", text, audience=audience, data={"title": title, "facts": pairs}))


def _pools(mecha: Mecha) -> Facts:
    return {pool.label: f"{mecha.left(pool)}/{mecha.cap(pool)}" for pool in Pool if mecha.cap(pool)}


def _attributes(mecha: Mecha) -> Facts:
    sheet = mecha.sheet
    return {
        "Strength": sheet.strength,
        "Maneuver": sheet.maneuver,
        mecha.structure_word: sheet.structure,
        "Movement": sheet.movement,
        "Mecha Actions": sheet.actions,
        "Perception": sheet.perception,
        "ECM": sheet.ecm,
        "Presence": sheet.presence,
        **{pool.label: getattr(sheet, pool) for pool in Pool},
        **({} if mecha.human else {"Powerplant": "hot" if mecha.hot else "safe"}),
    }


def _derived(mecha: Mecha) -> Facts:
    half, odd = divmod(mecha.sheet.movement, 2)
    return {
        "Guns": total(*attack_terms(mecha, Kind.RANGED)),
        "Close Combat": total(*attack_terms(mecha, Kind.CLOSE)),
        "Defense": total(*defense_terms(mecha, Kind.RANGED)),
        "Electronic": total(*attack_terms(mecha, Kind.ELECTRONIC)),
        "Move Action": f"{half}{'.5' * odd}",
        "Shot Count": mecha.shot_count,
        "Total Presence": total(*attack_terms(mecha, Kind.PRESENCE)),
    }


def _human_scale(mecha: Mecha) -> Facts:
    sheet = mecha.sheet
    if sheet.scale is not Scale.POWERED_ARMOR:
        return {}
    step = sheet.scale.over(Scale.HUMAN)
    return {
        "Strength": sheet.strength + step,
        "Toughness": sheet.structure + step,
        "Movement": sheet.movement + step,
        "Perception (not for Guns)": sheet.pilot.perception + sheet.perception,
    }


def _armor(mecha: Mecha) -> Facts:
    points = {location.label: mecha.sheet.armor.at(location) for location in Location}
    if mecha.human or len(set(points.values())) == 1:
        return {"All over": points["Chest"]} if points["Chest"] else {}
    return {name: value for name, value in points.items() if value}


def summary(mecha: Mecha, fitted: Fitted) -> str:
    """`Ranged 12, Damage 13`, or nothing for a system that is no weapon."""
    weapon = fitted.system.weapon
    if weapon is None:
        return ""
    text = f"{weapon.kind.label} {signed(total(*attack_terms(mecha, weapon.kind)))}"
    if weapon.kind in PHYSICAL or weapon.damage:
        text += f", Damage {signed(total(*damage_terms(mecha, fitted)))}"
    return f"{text} ({weapon.scale.label} scale)" if weapon.scale else text


def _system(mecha: Mecha, fitted: Fitted) -> Line:
    most = fitted.system.schticks
    state = f"{fitted.working}/{most} schticks" if fitted.working else "failed"
    detail = " · ".join(
        filter(None, ["" if mecha.human else fitted.system.location.label, summary(mecha, fitted)])
    )
    return Line(
        "system",
        f"{fitted.name}: {', '.join(filter(None, [state, detail]))}",
        "plain" if fitted.working == most else "harm",
        mecha.unit.figures_known_to,
        data={"name": fitted.name, "detail": detail, "state": state, "working": fitted.working},
    )
