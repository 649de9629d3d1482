"""How much later than the mapping says a segment shows the journal's turns, and how that drifts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from enderproof.capture.sync.camera import Camera, Floats
from enderproof.capture.sync.motion import USUAL_ZOOM, Change
from enderproof.capture.sync.traces import Trace
from enderproof.capture.video.footage import MAX_DRIFT
from enderproof.capture.video.timeline import Segment

STEP_S = 0.05
_PIECE_S = 8.0
_MOST_PIECES = 64
_LOST_TURN = math.radians(20)


@dataclass(frozen=True)
class Lag:
    offset_s: float = 0.0
    """At the segment's beginning."""
    drift: float = 0.0
    """Seconds gained with each second of video."""
    zoom: float = USUAL_ZOOM

    def applied(self, segment: Segment) -> Segment:
        return replace(segment, t=(segment.t or 0.0) - self.offset_s, rate=segment.rate - self.drift)


def run_times(segment: Segment, video_s: Any) -> Floats:
    return np.asarray((segment.t or 0.0) + (video_s - segment.video_s) * segment.rate)


def as_turns(rows: NDArray[Any], camera: Camera, pitch: Floats, zoom: float) -> Floats:
    """Shifts of the picture as the yaw and pitch that would cause them.

    Looking level, a yaw slides the picture; looking straight down, it rolls it.
    """
    x, y, roll = rows["x"] / zoom, rows["y"] / zoom, rows["roll"]
    if not camera.signed:
        return np.stack([np.sqrt(x**2 + y**2 + roll**2), 0 * x], axis=-1).astype(np.float64)
    yaw = np.copysign(np.hypot(x, roll), x * np.cos(pitch) - roll * np.sin(pitch))
    return np.stack([yaw, y], axis=-1).astype(np.float64)


def candidates(
    traces: Sequence[Trace], camera: Camera, segment: Segment, reach: tuple[float, float]
) -> list[Lag]:
    """The best lag near none at all, then the best within `reach`, without drift and with it."""
    pieces = _pieces(traces)
    if not pieces or not len(camera.swings):
        return [Lag()]
    first, last = math.floor(min(reach[0], -1) / STEP_S), math.ceil(max(reach[1], 1) / STEP_S)
    lags = np.arange(first, last + 1, dtype=np.float64) * STEP_S
    curves = np.array([_likeness(rows, camera, segment, lags) for rows in pieces], np.float32)
    since = np.array([rows["s"].mean() for rows in pieces]) - segment.video_s
    total = curves.sum(axis=0)
    near = np.where((lags >= -0.2) & (lags <= 0.7), total, -np.inf)
    lines = dict.fromkeys(
        [(lags[near.argmax()], 0.0), (lags[total.argmax()], 0.0), _line(curves, since, lags)]
    )
    return [_refined(pieces, since, camera, segment, Lag(*map(float, line))) for line in lines]


