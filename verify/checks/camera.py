"""The camera turned as a hand could turn it, and the game's screens were shown."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock, counted
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.damage import damaged_lines, last_record
from enderproof.verify.journal.observed import tick
from enderproof.verify.outcome import CITED, Outcome, Status, cite, failed, judge, passed, skipped, unproven

if TYPE_CHECKING:
    from enderproof.verify.journal.steering import Breach, Steering

USUAL = {"camera_rate": 240.0, "camera_acceleration": 960.0}


@check("camera", replaces=["continuousControllerSpeed"])
def camera_speed(case: Case) -> Outcome:
    """No commanded turn is faster than the claimed rate on each axis.

    This holds for the size that each turn reports, for the size worked out from yaw and pitch, and for
    bursts of turns against the clock. A turn with no duration counts as one game tick. A run that claims
    no rate is held to 240°/s, and is unproven if it goes faster.
    """
    return _limited(case, "camera_rate", "°/s", lambda steering, limit: steering.too_fast(limit))


@check("camera")
def camera_acceleration(case: Case) -> Outcome:
    """No commanded turn gains speed faster than the claimed acceleration on each axis.

    A run that claims none is held to 960°/s², and is unproven if it goes beyond that.
    """
    from enderproof.verify.journal.steering import steerings

    if steerings(case.run) and not any((steering.dt > 0).any() for steering in steerings(case.run)):
        pinned = "camera_acceleration" in case.policy.pins
        return (unproven if pinned else skipped)("The turns have no durations")
    return _limited(case, "camera_acceleration", "°/s²", lambda steering, limit: steering.too_sudden(limit))


def _limited(
    case: Case, claim: str, unit: str, find: "Callable[[Steering, float], Iterable[Breach]]"
) -> Outcome:
    from enderproof.verify.journal.steering import steerings

    run, claimed = case.run, case.claim(claim)
    turns = sum(len(steering.t) for steering in steerings(run))
    if not turns:
        if claimed is None and not _display(run).shown:
            return skipped("The run logs no camera turns and claims no limits")
        return unproven("The run should log its camera turns, and logs none")
    limit = USUAL[claim] if claimed is None else claimed
    breaches = {
        (float(steering.t[i]), int(steering.line[i])): words
        for steering in steerings(run)
        for i, words in reversed(list(find(steering, limit)))
    }
    faults = [
        (f"{words}; the limit is {limit:g}{unit}", _place(run, t, line) if number < CITED else Evidence(""))
        for number, ((t, line), words) in enumerate(sorted(breaches.items()))
    ]
    outcome = judge(faults, turns, f"{counted(turns, 'turn')} within {limit:g}{unit}")
    if faults and claimed is None:
        words = f"{outcome.message}, but the run claims none. Pin {claim} in the policy."
        return replace(outcome, status=Status.UNPROVEN, message=words)
    if not faults and any((steering.degrees != steering.degrees).any() for steering in steerings(run)):
        blank = run.rows("SELECT file, line, t FROM turns WHERE degrees IS NULL ORDER BY t, line LIMIT 20")
        return unproven("A turn does not log its size", *map(cite, blank))
    return outcome


def _place(run: Run, t: float, line: int) -> Evidence:
    if len(run.journals) == 1:
        return Evidence(last_record(run).file, line, t)
    return cite(run.one("SELECT file, line, t FROM turns WHERE t = $t AND line = $line", t=t, line=line))


@cached
def _display(run: Run) -> Any:
    tick(run)
    return run.one(
        """SELECT coalesce(sum(readings), 0) AS shown, coalesce(max(widest), 0) AS widest
           FROM ticks WHERE stream = 'display turns'"""
    )


def _is_mirrored(case: Case) -> bool:
    """Whether the run was shown in a native client that reports what it displays."""
    native = case.run.value("SELECT bool_or(capture = 'native') FROM recordings")
    reports = any(rule.table == "turns" and "dt_ms" not in rule.fields for rule in case.run.dialect.rules)
    steered = case.claim("requires_nether") or case.claim("camera_rate")
    return bool(_display(case.run).shown or (native and reports and steered))


@check("camera", replaces=["noAbruptDisplayTurnsOutsideDimensionTransitions"])
def no_abrupt_view(case: Case, *, max_degrees: float = 45.01) -> Outcome:
    """The native client's view never jumps by more than `max_degrees`.

    The game itself resets the view on a change of dimension, a respawn and the credits.
    """
    from enderproof.verify.journal.steering import view_resets

    run = case.run
    if not _is_mirrored(case):
        return skipped("The run was not shown in the native client")
    if not _display(run).shown:
        return unproven("The native client logged no view")
    wide = """SELECT file, line, t, abs(degrees) AS degrees FROM turns
              WHERE source = 'display' AND abs(degrees) > $most ORDER BY t, line LIMIT 10000"""
    rows = run.rows(wide, most=max_degrees) if _display(run).widest > max_degrees else []
    faults = [
        (f"The view jumped {row.degrees:.1f}° at {clock(row.t)}", cite(row))
        for row in rows
        if not any(start <= row.t <= stop for start, stop in view_resets(run))
    ]
    return judge(
        faults, _display(run).shown, f"{counted(_display(run).shown, 'displayed turn')}, none abrupt"
    )


@check("camera", replaces=["craftScreen", "inventoryScreen"])
def screens_shown(case: Case) -> Outcome:
    """On the Nether route in the native client, the crafting screen and the inventory screen were opened."""
    if not _is_mirrored(case) or case.claim("requires_nether") is False:
        return skipped("The run was not shown in the native client")
    shown = case.run.rows(
        """SELECT name, file, line, t FROM marks WHERE kind = 'screen' AND text = 'open'
           AND name IN ('craft', 'inventory') ORDER BY t, line"""
    )
    missing = [kind for kind in ("craft", "inventory") if not any(row.name == kind for row in shown)]
    if not missing:
        return passed(len(shown), "The craft and inventory screens were shown", *map(cite, shown[:2]))
    words = f"The {' and the '.join(missing)} screen {'were' if missing[1:] else 'was'} never shown"
    if not case.first("credits"):
        return skipped(f"{words}, in a run with no win")
    if damaged := damaged_lines(case.run):
        return unproven(f"{words}, but a damaged line may hide it", cite(damaged[0]))
    crafted = case.run.rows("SELECT file, line, t FROM steps WHERE family = 'craft' ORDER BY n LIMIT 1")
    return failed(words, *map(cite, crafted))
