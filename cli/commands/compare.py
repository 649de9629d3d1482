"""`enderproof compare`."""

from typing import Annotated

import typer

from enderproof.cli import options


def command(
    runs: options.Runs,
    dialect: options.Dialect = None,
    origin: options.Origin = None,
    prices: options.Prices = None,
    max_regression: Annotated[
        float | None,
        typer.Option(metavar="PERCENT", min=0, help="Exit 1 if a run is this much longer, or stops earlier."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Compare runs with the first one: stages, splits, best segments, failures, loops and cost.

    \b
    Example:
      enderproof compare runs/before runs/after --max-regression 5
    """
    from enderproof.analysis.comparison.table import compare
    from enderproof.cli.views import comparison

    result = compare(runs, dialect, origin, prices, max_regression)
    (comparison.as_json if json else comparison.show)(result)
    raise typer.Exit(int(result.regressed))
