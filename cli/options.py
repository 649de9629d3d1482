"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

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
