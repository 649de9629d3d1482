"""`enderproof dialect`."""

import typer

from enderproof.cli import options


def command(run: options.Run) -> None:
    """Draft a dialect file for an unknown journal, or print the built-in one that reads it.

    \b
    Example:
      enderproof dialect logs/bot.jsonl > bot.toml
      enderproof summary logs/bot.jsonl --dialect bot.toml
    """
    from enderproof.analysis.dialects.describe import dialect

    typer.echo(dialect(run).encode(), nl=False)
