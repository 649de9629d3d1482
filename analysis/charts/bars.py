"""Where the time went, as bars."""

from collections import Counter
from typing import Any

import numpy as np

from enderproof.analysis.charts import palette
from enderproof.analysis.charts.chart import Chart, blank
from enderproof.analysis.charts.sheet import GAP, Sheet
from enderproof.analysis.charts.words import spoken
from enderproof.analysis.forensics.ladder.tiers import tiers as climbed
from enderproof.analysis.text import clock
from enderproof.analysis.timing.breakdown import bucket_sums, time_by, time_rows

MOST_BARS = 14


def time(sheet: Sheet) -> Chart:
    return _stacked(sheet, "Time by actor", "actor", time_rows(sheet.run))


def stages(sheet: Sheet) -> Chart:
    return _stacked(sheet, "Time by stage", "stage", time_by(sheet.run, "stage"))


def dimensions(sheet: Sheet) -> Chart:
    rows = [row | {"dimension": spoken(row["dimension"])} for row in time_by(sheet.run, "dimension")]
    return _stacked(sheet, "Time by dimension", "dimension", rows)


def tiers(sheet: Sheet) -> Chart:
    rows = [
        {"tier": f"{tier.number} {tier.name or ''}", "seconds": tier.seconds}
        | {"bucket": "completed" if tier.completed else "unfinished"}
        for tier in climbed(sheet.run)
        if tier.seconds
    ]
    colours = {"completed": palette.BLUE, "unfinished": palette.ORANGE}
    return _stacked(sheet, "Time by tier", "tier", rows, colours)


def funnel(reached: dict[str, int], runs: int, width: float = 7.0) -> Chart:
    """How many of some runs reached each split."""
    chart = blank(width, 0.2 + 0.28 * len(reached))
    axes = chart.subplots()
    rows = range(len(reached))
    axes.barh(rows, runs, 0.68, color=palette.RULE)
    axes.barh(rows, list(reached.values()), 0.68, color=palette.BLUE)
    for row, count in enumerate(reached.values()):
        axes.text(runs * 1.03, row, f"{count:,} of {runs:,}", va="center")
    axes.set_yticks(rows, list(map(spoken, reached)), color=palette.INK)
    axes.set(xticks=[], xlim=(0, runs), ylim=(len(reached) - 0.5, -0.5))
    axes.spines["bottom"].set_visible(False)
    return chart


def _stacked(
    sheet: Sheet, title: str, key: str, rows: list[dict[str, Any]], colours: dict[str, str] = palette.BUCKETS
) -> Chart:
    sums = bucket_sums(rows, key)
    if not sums:
        raise sheet.lacking(f"time by {key}")
    longest = dict(Counter({name: sum(own.values()) for name, own in sums.items()}).most_common(MOST_BARS))
    names = [name for name in sums if name in longest]
    chart = sheet.chart(title, 0.4 + 0.28 * len(names))
    axes = chart.subplots()
    ends = np.zeros(len(names))
    used = [bucket for bucket in colours if any(sums[name][bucket] for name in names)]
    for bucket in used:
        widths = np.array([sums[name][bucket] for name in names])
        axes.barh(range(len(names)), widths, 0.66, ends, color=colours[bucket])
        ends = ends + widths
    for row_number, end in enumerate(ends):
        axes.text(end, row_number, f"{GAP}{clock(end, 0)}", va="center", color=palette.MUTED)
    axes.set_yticks(range(len(names)), list(map(sheet.label, names)), color=palette.INK)
    axes.set_ylim(len(names) - 0.5, -0.5)
    sheet.time_axis(axes, 0, ends.max() * 1.25)
    sheet.legend(chart, ((spoken(bucket), colours[bucket]) for bucket in used))
    return chart
