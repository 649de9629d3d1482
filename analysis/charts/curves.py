"""The dragon's health and the models' use, over time."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter

from enderproof.analysis.charts import palette
from enderproof.analysis.charts.chart import Chart
from enderproof.analysis.charts.sheet import Sheet
from enderproof.analysis.charts.words import dollars, rounded
from enderproof.analysis.forensics.endgame.fight import fight
from enderproof.analysis.models.prices import Prices
from enderproof.analysis.store.queries import query

FULL_HEALTH = 200


def dragon(sheet: Sheet) -> Chart:
    fought = fight(sheet.run) or {}
    readings = [(row["t"], row["health"]) for row in fought.get("health", ()) if row["t"] is not None]
    if not readings:
        raise sheet.lacking("reading of the dragon")
    times, health = np.array([*readings[: -1 : len(readings) // 2000 + 1], readings[-1]]).T
    crystals = [row["t"] for row in fought["crystals"]]
    chart = sheet.chart("The dragon's health", 2.4)
    axes = chart.subplots()
    colour = palette.DIMENSIONS["the_end"]
    axes.fill_between(times, health, step="post", color=colour, alpha=0.16, linewidth=0)
    keys: dict[str, Any] = {"Health": axes.step(times, health, where="post", color=colour)[0]}
    if crystals:
        marks = axes.plot(crystals, [FULL_HEALTH * 1.07] * len(crystals), "D", color=palette.ORANGE, ms=4)
        keys["Crystal destroyed"] = marks[0]
    first, last = min([times[0], *crystals]), max([times[-1], *crystals])
    sheet.time_axis(axes, first - 0.03 * (last - first), last + 0.03 * (last - first))
    axes.set_ylim(0, max(FULL_HEALTH, health.max()) * 1.13)
    axes.grid(axis="y")
    sheet.legend(chart, keys.items())
    return chart


def models(sheet: Sheet, prices: Prices) -> Chart:
    """In dollars where every call has a price, else in tokens, else in calls."""
    start, end = sheet.span
    rows = sheet.run.rows(query(__file__, "spending"), cell=(end - start) / 400)
    if not rows:
        raise sheet.lacking("model call")
    costs = [prices.cost(r.model, r.input_tokens, r.cached_tokens, r.output_tokens, r.cost_usd) for r in rows]
    tokens = [(row.input_tokens or 0) + (row.output_tokens or 0) for row in rows]
    priced = any(costs) and all(
        cost is not None or not used for cost, used in zip(costs, tokens, strict=True)
    )
    unit = "Cost" if priced else "Tokens" if any(tokens) else "Calls"
    amounts = {"Cost": [cost or 0 for cost in costs], "Tokens": tokens, "Calls": [row.calls for row in rows]}
    chart = sheet.chart("Model use", 2.4)
    axes = chart.subplots()
    busiest = Counter(row.model for row in rows).most_common(len(palette.SERIES))
    colours = palette.series(model for model, _ in busiest)
    for model, colour in colours.items():
        own = [(row.t, amount) for row, amount in zip(rows, amounts[unit], strict=True) if row.model == model]
        times, spent = np.array([(start, 0), *own, (end, 0)], float).T
        axes.step(times, np.cumsum(spent), where="post", color=colour, clip_on=False)
    sheet.time_axis(axes, start, end)
    axes.set_ylim(bottom=0)
    axes.set_ylabel(f"{unit} so far")
    axes.yaxis.set_major_formatter(
        FuncFormatter(lambda amount, _: dollars(amount) if priced else rounded(amount))
    )
    axes.grid(axis="y")
    sheet.legend(chart, ((sheet.label(model, 40), colour) for model, colour in colours.items()))
    return chart
