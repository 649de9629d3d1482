"""A comparison as sentences and tables, for the terminal and for notebooks."""

from collections.abc import Iterator
from typing import Any

from enderproof.analysis.blocks import Block
from enderproof.analysis.text import clock, plain

Row = dict[str, Any]

_TOTALS = {
    "steps": "Steps",
    "failed_actions": "Failed actions",
    "deaths": "Deaths",
    "loops": "Loops",
    "loop_s": "Seconds in loops",
    "blasts": "Bed blasts",
    "model_calls": "Model calls",
    "cost_usd": "Cost, USD",
}


def verdict_lines(runs: list[Row]) -> list[str]:
    baseline, lines = runs[0], []
    for run in runs[1:]:
        times = f"{clock(run['duration_s'], 3)} against {clock(baseline['duration_s'], 3)}"
        if run["last_split"] != baseline["last_split"]:
            ends = (each["last_split"] or "no split" for each in (run, baseline))
            line = (
                f"{run['run']} and {baseline['run']} end at different splits ({' and '.join(ends)}): {times}."
            )
        elif run["saved_percent"] is None:
            line = f"{run['run']} and {baseline['run']} have no durations to compare."
        elif not run["saved_s"]:
            line = f"{run['run']} is as long as {baseline['run']}: {times}."
        else:
            percent = abs(run["saved_percent"])
            change = (
                f"{percent:.{0 if percent >= 10 else 1}f}% {'shorter' if run['saved_s'] > 0 else 'longer'}"
            )
            line = f"{run['run']} is {change} than {baseline['run']}: {times} of {run['duration_of']}."
        lines.append(plain(line + (f" Regression: {run['regression']}." if run["regression"] else "")))
    return lines


def tables(runs: list[Row]) -> Iterator[Block]:
    names = tuple(run["run"] for run in runs)
    for part, title in (("stages", "Stages"), ("segments", "Between splits")):
        if any(run[part] for run in runs):
            yield _stretches(runs, part, title, names)
    rows = [("Provenance", *(run["provenance"] for run in runs))]
    rows += [(label, *(_figure(run[key]) for run in runs)) for key, label in _TOTALS.items()]
    yield Block("Totals", ("", *names), tuple(row for row in rows if any(row[1:])), names)


def _stretches(runs: list[Row], part: str, title: str, names: tuple[str, ...]) -> Block:
    by_run = [{(row["name"], row["until"]): row for row in run[part]} for run in runs]
    everyone = {ends: row for own in by_run for ends, row in own.items()}
    starts = [name for name, _ in everyone]
    rows: list[tuple[object, ...]] = []
    for (name, until), row in everyone.items():
        label = name if part == "stages" and starts.count(name) == 1 else f"{name} to {until}"
        rows.append((label, *(_cell(own.get((name, until))) for own in by_run), _seconds(row["best_s"])))
    sums = (run[f"sum_of_best_{part}_s"] for run in runs)
    rows.append(("Sum of best", *("" if total is None else clock(total) for total in sums), ""))
    return Block(title, ("", *names, "Best"), tuple(rows), (*names, "Best"))


def _cell(row: Row | None) -> str:
    if row is None:
        return ""
    if not row["saved_s"] or row["saved_percent"] is None or abs(row["saved_s"]) < 0.05:
        return _seconds(row["seconds"])
    return f"({-row['saved_s']:+.1f} s, {-row['saved_percent']:+.0f}%)  {_seconds(row['seconds'])}"


def _seconds(seconds: float) -> str:
    return f"{seconds:,.1f} s"


def _figure(value: float | None) -> str | None:
    return None if value is None else f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
