"""`enderproof play`."""

import signal
from pathlib import Path
from typing import Annotated, Any

import typer

MODEL = "MODEL on OpenRouter, or MODEL@URL.  [default: scripted]"


def command(
    name: Annotated[str, typer.Argument(help="The run's name, and its folder's.")],
    arena: Annotated[bool, typer.Option("--arena", help="Start the practice arena and play there.")] = False,
    server: Annotated[str | None, typer.Option(help="HOST:PORT of your own server instead.")] = None,
    strategy: Annotated[str, typer.Option(help="duo, ladder or team.")] = "duo",
    record: Annotated[bool, typer.Option("--record", help="Record the bot's view.")] = False,
    recorder: Annotated[
        str | None, typer.Option(help="viewer, or native for your own game's window.  [default: viewer]")
    ] = None,
    window: Annotated[str | None, typer.Option(help="Part of that window's title.")] = None,
    runs: Annotated[Path, typer.Option(help="The folder that holds runs.")] = Path("runs"),
    username: Annotated[str | None, typer.Option(help="The bot's player name.")] = None,
    route: Annotated[str | None, typer.Option(help="Duo: arena, nether-shortcut or a TOML file.")] = None,
    planner: Annotated[str | None, typer.Option(help=f"Duo: {MODEL}")] = None,
    controller: Annotated[str | None, typer.Option(help=f"Duo: {MODEL}")] = None,
    model: Annotated[str | None, typer.Option(help=f"Ladder and team: {MODEL}")] = None,
    goal: Annotated[str | None, typer.Option(help="Team: what to achieve.")] = None,
    agents: Annotated[int | None, typer.Option(help="Team: how many agents.  [default: 4]")] = None,
    allow_code: Annotated[
        bool, typer.Option("--allow-code", help="Team: run the programs that the models write.")
    ] = False,
    max_cost: Annotated[float | None, typer.Option(help="Stop at this spending, in US dollars.")] = None,
    prices: Annotated[Path | None, typer.Option(help="A price file, for models that report no cost.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Stop after so much play.")] = None,
    seed: Annotated[str | None, typer.Option(help="The arena's seed, or the one your server has.")] = None,
    dragon: Annotated[str | None, typer.Option(help="Arena: the dragon dies flying or perched.")] = None,
    withhold: Annotated[
        list[str] | None, typer.Option(help="Arena: a block to leave out, such as diamond_ore.")
    ] = None,
) -> None:
    """Play, and write the run into runs/NAME. Exits 0 if the goal was reached and 1 if not.

    \b
    Example:
      enderproof play demo --arena --record
    """
    options: dict[str, Any] = dict(locals(), withhold=withhold or ())
    from enderproof.agent.loop.playing import play
    from enderproof.analysis.text import plain

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    played = play(**options, progress=lambda line: typer.echo(plain(line), err=True))
    typer.echo(plain(f"{played.folder}: {played.reason}, after {played.seconds:.0f} s"))
    raise typer.Exit(0 if played.reached else 1)
