"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"enderproof {version('enderproof')}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
]
Run = Annotated[Path, typer.Argument(metavar="RUN", help="A run folder or a journal file.")]
Runs = Annotated[
    list[Path], typer.Argument(metavar="RUN...", help="Run folders, folders of runs, or journal files.")
]
Dialect = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="How to read the journal. Default: detect, or else draft."),
]
Origin = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where time is zero: recording, spawn, action or start.")
]
World = Annotated[Path | None, typer.Option(metavar="DIR", help="The save or its server folder.")]
Logs = Annotated[Path | None, typer.Option(metavar="PATH", help="A server log or a folder of them.")]
Video = Annotated[Path | None, typer.Option(metavar="FILE", help="Footage to use instead of the run's own.")]
Offset = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The video time at which run time is zero.")
]
Layout = Annotated[str, typer.Option(metavar="NAME", help="analysis, banner or strip.")]
Against = Annotated[
    Path | None, typer.Option(metavar="RUN", help="Show each split ahead of or behind this run.")
]
Viewpoint = Annotated[str | None, typer.Option(metavar="NAME", help="Whose view it is, in a team's run.")]
Prices = Annotated[Path | None, typer.Option(metavar="FILE", help="Model prices, in TOML or JSON.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object for each run.")]
Redact = Annotated[
    bool, typer.Option("--redact", help="Also drop chat, player names, coordinates and the seed.")
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Runs to work on at once. Default: one a core, for many runs.")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler whose workers see the same paths.")
]
