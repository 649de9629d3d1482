"""The long-run sections of a summary."""

from typing import Any

from rich.console import Console
from rich.text import Text

from enderproof.analysis.forensics.display import blocks
from enderproof.analysis.text import plain
from enderproof.cli.views.terminal import table


def show(console: Console, sections: dict[str, Any]) -> None:
    for block in blocks(sections):
        console.print(Text(plain(block.title), "bold" if block.rows else "bold cyan"))
        if block.rows:
            console.print(table(block.headers, block.rows, block.right))
        for note in block.notes:
            console.print(plain(note, 600))
        console.print()
