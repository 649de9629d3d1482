"""Whether the picture shows each of the journal's turns."""

import math
from collections.abc import Iterable
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enderproof.capture.sync.camera import Camera, Floats
from enderproof.capture.sync.lag import as_turns, run_times
from enderproof.capture.sync.motion import Change
from enderproof.capture.sync.traces import Trace
from enderproof.capture.video.timeline import Segment

_TICK_S = 0.025
_UNSTEADINESS = 0.15
"""Radians of misfit that a second's change of lag is worth."""
_NEAREST_BLOCKS = 2.5
"""Walking past a wall this near shifts the picture as a turn does."""
_VISIBLE = math.radians(6)
_PLAIN = math.radians(10)
_LARGE = math.radians(20)
_BROAD = 0.13
"""A shift over less of the picture may be the dragon's, against an empty sky."""


class Seen(Enum):
    SHOWN = "shown"
    MISSING = "missing"
    """The picture could be measured, and did something else."""
    ASTRAY = "astray"
    """It seems missing, but on weaker evidence: something near or large may have filled the picture."""
    UNCLEAR = "unclear"


class Sighting(NamedTuple):
    swing: int
    video_s: float
    seen: Seen


def weight(found: Iterable[Sighting]) -> float:
    """What these sightings say for the video, or against it if negative, in turns."""
    return sum(_WEIGHTS[one.seen] for one in found)


_WEIGHTS = {Seen.SHOWN: 1.0, Seen.MISSING: -1.0, Seen.ASTRAY: -0.5, Seen.UNCLEAR: 0.0}


class Display(NamedTuple):
    """How far a picture may be from the lag that its whole segment has."""

    slack_s: float
    drawing_s: float
    """A picture is older still by as long as it and the one before took to draw, up to this."""

    @classmethod
    def of(cls, segment: Segment) -> "Display":
        """The built-in viewer stamps a picture with its pose's time. Others stamp it once it is drawn."""
        frame_s = min(1 / float(segment.media.fps), 1.0)
        posed = segment.capture is not None and segment.capture.recorder == "viewer"
        return cls(0.05 + frame_s, 0.0) if posed else cls(0.15 + frame_s, 3.0)


def sightings(found: Trace, camera: Camera, segment: Segment, zoom: float) -> list[Sighting]:
    """Each swing in the window, judged under the display timing that suits the journal best."""
    rows, display = found.rows, Display.of(segment)
    start, end = run_times(segment, np.array(found.window[1:]))
    inside = camera.swings.within(start + display.slack_s, end - display.slack_s)
    if not inside or not len(rows):
        return []
    times = run_times(segment, rows["s"])
    seen = as_turns(rows[1:], camera, camera.heading.at(times[1:])[:, 1], zoom)
    known = rows["change"][1:] == Change.MEASURED
    shown = _timing(times, seen, known, camera, display)
    logged = np.diff(camera.view.at(shown), axis=0)
    unexplained = _unexplained(seen, logged, shown, camera) * (rows["breadth"][1:] >= _BROAD)
    sums = np.stack([*(np.hypot(*part.T) for part in (logged, seen, seen - logged)), unexplained])
    opens, closes = np.minimum(shown, times)[:-1], np.maximum(shown, times)[1:]
    results, blamed = [], -1
    for swing in inside:
        began, ended = camera.swings.start[swing], camera.swings.end[swing]
        pairs = np.arange(np.searchsorted(closes, began, side="right"), np.searchsorted(opens, ended))
        pairs = pairs[known[pairs]]
        turned, moved, misfit, wrong = sums[:, pairs].sum(axis=1)
        verdict = Seen.UNCLEAR
        if turned >= _VISIBLE and misfit <= 0.35 * max(turned, moved):
            verdict = Seen.SHOWN
        elif wrong >= max(_PLAIN, 0.4 * max(turned, moved)):
            # One measurement across several swings counts in full only once.
            fresh = unexplained[pairs[pairs > blamed]].sum() >= _VISIBLE
            verdict, blamed = Seen.MISSING if fresh else Seen.ASTRAY, pairs[-1]
        elif turned >= _LARGE and misfit >= 0.8 * max(turned, moved) and pairs[-1] > blamed:
            verdict, blamed = Seen.ASTRAY, pairs[-1]
        video_s = segment.video_s + (began - (segment.t or 0.0)) / segment.rate
        results.append(Sighting(swing, float(video_s), verdict))
    return results


def _unexplained(seen: Floats, logged: Floats, shown: Floats, camera: Camera) -> Floats:
    """The misfit in each step that neither walking nor another field of view accounts for."""
    # A picture held longer than a slow renderer takes shows a player at rest until the last moment.
    since = np.where(np.diff(shown) < 1.5, shown[:-1], shown[1:] - 0.3)
    moved, across = (camera.travel.at(shown[1:]) - camera.travel.at(since)).T / _NEAREST_BLOCKS
    # Walking straight on moves the floor down the picture, and a side wall somewhat across it.
    parallax = np.stack([np.maximum(across, moved / 4) if camera.signed else moved, moved], axis=1)
    lens = 0.3 * np.minimum(np.abs(seen), np.abs(logged))
    return np.asarray(np.hypot(*np.maximum(np.abs(seen - logged) - parallax - lens, 0).T))


def _timing(times: Floats, seen: Floats, known: NDArray[Any], camera: Camera, display: Display) -> Floats:
    """The run time that each picture shows: the cheapest path through the lags that the display can have."""
    gaps = np.diff(times, prepend=times[0])
    early = display.slack_s + min(float(np.median(gaps)), display.drawing_s / 4)
    late = display.slack_s + np.minimum(gaps + np.concatenate([[0], gaps[:-1]]), display.drawing_s)
    # The window may begin long after its first picture was drawn.
    late[:2] = display.slack_s + display.drawing_s
    late[0] += 0.5
    lags = np.arange(-round(early / _TICK_S), round(late[0] / _TICK_S) + 1) * _TICK_S
    counts = np.searchsorted(lags, late + 1e-6)
    counts[0] = len(lags)
    growth = lags[:, None] - lags[None, :]
    cost = np.abs(lags) * _UNSTEADINESS
    before = camera.view.at(times[0] - lags)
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
    return np.asarray(times - lags[path[::-1]])
