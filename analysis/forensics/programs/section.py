"""The `programs` section, and its findings."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from enderproof.analysis.evidence import Finding
from enderproof.analysis.forensics.citing import Row, cited, incident, share
from enderproof.analysis.forensics.programs.runs import programs, stale
from enderproof.analysis.forensics.support import supported
from enderproof.analysis.models.usage import known_sum
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import plain
from enderproof.analysis.timing.partition import timelines, union

COUNTS = ("programs", "failed", "timed_out", "lines", "distinct_lines")


def reused(run: Run) -> Row:
    """The parser is loaded only for a run that has programs."""
    if "programs" not in supported(run):
        return {}
    from enderproof.analysis.forensics.programs.reuse import reuse

    return reuse(run)


def program_report(run: Run) -> Row:
    *agents, whole = run.rows(query(__file__, "totals"))
    times = {row.actor: _times(run, row) for row in agents}
    running, online = (known_sum(pair[part] for pair in times.values()) for part in (0, 1))
    return (
        _figures(whole, running, online)
        | {"by_agent": [{"actor": row.actor} | _figures(row, *times[row.actor]) for row in agents]}
        | reused(run)
        | {
            "stale": [
                {
                    "actor": one.successor.actor,
                    "program": one.program and one.program.id,
                    "timed_out": one.program and one.program.timed_out,
                    "successor": one.successor.id,
                    "text": one.text and one.text[:200],
                }
                | cited(one.successor, one.program)
                for one in stale(run)
            ]
        }
    )


def _times(run: Run, row: Any) -> tuple[float | None, float | None]:
    """Seconds with a program running, and seconds online."""
    own, line = programs(run).get(row.actor), timelines(run).get(row.actor)
    if not own or not line or not row.has_durations:
        return None, None
    starts, ends = np.array([one.t for one in own]), np.array([one.end_t for one in own])
    running = union((starts, ends))
    # A program can run on while its bot is disconnected.
    present = union((np.r_[starts, line.online[0]], np.r_[ends, line.online[1]]))
    return float((running[1] - running[0]).sum()), float((present[1] - present[0]).sum())


def _figures(row: Any, running: float | None, online: float | None) -> Row:
    times = {"running_s": running and round(running, 3), "running_share": share(running, online)}
    return {name: getattr(row, name) for name in COUNTS} | times


def stale_programs(run: Run) -> Iterator[Finding]:
    for one in stale(run):
        earlier = (
            f"Program {plain(one.program.id, 40)}" if one.program and one.program.id else "An earlier program"
        )
        later = f"program {plain(one.successor.id, 40)}" if one.successor.id else "its successor"
        message = f"{earlier}{' had timed out, but' if one.program and one.program.timed_out else ''}"
        message += f" was still at work while {later} ran" + (
            f": {plain(one.text, 100)}" if one.text else "."
        )
        details = {"program": one.program and one.program.id, "successor": one.successor.id}
        yield incident("stale_program", one.successor.actor, message, one.successor, one.program, **details)
