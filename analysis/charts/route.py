"""The route through each dimension, seen from above with north at the top."""

import math
from bisect import bisect_left
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from enderproof.analysis.charts import palette
from enderproof.analysis.charts.chart import Chart, NoChart
from enderproof.analysis.charts.sheet import Sheet
from enderproof.analysis.charts.words import spoken
from enderproof.analysis.forensics.deaths.circumstances import circumstances
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run

POINTS = 4000
"""About the most that are drawn for one actor."""
FASTEST = 100.0
"""Blocks a second. No boat on ice is faster, so a longer stride was not travelled."""


@cached
def _points(run: Run) -> list[Any]:
    cell_s = max(((run.end_s or 0) - (run.start_s or 0)) / POINTS, 0.25)
    cell_steps = max((run.value("SELECT max(n) FROM steps") or 0) / POINTS, 1)
    return run.rows(query(__file__, "route"), cell_s=cell_s, cell_steps=cell_steps)


def mapped(run: Run) -> list[str | None]:
    """The dimensions with a route. None stands for positions that name none."""
    seen = {point.dimension for point in _points(run)}
    own = sorted(seen - {None, *palette.DIMENSIONS})[:3]
    return [name for name in (*palette.DIMENSIONS, *own, None) if name in seen]


def core(run: Run, dimension: str | None) -> tuple[float, float, float] | None:
    """The centre and half-width of nearly all of a route, if a map of the whole would shrink it to a spot.

    A walk in the Nether leads eight times as far in the Overworld.
    """
    places = np.array([(point.x, point.z) for point in _points(run) if point.dimension == dimension])
    low, high = np.percentile(places, (5, 95), axis=0)
    reach = float((high - low).max())
    x, z = (low + high) / 2
    return (x, z, 0.8 * reach) if 4 < reach < np.ptp(places, axis=0).max() / 5 else None


def close_up(sheet: Sheet, dimension: str | None, x: float, z: float, reach: float) -> Chart:
    chart = route(sheet, [dimension])
    chart.axes[0].set_aspect("equal", "box")
    chart.axes[0].set(xlim=(x - 1.1 * reach, x + 1.1 * reach), ylim=(z + reach, z - reach))
    return chart


def route(sheet: Sheet, dimensions: list[str | None]) -> Chart:
    if sheet.safe.redact:
        raise NoChart("A map gives coordinates away. Leave out `redact` to draw it.")
    if not dimensions or set(dimensions) - set(mapped(sheet.run)):
        raise sheet.lacking("positions there" if dimensions else "positions")
    chart = sheet.chart("Route", min(sheet.width / len(dimensions) * 0.85 + 0.3 * sheet.titled, 5))
    keys: dict[str, Any] = {}
    for dimension, axes in zip(dimensions, chart.subplots(1, len(dimensions), squeeze=False)[0], strict=True):
        keys |= _draw(sheet, axes, dimension)
        if sheet.titled and dimension:
            axes.set_title(sheet.label(spoken(dimension)), fontweight="normal")
    sheet.legend(chart, keys.items())
    return chart


def _draw(sheet: Sheet, axes: Axes, dimension: str | None) -> dict[str, Any]:
    run = sheet.run
    by_actor = {actor: list(own) for actor, own in groupby(_points(run), lambda point: point.actor)}
    deaths = circumstances(run) if run.timed else []
    colours, team = palette.series(by_actor), len(by_actor) > 1
    keys: dict[str, Any] = {}
    for actor, points in list(by_actor.items())[: 2 * len(palette.SERIES)]:
        here = [point for point in points if point.dimension == dimension]
        if not here:
            continue
        colour = colours[actor] if team else palette.DIMENSIONS.get(dimension or "", palette.BLUE)
        died = sorted(death.t for death in deaths if death.actor == actor)
        xs, zs = zip(*_strokes(points, dimension, died, run.timed), strict=True)
        dots = "." if len(here) < 100 else ""
        axes.plot(
            xs, zs, color=colour, marker=dots, linewidth=0.7 if team else 1.5, alpha=0.75 if team else 1
        )
        keys |= {sheet.label(actor): colour} if team else {}
        for name, point, face in (
            ("First seen", here[0], palette.PAPER),
            ("Last seen", here[-1], palette.INK),
        ):
            if not team:
                keys[name] = axes.plot(point.x, point.z, "o", color=palette.INK, mfc=face, ms=6, zorder=4)[0]
    fallen = [
        (death.x, death.z)
        for death in deaths
        if dimension in (None, death.dimension) and None not in (death.x, death.z)
    ]
    if fallen:
        xs, zs = zip(*fallen[:2000], strict=True)
        keys["Death"] = axes.plot(xs, zs, "x", color=palette.INK, ms=4, mew=0.8, zorder=3)[0]
    axes.set_aspect("equal", "datalim")
    axes.margins(0.08)
    axes.invert_yaxis()
    axes.set_xlabel("x (east)")
    axes.set_ylabel("z (south)")
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.yaxis.set_major_locator(MaxNLocator(5))
    axes.grid()
    return keys


def _strokes(
    points: list[Any], dimension: str | None, died: list[float], timed: bool
) -> list[tuple[float, float]]:
    """The pen lifts at a portal, a death, a restart and a teleport."""
    strokes = []
    for before, point in zip([points[0], *points], points, strict=False):
        if point.dimension != dimension:
            continue
        stride = math.dist((before.x, before.z), (point.x, point.z))
        if (
            (before.dimension, before.session) != (dimension, point.session)
            or bisect_left(died, before.t) != bisect_left(died, point.t)
            or (timed and stride > FASTEST * max(point.t - before.t, 1))
        ):
            strokes.append((math.nan, math.nan))
        strokes.append((point.x, point.z))
    return strokes
