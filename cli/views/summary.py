"""A summary, as the terminal shows it."""

from rich.console import Console
from rich.text import Text

from enderproof.analysis.forensics import display as long_run
from enderproof.analysis.overview.display import blocks, headline
from enderproof.analysis.overview.totals import Summary
from enderproof.analysis.text import plain
from enderproof.cli.views.blocks import show_blocks


def show(console: Console, summary: Summary) -> None:
    data = summary.data
    mapping = "drafted mapping" if data["drafted"] else f"dialect {plain(data['dialect'])}"
    console.print(Text.assemble((plain(data["run"]), "bold"), f"  {data['provenance']}, {mapping}"))
    for line in headline(data):
        console.print(line)
    console.print()
    show_blocks(console, blocks(data))
    show_blocks(console, long_run.blocks(summary.sections), nested=True)
