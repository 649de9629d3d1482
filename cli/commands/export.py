"""`enderproof export`."""

from pathlib import Path
from typing import Annotated

import typer

from enderproof.cli import options


def command(
    runs: options.Runs,
    format: Annotated[str, typer.Option(metavar="NAME", help="parquet, perfetto or atif.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PATH", help="A folder, or a .json file.")
    ],
    dialect: options.Dialect = None,
    redact: options.Redact = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
) -> None:
    """Write runs as Parquet tables, a Perfetto trace or ATIF trajectories.

    \b
    Examples:
      enderproof export runs --format parquet -o tables
      enderproof export runs/nether-final-08 --format perfetto -o trace.json
    """
    from enderproof.analysis.exports.writing import export
    from enderproof.analysis.text import plain

    written = export(runs, format, output, dialect, redact, jobs, cluster)
    print(plain(f"Wrote {output}" + (f" ({len(written)} files)" if written[1:] else "")))
