"""Pictures that stay the same while the journal says the camera turned."""

from typing import NamedTuple

import numpy as np

from enderproof.capture.sync.camera import Camera, overlaps
from enderproof.capture.sync.lag import run_times
from enderproof.capture.sync.traces import Look, Trace, Window
from enderproof.capture.video.timeline import Segment

_SHORTEST_S = 0.8
_STEP_S = 0.1


class Hold(NamedTuple):
    window: Window
    look: Look
    swings: range
    overdue_s: float
    """From the end of the first of those swings to the next picture, leaving out time behind a screen."""
    open: bool
    """Whether it may go on beyond the decoded window."""


def holds(found: Trace, camera: Camera, segment: Segment) -> list[Hold]:
    starts = found.rows["s"]
    ends = np.append(starts[1:], found.window.end)[: len(starts)]
    results = []
    for i in np.flatnonzero(ends - starts >= _SHORTEST_S):
        start, end = run_times(segment, np.array([starts[i], ends[i]]))
        if swings := camera.swings.within(start, end):
            steps = np.arange(camera.swings.end[swings[0]], end, _STEP_S)
            overdue = float((~overlaps(camera.hidden, steps, steps + _STEP_S)).sum() * _STEP_S)
            window = Window(found.window.segment, float(starts[i]), float(ends[i]))
            results.append(
                Hold(window, Look(found.rows["look"][i]), swings, overdue, i in (0, len(starts) - 1))
            )
    return results
