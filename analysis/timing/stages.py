"""The agent's own stages, and its stays in each dimension."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run


@dataclass(frozen=True)
class Stage:
    name: str
    start_s: float
    seconds: float
    actor: str = "agent"


@cached
def changes(run: Run) -> list[Any]:
    """Rows of `what` (`stage` or `dimension`), `actor`, `name`, `previous`, `t`, `file` and `line`."""
    return run.rows(query(__file__, "changes"))


@cached
def extents(run: Run) -> dict[str, tuple[float, float]]:
    """Each actor's span, from its first record to its last."""
    rows = run.rows(
        "SELECT actor, min(t) AS t, max(end_t) AS end_t FROM sessions "
        "WHERE t IS NOT NULL AND actor IS NOT NULL GROUP BY actor ORDER BY actor"
    )
    return {row.actor: (row.t, row.end_t) for row in rows}


def visits(run: Run, what: str = "stage") -> list[Stage]:
    """Each unbroken stay in a stage or a `dimension`. An actor's stays fill its span."""
    stays = []
    rows = sorted((row for row in changes(run) if row.what == what), key=lambda row: row.actor)
    for actor, group in groupby(rows, lambda row: row.actor):
        own = list(group)
        first, last = extents(run).get(actor, (own[0].t, own[-1].t))
        edges = [first, *(min(max(row.t, first), last) for row in own[1:]), last]
        stays += [Stage(row.name, edges[i], edges[i + 1] - edges[i], actor) for i, row in enumerate(own)]
    return sorted(stays, key=lambda stay: stay.start_s)


def stages(run: Run) -> list[Stage]:
    """Each actor's stages in order of first entry. A stage entered twice has the sum of its stays."""
    totals: dict[tuple[str, str], Stage] = {}
    for stay in visits(run):
        so_far = totals.get((stay.actor, stay.name), replace(stay, seconds=0))
        totals[stay.actor, stay.name] = replace(so_far, seconds=so_far.seconds + stay.seconds)
    return list(totals.values())
