"""`enderproof sql`."""

from itertools import takewhile
from typing import Annotated

import typer

from enderproof.cli import options
from enderproof.cli.views.pipe import has_reader


def command(
    query: Annotated[str, typer.Argument(help="One SELECT, in DuckDB's SQL.")],
    runs: options.Runs,
    dialect: options.Dialect = None,
    origin: options.Origin = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.1, help="The query's time limit.  [default: 60]")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="One JSON object a row.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="CSV with a header.")] = False,
) -> None:
    """Query the tables of one run or many. `SHOW TABLES` and `DESCRIBE steps` list what there is.

    \b
    Example:
      enderproof sql "SELECT family, sum(seconds) FROM steps GROUP BY 1" runs/nether-final-08
    """
    from enderproof.analysis.campaign.runs import queried
    from enderproof.cli.views import rows

    show = rows.as_json if json else rows.as_csv if csv else rows.as_table
    with queried(query, runs, dialect, origin).streamed(query, seconds) as (names, found):
        show(names, takewhile(lambda _: has_reader(), found))
