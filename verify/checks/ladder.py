"""The rules of a ladder agent."""

from collections.abc import Iterable, Iterator
from typing import Any

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.text import clock, counted, plain
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.observed import step_count
from enderproof.verify.outcome import Outcome, cite, judge, skipped, unproven

Fault = tuple[str, Evidence]

ROUNDING = 0.15
"""What rounding two distances to a tenth of a block can add to `2 * new - held`."""
NEARBY_LINES = 20
RECOVERIES = "SELECT value, t, file, line FROM marks WHERE kind = 'recovery' AND value > 0 ORDER BY t, line"
NO_CALLS = "The journal logs no call to a model."
NO_INTENTIONS = "The journal logs no intention."


def _judge_omissions(case: Case, faults: Iterable[Fault], examined: int, agreed: str) -> Outcome:
    """For faults that rest on a missing event, which an unreadable line close by may have held."""
    found = list(faults)
    damaged = case.run.rows("SELECT file, line, t FROM rejected") if found else []

    def excuse(place: Evidence) -> Evidence | None:
        first = place.line or 0
        near = range(first - NEARBY_LINES, place.last_line or first)
        return next((cite(row) for row in damaged if row.file == place.file and row.line in near), None)

    firm = [fault for fault in found if not excuse(fault[1])]
    if found and not firm:
        message, place = found[0]
        return unproven(f"{message}, unless an unreadable line says otherwise", place, excuse(place) or place)
    return judge(firm, examined, agreed)


@check("ladder")
def no_tier_skipped(case: Case) -> Outcome:
    """Each tier is reached only after the one below it is completed.

    In a journal that logs no completions, the tier below must have been worked on.
    """
    from enderproof.analysis.forensics.ladder.tiers import tiers

    climbed = tiers(case.run)
    if not climbed:
        return unproven("The journal logs no tier. Log `tier` on each decision, or choose another policy.")
    faults = (
        (
            f"Reached tier {tier.number} at {clock(tier.first.t)} before tier {tier.skipped} was done",
            cite(tier.first),
        )
        for tier in climbed
        if tier.skipped
    )
    return _judge_omissions(case, faults, len(climbed), f"{counted(len(climbed), 'tier')} reached in order")


@check("ladder")
def model_only_when_blocked(case: Case) -> Outcome:
    """Every call to the model is about a tier that has been reached and is blocked at that moment."""
    from enderproof.analysis.forensics.ladder.escalations import escalations

    attempts = escalations(case.run).attempts
    if not attempts:
        return skipped(NO_CALLS)
    if not case.run.value("SELECT EXISTS (FROM marks WHERE kind IN ('tier', 'blocked', 'escalation'))"):
        return unproven("The journal logs model calls, but not why. Log a `blocked` event before each.")
    faults = []
    for attempt in attempts:
        tier, at = attempt.logged("tier"), clock(attempt.first.t)
        if attempt.premature:
            faults.append(
                (f"Asked the model about tier {tier} at {at}, on tier {attempt.reached}", cite(attempt.first))
            )
        elif attempt.block is None:
            faults.append((f"Asked the model at {at} with no proven block open", cite(attempt.first)))
    return _judge_omissions(
        case, faults, len(attempts), f"{counted(len(attempts), 'call')}, each on a proven block"
    )


@check("ladder")
def few_attempts(case: Case, *, max_attempts: int = 3) -> Outcome:
    """The model gets at most `max_attempts` attempts at one block, and then the plan takes over."""
    from enderproof.analysis.forensics.ladder.escalations import escalations

    asked = escalations(case.run)
    if not asked.attempts:
        return skipped(NO_CALLS)
    ordinals = {id(attempt): n for block in asked.blocks for n, attempt in enumerate(block.attempts, 1)}
    numbers = [
        max(ordinals.get(id(attempt), 1), attempt.logged("attempt") or 1) for attempt in asked.attempts
    ]
    faults = (
        (
            f"Attempt {number} at one block at {clock(attempt.first.t)}; the limit is {max_attempts}",
            cite(attempt.first),
        )
        for attempt, number in zip(asked.attempts, numbers, strict=True)
        if number > max_attempts
    )
    return judge(faults, len(numbers), f"At most {counted(max(numbers), 'attempt')} at one block")


