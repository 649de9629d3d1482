"""The timeline: a lane for each actor, with its dimension above its time and its findings below."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from enderproof.analysis.charts import palette
from enderproof.analysis.charts.axis import Axis, axis
from enderproof.analysis.charts.chart import Chart
from enderproof.analysis.charts.sheet import Sheet
from enderproof.analysis.charts.words import spoken
from enderproof.analysis.overview.findings import findings
from enderproof.analysis.text import clock
from enderproof.analysis.timing.partition import Timeline, timelines
from enderproof.analysis.timing.splits import splits
from enderproof.analysis.timing.stages import visits

MOST_LANES = 16
MOST_SPANS = 16_000
"""In all lanes. Past it, each moment shows the bucket that a sample of it falls in."""
CROWDED = 600
"""Spans in one lane. More would blur into one colour, so an overview stacks each bucket's share instead."""
COLUMNS = 120
BANDS = {"dimension": (0.08, 0.17), "time": (0.21, 0.70), "findings": (0.75, 0.87)}


class Lanes(NamedTuple):
    actors: list[str]
    keys: dict[str, dict[str, str]]
    """For each band, the colour of each name in it."""
    deaths: bool


class _Boxes(NamedTuple):
    """`low` and `high` are parts of the band's height."""

    band: str
    name: str
    colour: str
    starts: Any
    ends: Any
    low: Any = 0.0
    high: Any = 1.0


def timeline(sheet: Sheet) -> Chart:
    chart = sheet.chart("Timeline", 0.75 + 0.55 * len(_actors(sheet)))
    axes = chart.subplots()
    lanes = _draw(sheet, axes, overview=True)
    if (ruler := axis(sheet.run)).squeezed:
        places = np.linspace(0, 1, int(sheet.width * 0.7) + 1)
        axes.set_xticks(places, [clock(t, 0) for t in ruler.time(places)])
        axes.set_xlabel("Time, with long gaps shortened")
    else:
        sheet.time_axis(axes, *sheet.span)
    axes.set_yticks(np.arange(len(lanes.actors)) + 0.45, list(map(sheet.label, lanes.actors)))
    sides = {"dimension": " (above)", "time": "", "findings": " (below)"}
    keys: list[tuple[str, Any]] = [
        (name + sides[band], colour) for band, own in lanes.keys.items() for name, colour in own.items()
    ]
    if lanes.deaths:
        keys.append(("Death", Line2D([], [], color=palette.INK, marker="|", linestyle="")))
    if times := [split.t for split in splits(sheet.run) if split.t is not None]:
        marks = axes.plot(
            _across(sheet, times), [-0.08] * len(times), "v", color=palette.MUTED, markersize=5, clip_on=False
        )
        keys.append(("Split", marks[0]))
    sheet.legend(chart, keys)
    return chart


def bare_timeline(sheet: Sheet, overview: bool) -> tuple[Chart, Lanes]:
    """The lanes from edge to edge, for a page to stretch and to label."""
    chart = Chart((40, len(_actors(sheet))))
    axes = chart.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    return chart, _draw(sheet, axes, overview)


def crowded(sheet: Sheet) -> bool:
    return any(len(timelines(sheet.run)[actor].buckets) > CROWDED for actor in _actors(sheet))


def _actors(sheet: Sheet) -> list[str]:
    lines = timelines(sheet.run)
    known = [actor for actor, line in lines.items() if set(line.totals()) - {"unknown", "offline"}]
    if not lines:
        raise sheet.lacking("times")
    return sorted([*known, *(actor for actor in lines if actor not in known)][:MOST_LANES])


