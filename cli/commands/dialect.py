"""`enderproof dialect`."""

from pathlib import Path
from typing import Annotated

import typer


def command(run: Annotated[Path, typer.Argument(help="A run folder or a journal file.")]) -> None:
    """Draft a dialect file for an unknown journal, or print the built-in one that reads it.

    \b
    Example:
      enderproof dialect logs/bot.jsonl > bot.toml
      enderproof summary logs/bot.jsonl --dialect bot.toml
    """
    from enderproof.analysis.dialects.describe import dialect

    typer.echo(dialect(run).encode(), nl=False)
