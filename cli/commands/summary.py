from pathlib import Path
from typing import Annotated

import typer

Dialect = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="How to read the journal. Default: detect, or else draft."),
]
Origin = Annotated[
    str | None, typer.Option(metavar="ORIGIN", help="Where time is zero: recording, spawn, action or start.")
]


def command(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Run folders or journal files.")],
    dialect: Dialect = None,
    origin: Origin = None,
    prices: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Model prices, in TOML or JSON.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each run.")] = False,
) -> None:
    """Show where the time went, what looped, and when the model stepped in.

    \b
    Examples:
      enderproof summary runs/nether-final-08
      enderproof summary agent.jsonl --prices prices.toml --json
    """
    from enderproof.analysis.errors import UserError
    from enderproof.analysis.models.prices import as_prices
    from enderproof.analysis.overview.totals import summary
    from enderproof.cli.views.machine import print_json

    price_list, problems = as_prices(prices), []
    for run in runs:
        try:
            result = summary(run, dialect, origin, price_list)
        except UserError as error:
            problems.append(str(error))
            continue
        if json:
            print_json(result.data)
        else:
            from enderproof.cli.views.summary import show
            from enderproof.cli.views.terminal import console

            show(console(), result)
        result.run.close()
    if problems:
        raise UserError("\n".join(problems))
