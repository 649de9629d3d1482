"""What every chart of a run is drawn with."""

from collections.abc import Iterable
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MultipleLocator

from enderproof.analysis.charts.chart import Chart, NoChart, blank
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock, plain

GAP = "\N{NO-BREAK SPACE}" * 2
"""Before a figure that follows a bar. SVG drops ordinary spaces."""

_TICK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400)


@dataclass(frozen=True)
class Sheet:
    """`width` is in inches. A page has headings of its own, so its charts are not `titled`."""

    run: Run
    safe: Scrubber
    width: float
    titled: bool = True

    def chart(self, title: str, height: float) -> Chart:
        return blank(self.width, height + 0.3 * self.titled, title if self.titled else None)

    def label(self, name: object, limit: int = 22) -> str:
        # XML has no place for the two last code points of a plane.
        text = "unknown" if name is None else self.safe.text(str(name))
        return plain(text, limit).replace("\uffff", "").replace("\ufffe", "")

    def lacking(self, what: str) -> NoChart:
        return NoChart(f"{self.run.name} logs no {what}. `enderproof sql` shows the tables that it has.")

    @property
    def span(self) -> tuple[float, float]:
        """The run's first and last time."""
        start, end = self.run.start_s, self.run.end_s
        if start is None or end is None or end <= start:
            raise self.lacking("passing time")
        return start, end

    def time_axis(self, axes: Axes, start: float, end: float) -> None:
        least = max(end - start, 1) / (self.width * 1.15)
        step = next((step for step in _TICK_STEPS if step >= least), 86400 * (least // 86400 + 1))
        axes.set_xlim(start, max(end, start + 1))
        axes.xaxis.set_major_locator(MultipleLocator(step))
        hours = step >= 3600
        axes.xaxis.set_major_formatter(
            FuncFormatter(lambda t, _: f"{t / 3600:g} h" if hours else clock(t, 0))
        )
        axes.grid(axis="x")

    def legend(self, chart: Chart, entries: Iterable[tuple[str, str | Artist]]) -> None:
        """Below the chart. Each entry is a name with its colour or its mark."""
        listed = list(entries)
        if not listed:
            return
        names = [name for name, _ in listed]
        marks = [Patch(color=mark) if isinstance(mark, str) else mark for _, mark in listed]
        columns = max(1, int(self.width / (0.42 + 0.072 * max(map(len, names)))))
        chart.set_figheight(chart.get_figheight() + 0.1 + 0.2 * -(-len(listed) // columns))
        chart.legend(marks, names, loc="outside lower left", ncols=columns)
