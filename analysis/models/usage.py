"""Calls, tokens, latency and cost for each model."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from enderproof.analysis.models.prices import Prices
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run

SUMMED = ("calls", "failed", "input_tokens", "cached_tokens", "output_tokens", "logged_cost_usd", "latency_s")


def known_sum(values: Iterable[Any]) -> Any:
    """The sum of the values that are known, or None if none is."""
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def priced(groups: list[Any], prices: Prices) -> tuple[float | None, int]:
    """What some groups of like calls cost, and how many of the calls have no price."""
    costs = [
        prices.cost(row.model, row.input_tokens, row.cached_tokens, row.output_tokens, row.logged_cost_usd)
        for row in groups
    ]
    return known_sum(costs), sum(row.calls for row, cost in zip(groups, costs, strict=True) if cost is None)


@cached
def latencies(run: Run) -> list[Any]:
    return run.rows(query(__file__, "latency"))


def usage(run: Run, prices: Prices) -> list[dict[str, Any]]:
    """One row for each model and role. With `unpriced_calls`, `cost_usd` is a lower bound."""
    spread = {(row.model, row.role): row for row in latencies(run) if not row.whole_role}
    totals = []
    for (model, role), group in groupby(run.rows(query(__file__, "usage")), lambda row: row[:2]):
        rows = list(group)
        cost, unpriced = priced(rows, prices)
        latency = spread.get((model, role))
        totals.append(
            {"model": model, "role": role}
            | {name: known_sum(getattr(row, name) for row in rows) for name in SUMMED}
            | {"cost_usd": cost, "unpriced_calls": unpriced}
            | {f"latency_{name}": getattr(latency, name, None) for name in ("median_s", "p95_s", "max_s")}
        )
    return totals