@check("ladder")
def fair_preemption(case: Case, *, closer_by: float = 2.0) -> Outcome:
    """A held target gives way only to one that is more important and at least `closer_by` times as close."""
    from enderproof.analysis.forensics.ladder.intentions import holds

    every = holds(case.run)
    if not every:
        return skipped(NO_INTENTIONS)
    logs_ends = any(hold.end in ("completed", "lapsed") for hold in every)
    switches = [(hold.first, hold.last) for hold in every if hold.end == "replaced"]
    silent = [
        (f"{_took_over(new)} while {plain(old.name, 60)} was held, with no pre-emption", cite(new))
        for old, new in switches
    ]
    importances = {
        (hold.last.file, hold.last.line): hold.first.more["importance"] for hold in every if hold.last
    }
    preemptions = [hold.first for hold in every if hold.first.text == "preempted"]
    unfair, untold = [], [] if logs_ends else [place for _, place in silent]
    for new in preemptions:
        held, importance = new.more["held"] or {}, new.more["importance"]
        rival, distance = held.get("importance"), held.get("distance")
        rival = importances.get((new.file, new.line)) if rival is None else rival
        if None not in (importance, rival) and importance <= rival:
            unfair.append((f"{_took_over(new)} with importance {importance:g} against {rival:g}", cite(new)))
        elif distance is not None and new.value is not None and closer_by * new.value > distance + ROUNDING:
            unfair.append((f"{_took_over(new)} at {new.value:g} blocks against {distance:g}", cite(new)))
        elif None in (importance, rival, distance, new.value):
            untold.append(cite(new))
    agreed = (
        f"{counted(len(every), 'intention')}, {counted(len(preemptions), 'pre-emption')}, all by the rule"
    )
    if unfair:
        return judge(unfair, len(every), agreed)
    if untold and not (silent and logs_ends):
        return unproven("A target gave way without both importances and distances logged", *untold)
    return _judge_omissions(case, silent, len(every), agreed)


def _took_over(intention: Any) -> str:
    return f"{plain(intention.name, 60)} took over at {clock(intention.t)}"


@check("ladder")
def intentions_lapse(case: Case, *, slack_s: float = 5.0) -> Outcome:
    """No turn begins under an intention past its time limit, or after two turns without progress.

    A turn made no progress if it failed, changed no item and moved the agent less than half a block.
    `slack_s` is allowed on top of the limit.
    """
    from enderproof.analysis.forensics.ladder.intentions import holds

    every = holds(case.run)
    if not every:
        return skipped(NO_INTENTIONS)

    def faults() -> Iterator[Fault]:
        for first, turns in ((hold.first, hold.turns) for hold in every if hold.turns):
            limit, target = first.more["limit_s"], plain(first.name, 60)
            if None not in (limit, first.t, turns.last_t) and turns.last_t - first.t > limit + slack_s:
                message = (
                    f"Still after {target} at {clock(turns.last_t)}, {clock(turns.last_t - first.t, 0)} on"
                )
                yield (
                    f"{message}; its limit was {clock(limit, 0)}",
                    Evidence(first.file, first.line, first.t, turns.last_line),
                )
            elif turns.overdue_line:
                message = (
                    f"Still after {target} at {clock(turns.overdue_t)}, after two turns without progress"
                )
                yield message, Evidence(first.file, turns.overdue_line, turns.overdue_t)

    unlimited = sum(hold.first.more["limit_s"] is None for hold in every)
    aside = f" ({unlimited:,} logged no time limit)" if unlimited else ""
    return _judge_omissions(
        case, faults(), len(every), f"{counted(len(every), 'intention')} let go in time{aside}"
    )


@check("ladder")
def no_long_stall(case: Case, *, max_stall_s: float = 300.0) -> Outcome:
    """The process never lives on for `max_stall_s` without a decision. Time offline is no stall."""
    from enderproof.analysis.loops.stalls import stalls

    run = case.run
    if not run.timed:
        return unproven("The journal has no clock, so a stall would not show.")
    limit = clock(max_stall_s, 0)
    spells = [(stall.seconds or 0, stall.evidence[0]) for stall in stalls(run)]
    spells += [(row.value, cite(row)) for row in run.rows(RECOVERIES)]
    faults = (
        (
            f"No decision for {clock(seconds, 0)} near {clock(place.t)}; the limit is {limit}",
            place,
        )
        for seconds, place in spells
        if seconds >= max_stall_s
    )
    steps = step_count(run)
    return judge(faults, steps, f"No stall of {limit} among {counted(steps, 'step')}")
