"""Runs against the first of them: stages, splits, totals, and whether any is too slow."""

from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any

from enderproof.analysis.blocks import html_tables
from enderproof.analysis.campaign.fanout import fan_out
from enderproof.analysis.campaign.runs import Paths, distinct_names, run_paths
from enderproof.analysis.comparison.figures import Ends, Figures, figures
from enderproof.analysis.comparison.wording import tables, verdict_lines
from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath
from enderproof.analysis.models.prices import Prices, as_prices
from enderproof.analysis.store.run import Run

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]


class Comparison:
    """`runs` holds one JSON-ready object for each run. The first is the baseline."""

    def __init__(self, measured: list[Figures], max_regression: float | None) -> None:
        self.max_regression = max_regression
        self._measured, self._baseline = measured, measured[0]
        self.basis = "video_s" if all(run.totals["video_s"] for run in measured) else "elapsed_s"
        self.runs = [self._row(run) for run in measured]

    @property
    def regressed(self) -> bool:
        return any(run["regression"] for run in self.runs)

    @property
    def stages(self) -> "pl.DataFrame":
        return self._frame("stages")

    @property
    def segments(self) -> "pl.DataFrame":
        return self._frame("segments")

    def __repr__(self) -> str:
        return "\n".join(verdict_lines(self.runs))

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(escape, verdict_lines(self.runs)))
        return f"<p>{lines}</p>{html_tables(tables(self.runs))}"

    def _frame(self, part: str) -> "pl.DataFrame":
        import polars as pl

        rows = [{"run": run["run"], **row} for run in self.runs for row in run[part]]
        return pl.DataFrame(rows, infer_schema_length=None)

    def _row(self, run: Figures) -> Row:
        baseline, seconds = self._baseline, run.totals[self.basis]
        alike = run.totals["last_split"] == baseline.totals["last_split"]
        stages = self._stretches([each.stages for each in self._measured], run.stages)
        segments = self._stretches([each.segments for each in self._measured], run.segments)
        row = {
            **run.totals,
            "baseline": baseline.totals["run"],
            "duration_s": seconds,
            "duration_of": "video" if self.basis == "video_s" else "journal",
            **_saving(baseline.totals[self.basis] if alike else None, seconds),
            "stages": stages,
            "segments": segments,
            "sum_of_best_stages_s": _sum_of_best(stages),
            "sum_of_best_segments_s": _sum_of_best(segments),
        }
        return row | {"regression": None if run is baseline else self._regression(run, row)}

    def _stretches(self, everyone: list[dict[Ends, float]], own: dict[Ends, float]) -> list[Row]:
        return [
            {
                "name": ends[0],
                "until": ends[1],
                "seconds": round(seconds, 6),
                **_saving(everyone[0].get(ends), seconds),
                "best_s": round(min(other[ends] for other in everyone if ends in other), 6),
            }
            for ends, seconds in own.items()
        ]

    def _regression(self, run: Figures, row: Row) -> str | None:
        """A run that stops early is short, but it is no improvement."""
        if self.max_regression is None:
            return None
        goal = self._baseline.totals["last_split"]
        if goal and goal not in run.reached:
            return f"it never reached {goal}"
        if row["duration_s"] is None or self._baseline.totals[self.basis] is None:
            raise UserError("A journal with no clock has no duration to limit. Drop --max-regression.")
        if row["saved_percent"] is not None and -row["saved_percent"] > self.max_regression:
            return f"it is {-row['saved_percent']:.1f}% longer, and the limit is {self.max_regression:g}%"
        return None


def compare(
    runs: Paths,
    dialect: StrPath | None = None,
    origin: str | None = None,
    prices: StrPath | Prices | None = None,
    max_regression: float | None = None,
) -> Comparison:
    """Compares runs with the first. A run over `max_regression` percent longer is a regression."""
    listed = run_paths(runs)
    if len(listed) < 2:
        raise UserError("A comparison takes two runs or more. Name the baseline first, then the others.")
    names = distinct_names(listed)
    measure = partial(figures, dialect=dialect, origin=origin, prices=as_prices(prices))
    measured = []
    results = fan_out(measure, listed, jobs=1 if any(isinstance(run, Run) for run in listed) else None)
    for name, result in zip(names, results, strict=True):
        if isinstance(result, Exception):
            raise result
        measured.append(result._replace(totals=result.totals | {"run": name}))
    return Comparison(measured, max_regression)


def _saving(before: float | None, after: float | None) -> Row:
    if before is None or after is None:
        return {"saved_s": None, "saved_percent": None}
    percent = round(100 * (before - after) / before, 6) if before else None
    return {"saved_s": round(before - after, 6), "saved_percent": percent}


def _sum_of_best(stretches: list[Row]) -> float | None:
    """This run's route, with each stretch as fast as any run made it."""
    return round(sum(row["best_s"] for row in stretches), 6) if stretches else None
