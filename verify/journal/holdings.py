"""How each actor's inventory changed, and what the actor was doing at the time."""

import math
import re
from functools import cached_property
from typing import Any, NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.verify.journal.items import COMMON, supply
from enderproof.verify.journal.observed import observe

FEW = 8


class Change(NamedTuple):
    actor: str
    since: float
    t: float
    place: Evidence
    source: str
    earlier_source: str
    tools: tuple[str, ...]
    delta: dict[str, int]


class Holdings(NamedTuple):
    readings: int
    gains: int
    changes: list[Change]


@cached
def holdings(run: Run) -> Holdings:
    observe(run)
    run.derive("inventories", query(__file__, "holdings"))
    totals = run.one(
        """SELECT coalesce(max(readings), 0) AS readings, count(*) FILTER (cardinality(gained) > 0) AS gains
           FROM inventories"""
    )
    items = run.rows("SELECT DISTINCT unnest(map_keys(gained)) AS name FROM inventories")
    common = [item.name for item in items if supply(item.name) is COMMON]
    changes = run.database.fetch(
        lambda: list(map(_change, run.stream(query(__file__, "changes"), few=FEW, common=common)))
    )
    return Holdings(totals.readings, totals.gains, changes)


def _change(row: Any) -> Change:
    delta = dict(sorted((row.gained | {name: -by for name, by in row.lost.items()}).items()))
    place = Evidence(row.file, row.line, round(row.t, 6))
    return Change(row.actor, row.since, row.t, place, row.source, row.earlier_source, tuple(row.tools), delta)


class Deed:
    """One step, in words."""

    def __init__(self, start: float, stop: float, text: str) -> None:
        self.start, self.stop, self._text = start, stop, text

    @cached_property
    def words(self) -> frozenset[str]:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self._text).lower()
        return frozenset(re.findall(r"[a-z]+", spaced))

    def says(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)


class Deeds:
    """One actor's steps, in order."""

    def __init__(self, run: Run, actor: str) -> None:
        steps = run.arrays(
            """SELECT n, t, coalesce(t + seconds, 'nan') AS stop,
                      concat_ws(' ', action, description, arguments[:2000], outcome[:300]) AS text
               FROM steps WHERE actor = $actor AND t IS NOT NULL""",
            actor=actor,
        )
        order = steps["n"].argsort()
        self._starts, self._stops, self._texts = (steps[name][order] for name in ("t", "stop", "text"))
        self._made: dict[int, Deed] = {}

    def between(self, start: float, stop: float) -> list[Deed]:
        first, last = self._starts.searchsorted((start, stop), "right").tolist()
        found = map(self._deed, range(max(first - 1, 0), last))
        return [deed for deed in found if deed.stop >= start]

    def _deed(self, index: int) -> Deed:
        if index not in self._made:
            start, stop = float(self._starts[index]), float(self._stops[index])
            if math.isnan(stop):
                stop = float(self._starts[index + 1]) if index + 1 < len(self._starts) else start + 60
            self._made[index] = Deed(start, stop, self._texts[index])
        return self._made[index]


@cached
def deeds(run: Run) -> dict[str, Deeds]:
    return {actor: Deeds(run, actor) for actor in run.actors}
