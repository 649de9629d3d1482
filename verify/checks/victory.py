"""The dragon died, the player left through the exit portal, and the victory file is this run's."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.text import clock, plain
from enderproof.verify.case import Case, Unavailable
from enderproof.verify.checks.check import check
from enderproof.verify.journal.damage import Fault, damage_between, judge_faults
from enderproof.verify.journal.fight import fight
from enderproof.verify.journal.observed import step_count
from enderproof.verify.journal.victory import FILE, Victory, not_achieved, victory
from enderproof.verify.outcome import Outcome, Status, cite, failed, judge, passed, skipped, unproven

FULL_HEALTH = 200
HEALING_PER_S = 2
"""One crystal at a time heals one point every ten ticks."""
STALE_S = 0.6
"""Two sources of readings can be this far out of step."""


@check("kill", replaces=["dragonKilled"])
def dragon_health(case: Case, *, max_hit: float = 80.0, max_damage_per_s: float = 15.0) -> Outcome:
    """The dragon's health falls to 0, in any phase, by hits that play can deal, and stays there.

    A bed at the head deals about 70 at most. Between two readings the health may fall by `max_hit` for
    each logged blast (one at least), plus `max_damage_per_s` for each actor. It may rise only as fast as a
    crystal heals.
    """
    if not case.expects_kill:
        return skipped("The run claims no kill")
    run, found = case.run, fight(case.run)
    readings, death = found.readings, found.death
    if death is None:
        if not readings:
            return not_achieved(case, "The journal shows no dragon and no kill")
        last = readings[-1]
        return not_achieved(
            case, f"The dragon was last seen alive, at health {last.health:g}", last, cite(last)
        )
    if not any(row.health > 0 for row in readings) or not run.timed:
        words = "The journal never shows the dragon alive"
        return unproven(words, cite(death)) if case.policy.must_win else skipped(words)
    blasts = run.rows(
        """SELECT marks.t, marks.file, marks.line, value, coalesce(steps.t, marks.t - 1) AS began
           FROM marks LEFT JOIN steps ON steps.file = marks.file AND steps.result_line = marks.line
           WHERE kind = 'blast'"""
    )
    faults = [
        Fault(f"One blast took {row.value:g} health", cite(row))
        for row in blasts
        if (row.value or 0) > max_hit
    ]
    faults += _jumps(case, blasts, max_hit, max_damage_per_s * max(len(run.actors), 1))
    faults.sort(key=lambda fault: fault.place.t or 0)
    outcome = judge_faults(run, faults, readings[0].readings, "")
    if outcome.status is not Status.PASS:
        return outcome
    words = f"The dragon went from health {readings[0].health:g} to dead at {clock(death.t)}"
    return passed(readings[0].readings, words, cite(death))


def _jumps(case: Case, blasts: list[Any], max_hit: float, per_s: float) -> Iterator[Fault]:
    found = fight(case.run)
    death = found.death
    # A server that restarts goes back to its last save.
    resets = [row.t for row in case.run.rows("SELECT t FROM marks WHERE kind IN ('server', 'start')")]
    # A lethal hit in flight leaves health 1 until the dragon reaches the fountain. It vanishes 10 s after 0.
    for row in found.readings:
        if row.health > 1 and death.t + STALE_S < row.t < death.t + 20:
            yield Fault(
                f"The dragon has health {row.health:g} after its death at {clock(death.t)}", cite(row)
            )
            break
    trace = [(row.t, row.health, cite(row)) for row in found.readings if row.t <= death.t]
    if found.zero is not death:
        trace.append((death.t, 0.0, cite(death)))
    for index, ((since, before, _), (t, health, place)) in enumerate(pairwise(trace), 1):
        seconds = t - since
        hits = max(1, sum(blast.began < t and since < blast.t for blast in blasts))
        recent = max(
            high for when, high, _ in trace[max(index - 5, 0) : index] if when >= min(t - STALE_S, since)
        )
        if health > FULL_HEALTH:
            yield Fault(f"The dragon has health {health:g}, of {FULL_HEALTH} at most", place)
        elif before - health > hits * max_hit + per_s * seconds:
            yield Fault(
                f"The dragon's health fell from {before:g} to {health:g} in {seconds:.1f} s", place, since
            )
        elif health - recent > HEALING_PER_S * 1.25 * seconds + 3 and not any(
            since <= r <= t for r in resets
        ):
            yield Fault(f"The dragon's health rose from {before:g} to {health:g} in {seconds:.1f} s", place)


@check("victory", replaces=["exitPortal"])
def kill_then_exit(case: Case) -> Outcome:
    """After the dragon's death the player leaves the End alive.

    The win packet shows it. An agent that missed a perched kill logs none, and then its return to the
    Overworld without a death does.
    """
    if not case.expects_kill:
        return skipped("The run claims no kill")
    death, win = fight(case.run).death, case.first("credits")
    if death is None:
        if win is None:
            return not_achieved(case, "The run has no win")
        if damage := damage_between(case.run, None, win.t) if not fight(case.run).readings else None:
            return unproven(
                "The win follows no kill, but a damaged line may hide it", cite(win), cite(damage)
            )
        return failed(f"The win at {clock(win.t)} follows no kill", cite(win))
    if win is None:
        if not step_count(case.run):
            return unproven("The journal does not follow the player to the exit portal", cite(death))
        if (win := _return_home(case, death)) is None:
            return not_achieved(case, "The player never left through the exit portal", death, cite(death))
    elif (win.t or 0, win.line) < (death.t or 0, death.line):
        return failed(
            f"The win at {clock(win.t)} comes before the kill at {clock(death.t)}", cite(win), cite(death)
        )
    elif (place := _dimension_before(case, win)) not in (None, "the_end"):
        return failed(f"The win at {clock(win.t)} came in {plain(place, 40)}, not in the End", cite(win))
    logged = fight(case.run).logged
    if logged and (logged.t or 0) > (win.t or 0) + STALE_S:
        return failed(f"The kill is logged at {clock(logged.t)}, after the win", cite(logged), cite(win))
    return passed(2, f"Kill at {clock(death.t)}, exit at {clock(win.t)}", cite(win), cite(death))


def _return_home(case: Case, death: Any) -> Any:
    from enderproof.verify.journal.track import tracks

    deaths = case.run.rows("SELECT actor, t FROM deaths")
    for track in tracks(case.run):
        for crossing in track.crossings:
            died = any(row.actor == track.actor and -2 <= crossing.t - row.t <= 60 for row in deaths)
            if crossing.left == "the_end" and crossing.t > death.t and not died:
                return track.cite(crossing.after)
    return None


def _dimension_before(case: Case, win: Any) -> str | None:
    """Any reading in the End just before the win will do, since the credits move the player at once."""
    from enderproof.verify.journal.track import tracks

    track = next((track for track in tracks(case.run) if track.actor == win.actor), None)
    places = [track.dimension_at(win.t - ago) for ago in (0.001, 2)] if track else [None]
    return "the_end" if "the_end" in places else places[0]


@check("victory", replaces=["dragonKilled", "exitPortal"])
def victory_file(case: Case, *, max_delay_s: float = 10.0) -> Outcome:
    """`victory.json` claims the kill and the win, and has this run's name, seed, step count and time.

    It must be written within `max_delay_s` of the win. It may be absent only where the agent would not
    have written it, as after a perched kill.
    """
    found, win = fight(case.run), case.first("credits")
    try:
        claimed = victory(case)
    except Unavailable as error:
        expected = found.logged and win and found.died_in_flight and case.run.claims.file
        if error.damaged or expected:
            return unproven(str(error), *([cite(win)] if win else []))
        raise
    here = Evidence(FILE, t=claimed.t)
    if claimed.won is not True or claimed.dragon_killed is not True:
        lacks = "win" if claimed.won is not True else "kill"
        if claimed.won is True and not found.logged and found.zero and not found.died_in_flight:
            return skipped(f"{FILE} comes from an agent that missed the perched kill")
        return (
            failed(f"{FILE} does not claim the {lacks}", here) if case.expects_kill else skipped("No claim")
        )
    if win is None or found.death is None:
        return not_achieved(case, f"{FILE} claims a win that the journal does not log", found.death, here)
    if faults := list(_mismatches(case, claimed, win, max_delay_s)):
        return judge(((words, here) for words in faults), 1, "")
    if claimed.t is None and case.run.origin_wall:
        return unproven(f"{FILE} has no readable time", here)
    if not found.logged and found.died_in_flight:
        return unproven(
            f"{FILE} claims a kill whose record is missing from the journal", cite(found.death), here
        )
    return passed(1, f"{FILE} matches the journal", here, cite(win))


def _mismatches(case: Case, claimed: Victory, win: Any, max_delay_s: float) -> Iterator[str]:
    run, seed = case.run, case.claim("seed")
    # A folder may be renamed, so its name counts only in favour.
    if run.claims.run and claimed.run not in (None, run.claims.run, run.name):
        yield f"{FILE} is from the run {plain(claimed.run, 60)}"
    if seed and claimed.seed is not None and str(claimed.seed) != seed:
        yield f"{FILE} is for the seed {plain(claimed.seed, 30)}"
    if claimed.t is not None and abs(claimed.t - win.t) > max_delay_s:
        yield f"{FILE} is dated {clock(claimed.t)}, but the win came at {clock(win.t)}"
    last = run.value("SELECT arg_max(step, n) FROM steps WHERE t <= $t", t=win.t)
    counted = type(claimed.steps) is int and last is not None and not damage_between(run, win.t - 60, win.t)
    if counted and claimed.steps - last not in (0, 1):
        yield f"{FILE} was written at step {claimed.steps:,}, but the win came at step {last:,}"
