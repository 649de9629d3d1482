"""`enderproof arena`."""

import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer


def command(
    folder: Annotated[Path, typer.Argument(help="Where the save and the logs go.")] = Path("arena"),
    port: Annotated[int, typer.Option(help="The port on 127.0.0.1; 0 takes any free one.")] = 25565,
    seed: Annotated[str | None, typer.Option(help="Shapes the land around the landmarks.")] = None,
    dragon: Annotated[str | None, typer.Option(help="The dragon dies flying or perched.")] = None,
    withhold: Annotated[
        list[str] | None, typer.Option(help="A block to leave out, such as diamond_ore.")
    ] = None,
) -> None:
    """Run the practice server, as Minecraft 1.16.5 on loopback, until Ctrl-C.

    \b
    Example:
      enderproof arena my-arena --port 25565
    """
    from enderproof.agent.practice.server import arena

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    practice = arena(folder, seed=seed, port=port, dragon=dragon, withhold=withhold or ())
    with suppress(KeyboardInterrupt), practice:
        typer.echo(f"The arena is at {practice.host}:{practice.port}. Ctrl-C saves and stops it.")
        practice.wait()
