"""Short tables of text, as the terminal shows them."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from enderproof.analysis.blocks import Block
from enderproof.analysis.text import plain
from enderproof.cli.views.terminal import table


def show_blocks(console: Console, parts: Iterable[Block], nested: bool = False) -> None:
    """With `nested`, a block without rows heads the tables that follow it."""
    for block in parts:
        console.print(Text(plain(block.title), "bold" if nested and block.rows else "bold cyan"))
        if "Finding" in block.headers:
            _show_findings(console, block)
        elif block.rows:
            made = table(block.headers, block.rows, block.right)
            made.show_header = any(block.headers)
            console.print(made)
        for note in block.notes:
            console.print(plain(note, 600))
        console.print()


def _show_findings(console: Console, block: Block) -> None:
    """A sentence needs the whole width, which a table cell would not give it."""
    for kind, start, lost, actor, message, place in block.rows:
        when = "".join(f"  {label} {value}" for label, value in (("lost", lost), ("at", start)) if value)
        console.print(
            Text.assemble((plain(kind), "bold yellow"), when, (f"  {plain(actor)}  {plain(place)}", "dim"))
        )
        for line in Text(plain(message, 600)).wrap(console, console.width - 2):
            console.print(f"  {line.plain.rstrip()}")
