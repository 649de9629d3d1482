"""The largest losses of time, with no second counted twice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from enderproof.analysis.charts.words import spoken
from enderproof.analysis.reports.facts import Facts, Row
from enderproof.analysis.timing.partition import timelines, union

SHOWN = 3
NOTABLE = 0.01
"""The part of a run from which a finding comes before routine losses, however large those are."""
ROUTINE = {
    "failed": ("Failed actions", "Actions that ended in failure"),
    "waiting": ("Waiting", "Actions that only wait"),
    "idle": ("Idle", "Online, but neither deciding nor acting"),
    "deciding": ("Deciding", "Choosing the next action"),
    "dead": ("Dead", "From each death until play went on"),
    "offline": ("Offline", "Disconnected or stopped"),
}


class Loss(NamedTuple):
    """`t` is where a finding begins, or else the longest stretch."""

    title: str
    message: str
    seconds: float | None
    t: float | None
    actor: str
    finding: Row | None = None


def losses(facts: Facts) -> list[Loss]:
    picked: list[Row] = []
    for one in facts.data["findings"]:
        costly = one["seconds"] or (not facts.run.timed and one["last_line"] > one["first_line"])
        if costly and len(picked) < SHOWN and not any(_overlap(one, other) for other in picked):
            picked.append(one)
    found = [Loss(spoken(f["kind"]), _gist(f), f["seconds"], f["start_s"], f["actor"], f) for f in picked]
    least = NOTABLE * (facts.data["active_s"] or 0)
    ranked = sorted(
        [*found, *_routine(facts, picked)],
        key=lambda loss: (not loss.finding or (loss.seconds or 0) < least, -(loss.seconds or 0)),
    )
    return sorted(ranked[:SHOWN], key=lambda loss: -(loss.seconds or 0))


def _gist(finding: Row) -> str:
    """Without the sentence of advice that ends a loop's, a stall's or a death chain's message."""
    return re.sub(r"(?<=\.) [A-Z][a-z ,-]+\.$", "", finding["message"])


def _extent(finding: Row) -> tuple[float, float]:
    if finding["start_s"] is None:
        return finding["first_line"], finding["last_line"]
    return finding["start_s"], finding.get("end_s") or finding["start_s"] + (finding["seconds"] or 0)


def _overlap(one: Row, other: Row) -> bool:
    """A stall is also a deadlock, and a shuttle a loop."""
    (start, end), (other_start, other_end) = _extent(one), _extent(other)
    same = one["actor"] == other["actor"] and (one["start_s"] is not None or one["file"] == other["file"])
    return same and min(end, other_end) - max(start, other_start) > (end - start) / 2


def _routine(facts: Facts, picked: list[Row]) -> Iterator[Loss]:
    """Each bucket's time outside those findings, for the actor who lost most to it."""
    for bucket, (title, message) in ROUTINE.items():
        # A journal that is mostly gaps holds several sittings, and the nights between them are no loss.
        if bucket == "offline" and (facts.data["offline_s"] or 0) > (facts.data["active_s"] or 0):
            continue
        each = []
        for name, line in timelines(facts.run).items():
            actor = facts.safe.text(name)
            starts, ends = line.periods(bucket)
            own = np.array([_extent(one) for one in picked if one["actor"] == actor]).reshape(-1, 2)
            left = ends - starts
            for start, end in zip(*union((own[:, 0], own[:, 1])), strict=True) if len(own) else ():
                left = left - (np.minimum(ends, end) - np.maximum(starts, start)).clip(0)
            if (seconds := float(left.sum())) >= 0.5:
                count = int((left > 1e-6).sum())
                words = message + f", {count:,} times" * (count > 1) + _mostly(facts, actor, bucket, seconds)
                each.append(Loss(title, f"{words}.", seconds, float(starts[left.argmax()]), actor))
        if each:
            yield max(each, key=lambda loss: loss.seconds or 0)


def _mostly(facts: Facts, actor: str, bucket: str, seconds: float) -> str:
    rows = [row for row in facts.data["time_by_stage"] if row["actor"] == actor]
    main = [row for row in rows if row["bucket"] == bucket and seconds / 2 < row["seconds"] <= seconds + 1e-3]
    return (
        f", mostly in the stage `{main[0]['stage']}`" if main and len({r["stage"] for r in rows}) > 1 else ""
    )
