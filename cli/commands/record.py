"""`enderproof record`."""

import signal
from pathlib import Path
from typing import Annotated

import typer


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The run folder: new, or being written.")],
    viewer: Annotated[str | None, typer.Option(metavar="URL", help="Record this page in Chromium.")] = None,
    window: Annotated[
        str | None, typer.Option(metavar="TITLE", help="Record the window whose title contains this.")
    ] = None,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Record Minecraft's window once it has joined this mirror."),
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="Stop after this long.")] = None,
) -> None:
    """Record a viewer page or a game window into a run folder.

    It stops at Ctrl-C, when the view closes, or when the agent seals the run.

    \b
    Examples:
      enderproof record runs/demo --viewer http://127.0.0.1:3007
      enderproof record runs/demo --window "Minecraft 1.16.5"
    """
    from enderproof.analysis.text import plain
    from enderproof.capture.recorder.standalone import record

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    video = record(
        run,
        viewer=viewer,
        window=window,
        mirror=mirror,
        seconds=seconds,
        on_start=lambda path: print(f"Recording to {plain(path)}", flush=True),
    )
    print(f"Saved {plain(video)}")
