"""Every chart of a run, by name."""

from enderproof.analysis.charts import bars, curves, holdings, lanes, route
from enderproof.analysis.charts.chart import Chart, styled
from enderproof.analysis.charts.sheet import Sheet
from enderproof.analysis.files import StrPath
from enderproof.analysis.models.prices import Prices, as_prices
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.run import Run, as_run


class Charts:
    """The charts of a run folder, a journal file or an open run. `width` is in inches.

    Each method gives a matplotlib figure, or raises `NoChart` if the journal does not log what it shows.
    """

    def __init__(self, run: Run | StrPath, width: float = 8.0, redact: bool = False) -> None:
        opened = as_run(run)
        self._sheet = Sheet(opened, Scrubber(opened, redact), width)

    @styled()
    def timeline(self) -> Chart:
        """A lane for each actor, with its dimension, time, deaths and findings."""
        return lanes.timeline(self._sheet)

    @styled()
    def time(self) -> Chart:
        """Each actor's time by bucket."""
        return bars.time(self._sheet)

    @styled()
    def stages(self) -> Chart:
        """Each stage's time by bucket."""
        return bars.stages(self._sheet)

    @styled()
    def dimensions(self) -> Chart:
        """The time in each dimension by bucket."""
        return bars.dimensions(self._sheet)

    @styled()
    def tiers(self) -> Chart:
        """The time on each tier of a ladder."""
        return bars.tiers(self._sheet)

    @styled()
    def route(self, dimension: str | None = None) -> Chart:
        """A map of each dimension, or of one, such as `the_nether`."""
        return route.route(self._sheet, [dimension] if dimension else route.mapped(self._sheet.run))

    @styled()
    def inventory(self) -> Chart:
        """The main items held over time."""
        return holdings.inventory(self._sheet)

    @styled()
    def dragon(self) -> Chart:
        """The dragon's health, and each crystal."""
        return curves.dragon(self._sheet)

    @styled()
    def models(self, prices: StrPath | Prices | None = None) -> Chart:
        """Each model's running cost; its tokens or calls where the cost is unknown."""
        return curves.models(self._sheet, as_prices(prices))

    def __repr__(self) -> str:
        names = ", ".join(f"{name}()" for name in vars(Charts) if not name.startswith("_"))
        return f"<Charts: {names}>"
