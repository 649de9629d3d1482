"""`enderproof overlay`."""

from pathlib import Path
from typing import Annotated

import typer

from enderproof.cli import options


def command(
    run: options.Run,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Video (.mp4 .mov .mkv), image (.png .jpg) or subtitles (.vtt .srt).",
        ),
    ],
    layout: options.Layout = "analysis",
    start: Annotated[
        str | None, typer.Option("--from", metavar="TIME", help="Begin at this run time.")
    ] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="TIME", help="End at this run time.")] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="The frame for an image. Default: a contact sheet.")
    ] = None,
    against: options.Against = None,
    subtitles: Annotated[
        bool, typer.Option("--subtitles", help="Copy the video and add a subtitle track, which is quick.")
    ] = False,
    video: options.Video = None,
    offset: options.Offset = None,
    sync: Annotated[
        bool | None,
        typer.Option(
            help="Place the video by its camera turns. Default: yes, but not to subtitle the run's own."
        ),
    ] = None,
    actor: options.Viewpoint = None,
    crf: Annotated[int, typer.Option(metavar="N", help="Quality, from 1 (best) to 51.")] = 26,
    dialect: options.Dialect = None,
    origin: options.Origin = None,
) -> None:
    """Draw what the journal recorded onto the run's video.

    \b
    Examples:
      enderproof overlay runs/nether-final-08 -o annotated.mp4
      enderproof overlay runs/nether-final-08 -o fight.mp4 --from 8:05 --to 8:30 --layout banner
      enderproof overlay runs/nether-final-08 -o frame.png --at 8:20
      enderproof overlay runs/nether-final-08 -o sheet.png
      enderproof overlay runs/nether-final-08 -o subtitled.mp4 --subtitles
    """
    from enderproof.analysis.text import plain
    from enderproof.capture.overlays.rendering import overlay
    from enderproof.cli.views.rendering import progress_bar

    with progress_bar("Rendering") as progress:
        written = overlay(
            run, output, layout, start=start, end=end, at=at, against=against, subtitles=subtitles,
            video=video, offset=offset, sync=sync, actor=actor, crf=crf, dialect=dialect, origin=origin,
            progress=progress,
        )  # fmt: skip
    print(plain(f"Wrote {written}"))
