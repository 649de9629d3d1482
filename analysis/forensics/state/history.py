"""What each actor held, and where it was, around the moments that matter."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run

_T = attrgetter("t")


class Series:
    """Rows in order of time, by actor."""

    def __init__(self, rows: Iterable[Any]) -> None:
        ordered = sorted((row for row in rows if row.t is not None), key=lambda row: (row.actor or "", row.t))
        self.by_actor = {actor: list(own) for actor, own in groupby(ordered, lambda row: row.actor)}

    def before(self, actor: str, t: float) -> Any:
        """The last row at or before `t`, or None."""
        own = self.by_actor.get(actor, [])
        index = bisect_right(own, t, key=_T)
        return own[index - 1] if index else None

    def after(self, actor: str, t: float) -> Any:
        """The first row after `t`, or None."""
        own = self.by_actor.get(actor, [])
        index = bisect_right(own, t, key=_T)
        return own[index] if index < len(own) else None

    def between(self, actor: str, start: float, end: float) -> list[Any]:
        own = self.by_actor.get(actor, [])
        return own[bisect_left(own, start, key=_T) : bisect_right(own, end, key=_T)]

    def of_all(self, start: float = -math.inf, end: float = math.inf) -> list[Any]:
        return sorted((row for actor in self.by_actor for row in self.between(actor, start, end)), key=_T)


def over_readings(module_file: str, name: str) -> str:
    """A query with readings.sql in place of its `{readings}`."""
    return query(module_file, name).replace("{readings}", query(__file__, "readings"))


@cached
def _readings(run: Run) -> list[Any]:
    return run.rows(over_readings(__file__, "history"))


@cached
def inventories(run: Run) -> Series:
    return Series(row for row in _readings(run) if row.inventory is not None)


@cached
def whereabouts(run: Run) -> Series:
    return Series(row for row in _readings(run) if row.dimension is not None)


@cached
def deaths(run: Run) -> Series:
    return Series(
        run.rows(
            "SELECT actor, t, file, line, cause, x, y, z, dimension, inventory "
            "FROM deaths ORDER BY file, line"
        )
    )


@cached
def _marks(run: Run) -> dict[str, Series]:
    rows = run.rows(
        "SELECT kind, actor, t, file, line, x, y, z, dimension, items FROM marks "
        "WHERE kind IN ('respawn', 'container', 'items_dropped', 'items_picked_up') ORDER BY kind, file, line"
    )
    return {kind: Series(own) for kind, own in groupby(rows, lambda row: row.kind)}


def marks(run: Run, kind: str) -> Series:
    """`respawn`, `container`, `items_dropped` or `items_picked_up`."""
    return _marks(run).get(kind) or Series(())


def counted(items: dict[str, int | None] | None) -> Counter[str]:
    return Counter({item: count for item, count in (items or {}).items() if count and count > 0})


def unaccounted(run: Run, actor: str, items: Counter[str], start: float, end: float) -> Counter[str]:
    """The items that the actor neither dropped nor was seen to leave in a chest between two moments."""
    for kind in ("container", "items_dropped"):
        for mark in marks(run, kind).between(actor, start + 0.001, end + 0.001):
            items = items - counted(mark.items)
    return items


def distance(one: Any, other: Any) -> float | None:
    """On the map, since items fall and sink. Infinite across dimensions, and None without both places."""
    if one.dimension and other.dimension and one.dimension != other.dimension:
        return math.inf
    return None if None in (one.x, one.z, other.x, other.z) else math.hypot(one.x - other.x, one.z - other.z)
