"""The charts of a page, as SVG."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from enderproof.analysis.charts import bars, curves, holdings, lanes, route
from enderproof.analysis.charts.axis import axis
from enderproof.analysis.charts.chart import Chart, NoChart, styled
from enderproof.analysis.charts.sheet import Sheet
from enderproof.analysis.charts.words import spoken
from enderproof.analysis.reports.facts import Facts, Row
from enderproof.analysis.timing.stages import visits

WIDTH = 4.4
"""Inches: half a page, or the whole of a phone."""
MOST_STAGES = 300


@styled()
def pictures(facts: Facts) -> Row:
    """Each chart that the journal supports, by name. `routes` has one for each dimension."""
    sheet, data = Sheet(facts.run, facts.safe, WIDTH, titled=False), facts.data
    makers: dict[str, Callable[[Sheet], Chart]] = {
        "time": bars.time,
        "inventory": holdings.inventory,
        "models": partial(curves.models, prices=facts.prices),
    }
    if "ladder" in facts.sections:
        makers["ladder"] = bars.tiers
    if "fight" in facts.sections:
        makers["fight"] = curves.dragon
    for key, make in (("stage", bars.stages), ("dimension", bars.dimensions)):
        if len({row[key] for row in data[f"time_by_{key}"]}) > 1:
            makers[key] = make
    drawn: Row = {"routes": {} if facts.safe.redact else _routes(sheet)}
    for name, maker in makers.items():
        with suppress(NoChart):
            drawn[name] = Markup(maker(sheet).svg(name))
    with suppress(NoChart):
        drawn["timeline"] = _timeline(sheet)
    return drawn


def _routes(sheet: Sheet) -> dict[str, Markup]:
    cores = {dimension: route.core(sheet.run, dimension) for dimension in route.mapped(sheet.run)}
    if len(cores) + sum(map(bool, cores.values())) == 3:
        sheet = replace(sheet, width=WIDTH * 0.7)
    maps = {}
    for dimension, core in cores.items():
        title = sheet.label(spoken(dimension)) if dimension else "Dimension not logged"
        maps[title] = route.route(sheet, [dimension])
        if core:
            maps[f"{title}, close up"] = route.close_up(sheet, dimension, *core)
    return {title: Markup(chart.svg(f"route{i}")) for i, (title, chart) in enumerate(maps.items())}


def _timeline(sheet: Sheet) -> Row:
    layers = {}
    for name in ("overview", "close") if lanes.crowded(sheet) else ("overview",):
        chart, drawn = lanes.bare_timeline(sheet, overview=name == "overview")
        layers[name] = Markup(chart.svg(name).replace("<svg ", '<svg preserveAspectRatio="none" ', 1))
    stays = visits(sheet.run)
    staged = len({stay.actor for stay in stays}) == 1 and 1 < len(stays) <= MOST_STAGES
    return {
        "axis": axis(sheet.run),
        "layers": layers,
        "actors": [sheet.safe.text(actor) for actor in drawn.actors],
        "legend": drawn.keys,
        "deaths": drawn.deaths,
        "stages": [(sheet.label(s.name, 60), s.start_s, s.seconds) for s in stays if staged],
    }
