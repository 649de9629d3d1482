"""`enderproof step`."""

from typing import Annotated

import typer

from enderproof.cli import options


def command(
    run: options.Run,
    step: Annotated[int | None, typer.Option(metavar="N", help="The actor's Nth step, from 1.")] = None,
    at: Annotated[
        str | None, typer.Option(metavar="T", help="The step under way at seconds, M:SS or H:MM:SS.")
    ] = None,
    actor: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose step, if several took steps.")
    ] = None,
    dialect: options.Dialect = None,
    origin: options.Origin = None,
    json: Annotated[bool, typer.Option("--json", help="Print the whole step as one JSON object.")] = False,
) -> None:
    """Show what the agent saw, was offered, chose and got at one step.

    \b
    Examples:
      enderproof step runs/nether-final-08 --step 12
      enderproof step runs/team --at 1:40.2 --actor alpha --json
    """
    from enderproof.analysis.overview import moment
    from enderproof.cli.views.blocks import show_blocks
    from enderproof.cli.views.machine import print_json
    from enderproof.cli.views.terminal import console

    found = moment.step(run, step, at, actor, dialect, origin)
    if json:
        print_json(found.to_dict())
    else:
        show_blocks(console(), found.blocks())
