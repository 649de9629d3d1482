"""From wanted items to the jobs that make them, in an order that works."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from enderproof.agent.ladder.tiers import MINED, SMELTED, SMITHED

FUEL = "coal"
ITEMS_PER_FUEL = 8

Recipes = Mapping[str, list[dict[str, Any]]]
"""By product: `needs`, `makes` and `table`, as the facade reads them from minecraft-data."""


class Job(NamedTuple):
    do: str
    """`mine`, `craft`, `smelt`, `smith` or `place`."""
    item: str
    station: str | None = None


class Bill:
    """`jobs` counts the blocks to mine, the times to craft and the items to smelt; inputs come first.

    `around` says whether a block of some name is near enough to use.
    """

    def __init__(self, recipes: Recipes, inventory: Counter[str], around: Callable[[str], bool]) -> None:
        self.jobs: Counter[Job] = Counter()
        self._recipes, self._around = recipes, around
        self._held, self._spare = Counter(inventory), Counter(inventory)

    def want(self, items: Mapping[str, int]) -> None:
        for item, count in items.items():
            short = count - self._spare[item]
            if short > 0:
                made = self._make(item, short)
                self._spare[item] += made
                self._held[item] += made
            self._spare[item] -= count

    def _make(self, item: str, count: int) -> int:
        if source := MINED.get(item):
            if source.tool and not source.harvestable(self._held):
                self.want({source.tool: 1})
                self._spare[source.tool] += 1
            self.jobs[Job("mine", item)] += count
        elif item in SMELTED:
            job = Job("smelt", item, "furnace")
            fuel = fuel_for(self.jobs[job] + count) - fuel_for(self.jobs[job])
            self._work(job, count, {SMELTED[item]: count, FUEL: fuel})
        elif item in SMITHED:
            self._work(
                Job("smith", item, "smithing_table"), count, {SMITHED[item]: count, "netherite_ingot": count}
            )
        else:
            recipe = self._recipe(item)
            times = math.ceil(count / recipe["makes"])
            needs = {name: each * times for name, each in recipe["needs"].items()}
            self._work(Job("craft", item, "crafting_table" if recipe["table"] else None), times, needs)
            return int(times * recipe["makes"])
        return count

    def _work(self, job: Job, count: int, inputs: Mapping[str, int]) -> None:
        self.want(inputs)
        if job.station and Job("place", job.station) not in self.jobs and not self._around(job.station):
            self.want({job.station: 1})
            self.jobs[Job("place", job.station)] = 1
        self.jobs[job] += count

    def _recipe(self, item: str) -> dict[str, Any]:
        """The first variant that can be made from what is held or in sight; failing that, from anything."""
        for nearby in (True, False):
            for recipe in self._recipes[item]:
                if all(self._obtainable(name, nearby, {item}) for name in recipe["needs"]):
                    return recipe
        raise LookupError(f"tiers.toml gives no way to {item}")

    def _obtainable(self, item: str, nearby: bool, making: set[str]) -> bool:
        if item in MINED:
            return not nearby or self._held[item] > 0 or self._around(MINED[item].block)
        if item in SMELTED or item in SMITHED:
            return True
        return item not in making and any(
            all(self._obtainable(name, nearby, making | {item}) for name in recipe["needs"])
            for recipe in self._recipes.get(item, [])
        )


def fuel_for(items: int) -> int:
    return math.ceil(items / ITEMS_PER_FUEL)
