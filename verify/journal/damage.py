"""Damaged lines, and faults that they could account for. Such a fault is unproven, not failed."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.verify.outcome import Outcome, cite, judge, unproven


class Fault(NamedTuple):
    message: str
    place: Evidence
    since: float | None = None
    """A record lost between this time and the fault could explain it. None: no record could."""


WINDOW_LINES = 10
"""A stretch this long that stands twice was appended twice. It counts once, and so hides nothing."""


def stray_copies(run: Run) -> None:
    """Derives `strays`: the repeated lines that are no part of such a stretch."""
    run.derive(
        "strays",
        """FROM duplicates WHERE file = first_file
           QUALIFY count(*) OVER (PARTITION BY file, line - first_line) < $window""",
        window=WINDOW_LINES,
    )


@cached
def damaged_lines(run: Run) -> list[Any]:
    """Rejected lines, but for those that a writer owned up to when it reopened the journal after a crash."""
    return run.rows(
        """SELECT file, line, t, reason, text FROM rejected
           ANTI JOIN (SELECT file, value AS line FROM marks WHERE kind = 'torn_line') USING (file, line)
           ORDER BY file, line"""
    )


def damage_between(run: Run, start: float | None, end: float | None) -> Any:
    """The first damaged line in a span of time, or None."""
    for row in damaged_lines(run):
        t = run.start_s if row.t is None else row.t
        if t is None or ((start is None or t >= start) and (end is None or t <= end)):
            return row
    return None


def judge_faults(run: Run, faults: Iterable[Fault], examined: int, agreed: str) -> Outcome:
    certain, doubtful = [], []
    for fault in faults:
        damage = None if fault.since is None else damage_between(run, fault.since, fault.place.t)
        if damage is None:
            certain.append((fault.message, fault.place))
        else:
            doubtful.append(
                unproven(f"{fault.message}; a damaged line may explain it", fault.place, cite(damage))
            )
    return doubtful[0] if doubtful and not certain else judge(certain, examined, agreed)


def faults_of(rows: Iterable[Any]) -> list[Fault]:
    """From the rows of a query with `file`, `line`, `t`, `message` and `since`."""
    ordered = sorted(rows, key=lambda row: (row.t or 0, row.file, row.line, row.message))
    return [Fault(row.message, cite(row), row.since) for row in ordered]


@cached
def last_record(run: Run) -> Evidence:
    row = run.one("SELECT file, line, t FROM events ORDER BY t DESC, file DESC, line DESC LIMIT 1")
    return cite(row) if row else Evidence(run.journals[0].name)
