"""How each actor's inventory changed, and what the actor was doing at the time."""

import json
import re
from bisect import bisect_right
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
    held: dict[str, int]
    delta: dict[str, int]


class Holdings(NamedTuple):
    readings: int
    gains: int
    changes: list[Change]


@cached
def holdings(run: Run) -> Holdings:
    observe(run)
    rows = run.rows(query(__file__, "holdings"))
    inventories = json.loads(f"[{','.join(row.inventory for row in rows)}]")
    changes: list[Change] = []
    last: dict[str, dict[str, int]] = {}
    gains = 0
    for row, held in zip(rows, inventories, strict=True):
        before, last[row.actor] = last.get(row.actor, held), held
        moved = {name for name, _ in held.items() ^ before.items()}
        delta = {
            name: by for name in sorted(moved) if (by := (held.get(name) or 0) - (before.get(name) or 0))
        }
        gains += max(delta.values(), default=0) > 0
        # A few common blocks need no explaining, and are most of a long run's changes.
        if not all(0 < by <= FEW and supply(name) is COMMON for name, by in delta.items()):
            place = Evidence(row.file, row.line, round(row.t, 6))
            sources = row.source, row.earlier_source
            changes.append(Change(row.actor, row.since, row.t, place, *sources, held, delta))
    return Holdings(rows[0].readings if rows else 0, gains, changes)


class Deed:
    """One step, in words."""

    def __init__(self, row: Any) -> None:
        self.start: float = row.t
        self.stop: float = row.stop
        self._text: str = row.text

    @cached_property
    def words(self) -> frozenset[str]:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self._text).lower()
        return frozenset(re.findall(r"[a-z]+", spaced))

    def says(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)


class Deeds:
    """One actor's steps, in order."""

    def __init__(self, run: Run, actor: str) -> None:
        rows = run.rows(
            """SELECT t, coalesce(t + seconds, lead(t) OVER (ORDER BY n), t + 60) AS stop,
                      concat_ws(' ', action, description, arguments[:2000], outcome[:300]) AS text
               FROM steps WHERE actor = $actor AND t IS NOT NULL ORDER BY n""",
            actor=actor,
        )
        self._deeds, self._starts = list(map(Deed, rows)), [row.t for row in rows]

    def between(self, start: float, stop: float) -> list[Deed]:
        first = max(bisect_right(self._starts, start) - 1, 0)
        return [deed for deed in self._deeds[first : bisect_right(self._starts, stop)] if deed.stop >= start]


@cached
def deeds(run: Run) -> dict[str, Deeds]:
    return {actor: Deeds(run, actor) for actor in run.actors}