def _pieces(traces: Sequence[Trace]) -> list[NDArray[Any]]:
    """Stretches of a few seconds with motion in them. Each begins with the row that ended the last."""
    pieces = []
    for found in traces:
        rows = found.rows
        cuts = np.flatnonzero(
            np.diff((rows["s"] - found.window.start) // _PIECE_S, prepend=-1, append=np.inf)
        )
        pieces += [rows[max(0, cuts[i] - 1) : cuts[i + 1]] for i in range(len(cuts) - 1)]
    moving = [rows for rows in pieces if len(rows) > 2 and _sizes(rows[1:]).sum() > 0.1]
    return moving[:: math.ceil(len(moving) / _MOST_PIECES) or 1]


def _sizes(rows: NDArray[Any]) -> Floats:
    size = np.sqrt((rows["x"] ** 2 + rows["y"] ** 2) / USUAL_ZOOM**2 + rows["roll"] ** 2)
    return np.where(rows["change"] == Change.LOST, _LOST_TURN / 2, size)


def _likeness(rows: NDArray[Any], camera: Camera, segment: Segment, lags: Floats) -> Floats:
    """The correlation at each lag between the picture's speed and the camera's, whatever the zoom."""
    s, pairs = rows["s"], rows[1:]
    grid = np.arange(max(s[0], s[1] - 1.0), s[-1] + 0.3, STEP_S)
    # After a still picture, the shift came in the last moment.
    knots = np.stack([np.maximum(s[:-1], s[1:] - 0.3), s[1:]], axis=1).ravel()
    shifts = np.stack([pairs["x"] / USUAL_ZOOM, pairs["y"] / USUAL_ZOOM, _sizes(pairs)])
    totals = np.cumsum(shifts, axis=1)
    values = np.stack([totals - shifts, totals], axis=2).reshape(3, -1)
    seen = _soften(np.diff([np.interp(grid, knots, channel) for channel in values]))
    times = run_times(segment, grid[0]) - lags[-1] + STEP_S * np.arange(len(lags) + len(grid) - 1)
    turned = np.diff(camera.view.at(times), axis=0).T
    logged = _soften(np.vstack([turned, np.hypot(*turned)]))
    seen[2] -= seen[2].mean()
    width = seen.shape[1]
    used = [0, 1, 2] if camera.signed else [2]
    dot = sum(np.correlate(logged[channel], seen[channel]) for channel in used)
    energy = _sums((logged[used] ** 2).sum(axis=0), width) - _sums(logged[2], width) ** 2 / width
    own = float((seen[used] ** 2).sum())
    return np.asarray(dot / np.sqrt(np.maximum(energy, own / 2) * own + 1e-9))[::-1]


def _soften(speeds: Any) -> Floats:
    """Square roots, so that one fast turn does not drown the rest."""
    return np.asarray(speeds / np.sqrt(np.abs(speeds) + 0.01))


def _sums(values: Floats, width: int) -> Floats:
    totals = np.concatenate([[0], np.cumsum(values)])
    return np.asarray(totals[width:] - totals[:-width])


def _line(curves: NDArray[Any], since: Floats, lags: Floats) -> tuple[float, float]:
    """The offset and drift along which the pieces' curves add up highest."""
    count = min(60, math.ceil(MAX_DRIFT * since.max() / (2 * STEP_S)))
    slack = int(MAX_DRIFT * since.max() / count / STEP_S / 2) if count else 0
    margin = math.ceil(MAX_DRIFT * since.max() / STEP_S) + 1
    padded = np.pad(curves, ((0, 0), (margin, margin)))
    broad = cv2.dilate(padded, np.ones((1, 2 * slack + 1), np.uint8))
    best = (-np.inf, 0.0, 0.0)
    for drift in sorted(np.linspace(-MAX_DRIFT, MAX_DRIFT, 2 * count + 1) if count else [0.0], key=abs):
        starts = margin + np.rint(drift * since / STEP_S).astype(int)
        total = np.sum([row[i : i + len(lags)] for row, i in zip(broad, starts, strict=True)], axis=0)
        if total.max() > best[0]:
            best = (total.max(), lags[total.argmax()], drift)
    return best[1], best[2]


def _refined(pieces: list[NDArray[Any]], since: Floats, camera: Camera, segment: Segment, rough: Lag) -> Lag:
    """Each piece's own lag to a hundredth of a second, then the median line through them."""
    reach = 0.25 + (MAX_DRIFT * since.max() / 60 if rough.drift else 0)
    nudges = np.arange(-reach, reach + 0.005, 0.01)
    found = []
    for rows, at in zip(pieces, since, strict=True):
        times = run_times(rough.applied(segment), rows["s"])
        known = rows["change"][1:] == Change.MEASURED
        seen = as_turns(rows[1:], camera, camera.heading.at(times[1:])[:, 1], USUAL_ZOOM)[known]
        logged = np.diff(camera.view.at(times - nudges[:, None]), axis=1)[:, known]
        dot, energy = (logged * seen).sum(axis=(1, 2)), (logged**2).sum(axis=(1, 2))
        likeness = dot / np.sqrt(energy * (seen**2).sum() + 1e-9)
        best = int(likeness.argmax())
        if likeness[best] > 0.75 and np.abs(logged[best]).sum() > 0.15 and 0 < best < len(nudges) - 1:
            ratio = np.hypot(*seen.T) @ np.hypot(*logged[best].T) / energy[best]
            # Frames that come unevenly, or too far apart to track, would understate the zoom.
            even = likeness[best] > 0.93 and known.sum() >= 5 and np.median(np.diff(times)) < 0.12
            found.append((at, nudges[best], ratio if even else np.nan))
    if not found:
        return rough
    at, nudge, ratio = np.array(found).T
    late = rough.offset_s + rough.drift * at + nudge
    drift = _slope(at, late) if rough.drift else 0.0
    # From the widest field of view, 110°, letterboxed, to the narrowest, 30°.
    sure = ratio[~np.isnan(ratio)]
    zoom = float(np.clip(USUAL_ZOOM * np.median(sure), 0.25, 2.0)) if len(sure) >= 3 else USUAL_ZOOM
    return Lag(float(np.median(late - drift * at)), drift, zoom)


def _slope(at: Floats, late: Floats) -> float:
    """The median slope, or zero unless it explains the lags far better than one offset does."""
    first, second = np.triu_indices(len(at), 1)
    apart = np.abs(at[second] - at[first]) > np.ptp(at) / 4
    if len(at) < 4 or not apart.any():
        return 0.0
    slope = float(np.median((late[second] - late[first])[apart] / (at[second] - at[first])[apart]))
    level, sloped = (np.abs(rest - np.median(rest)).mean() for rest in (late, late - slope * at))
    worthwhile = abs(slope) * np.ptp(at) > STEP_S and sloped < level / 2
    return float(np.clip(slope, -MAX_DRIFT, MAX_DRIFT)) if worthwhile else 0.0
