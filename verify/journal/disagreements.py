"""Inventories that one kind of record claims, and the records around it do not."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock, plain
from enderproof.verify.journal.damage import Fault
from enderproof.verify.journal.holdings import Change, deeds, holdings
from enderproof.verify.journal.items import supply
from enderproof.verify.journal.ledger import LOOTING, MAKING, SPENDING

MOMENT_S = 1.5
PATTERN = 3
"""An item on the cursor hides for a moment now and then, but not from the same records each time."""


def disagreements(run: Run, actor: str) -> Iterator[Fault]:
    repeats: Counter[tuple[str, str, int]] = Counter()
    for there, back in pairwise(change for change in holdings(run).changes if change.actor == actor):
        if (
            there.source in ("state reading", there.earlier_source, back.source)
            or back.t - there.t > MOMENT_S
        ):
            continue
        for item, undone in back.delta.items():
            done = there.delta.get(item, 0)
            if not supply(item).scarce or done * undone >= 0:
                continue
            repeats[there.source, item, done] += done == -undone
            lone = (
                min(done, -undone) >= 2
                and back.earlier_source == there.source
                and not _excused(run, there, back)
            )
            if lone or (done == -undone and repeats[there.source, item, done] == PATTERN):
                more = f"{abs(undone):,} {'more' if undone < 0 else 'fewer'} {plain(item, 40)}"
                words = f"The {there.source} at {clock(there.t)} holds {more} than the records around it"
                yield Fault(words, there.place)


def _excused(run: Run, there: Change, back: Change) -> bool:
    """An observation may be as late as its decision, and an action can at once use what the last gave."""
    begun = [deed for deed in deeds(run)[back.actor].between(back.t, back.t) if deed.start >= there.t]
    if there.source == "observation" and not begun:
        return True
    return any(deed.says(MAKING | LOOTING | SPENDING) for deed in begun)
