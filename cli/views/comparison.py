"""Runs side by side."""

from enderproof.analysis.comparison.table import Comparison
from enderproof.analysis.comparison.wording import tables, verdict_lines
from enderproof.cli.views.blocks import show_blocks
from enderproof.cli.views.machine import print_json
from enderproof.cli.views.terminal import console


def show(comparison: Comparison) -> None:
    out = console()
    out.print("\n".join(verdict_lines(comparison.runs)), style="bold", end="\n\n")
    show_blocks(out, tables(comparison.runs))


def as_json(comparison: Comparison) -> None:
    for run in comparison.runs:
        print_json(run)
