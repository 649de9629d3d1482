"""Whether the picture shows each of the journal's turns."""

from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enderproof.capture.sync.camera import SMALLEST_SWING, Camera, Floats
from enderproof.capture.sync.lag import as_turns, run_times
from enderproof.capture.sync.motion import Change
from enderproof.capture.sync.traces import Trace
from enderproof.capture.video.timeline import Segment

_TICK_S = 0.025
_LONGEST_STALL_S = 2.0
_UNSTEADINESS = 0.15
"""Radians of misfit that a second's change of lag is worth."""
_NEAREST_BLOCKS = 3.0
"""Walking past a wall this near shifts the picture as a turn does."""


class Seen(Enum):
    SHOWN = "shown"
    MISSING = "missing"
    """The picture could be measured, and did something else."""
    UNCLEAR = "unclear"


class Sighting(NamedTuple):
    swing: int
    video_s: float
    seen: Seen


def sightings(found: Trace, camera: Camera, segment: Segment, zoom: float, slack_s: float) -> list[Sighting]:
    """Each swing in the window, judged under the display timing that suits the journal best."""
    rows = found.rows
    start, end = run_times(segment, np.array(found.window[1:]))
    inside = camera.swings.within(start + slack_s, end - slack_s)
    if not inside or not len(rows):
        return []
    times = run_times(segment, rows["s"])
    seen = as_turns(rows[1:], camera, camera.heading.at(times[1:])[:, 1], zoom)
    known = rows["change"][1:] == Change.MEASURED
    shown = _timing(times, seen, known, camera, slack_s)
    logged = np.diff(camera.view.at(shown), axis=0)
    # Had the player walked past anything while the picture was held, it would not have been held.
    since = np.maximum(shown[:-1], shown[1:] - 0.3)
    walked = (camera.travel.at(shown[1:]) - camera.travel.at(since))[:, ::-1] / _NEAREST_BLOCKS
    parallax = walked if camera.signed else walked[:, ::-1]
    misfit = np.abs(seen - logged)
    sums = np.stack([np.hypot(*part.T) for part in (logged, misfit, np.maximum(misfit - parallax, 0))])
    results, blamed = [], -1
    for swing in inside:
        began, ended = camera.swings.start[swing], camera.swings.end[swing]
        pairs = np.flatnonzero(known & (shown[1:] > began) & (shown[:-1] < ended))
        edges = camera.view.at(np.clip([shown[pairs], shown[pairs + 1]], began, ended))
        witnessed = np.hypot(*(edges[1] - edges[0]).T).sum()
        turned, wrong, unexplained = sums[:, pairs].sum(axis=1)
        verdict = Seen.UNCLEAR
        if min(witnessed, turned) >= 0.75 * SMALLEST_SWING:
            if wrong <= 0.45 * turned:
                verdict = Seen.SHOWN
            # One bad measurement across several swings counts once.
            elif (
                unexplained >= 0.7 * turned
                and witnessed >= camera.swings.size[swing] / 2
                and pairs[-1] > blamed
            ):
                verdict, blamed = Seen.MISSING, pairs[-1]
        video_s = segment.video_s + (began - (segment.t or 0.0)) / segment.rate
        results.append(Sighting(swing, float(video_s), verdict))
    return results


def _timing(times: Floats, seen: Floats, known: NDArray[Any], camera: Camera, slack_s: float) -> Floats:
    """The run time that each picture shows: the cheapest path through the lags that a display can have.

    A picture may be `slack_s` off, and older by as long as it and the one before took to draw.
    """
    gaps = np.diff(times, prepend=times[0])
    usual = min(float(np.median(gaps)), 0.5)
    late = slack_s + np.minimum(gaps + np.concatenate([[0], gaps[:-1]]), _LONGEST_STALL_S)
    lags = (
        np.arange(-round((slack_s + usual) / _TICK_S), (slack_s + _LONGEST_STALL_S) / _TICK_S + 1) * _TICK_S
    )
    counts = np.searchsorted(lags, late)
    growth = lags[:, None] - lags[None, :]
    cost = np.abs(lags[: counts[0]]) * _UNSTEADINESS
    before = camera.view.at(times[0] - lags[: counts[0]])
    origins = []
    for i in range(1, len(times)):
        now = camera.view.at(times[i] - lags[: counts[i]])
        grown = growth[: counts[i], : counts[i - 1]]
        step = np.where(grown > gaps[i] + 1e-6, np.inf, cost + np.abs(grown) * _UNSTEADINESS)
        if known[i - 1]:
            off = (now - seen[i - 1])[:, None] - before
            step += np.hypot(off[..., 0], off[..., 1])
        origins.append(step.argmin(axis=1).astype(np.int16))
        cost, before = step.min(axis=1), now
    path = [int(cost.argmin())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return times - lags[path[::-1]]
