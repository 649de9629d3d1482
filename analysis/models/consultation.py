"""How much of the run was really in a model's hands."""

from collections import Counter
from typing import Any

import numpy as np

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.partition import BUCKETS, timelines, union
from enderproof.analysis.timing.stages import visits
from enderproof.analysis.timing.track import tracks


def consultation(run: Run) -> dict[str, Any]:
    """Discarded plans, decisions that were no choice, and stages that a role never saw."""
    plans = run.value("SELECT count(*) FROM marks WHERE kind = 'plan'")
    discarded = run.rows(
        "SELECT t, text, name, file, line FROM marks WHERE kind = 'plan_discarded' ORDER BY t, file, line"
    )
    options = run.one(
        "SELECT count(offered) AS known, count(*) FILTER (len(offered) = 1) AS single FROM steps"
    )
    assert options is not None
    planning = plans or discarded
    return {
        "plans": plans if planning else None,
        "discarded_plans": len(discarded) if planning else None,
        "discard_reasons": dict(Counter(row.text or "unknown" for row in discarded).most_common()),
        "discards": [
            {"reason": row.text, "stage": row.name} | Evidence(row.file, row.line, row.t).to_dict()
            for row in discarded
        ],
        "decisions_with_options": options.known or None,
        "single_option_decisions": options.single if options.known else None,
        "never_consulted": _never_consulted(run),
    }


def _never_consulted(run: Run) -> list[dict[str, Any]]:
    stays = visits(run)
    if not stays:
        return []
    rows = run.rows(
        query(__file__, "consulted"),
        actors=[stay.actor for stay in stays],
        names=[stay.name for stay in stays],
        starts=[stay.start_s for stay in stays],
    )
    names = dict.fromkeys(stay.name for stay in stays)
    return [{"role": row.role, "stages": [name for name in names if name not in row.stages]} for row in rows]


def overlap(run: Run) -> list[dict[str, Any]]:
    """Background calls, which ran beside play and so are in no bucket, with what went on meanwhile."""
    rows = run.rows(
        "SELECT actor, list(t - latency_s ORDER BY t, line) AS starts, list(t ORDER BY t, line) AS ends "
        "FROM model_calls WHERE background AND t - latency_s IS NOT NULL GROUP BY actor ORDER BY actor"
    )
    found = []
    for row in rows:
        starts, ends = np.array(row.starts), np.array(row.ends)
        track, line = tracks(run).get(row.actor), timelines(run)[row.actor]
        finishes = np.sort(track.t + track.seconds) if track else np.empty(0)
        finished = np.searchsorted(finishes, ends, "right") - np.searchsorted(finishes, starts)
        busy = union((starts, ends))
        during = {bucket: float(line.seconds(bucket, *busy).sum()) for bucket in BUCKETS}
        found.append({
            "actor": row.actor,
            "calls": len(starts),
            "seconds": sum(during.values()),
            "during": {bucket: seconds for bucket, seconds in during.items() if seconds > 0},
            "each": [
                {"start_s": start, "seconds": end - start, "actions_finished": count}
                for start, end, count in zip(row.starts, row.ends, finished.tolist(), strict=True)
            ],
        })  # fmt: skip
    return found
