"""What was held over time: a strip for each item, scaled to its own peak."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import numpy as np

from enderproof.analysis.charts import palette
from enderproof.analysis.charts.chart import Chart
from enderproof.analysis.charts.sheet import GAP, Sheet
from enderproof.analysis.forensics.state.valuables import VALUABLE
from enderproof.analysis.store.queries import query

CELLS = 300
MOST_ITEMS = 12
_FIRST_READING = """SELECT least((SELECT min(t) FROM steps WHERE inventory IS NOT NULL),
    (SELECT min(t) FROM samples WHERE inventory IS NOT NULL))"""


def inventory(sheet: Sheet) -> Chart:
    run = sheet.run
    start, end = sheet.span if run.timed else (0, (run.value("SELECT max(n) FROM steps") or 0) + 1)
    first = run.value(_FIRST_READING)
    start = first if first is not None and (start + end) / 2 < first < end else start
    held = _held(run.rows(query(__file__, "holdings"), start=start, cell=(end - start) / CELLS, cells=CELLS))
    if not held:
        raise sheet.lacking("inventory")
    busiest = sorted(held, key=lambda item: (-np.abs(np.diff(held[item], prepend=0)).sum(), item))
    precious = [item for item in busiest if item in VALUABLE][: MOST_ITEMS // 2]
    items = list(dict.fromkeys([*precious, *busiest]))[:MOST_ITEMS]
    items.sort(key=lambda item: int(np.argmax(held[item] > 0)))
    chart = sheet.chart("Inventory", 0.55 + 0.27 * len(items))
    axes = chart.subplots()
    edges = np.linspace(start, end, CELLS + 1)
    for row, item in enumerate(items):
        peak, turns = held[item].max(), np.flatnonzero(np.diff(held[item], prepend=-1))
        heights = row + 0.4 - 0.8 * held[item][np.r_[turns, -1]] / peak
        axes.fill_between(edges[np.r_[turns, -1]], row + 0.4, heights, step="post", color=palette.SKY, lw=0)
        axes.text(end, row, f"{GAP}{peak:,.0f}", va="center", color=palette.MUTED)
    axes.text(end, -0.9, f"{GAP}peak", va="center", color=palette.MUTED)
    axes.set_yticks(range(len(items)), list(map(sheet.label, items)), color=palette.INK)
    axes.set_ylim(len(items) - 0.4, -0.6)
    if run.timed:
        sheet.time_axis(axes, start, end)
    else:
        axes.set(xlim=(start, end), xlabel="Step")
    return chart


def _held(rows: list[Any]) -> dict[str, Any]:
    """Each item's count in each cell, over all actors. A count stands until the next reading."""
    held: dict[str, Any] = defaultdict(lambda: np.zeros(CELLS))
    for _, group in groupby(rows, lambda row: row.actor):
        own = list(group)
        for row, until in zip(own, [*(row.cell for row in own[1:]), CELLS], strict=True):
            for item, count in row.inventory.items():
                if count and count > 0:
                    held[item][row.cell : until] += count
    return dict(held)
