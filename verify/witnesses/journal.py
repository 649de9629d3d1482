"""The journal's side of each comparison with a save or a server log."""

import os
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.serverlog.alignment import LAG_S, LEAD_S
from enderproof.analysis.serverlog.records import is_log
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock

SPLIT_WORDS = {"enter_nether": "the Nether entry", "enter_end": "the End entry", "kill_dragon": "the kill"}
"""The splits that the game stamps at the moment that an agent sees them."""

_SUMMER_TIME_S = 3600


class Period(NamedTuple):
    start: float
    end: float

    def holds(self, t: float, slack_s: float = LAG_S) -> bool:
        return self.start - slack_s <= t <= self.end + slack_s


def only_logs(run: Run) -> bool:
    return all(map(is_log, run.journals))


def period(run: Run) -> Period | None:
    """None where run time cannot be compared with a wall clock."""
    if run.origin_wall is None or run.start_s is None or run.end_s is None or only_logs(run):
        return None
    return Period(run.start_s, run.end_s)


def t_of(run: Run, wall: datetime | None) -> float | None:
    return run.to_t(wall) if wall and period(run) else None


def place(run: Run, path: Path, line: int | None = None, t: float | None = None) -> Evidence:
    """A file by its path from the run's folder. Windows has no such path to another drive."""
    same_drive = path.absolute().anchor == run.folder.absolute().anchor
    return Evidence(Path(os.path.relpath(path, run.folder) if same_drive else path).as_posix(), line, t)


def player_names(run: Run) -> set[str]:
    """What the run's players may be called in the game."""
    return {*run.actors, *map(str, (run.claims.players or {}).values())}


@cached
def _moments(run: Run) -> list[Any]:
    """A team's tables may hold the server's log too, which is no witness to itself."""
    rows = run.rows(query(__file__, "moments"))
    return [row for row in rows if only_logs(run) or not is_log(Path(row.file))]


def moments(run: Run, *kinds: str) -> list[Any]:
    """Rows with `kind`, `actor`, `t`, `file`, `line` and `exact`, in time order. See moments.sql."""
    return [row for row in _moments(run) if not kinds or row.kind in kinds]


def first(run: Run, *kinds: str) -> Any:
    return next(iter(moments(run, *kinds)), None)


def restarted(run: Run) -> bool:
    joins = [row.actor for row in moments(run, "join")]
    return len(joins) > len(set(joins))


def dispute(
    run: Run, split: str, stamps: Collection[float], lag_s: float = LAG_S, lead_s: float = LEAD_S
) -> str | None:
    """How the server's times for a split contradict the journal's, or None if one of them fits."""
    rows, within = moments(run, split), period(run)
    if not rows or not within:
        return None
    for stamp in stamps:
        # A server that crashed forgets an advancement, which is then earned again.
        latest = within.end if restarted(run) else None
        for row in rows:
            earliest = row.t if row.exact else within.start
            if earliest - lag_s <= stamp <= (latest or row.t) + lead_s:
                return None
            if abs(abs(stamp - row.t) - _SUMMER_TIME_S) <= lead_s and row.t - within.start > _SUMMER_TIME_S:
                return None
    nearest = min(stamps, key=lambda stamp: abs(stamp - rows[0].t))
    apart = nearest - rows[0].t
    side = "after" if apart > 0 else "before"
    return f"{SPLIT_WORDS[split]} {clock(abs(apart), 0)} {side} the journal's {clock(rows[0].t)}"
