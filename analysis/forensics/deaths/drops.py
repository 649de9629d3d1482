"""Items that fell to the ground: at a death, in a logged drop, or between two inventories."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from enderproof.analysis.forensics.deaths.circumstances import Death, circumstances
from enderproof.analysis.forensics.programs.runs import programs, puts_away, words
from enderproof.analysis.forensics.state.history import counted, deaths, inventories, marks, unaccounted
from enderproof.analysis.forensics.state.valuables import valuables
from enderproof.analysis.forensics.team.outages import outages
from enderproof.analysis.forensics.team.roster import sayings
from enderproof.analysis.store.run import Run

AT_DEATH_S = 3
DROPPING = re.compile(r"toss|\bdrop|\bfell\b", re.IGNORECASE)


@dataclass
class Drop:
    at: Any
    """Who, when and where."""
    items: Counter[str]
    how: str
    """`death` or `dropped`."""
    seen: Any = None
    """The inventory that it is inferred from, if the items were not logged."""
    sure: bool = True
    """Otherwise it counts only if a teammate then turns up with the items."""
    recovered: Counter[str] = field(default_factory=Counter)
    pickup: Any = None
    outcome: str = "unknown"


def drops(run: Run) -> list[Drop]:
    """In order of time."""
    found = [_scattered(run, death) for death in circumstances(run)]
    for mark in marks(run, "items_dropped").of_all():
        if not deaths(run).between(mark.actor, mark.t - AT_DEATH_S, mark.t + AT_DEATH_S):
            found.append(Drop(mark, counted(mark.items), "dropped"))
    found += (drop for actor in programs(run) for drop in _vanished(run, actor))
    return sorted((drop for drop in found if drop.items), key=lambda drop: drop.at.t)


def _scattered(run: Run, death: Death) -> Drop:
    if death.inventory is not None:
        return Drop(death, counted(death.inventory), "death")
    if logged := marks(run, "items_dropped").between(death.actor, death.t - AT_DEATH_S, death.t + AT_DEATH_S):
        return Drop(death, sum((counted(mark.items) for mark in logged), Counter()), "death")
    seen = inventories(run).before(death.actor, death.t)
    if seen is None or deaths(run).between(death.actor, seen.t, death.t - 0.001):
        return Drop(death, Counter(), "death")
    return Drop(death, unaccounted(run, death.actor, counted(seen.inventory), seen.t, death.t), "death", seen)


def _vanished(run: Run, actor: str) -> Iterator[Drop]:
    for before, after in pairwise(inventories(run).by_actor.get(actor, ())):
        gone = valuables(counted(before.inventory) - counted(after.inventory))
        if not gone or deaths(run).between(actor, before.t, after.t):
            continue
        if any(before.t <= outage.up.t <= after.t for outage in outages(run)):
            continue
        gone = unaccounted(run, actor, gone, before.t, after.t)
        said = [one.text for one in sayings(run).between(actor, before.t, after.t + 60)]
        lines = [line.lower() for line in (*said, *words(run, actor, before.t, after.t).split("\n"))]
        told = " ".join(line for line in lines if DROPPING.search(line))
        named = Counter({item: count for item, count in gone.items() if item.split("_")[-1] in told})
        if named or told or not puts_away(run, actor, before.t, after.t):
            yield Drop(after, named or gone, "dropped", before, sure=bool(named))
