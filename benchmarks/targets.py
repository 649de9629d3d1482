"""The speed targets, each a ratio between two measurements of one run."""

import os
from collections.abc import Callable, Iterator

from benchmarks.measure import Cost

Results = dict[tuple[str, str], Cost]
Row = tuple[str, str, str, bool | None]

_VIDEO = "arena video"
_BARE = "Bare transcode with PyAV"


def targets(results: Results, sizes: dict[str, int]) -> Iterator[Row]:
    """The rows whose inputs were measured."""
    measured = {name for name, _ in results}
    for needs, rows in _TARGETS.items():
        if measured.issuperset(needs):
            yield from rows(results, sizes)


def _ten_hours(results: Results, sizes: dict[str, int]) -> Iterator[Row]:
    node = results["ten hours", "Node baseline"]
    for label in ("verify", "summary"):
        cost = results["ten hours", label]
        speed, memory = node.seconds / cost.seconds, cost.megabytes / node.megabytes
        yield f"`{label}`, ten hours", "5 times Node's speed", f"{speed:.1f} times", speed >= 5
        yield f"`{label}`, ten hours", "A third of Node's memory", f"{memory:.2f} of it", memory <= 1 / 3
    floor = node.seconds / results["ten hours", "DuckDB loads the telemetry"].seconds
    yield "DuckDB alone, loading the telemetry", "The floor for both", f"{floor:.1f} times Node's speed", None
    if second := results.get(("ten hours", "second question")):
        read = int(second.output)
        yield (
            "A second question",
            "No second read",
            f"{read / 1e6:.1f} MB read",
            read < sizes["ten hours"] / 10,
        )


def _four_gigabytes(results: Results, sizes: dict[str, int]) -> Iterator[Row]:
    for label in ("verify", "summary"):
        small, large = results["ten hours", label], results["4 GB", label]
        growth = (large.seconds / sizes["4 GB"]) / (small.seconds / sizes["ten hours"])
        yield f"`{label}`, 4 GB", "Under 1 GB of memory", f"{large.megabytes:,.0f} MB", large.megabytes < 1000
        yield f"`{label}`, 4 GB", "Time a byte within 20% of ten hours'", f"{growth:.2f} times", growth <= 1.2


def _loops(results: Results, sizes: dict[str, int]) -> Iterator[Row]:
    ratio = _ratio(results, ("a million steps", "finding loops"), ("100,000 steps", "finding loops"))
    yield "Finding loops, ten times the steps", "At most 12 times the time", f"{ratio:.1f} times", ratio <= 12


def _nine_minutes(results: Results, sizes: dict[str, int]) -> Iterator[Row]:
    name, lean = "nine minutes", results["nine minutes", "verify"].seconds
    ratio = _ratio(results, (name, "verify"), (name, "bare DuckDB scan"))
    whole = results[name, "verify with video content"].seconds
    yield (
        "`verify`, nine minutes, no video content",
        "At most 4 times a bare scan",
        f"{ratio:.1f} times",
        ratio <= 4,
    )
    yield "The same", "Under 1 s", f"{lean:.2f} s", lean < 1
    yield "`verify`, nine minutes", "At most 3 s", f"{whole:.2f} s", whole <= 3


def _team(results: Results, sizes: dict[str, int]) -> Iterator[Row]:
    page, summary, imports = (
        results["team, 27 hours", label].seconds for label in ("report", "summary", "chart libraries' import")
    )
    ratio = (page - imports) / summary
    yield (
        "`report`, 27 hours",
        "At most 3 summaries and the charts' import",
        f"{ratio:.1f} summaries",
        ratio <= 3,
    )


def _campaign(results: Results, sizes: dict[str, int]) -> Iterator[Row]:
    cores = os.cpu_count() or 1
    busy = results["500 runs", "verify"].cores
    yield "`verify`, 500 runs", "Every core busy", f"{busy:.2f} of {cores}", busy >= 0.9 * cores


def _overlays(results: Results, sizes: dict[str, int]) -> Iterator[Row]:
    for layout, most in (("banner", 1.1), ("analysis", 1.3)):
        label = f"`overlay --layout {layout}`"
        ratio = _ratio(results, (_VIDEO, label), (_VIDEO, _BARE))
        yield label, f"At most {most} times a bare transcode", f"{ratio:.2f} times", ratio <= most
    label = "`overlay --subtitles`"
    speed = _ratio(results, (_VIDEO, _BARE), (_VIDEO, label))
    yield label, "20 times a bare transcode's speed", f"{speed:.1f} times", speed >= 20


def _ratio(results: Results, one: tuple[str, str], other: tuple[str, str]) -> float:
    return results[one].seconds / results[other].seconds


_TARGETS: dict[tuple[str, ...], Callable[[Results, dict[str, int]], Iterator[Row]]] = {
    ("ten hours",): _ten_hours,
    ("ten hours", "4 GB"): _four_gigabytes,
    ("100,000 steps", "a million steps"): _loops,
    ("nine minutes",): _nine_minutes,
    ("team, 27 hours",): _team,
    ("500 runs",): _campaign,
    (_VIDEO,): _overlays,
}
