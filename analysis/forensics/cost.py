"""Tokens and dollars by agent, by model, and on the way to each milestone."""

from collections import defaultdict
from typing import Any

from enderproof.analysis.forensics.citing import Row, share
from enderproof.analysis.forensics.team.milestones import milestones
from enderproof.analysis.models.prices import Prices
from enderproof.analysis.models.usage import known_sum, priced
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run

MOST_MILESTONES = 200
COUNTS = ("calls", "input_tokens", "cached_tokens", "output_tokens")


def cost(run: Run, prices: Prices) -> Row:
    reached = milestones(run)[:MOST_MILESTONES]
    rows = run.rows(query(__file__, "cost"), times=[milestone.t for milestone in reached])

    def grouped(key: str) -> dict[Any, Row]:
        groups = defaultdict(list)
        for row in rows:
            groups[getattr(row, key)].append(row)
        return {name: _total(group, prices) for name, group in groups.items()}

    names = [*(milestone.name for milestone in reached), "(after the last)"]
    return _total(rows, prices) | {
        "by_agent": [{"actor": actor} | total for actor, total in grouped("actor").items()],
        "by_model": [{"model": model} | total for model, total in grouped("model").items()],
        "by_milestone": [
            {"milestone": names[stretch]}
            | total
            | {"cumulative_usd": _total([row for row in rows if row.stretch <= stretch], prices)["cost_usd"]}
            for stretch, total in sorted(grouped("stretch").items())
            if reached
        ],
    }


def _total(rows: list[Any], prices: Prices) -> Row:
    total = {name: known_sum(getattr(row, name) for row in rows) for name in COUNTS}
    dollars, unpriced = priced(rows, prices)
    return total | {
        "cache_share": share(total["cached_tokens"], total["input_tokens"]),
        "cost_usd": dollars and round(dollars, 6),
        "unpriced_calls": unpriced,
    }
