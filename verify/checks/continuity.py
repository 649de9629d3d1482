"""One sitting: from an empty inventory to the win, with nothing cut out and nothing after."""

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import query
from enderproof.analysis.text import clock, counted, plain
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.damage import faults_of, judge_faults
from enderproof.verify.journal.observed import observe, starts, step_count, tick
from enderproof.verify.outcome import Outcome, cite, failed, judge, judge_rows, passed, skipped, unproven


@check("continuity", replaces=["freshStart"])
def fresh_start(case: Case) -> Outcome:
    """Each actor's first start comes before its first step, in the Overworld, with no steps and no items."""
    run = case.run
    firsts = {row.actor: row for row in reversed(starts(run))}
    for step in run.rows("SELECT actor, file, line, t FROM steps WHERE n = 1 ORDER BY actor"):
        start = firsts.get(step.actor)
        if start is None or (start.t or 0, start.line) > (step.t or 0, step.line):
            return unproven("No start is logged before the first step", cite(step))
    if not firsts:
        return unproven("No start is logged", Evidence(run.journals[0].name, 1))
    faults = []
    for row in reversed(firsts.values()):
        if held := [f"{number} {name}" for name, number in (row.items or {}).items() if number]:
            faults.append((f"Started with {plain(', '.join(held), 120)}", cite(row)))
        elif row.steps:
            faults.append((f"Started after {counted(int(row.steps), 'step')}", cite(row)))
        elif row.dimension not in (None, "overworld"):
            faults.append((f"Started in {plain(row.dimension, 40)}", cite(row)))
    if not faults and (silent := [row for row in firsts.values() if row.items is None]):
        return unproven("The start does not log the inventory", cite(silent[0]))
    return judge(faults, len(firsts), "Started with no steps and no items")


@check("continuity", replaces=["noRuntimeRepair"])
def no_restart(case: Case) -> Outcome:
    """Each actor has one start, and the harness was not repaired or restarted."""
    rows = case.run.rows(
        """SELECT file, line, t, CASE kind WHEN 'start' THEN 'The agent was restarted'
                                 ELSE 'The harness was changed while running' END AS message
           FROM marks WHERE kind IN ('start', 'repair')
           QUALIFY kind = 'repair' OR row_number() OVER (PARTITION BY actor, kind ORDER BY t, line) > 1"""
    ) or case.run.rows(
        """SELECT file, line, t, 'The agent was restarted' AS message FROM steps
           WHERE session > 0 ORDER BY t, line LIMIT 1"""
    )
    if not rows and not starts(case.run):
        return unproven("No start is logged")
    return judge_rows(rows, len(starts(case.run)), "One start, and no repair")


@check("continuity")
def nothing_after_win(case: Case) -> Outcome:
    """No decision follows the win, except one that the model was already making."""
    win = case.first("credits")
    if win is None:
        return skipped("The journal logs no win")
    late = case.run.rows(query(__file__, "after_win"), actor=win.actor, t=win.t, file=win.file, line=win.line)
    if late:
        words = f"{counted(len(late), 'decision')} after the win at {clock(win.t)}"
        return failed(f'{words}, first "{plain(late[0].action, 60)}"', *map(cite, late))
    return passed(step_count(case.run), "No decision after the win", cite(win))


@check("continuity")
def no_steps_removed(case: Case, *, max_pause_s: float = 1.5) -> Outcome:
    """No step was cut out and the rest renumbered.

    The agent's own count of steps must keep pace with the numbers. In a pause between steps longer than
    `max_pause_s` that nothing logged explains, the player may not do two of: move, steer, and gain or
    lose items.
    """
    run = case.run
    if not step_count(run):
        return skipped("The journal has no decisions")
    observe(run)
    rows = run.rows(query(__file__, "step_counters"))
    if run.value(f"SELECT count(*) FROM ({query(__file__, 'pauses')})", limit=max_pause_s):
        rows += run.rows(
            query(__file__, "unlogged_play").format(pauses=query(__file__, "pauses")), limit=max_pause_s
        )
    steps = step_count(run)
    return judge_faults(run, faults_of(rows), steps, f"No unlogged play between {counted(steps, 'step')}")


@check("continuity")
def telemetry_unbroken(case: Case, *, max_silence_s: float = 10.0, max_dropout_s: float = 3.0) -> Outcome:
    """Readings that come every second keep coming while the run is recorded. A hole leaves it unproven.

    The whole journal may lag for `max_silence_s`. One kind of reading may stop for `max_dropout_s` while
    other records go on. Loading another dimension is exempt.
    """
    run = case.run
    tick(run)
    streams = run.rows(query(__file__, "dropouts"), shortest=min(max_silence_s, max_dropout_s))
    if not streams:
        return skipped("The journal has no regular telemetry")
    for start, stop, row in sorted((*hole, one) for one in streams for hole in one.holes):
        span = {"start": start, "stop": stop, "began": row.began, "ended": row.ended}
        near = run.one(query(__file__, "hole"), actor=row.actor, **span)
        limit = 2 * max_silence_s if near.loading else max_dropout_s if near.alive else max_silence_s
        if stop - start > limit and not near.interrupted:
            words = f"No {row.stream} for {stop - start:.1f} s, from {clock(start)}"
            return unproven(words, *_edges(case, start, stop))
    return passed(sum(row.seconds for row in streams), "No hole in the telemetry")


def _edges(case: Case, start: float, stop: float) -> list[Evidence]:
    rows = case.run.rows(
        """(SELECT file, line, t FROM events WHERE t > $start ORDER BY t, line LIMIT 1) UNION
           (SELECT file, line, t FROM events WHERE t >= $stop ORDER BY t, line LIMIT 1) ORDER BY line""",
        start=start,
        stop=stop,
    )
    return list(map(cite, rows))
