"""`enderproof world`."""

from pathlib import Path
from typing import Annotated

import typer

from enderproof.cli import options


def command(
    path: Annotated[Path, typer.Argument(metavar="DIR", help="A world's folder, or a server's.")],
    logs: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A server log or a folder of them. By default, the server's logs/."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Show what a save or a server's folder proves.

    Reads saves from 1.12 to 26.x: the seed, the settings, whether and when the dragon was killed, the
    players and the operators. With logs, it adds the commands and how far they helped each advancement.

    \b
    Example:
      enderproof world fixtures/server
    """
    from enderproof.verify.witnesses.survey import world

    found = world(path, logs).to_dict()
    if json:
        from enderproof.cli.views.machine import print_json

        print_json(found)
    else:
        from enderproof.cli.views.terminal import console
        from enderproof.cli.views.world import show

        show(console(), found)
