"""A verdict to read in five seconds: what is wrong first, and one line for each group that passed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from enderproof.analysis.text import plain
from enderproof.verify.outcome import Status
from enderproof.verify.verdict import Result, Verdict, describe

STYLES = {
    Status.FAIL: "bold red",
    Status.UNPROVEN: "bold yellow",
    Status.WARNING: "yellow",
    Status.PASS: "green",
    Status.SKIPPED: "dim",
}
VERDICT_STYLES = {"verified": "bold green", "failed": "bold red", "unproven": "bold yellow"}
Row = tuple[Status, str, str, Sequence[str]]


def show(console: Console, verdicts: Sequence[Verdict], verbose: bool = False) -> None:
    for verdict in verdicts:
        word = (verdict.verdict.upper(), VERDICT_STYLES[verdict.verdict])
        console.print(Text.assemble(word, " ", (plain(verdict.run), "bold"), f" ({plain(verdict.headline)})"))
        rows = list(_every(verdict) if verbose else _digest(verdict, brief=len(verdicts) > 1))
        if rows:
            console.print(_grid(rows))
    if len(verdicts) > 1:
        tally = Counter(verdict.verdict for verdict in verdicts)
        console.print(
            f"{len(verdicts)} runs: " + ", ".join(f"{tally[word]} {word}" for word in VERDICT_STYLES)
        )


def _every(verdict: Verdict) -> Iterator[Row]:
    for result in verdict.checks:
        yield result.status, result.id, result.message, [describe(place) for place in result.evidence]


def _digest(verdict: Verdict, brief: bool) -> Iterator[Row]:
    """Checks that end for one reason, such as a missing world, share a row."""
    alike: dict[tuple[Status, str], list[Result]] = defaultdict(list)
    for result in verdict.checks:
        if result.status is not Status.SKIPPED and not (brief and result.status is Status.PASS):
            alike[result.status, result.group if result.status is Status.PASS else result.message].append(
                result
            )
    for (status, key), (first, *others) in alike.items():
        if status is Status.PASS:
            yield status, f"{key} ({len(others) + 1})", first.message, []
        else:
            also = f". Likewise {', '.join(one.id for one in others)}." if others else ""
            message = first.message.removesuffix(".") + also if also else first.message
            yield status, first.id, message, [first.where] if first.where else []
    if (skipped := verdict.tally[Status.SKIPPED]) and not brief:
        yield (
            Status.SKIPPED,
            f"({skipped})",
            "They do not apply, or lack an optional witness. -v says why.",
            [],
        )


def _grid(rows: list[Row]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for status, name, message, places in rows:
        words = Text(plain(message, 600), "dim" if status is Status.SKIPPED else "")
        for place in places:
            words.append(f"\n{plain(place)}", "cyan")
        grid.add_row(Text(f"  {status}", STYLES[status]), Text(plain(name)), words)
    return grid
