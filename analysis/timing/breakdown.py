"""The buckets of time as rows: whole, and by stage, dimension and action."""

from collections import defaultdict
from typing import Any

import numpy as np

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.partition import timelines
from enderproof.analysis.timing.stages import visits

Rows = list[dict[str, Any]]

FAMILY_LIMIT = 1000


def time_rows(run: Run) -> Rows:
    """Each actor's rows add up to its span. A bucket that the journal does not show has no row."""
    return [
        {"actor": actor, "bucket": bucket, "seconds": seconds}
        for actor, line in timelines(run).items()
        for bucket, seconds in line.totals().items()
    ]


def time_by(run: Run, what: str) -> Rows:
    """The same rows, cut by `stage` or `dimension`."""
    stays = defaultdict(list)
    for stay in visits(run, what):
        stays[stay.actor].append(stay)
    rows = []
    for actor, line in timelines(run).items():
        names = {name: i for i, name in enumerate(dict.fromkeys(stay.name for stay in stays[actor]))}
        if not names:
            continue
        codes = [names[stay.name] for stay in stays[actor]]
        starts, seconds = np.array([(stay.start_s, stay.seconds) for stay in stays[actor]]).T
        sums = {
            bucket: np.bincount(codes, line.seconds(bucket, starts, starts + seconds))
            for bucket in line.totals()
        }
        rows += [
            {"actor": actor, what: name, "bucket": bucket, "seconds": float(sums[bucket][i])}
            for name, i in names.items()
            for bucket in sums
            if sums[bucket][i] > 1e-6
        ]
    return rows


def bucket_sums(rows: Rows, key: str) -> dict[str, defaultdict[str, float]]:
    """The seconds in each bucket, for each `actor`, `stage` or `dimension` of such rows."""
    sums: dict[str, defaultdict[str, float]] = {}
    for row in rows:
        sums.setdefault(row[key], defaultdict(float))[row["bucket"]] += row["seconds"]
    return sums


@cached
def action_rows(run: Run) -> Rows:
    """By action family, longest first. `unchanged` counts steps that ended where they began."""
    return [row._asdict() for row in run.rows(query(__file__, "actions"), limit=FAMILY_LIMIT)]


def item_rows(run: Run) -> Rows:
    return [row._asdict() for row in run.rows(query(__file__, "items"))]


def calendar(run: Run) -> dict[str, Any]:
    """Calendar time split into active and offline. The run is offline while none of its actors is online."""
    lines = timelines(run)
    if not lines or run.start_s is None or run.end_s is None:
        return {"elapsed_s": None, "active_s": None, "offline_s": None, "gaps": []}
    starts, ends = zip(*(line.online for line in lines.values()), strict=True)
    begun, ended = np.concatenate(starts), np.concatenate(ends)
    order = np.argsort(begun)
    lefts = np.maximum.accumulate(np.r_[run.start_s, ended[order]])
    rights = np.r_[begun[order], run.end_s]
    gaps = [(float(a), float(b - a)) for a, b in zip(lefts, rights, strict=True) if b - a > 1e-5]
    elapsed, offline = run.end_s - run.start_s, sum(seconds for _, seconds in gaps)
    return {
        "elapsed_s": elapsed,
        "active_s": max(elapsed - offline, 0),
        "offline_s": float(offline),
        "gaps": [{"start_s": start, "seconds": seconds} for start, seconds in gaps],
    }
