"""How each actor's inventory changed, and what the actor was doing at the time."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.verify.journal.items import COMMON, supply
from enderproof.verify.journal.observed import observe

FEW = 8
PAGE = 10_000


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
    changes: list[Change] = []
    last: dict[str, dict[str, int]] = {}
    gains = 0
    for row, held in _inventories(run):
        before, last[row.actor] = last.get(row.actor, held), held
        moved = {name for name, _ in held.items() ^ before.items()}
        delta = {
            name: by for name in sorted(moved) if (by := (held.get(name) or 0) - (before.get(name) or 0))
        }
        gains += max(delta.values(), default=0) > 0
        # A few common blocks need no explaining, and are most of a long run's changes.
        if not all(0 < by <= FEW and supply(name) is COMMON for name, by in delta.items()):
            place = Evidence(row.file, row.line, round(row.t, 6))
            tools = tuple(name for name in held if name.endswith("_pickaxe"))
            sources = row.source, row.earlier_source
            changes.append(Change(row.actor, row.since, row.t, place, *sources, tools, delta))
    return Holdings(run.value("SELECT coalesce(max(readings), 0) FROM inventories"), gains, changes)


def _inventories(run: Run) -> Iterator[tuple[Any, dict[str, int]]]:
    """A page at a time, so that memory does not grow with the run."""
    page = "FROM inventories WHERE rowid >= $first AND rowid < $first + $size ORDER BY rowid"
    for first in range(0, run.value("SELECT count(*) FROM inventories"), PAGE):
        rows = run.rows(page, first=first, size=PAGE)
        yield from zip(rows, json.loads(f"[{','.join(row.inventory for row in rows)}]"), strict=True)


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
