"""The rows of a query."""

import csv
import json
import math
import sys
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from enderproof.analysis.text import plain
from enderproof.cli.views.machine import print_json

MOST_ROWS = 1000
Rows = Iterator[tuple[Any, ...]]


def as_table(names: list[str], rows: Rows) -> None:
    from enderproof.cli.views.terminal import console, table

    shown = [["NULL" if value is None else value for value in row] for row in islice(rows, MOST_ROWS)]
    console().print(table(names, shown))
    if next(rows, None):
        console(stderr=True).print(f"These are the first {MOST_ROWS} rows. Pass --json or --csv for all.")


def as_json(names: list[str], rows: Rows) -> None:
    for row in rows:
        print_json(dict(zip(names, map(_json_ready, row), strict=True)))


def as_csv(names: list[str], rows: Rows) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_cell, names))
    writer.writerows(map(_cell, row) for row in rows)


def _json_ready(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_json_ready, value))
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula, so such text gets a leading apostrophe."""
    if isinstance(value, dict | list):
        return json.dumps(_json_ready(value), default=str)
    if isinstance(value, str):
        return "'" * plain(value).lstrip().startswith(("=", "+", "-", "@")) + plain(value)
    return value