def _draw(sheet: Sheet, axes: Axes, overview: bool) -> Lanes:
    actors = _actors(sheet)
    ruler = axis(sheet.run)
    axes.set(xlim=_across(sheet, sheet.span), ylim=(len(actors), 0))
    boxes: dict[tuple[str, str, str], list[Any]] = defaultdict(list)
    for lane, actor in enumerate(actors):
        line, limit = timelines(sheet.run)[actor], MOST_SPANS // len(actors)
        time = _shares(line, ruler) if overview and crowded(sheet) else _spans(line, ruler, limit)
        for one in (*time, *_edges(sheet, actor, limit)):
            upper, lower = BANDS[one.band]
            top, bottom = (
                np.full(len(one.starts), lane + lower) - (lower - upper) * part
                for part in (one.high, one.low)
            )
            left, right = _across(sheet, one.starts), _across(sheet, one.ends)
            corners = np.c_[left, top, right, top, right, bottom, left, bottom]
            boxes[one.band, one.name, one.colour].append(corners.reshape(-1, 4, 2))
    keys: dict[str, dict[str, str]] = {band: {} for band in BANDS}
    for (band, name, colour), corners_of in boxes.items():
        keys[band][name] = colour
        path = Path.make_compound_path_from_polys(np.concatenate(corners_of))
        # The outline keeps a finding of no length in sight.
        outline = 1.5 * (band == "findings")
        axes.add_artist(PathPatch(path, color=colour, linewidth=outline, snap=False))
    deaths = sheet.run.rows(
        "SELECT list_position($actors, actor) - 1 AS lane, t FROM deaths "
        "WHERE lane IS NOT NULL AND t IS NOT NULL ORDER BY t, lane LIMIT 5000",
        actors=actors,
    )
    if deaths:
        lane_of, times = np.array(deaths).T
        times, gap = _across(sheet, times), np.full(len(times), np.nan)
        strokes = np.c_[times, times, gap].ravel(), np.c_[lane_of + 0.6, lane_of + 0.74, gap].ravel()
        axes.plot(*strokes, color=palette.INK, linewidth=1, snap=False, solid_capstyle="butt")
    return Lanes(actors, {band: names for band, names in keys.items() if names}, bool(deaths))


def _across(sheet: Sheet, times: Any) -> Any:
    """Where some times are drawn. On an even axis that is at the times themselves."""
    ruler = axis(sheet.run)
    return ruler.place(times) if ruler.squeezed else times


def _spans(line: Timeline, ruler: Axis, limit: int) -> Iterator[_Boxes]:
    line = _thinned(line, ruler, limit)
    for bucket in line.totals():
        yield _Boxes("time", spoken(bucket), palette.BUCKETS[bucket], *line.periods(bucket))


def _shares(line: Timeline, ruler: Axis) -> Iterator[_Boxes]:
    edges, low = ruler.even(line.edges[0], line.edges[-1], COLUMNS), np.zeros(COLUMNS)
    for bucket in line.totals():
        high = low + line.seconds(bucket, edges[:-1], edges[1:]) / np.diff(edges).clip(1e-9)
        some = high > low
        sides = edges[:-1][some], edges[1:][some], low[some], high[some]
        yield _Boxes("time", spoken(bucket), palette.BUCKETS[bucket], *sides)
        low = high


def _edges(sheet: Sheet, actor: str, limit: int) -> Iterator[_Boxes]:
    run = sheet.run
    stays = [stay for stay in visits(run, "dimension") if stay.actor == actor][:limit]
    for name, colour in palette.DIMENSIONS.items():
        if own := [(stay.start_s, stay.start_s + stay.seconds) for stay in stays if stay.name == name]:
            starts, ends = np.array(own).T
            yield _Boxes("dimension", spoken(name), colour, starts, ends)
    for one in [one for one in findings(run) if one.actor == actor and one.start_s is not None][: limit // 8]:
        start = one.start_s or 0
        end = one.details.get("end_s") or start + (one.seconds or 0) * (one.kind in palette.FINDINGS)
        name = spoken(one.kind) if one.kind in palette.FINDINGS else "Incident"
        yield _Boxes("findings", name, palette.FINDINGS.get(one.kind, palette.INCIDENT), [start], [end])


def _thinned(line: Timeline, ruler: Axis, limit: int) -> Timeline:
    if len(line.buckets) <= limit:
        return line
    edges = ruler.even(line.edges[0], line.edges[-1], limit)
    buckets = line.buckets[np.searchsorted(line.edges, (edges[:-1] + edges[1:]) / 2, "right") - 1]
    turns = np.flatnonzero(np.diff(buckets, prepend=-1))
    return Timeline(np.r_[edges[turns], edges[-1]], buckets[turns])
