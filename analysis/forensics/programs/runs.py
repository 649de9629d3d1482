"""When programs ran, and which of them outlived their turn."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from enderproof.analysis.overview.nesting import decoded
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run

OVERLAP_S = 1.0
ENDED_BY_DEATH_S = 0.25
"""A death that ends a program can be stamped just after that end."""
_SPENDING = re.compile(r"deposit|chest|stash|place|activate|craft|smelt|throw", re.IGNORECASE)
_NAMED = re.compile(r"#([\w-]+)|\bprogram (\w*\d[\w-]*)")


@dataclass(frozen=True)
class Stale:
    program: Any
    """None if the journal does not show which it was."""
    successor: Any
    text: str | None


@cached
def programs(run: Run) -> dict[str, list[Any]]:
    """By actor, in order."""
    rows = run.rows(
        "SELECT actor, t, t + coalesce(seconds, 0) AS end_t, file, line, id, timed_out, "
        "late::VARCHAR AS late FROM programs WHERE t IS NOT NULL ORDER BY actor, t, file, line"
    )
    return {actor: list(own) for actor, own in groupby(rows, lambda row: row.actor)}


def running(run: Run, actor: str, t: float) -> Any | None:
    own = programs(run).get(actor, [])
    index = bisect_right(own, t, key=lambda program: program.t)
    recent = reversed(own[max(index - 4, 0) : index])
    return next((program for program in recent if t <= program.end_t + ENDED_BY_DEATH_S), None)


def words(run: Run, actor: str, start: float, end: float) -> str:
    """The code and output of the programs that ran between two moments."""
    own = programs(run).get(actor, [])
    first = bisect_right(own, start, key=lambda program: program.t)
    last = bisect_right(own, end, key=lambda program: program.t)
    during = (one for one in own[max(first - 1, 0) : last] if one.end_t > start + 0.001)
    return "\n".join(_texts(run)[program.file, program.line] for program in during)


def puts_away(run: Run, actor: str, start: float, end: float) -> bool:
    """Whether those programs could have stored or used up an item."""
    return bool(_SPENDING.search(words(run, actor, start, end)))


@cached
def _texts(run: Run) -> dict[tuple[str, int], str]:
    rows = run.rows("SELECT file, line, concat_ws(chr(10), code, output) AS text FROM programs")
    return {(row.file, row.line): row.text for row in rows}


@cached
def stale(run: Run) -> list[Stale]:
    """One for each program and each later one that it acted under."""
    found = []
    for own in programs(run).values():
        by_id: dict[str | None, Any] = {}
        timed_out = longest = None
        for program in own:
            culprits: dict[Any, str | None] = {}
            for name, text in _late(program.late):
                culprits.setdefault(by_id.get(name) if name else timed_out, text)
            if longest and longest.end_t > program.t + OVERLAP_S:
                culprits.setdefault(longest, None)
            found += [Stale(culprit, program, text) for culprit, text in culprits.items()]
            by_id[program.id] = program
            timed_out = program if program.timed_out else timed_out
            longest = longest if longest and longest.end_t > program.end_t else program
    return sorted(found, key=lambda one: (one.successor.t, one.successor.file))


def _late(logged: str | None) -> list[tuple[str | None, str]]:
    """The program that each entry names, and what it says."""
    entries = decoded(logged)
    found: list[tuple[str | None, str]] = []
    for entry in filter(None, entries if isinstance(entries, list) else [entries]):
        if isinstance(entry, dict):
            name = entry.get("program", entry.get("id"))
            found.append((None if name is None else str(name), str(entry.get("text") or json.dumps(entry))))
        else:
            match = _NAMED.search(str(entry))
            found.append((match and (match[1] or match[2]), str(entry)))
    return found
