"""The figures by which runs of a planner and a controller are tuned."""

from itertools import pairwise
from typing import Any

import numpy as np

from enderproof.analysis.models.usage import latencies
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.splits import splits
from enderproof.analysis.timing.track import tracks
from enderproof.analysis.timing.verbs import Verb


def efficiency(run: Run) -> dict[str, Any]:
    row = run.one(query(__file__, "pace"))
    assert row is not None
    roles = {latency.role: latency for latency in latencies(run) if latency.whole_role}
    controller = roles.get("controller")
    reached = {split.name: split.t for split in splits(run)}
    entered, left = reached.get("enter_nether"), reached.get("first_portal")
    blasts = row.blasts or []
    steps = tracks(run).values()
    return {
        "decisions": sum(map(len, steps)) or None,
        "failed_actions": row.failed,
        "waits": sum(int(track.does(Verb.WAIT).sum()) for track in steps) if steps else None,
        "planner_calls": row.planner_calls,
        "planner_api_s": getattr(roles.get("planner"), "total_s", None),
        "controller_api_s": getattr(controller, "total_s", None),
        "controller_latency": controller
        and {k: getattr(controller, k) for k in ("median_s", "p95_s", "max_s")},
        "between_actions": _between_actions(run),
        "stage_action_spans": [
            span._asdict()
            for span in run.rows(
                "SELECT actor, stage, count(*) AS decisions, min(t) AS start_s, max(t) - min(t) AS seconds "
                "FROM steps WHERE stage IS NOT NULL GROUP BY ALL ORDER BY start_s, actor, stage"
            )
        ],
        "camera_samples": row.camera["samples"],
        "max_camera_step_degrees": row.camera["max_degrees"],
        "capture_failures": row.capture_failures if row.recordings or row.capture_failures else None,
        "video_s": row.video_s,
        "nether_s": None if entered is None or left is None or left < entered else left - entered,
        "exit_s": reached.get("credits"),
        "blasts": len(blasts) or None,
        "blast_intervals_s": [b - a for a, b in pairwise(blasts) if a is not None and b is not None],
    }


def _between_actions(run: Run) -> dict[str, float] | None:
    """From each result to the next decision."""
    each = [track.t[1:] - (track.t + track.seconds)[:-1] for track in tracks(run).values()]
    gaps = np.concatenate([np.empty(0), *each])
    gaps = gaps[~np.isnan(gaps)].clip(0)
    if not len(gaps):
        return None
    return {"total_s": float(gaps.sum()), "average_s": float(gaps.mean()), "max_s": float(gaps.max())}
