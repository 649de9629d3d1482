"""`enderproof clips`."""

from pathlib import Path
from typing import Annotated

import typer

from enderproof.cli import options


def command(
    run: options.Run,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A folder for the clips.")],
    layout: options.Layout = "analysis",
    before: Annotated[float, typer.Option(metavar="SECONDS", help="Shown before each moment.")] = 5.0,
    after: Annotated[float, typer.Option(metavar="SECONDS", help="Shown after it.")] = 5.0,
    policy: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="Whose failed checks to clip.")
    ] = "speedrun",
    world: options.World = None,
    against: options.Against = None,
    video: options.Video = None,
    offset: options.Offset = None,
    sync: Annotated[bool, typer.Option(help="Place the video by its camera turns.")] = True,
    actor: options.Viewpoint = None,
    dialect: options.Dialect = None,
    origin: options.Origin = None,
) -> None:
    """Cut a short annotated clip of each finding, death and failed check, and of the kill.

    \b
    Example:
      enderproof clips runs/nether-final-08 -o clips
    """
    from enderproof.analysis.text import clock, plain
    from enderproof.cli.views.rendering import progress_bar
    from enderproof.verify.publish.clips import clips

    with progress_bar("Cutting clips") as progress:
        found = clips(
            run, output, layout, before=before, after=after, policy=policy, world=world, against=against,
            video=video, offset=offset, sync=sync, actor=actor, dialect=dialect, origin=origin,
            progress=progress,
        )  # fmt: skip
    for clip in found:
        when = "" if clip.t is None else f" at {clock(clip.t)}"
        missing = f"No clip of {clip.kind}{when}. {clip.missing}."
        print(plain(f"Wrote {clip.path}  {clip.message}" if clip.path else missing))
    if not found:
        print("Nothing to clip: no finding, death, failed check or kill.")
