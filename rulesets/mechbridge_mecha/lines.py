"""What the cards say. Each kind of line here has a macro in `templates/lines.html.j2`."""

from collections import Counter
from collections.abc import Iterable

from mechbridge.rules import Audience, Line, Report, Tone

from .damage import Blow, Crit
from .mecha import Fitted, Mecha
from .steps import Check
from .words import Arc, counted

MOST_CHECKS_SHOWN = 4
_FROM = {
    Arc.FRONT: "from the front",
    Arc.LEFT: "from the left",
    Arc.RIGHT: "from the right",
    Arc.BACK: "from behind",
}


def working(report: Report, mecha: Mecha, text: str) -> None:
    """Arithmetic that gives a unit's numbers away."""
    report.add(Line("working", text, audience=mecha.unit.figures_known_to, folded=True))


def check(
    report: Report, mecha: Mecha, rolled: Check, passed: str = "", failed: str = "", tone: Tone = "harm"
) -> None:
    verdict = passed if rolled.passed else failed
    score = mecha.unit.figure(rolled)
    text = f"{rolled.label}: {mecha.unit.figure(f'{rolled}, ')}{verdict}"
    data = {"label": rolled.label, "score": score, "verdict": verdict, "passed": rolled.passed}
    report.add(Line("check", text, "plain" if rolled.passed else tone, data=data))


def blow(report: Report, blow: Blow) -> None:
    """Where it landed, the Hit track, and each Crit check."""
    mecha = blow.mecha
    if blow.effect is not None:
        _strike(report, blow, blow.effect)
    if blow.hits:
        track(report, mecha, blow.before, blow.after)
    if len(blow.crits) <= MOST_CHECKS_SHOWN:
        for crit in blow.crits:
            loss = _loss(crit, where=blow.effect is None)
            check(report, mecha, crit.check, "holds", loss, "harm" if crit.lost else "plain")
    else:
        _many_crits(report, mecha, blow.crits)
    if blow.broke_down:
        report.outcome(f"{mecha} {'goes' if mecha.human else 'breaks'} down", tone="grave")


def _strike(report: Report, blow: Blow, effect: int) -> None:
    mecha, part = blow.mecha, blow.location
    result = counted(blow.hits, mecha.hit_word) if blow.hits else f"No {mecha.hit_word}s"
    text = f"{result}{mecha.unit.figure(f' (Effect {effect})')}"
    data = {"result": result, "effect": mecha.unit.figure(f"Effect {effect}"), "part": ""}
    if part:
        text = f"{part.label}, {_FROM[blow.arc]}: {text}"
        data |= {"part": part.value, "location": part.label, "arc": _FROM[blow.arc]}
    report.add(Line("strike", text, "harm" if blow.hits else "plain", data=data))


def track(report: Report, mecha: Mecha, before: int, after: int) -> None:
    words = _condition(mecha, after)
    report.pool(
        mecha.unit, f"{mecha.hit_word}s", before, after, mecha.structure, words=words, kind="hit_track"
    )


def _condition(mecha: Mecha, hits: int) -> str:
    if hits >= mecha.structure:
        return mecha.down_words
    if hits * 2 >= mecha.structure:
        return "barely standing" if hits * 4 >= mecha.structure * 3 else "badly damaged"
    return "lightly damaged" if hits else "unharmed"


def _loss(crit: Crit, *, where: bool) -> str:
    if crit.lost is None:
        return "nothing to lose"
    place = f" ({crit.location.label})" if where else ""
    return f"{crit.lost.name}{place} {'loses a schtick' if crit.lost.working else 'fails'}"


def _many_crits(report: Report, mecha: Mecha, crits: list[Crit]) -> None:
    for n, crit in enumerate(crits, 1):
        score = mecha.unit.figure(f"{crit.check}, ")
        verdict = "holds" if crit.check.passed else _loss(crit, where=False)
        report.working(f"Crit check {n}, {crit.location.label}: {score}{verdict}")
    failures = sum(not crit.check.passed for crit in crits)
    text = ". ".join([f"{len(crits)} Crit checks, {failures or 'none'} failed", *_losses(crits)])
    report.note(f"{text}.", "harm" if failures else "plain")


def _losses(crits: Iterable[Crit]) -> list[str]:
    lost = [crit.lost for crit in crits if crit.lost]
    times = Counter(fitted.id for fitted in lost)
    last: dict[str, Fitted] = {fitted.id: fitted for fitted in lost}
    return [
        f"{fitted.name} loses {counted(times[key], 'schtick')}" if fitted.working else f"{fitted.name} fails"
        for key, fitted in last.items()
    ]


def victim(blows: list[Blow], *, exploded: bool) -> Line:
    """The total of several blows to one unit."""
    mecha, before, after = blows[0].mecha, blows[0].before, blows[-1].after
    unit = mecha.unit
    hits = counted(sum(each.hits for each in blows), mecha.hit_word)
    fate = "explodes" if exploded else _condition(mecha, after)
    losses = _losses(crit for each in blows for crit in each.crits)
    return Line(
        "victim",
        ", ".join([f"{unit}: {hits}{unit.figure(f' ({before} → {after})')}", fate, *losses]),
        "grave" if after == mecha.structure else "harm",
        Audience.GM if unit.hidden else Audience.TABLE,
        data={"unit": str(unit), "hits": hits, "fate": fate, "losses": losses, "known": False},
        figures={"known": True, "before": before, "after": after, "maximum": mecha.structure},
        figures_for=unit.figures_known_to,
    )
