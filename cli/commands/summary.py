"""`enderproof summary`."""

from enderproof.cli import options


def command(
    runs: options.Runs,
    dialect: options.Dialect = None,
    origin: options.Origin = None,
    prices: options.Prices = None,
    json: options.Json = False,
) -> None:
    """Show where the time went, what looped, and when the model stepped in.

    \b
    Examples:
      enderproof summary runs/nether-final-08
      enderproof summary agent.jsonl --prices prices.toml --json
    """
    from enderproof.analysis.campaign.runs import run_paths
    from enderproof.analysis.errors import UserError
    from enderproof.analysis.models.prices import as_prices
    from enderproof.analysis.overview.totals import summary
    from enderproof.cli.views.machine import print_json

    price_list, problems = as_prices(prices), []
    for run in run_paths(runs):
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
