"""The journal is whole, in order, and read through a mapping that someone has reviewed."""

import re
from typing import Any

from enderproof.analysis.store.queries import query
from enderproof.analysis.text import counted, plain
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.journal.damage import damaged_lines, faults_of, judge_faults, stray_copies
from enderproof.verify.journal.observed import record_count, step_count
from enderproof.verify.outcome import Outcome, cite, judge_rows, passed, skipped, unproven


@check("integrity")
def journal_intact(case: Case) -> Outcome:
    """Every line of the run is one record, written once. Damage leaves the run unproven.

    Two kinds of torn line are harmless: one that the writer noted when it reopened the journal, and a
    last line cut off after the win that was not a decision or a start. Telemetry that repeats within a
    few lines is two readings in one millisecond, and a stretch of ten lines or more that was appended
    twice counts once.
    """
    run = case.run
    damaged = [row for row in damaged_lines(run) if not _after_the_run(case, row)]
    if damaged:
        first = damaged[0]
        words = f"{counted(len(damaged), 'damaged line')}; line {first.line:,} is {plain(first.reason)}"
        return unproven(words, *map(cite, damaged[:100]))
    stray_copies(run)
    copies = run.rows(
        """SELECT file, line, t, first_line, count(*) OVER () AS copies FROM strays
           WHERE line - first_line > 5 ORDER BY file, line LIMIT 20"""
    )
    if copies:
        words = f"{counted(copies[0].copies, 'line')} written again, from line {copies[0].first_line:,} on"
        return unproven(words, *map(cite, copies))
    records = record_count(run)
    torn = run.rows("SELECT file, line, t FROM rejected ORDER BY file, line LIMIT 20")
    rest = f"{counted(len(torn), 'line')} torn by a crash, outside play" if torn else "none damaged"
    return passed(records, f"{counted(records, 'record')}, {rest}", *map(cite, torn))


def _after_the_run(case: Case, row: Any) -> bool:
    win = case.first("credits")
    if (
        not win
        or (row.file, True) != (win.file, row.line > win.line)
        or row is not damaged_lines(case.run)[-1]
    ):
        return False
    found = case.run.one(query(__file__, "tail"), file=row.file)
    begun = re.findall(r'"([^"]*)"', row.text or "")
    return (
        row.line > found.last_line
        and (row.text or "").startswith("{")
        and not set(begun) & set(found.acts or ())
    )


@check("integrity")
def clock_in_order(case: Case, *, max_late_s: float = 1.0) -> Outcome:
    """No decision, result or reading stands more than `max_late_s` out of time order.

    The recorder's own events are stamped before they are written, so they are exempt. A clock that was
    set back by more than the limit leaves the run unproven, unless records are numbered, since moved lines
    look the same.
    """
    run = case.run
    if not run.timed:
        return skipped("The journal has no clock")
    faults = run.rows(
        """SELECT file, line, t, kind, type, seconds FROM clock_faults ANTI JOIN recordings USING (file, line)
           WHERE kind <> 'restart' AND seconds > $limit ORDER BY file, line""",
        limit=max_late_s,
    )
    if faults:
        if moved := run.rows(query(__file__, "out_of_order"), limit=max_late_s):
            return judge_rows(moved, 0, "")
        if steps := [row for row in faults if row.kind == "step" and "seq" not in run.dialect.head]:
            return unproven(f"The clock goes back {steps[0].seconds:.1f} s", *map(cite, steps))
    records = record_count(run)
    return passed(records, f"{counted(records, 'record')} in time order")


@check("integrity")
def sequence_unbroken(case: Case) -> Outcome:
    """Where records carry a sequence number, it counts from 1 with no gap and no repeat."""
    run = case.run
    files = (
        run.rows(
            """SELECT file, count(seq) AS numbered, count(seq) = count(*) AND min(seq) = 1
                      AND max(seq) = count(*) AND min(line - seq) = max(line - seq) AS plain
               FROM events GROUP BY file HAVING numbered > 0"""
        )
        if "seq" in run.dialect.head
        else []
    )
    if not files:
        return skipped("Records have no sequence numbers")
    doubtful = [row.file for row in files if not row.plain]
    rows = run.rows(query(__file__, "sequence"), files=doubtful) if doubtful else []
    records = sum(row.numbered for row in files)
    return judge_faults(run, faults_of(rows), records, f"{counted(records, 'record')} numbered without a gap")


@check("integrity")
def steps_complete(case: Case) -> Outcome:
    """Steps count up by one, and each decision has one result before the next.

    A step may go unanswered or be tried again after a logged error, a death or a restart.
    """
    run = case.run
    numbered = run.value("SELECT count(step) FROM steps")
    if not numbered and not run.value("SELECT count(step) FROM results"):
        return skipped("The journal numbers no steps")
    stray_copies(run)
    faults = faults_of(run.rows(query(__file__, "steps_complete")))
    return judge_faults(run, faults, numbered, f"{counted(numbered, 'step')}, none missing or repeated")


@check("integrity")
def choices_followed(case: Case) -> Outcome:
    """Each choice was among the options offered, and is the action that was taken and reported.

    Where the options carry only descriptions, the action's key must also fit the chosen description as it
    does elsewhere in the run.
    """
    run = case.run
    offered = run.value("SELECT count(*) FROM steps WHERE offered IS NOT NULL OR choice IS NOT NULL")
    if not offered:
        return skipped("The journal logs no options" if step_count(run) else "The journal has no decisions")
    rows = run.rows(query(__file__, "choices"))
    if run.value("SELECT bool_or(choice <> action) FROM steps"):
        rows += run.rows(query(__file__, "keys"))
    wrong = {row.line: row for row in reversed(rows) if row.certain}
    if rows and not wrong:
        rows.sort(key=lambda row: (row.file, row.line))
        return unproven(rows[0].message, *map(cite, rows))
    return judge_rows(
        list(wrong.values()), offered, f"{counted(offered, 'choice')}, each offered and carried out"
    )


@check("integrity")
def dialect_reviewed(case: Case) -> Outcome:
    """The journal was read through a built-in or reviewed dialect. No policy can skip this check."""
    dialect = case.run.dialect
    if dialect.drafted:
        return unproven(
            "The journal was read through a guessed mapping. Save it with `enderproof dialect`, review it, "
            "delete its `drafted` line and pass --dialect FILE."
        )
    return passed(1, f"Read as {dialect.name}")
