"""A run's summary: where the time went, what looped, and when the model stepped in."""

from copy import deepcopy
from dataclasses import asdict
from html import escape
from math import isfinite
from typing import TYPE_CHECKING, Any

from enderproof.analysis.blocks import html_tables
from enderproof.analysis.files import StrPath
from enderproof.analysis.forensics.programs.section import reused
from enderproof.analysis.forensics.sections import sections
from enderproof.analysis.models.calls import calls
from enderproof.analysis.models.consultation import consultation, overlap
from enderproof.analysis.models.prices import Prices, as_prices
from enderproof.analysis.models.usage import usage
from enderproof.analysis.overview.display import blocks, headline
from enderproof.analysis.overview.findings import findings
from enderproof.analysis.overview.frames import frame
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run, as_run
from enderproof.analysis.text import plain
from enderproof.analysis.timing.breakdown import action_rows, calendar, item_rows, time_by, time_rows
from enderproof.analysis.timing.efficiency import efficiency
from enderproof.analysis.timing.partition import spans
from enderproof.analysis.timing.presence import pulses
from enderproof.analysis.timing.splits import splits
from enderproof.analysis.timing.stages import stages

if TYPE_CHECKING:
    import polars as pl

LISTED = 10_000
"""Of rejected lines and of model calls; the frames `run.rejected` and `Summary.calls` hold them all."""


class _Part:
    """A list of the summary, read as a polars frame."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, summary: "Summary", owner: type) -> "pl.DataFrame":
        return self if summary is None else frame(self.name, summary[self.name])


class Summary:
    """`summary["key"]` gives any key of the JSON, and the attributes give its lists as polars frames."""

    time = _Part()
    time_by_stage = _Part()
    time_by_dimension = _Part()
    gaps = _Part()
    stages = _Part()
    splits = _Part()
    actions = _Part()
    items = _Part()
    models = _Part()
    rejected = _Part()

    def __init__(self, run: Run, prices: Prices) -> None:
        self.run, self.prices = run, prices
        run.meanwhile(
            "marks", "samples", "dragon", "sessions", "model_calls", pulses, splits, reused, action_rows
        )
        self.findings = findings(run)
        self.sections = sections(run, prices)
        self._data: dict[str, Any] = _tidy(_collect(run, prices) | self.sections)

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def to_dict(self) -> dict[str, Any]:
        return deepcopy(self._data)

    @property
    def data(self) -> dict[str, Any]:
        """The same as `to_dict()`, without the copy."""
        return self._data

    @property
    def calls(self) -> "pl.DataFrame":
        """Every model call, the controller's too."""
        return frame("calls", calls(self.run, self.prices))

    @property
    def spans(self) -> "pl.DataFrame":
        """The buckets as periods, for timelines."""
        spans(self.run)
        return self.run.frame("SELECT * FROM spans ORDER BY actor, t")

    @property
    def inventory(self) -> "pl.DataFrame":
        """One row for each item that a step gained or lost."""
        return self.run.frame(query(__file__, "inventory"))

    def __repr__(self) -> str:
        return f"<Summary of {plain(self.run.name)}: {headline(self._data)[0]}>"

    def _repr_html_(self) -> str:
        title = f"<h3>{escape(plain(self.run.name))} ({self._data['provenance']})</h3>"
        lines = "<br>".join(map(escape, headline(self._data)))
        return f"{title}<p>{lines}</p>{html_tables(blocks(self._data))}"


def summary(
    run: Run | StrPath,
    dialect: StrPath | None = None,
    origin: str | None = None,
    prices: StrPath | Prices | None = None,
) -> Summary:
    """Summarises a run folder, a journal file or an open run.

    `prices` is a price file; it outranks the logged cost of the models that it names.
    """
    price_list = as_prices(prices)
    return Summary(as_run(run, dialect, origin), price_list)


def _collect(run: Run, prices: Prices) -> dict[str, Any]:
    counts = run.rows(query(__file__, "counts"))[0]._asdict()
    models = usage(run, prices)
    interventions = calls(run, prices, controllers=False, limit=LISTED) if models else []
    rejected = run.rows("SELECT file, line, reason FROM rejected ORDER BY file, line LIMIT $n", n=LISTED)
    return {
        "run": run.name,
        "provenance": run.claims.provenance,
        "dialect": run.dialect.name,
        "drafted": run.dialect.drafted,
        "origin": run.origin if run.timed else None,
        "origin_wall": run.origin_wall and run.origin_wall.isoformat(),
        **counts,
        "rejected": [row._asdict() for row in rejected],
        **calendar(run),
        "actors": list(run.actors),
        "stages": [asdict(stage) for stage in stages(run)],
        "splits": [
            {"name": split.name, "actor": split.actor, "source": split.source, **split.evidence.to_dict()}
            for split in splits(run)
        ],
        "time": time_rows(run),
        "time_by_stage": time_by(run, "stage"),
        "time_by_dimension": time_by(run, "dimension"),
        "actions": action_rows(run),
        "items": item_rows(run),
        "overlap": overlap(run),
        "efficiency": efficiency(run),
        "models": models,
        "interventions": interventions,
        "interventions_omitted": sum(m["calls"] for m in models if m["role"] != "controller")
        - len(interventions),
        "consultation": consultation(run),
        "findings": [finding.to_dict() for finding in findings(run)],
    }


def _tidy(value: Any) -> Any:
    """Rounds away the noise of parallel sums, so that the same run gives the same JSON."""
    if isinstance(value, float):
        return round(value, 6) + 0.0 if isfinite(value) else None
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    return [_tidy(item) for item in value] if isinstance(value, list | tuple) else value
