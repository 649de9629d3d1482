"""How each actor's inventory changed, and what the actor was doing at the time."""

import json
import re
from bisect import bisect_right
from functools import cached_property
from typing import Any, NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.verify.journal.observed import observe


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
    changes: list[Change]


@cached
def holdings(run: Run) -> Holdings:
    observe(run)
    rows = run.rows(query(__file__, "holdings"))
    changes: list[Change] = []
    last: dict[str, dict[str, int]] = {}
    for row in rows:
        held = {name: number for name, number in json.loads(row.inventory).items() if number and number > 0}
        before, last[row.actor] = last.get(row.actor, held), held
        moved = sorted({name for name, _ in held.items() ^ before.items()})
        if delta := {name: held.get(name, 0) - before.get(name, 0) for name in moved}:
            place = Evidence(row.file, row.line, round(row.t, 6))
            changes.append(
                Change(row.actor, row.since, row.t, place, row.source, row.earlier_source, held, delta)
            )
    return Holdings(rows[0].readings if rows else 0, changes)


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
