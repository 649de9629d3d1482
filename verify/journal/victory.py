"""`victory.json`, and what it says about a journal that has no win."""

import os
from datetime import datetime
from typing import Any, NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.files import BadFile, inside, read_json
from enderproof.verify.case import Absent, Case, Witness
from enderproof.verify.journal.damage import damaged_lines, last_record
from enderproof.verify.outcome import Outcome, cite, failed, unproven

FILE = "victory.json"


class Victory(NamedTuple):
    run: Any
    t: float | None
    won: Any
    dragon_killed: Any
    seed: Any
    steps: Any


@Witness
def victory(case: Case) -> Victory:
    """`victory.json`, which the agent writes after the kill and the exit."""
    if not os.path.lexists(case.run.folder / FILE):
        raise Absent(f"The run has no {FILE}. Restore it from its source.")
    data = read_json(case.uses(inside(case.run.folder, FILE)))
    if not isinstance(data, dict):
        raise BadFile(f"{FILE} is not a JSON object. Restore it from its source.")
    try:
        t = case.run.to_t(datetime.fromisoformat(data["time"]))
    except (KeyError, TypeError, ValueError, OverflowError):
        t = None
    state = _object(data.get("state"))
    killed = data.get("dragonKilled", data.get("dragon_killed"))
    seed = data.get("seed", _object(state.get("knownSeed")).get("seed"))
    return Victory(data.get("run"), t, data.get("won"), killed, seed, state.get("steps"))


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def not_achieved(case: Case, message: str, since: Any = None, *evidence: Evidence) -> Outcome:
    """Fails a run that lacks something, unless the part of the journal that would tell is gone.

    `since` is the last record known to come before it, or None.
    """
    run = case.run
    if not any(rule.table in ("dragon", "milestones") for rule in run.dialect.rules):
        return unproven(f"{message}, but this dialect could not tell")
    if hiding := [row for row in damaged_lines(run) if since and row.line > since.line]:
        return unproven(f"{message}, but a damaged line may hide it", cite(hiding[0]))
    if cut := cut_short(case):
        return unproven(f"{message}, but the journal is cut short", cut)
    return failed(message, *evidence, last_record(run))


def cut_short(case: Case) -> Evidence | None:
    """Where the journal breaks off, if its end is lost, so that what it lacks proves nothing.

    It has no ending of its own, and stops in a damaged line or before the time in the victory file.
    """
    run, end = case.run, last_record(case.run)
    closed = run.timed and run.value(
        """SELECT count(*)
           FROM (SELECT t FROM recordings WHERE edge = 'finished' UNION ALL SELECT t FROM deaths
                 UNION ALL SELECT t FROM marks WHERE kind = 'stop') WHERE t >= $end - 2""",
        end=run.end_s,
    )
    if closed:
        return None
    if torn := [row for row in damaged_lines(run) if row.file == end.file and row.line > (end.line or 0)]:
        return cite(torn[0])
    claimed = victory.find(case)
    return end if claimed and claimed.t is not None and claimed.t >= (run.end_s or 0) else None
