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
    from enderproof.analysis.campaign.fanout import fan_out
    from enderproof.analysis.campaign.runs import run_paths
    from enderproof.analysis.errors import UserError
    from enderproof.analysis.models.prices import as_prices
    from enderproof.analysis.overview.totals import summary
    from enderproof.cli.views.machine import print_json

    price_list, problems = as_prices(prices), []
    for run in run_paths(runs):
        (result,) = fan_out(lambda path: summary(path, dialect, origin, price_list), [run])
        if isinstance(result, UserError):
            problems.append(str(result))
            continue
        if isinstance(result, Exception):
            raise result
        if json:
            print_json(result.data)
        else:
            from enderproof.cli.views.summary import show
            from enderproof.cli.views.terminal import console

            show(console(), result)
        result.run.close()
    if problems:
        raise UserError("\n".join(problems))
