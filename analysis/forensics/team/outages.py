"""Server restarts: from the server's own word, or else from the agents all losing their connection."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from enderproof.analysis.forensics.team.roster import agents
from enderproof.analysis.serverlog.records import is_log
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run

TOGETHER_S = 15
CUT_OFF = re.compile(r"disconnect|kick|socket|connection|ECONN|EPIPE", re.IGNORECASE)
SERVER_DOWN = re.compile(r"server.?(?:shut|closed|is restart|restart)|ECONNREFUSED", re.IGNORECASE)


@dataclass(frozen=True)
class Outage:
    down: Any
    """The first sign of it, or None if only the new start was logged."""
    up: Any
    clean: bool | None
    """Whether the server said that it was stopping. None without its log."""

    @property
    def first(self) -> Any:
        return self.down or self.up


@cached
def outages(run: Run) -> list[Outage]:
    """Those that interrupted play, and ended."""
    if not run.timed:
        return []
    rows = run.rows(
        "SELECT kind, name, text, actor, t, file, line FROM marks "
        "WHERE kind IN ('server', 'stop', 'error', 'spawn', 'start') AND t <= $end ORDER BY t, file, line",
        end=run.end_s,
    )
    return list(_replay(rows, set(agents(run))))


def _replay(rows: list[Any], team: set[str]) -> Iterator[Outage]:
    joined = server_heard = False
    stopped = back = None
    leaving: list[Any] = []
    for row in rows:
        if row.kind == "stop" or (row.kind == "error" and _is_cut_off(row)):
            leaving.append(row)
        elif row.kind == "server" and row.name == "stopped":
            stopped, server_heard = stopped or row, True
        elif row.kind == "server":
            # Each agent may note the same start, even just after it has rejoined.
            if joined and (stopped or leaving or back is None or row.t - back > TOGETHER_S):
                # A player who left by the log says nothing of when the server went down.
                cut = (one for one in leaving if _is_cut_off(one) and not is_log(Path(one.file)))
                logged = is_log(Path(row.file))
                yield Outage(stopped or next(cut, None), row, bool(stopped) if stopped or logged else None)
            joined, server_heard, stopped, back, leaving = False, True, None, row.t, []
        elif row.kind != "error" and row.actor in team:
            down = stopped or (None if server_heard else _mass_exit(leaving, team))
            if joined and down:
                yield Outage(down, row, True if stopped else None)
            back = row.t if down or not joined else back
            joined, stopped, leaving = True, None, []


def _is_cut_off(row: Any) -> bool:
    return bool(CUT_OFF.search(row.text or "") or SERVER_DOWN.search(row.text or ""))


def _mass_exit(leaving: list[Any], team: set[str]) -> Any:
    cut = [row for row in leaving if _is_cut_off(row)]
    for first in cut[:100]:
        together = [row for row in cut if 0 <= row.t - first.t <= TOGETHER_S]
        everyone = len(team) > 1 and team <= {row.actor for row in together}
        if everyone or any(SERVER_DOWN.search(row.text) for row in together):
            return first
    return None
