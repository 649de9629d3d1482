"""What a policy may cap or demand: deaths, provenance, loops and stalls."""

from collections.abc import Sequence
from typing import Literal

from enderproof.analysis.evidence import Evidence, Finding
from enderproof.analysis.store.claims import CONFIG
from enderproof.analysis.text import clock, counted
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.observed import record_count, step_count
from enderproof.verify.outcome import Outcome, cite, failed, passed, skipped, unproven

Provenance = Literal["recorded", "practice", "synthetic"]
NO_CLOCK = "The journal has no clock"


@check("conduct")
def deaths(case: Case, *, max_deaths: int | None = None) -> Outcome:
    """Deaths are reported, and number at most `max_deaths` where that is set.

    A reading of health 0 after a higher one counts as a death, even if its record is missing.
    """
    run = case.run
    found = run.rows("SELECT actor, file, line, t FROM deaths ORDER BY t, file, line")
    if run.timed and run.value("SELECT bool_or(health <= 0) FROM samples"):
        zeros = run.rows(
            """SELECT actor, file, line, t FROM samples WHERE health IS NOT NULL
               QUALIFY health <= 0 AND lag(health) OVER (PARTITION BY actor ORDER BY t, line) > 0"""
        )
        found += [
            row
            for row in zeros
            if not any(one.actor == row.actor and abs(one.t - row.t) < 30 for one in found)
        ]
        found.sort(key=lambda row: row.t)
    if not found and not any(rule.table in ("deaths", "announcements") for rule in run.dialect.rules):
        return (skipped if max_deaths is None else unproven)("This dialect does not tell of deaths")
    words = f"{counted(len(found), 'death')}, first at {clock(found[0].t)}" if found else "No deaths"
    if max_deaths is not None and len(found) > max_deaths:
        return failed(f"{words}; the policy allows {max_deaths or 'none'}", *map(cite, found[max_deaths:]))
    return passed(record_count(run), words, *map(cite, found[:20]), deaths=len(found))


@check("conduct")
def provenance(
    case: Case, *, accept: Sequence[Provenance] = ("recorded", "practice", "synthetic")
) -> Outcome:
    """The provenance is one of `accept`: `recorded`, `practice` (the arena) or `synthetic` (generated)."""
    claims = case.run.claims
    if claims.provenance not in accept:
        return failed(
            f"The run is {claims.provenance}; the policy accepts {', '.join(accept)}", Evidence(CONFIG)
        )
    if claims.error and not claims.raw:
        return unproven(claims.error, Evidence(CONFIG))
    return passed(1, f"The run is {claims.provenance}")


@check("conduct")
def loops(case: Case, *, max_count: int | None = None, max_seconds: float | None = None) -> Outcome:
    """There are at most `max_count` loops, which lose at most `max_seconds` in all. Off unless one is set."""
    if max_count is None and max_seconds is None:
        return skipped("The policy sets no cap")
    from enderproof.analysis.loops.circles import loops as find

    return _capped(case, "loop", find(case.run), max_count, max_seconds)


@check("conduct")
def stalls(case: Case, *, max_count: int | None = None, max_seconds: float | None = None) -> Outcome:
    """There are at most `max_count` stalls, lasting at most `max_seconds` in all. Off unless one is set."""
    if max_count is None and max_seconds is None:
        return skipped("The policy sets no cap")
    from enderproof.analysis.loops.stalls import stalls as find

    return (
        _capped(case, "stall", find(case.run), max_count, max_seconds)
        if case.run.timed
        else unproven(NO_CLOCK)
    )


def _capped(
    case: Case, noun: str, found: Sequence[Finding], most: int | None, seconds: float | None
) -> Outcome:
    worst = sorted(found, key=lambda finding: -(finding.seconds or 0))
    lost, places = sum(finding.seconds or 0 for finding in found), [one.evidence[0] for one in worst]
    words = counted(len(found), noun) + (f" lost {clock(lost)}" if lost else "")
    if most is not None and len(found) > most:
        return failed(f"{words}; the policy allows {most or 'none'}. {worst[0].message}", *places)
    if seconds is not None and lost > seconds:
        return failed(f"{words}; the policy allows {clock(seconds)}. {worst[0].message}", *places)
    if seconds is not None and any(finding.seconds is None for finding in found):
        return unproven(NO_CLOCK, *places)
    return passed(step_count(case.run), words, *places)
