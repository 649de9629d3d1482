"""How the view moved between two frames."""

import math
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

WIDTH, HEIGHT = 160, 90
# The part that shows the world: under any banner, over the hotbar, and clear of the stretched edges.
_WORLD = np.s_[8:72, 16:144]
_TAPER = cv2.createHanningWindow((128, 64), cv2.CV_32F)
_GRID = np.array([(x, y) for y in range(14, 70, 11) for x in range(25, 136, 11)], np.float32)
_CENTRE = np.array([WIDTH / 2, HEIGHT / 2])
_ENOUGH = 12
"""Tracked points that a measurement needs, so that a crosshair or a line of chat is never taken for one."""


class Change(IntEnum):
    MEASURED = 0
    """The shift is known, and may be zero."""
    LOST = 1
    """The picture changed beyond tracking: a fast turn at a low frame rate, a cut or a blast."""
    DIM = 2
    """There is too little to see."""


class Shift(NamedTuple):
    """The picture's centre moved right by `x` and down by `y` picture heights, and rolled clockwise."""

    change: Change
    x: float = 0.0
    y: float = 0.0
    roll: float = 0.0


class Picture:
    """A frame, small and grey."""

    def __init__(self, grey: NDArray[Any], aspect: float = WIDTH / HEIGHT) -> None:
        self.grey = grey
        self.aspect = aspect

    @classmethod
    def of(cls, frame: VideoFrame, scaler: VideoReformatter) -> "Picture":
        if frame.format.name in ("yuv420p", "yuvj420p", "yuv444p"):
            plane = frame.planes[0]
            luma = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[: frame.height, : frame.width]
        else:
            luma = scaler.reformat(frame, format="gray").to_ndarray()
        # Averaging over whole numbers of pixels is several times faster, so come to a multiple first.
        fold = min(4, max(1, frame.width // WIDTH))
        larger = cv2.resize(luma, (WIDTH * fold, HEIGHT * fold), interpolation=cv2.INTER_LINEAR)
        grey = cv2.resize(larger, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        return cls(grey, frame.width / frame.height)

    @cached_property
    def tone(self) -> tuple[float, float]:
        """The mean brightness of the world, and its spread."""
        mean, spread = cv2.meanStdDev(self.grey[_WORLD])
        return float(mean[0, 0]), float(spread[0, 0])

    @cached_property
    def even(self) -> NDArray[Any]:
        """With its contrast stretched, so that a cave tracks like a meadow."""
        mean, spread = self.tone
        gain = 48 / max(spread, 4.0)
        return cv2.addWeighted(self.grey, gain, self.grey, 0, 128 - gain * mean)

    @cached_property
    def textured(self) -> NDArray[np.bool_]:
        """Which points of the grid have a corner near them."""
        corners = cv2.boxFilter(cv2.cornerMinEigenVal(self.even, 3), -1, (9, 9))
        return np.asarray(corners[_GRID[:, 1].astype(int), _GRID[:, 0].astype(int)] > 1.2e-4)

    @property
    def detailed(self) -> bool:
        return int(self.textured.sum()) >= _ENOUGH

    @property
    def blank(self) -> bool:
        """One flat colour, without even a HUD."""
        return int(self.grey.max()) - int(self.grey.min()) <= 3

    def repeats(self, other: "Picture") -> bool:
        """Whether the two differ only by the encoder's noise, or a detail as small as a clock."""
        noise = min(6.0, max(1.0, self.tone[1] / 6))
        changed = cv2.absdiff(self.grey[_WORLD], other.grey[_WORLD]) > noise
        return int(np.count_nonzero(changed)) < 0.012 * changed.size


def shift(before: Picture, after: Picture) -> Shift:
    """The motion that most of the picture shares.

    Phase correlation finds large shifts, from which a grid of points is tracked. Points that stay put are
    left out if enough others move together, since the HUD, the hand and chat never move with the view.
    """
    points = _GRID[before.textured]
    if len(points) < _ENOUGH:
        return Shift(Change.DIM)
    worlds = [np.asarray(picture.even[_WORLD], np.float32) - 128 for picture in (before, after)]
    guess = np.array(cv2.phaseCorrelate(worlds[0], worlds[1], _TAPER)[0], np.float32)
    for start in [guess, guess * 0] if np.hypot(*guess) > 3 else [guess]:
        found = _track(before, after, points, start)
        if found:
            return found
    return Shift(Change.LOST if after.detailed else Change.DIM)


def _track(before: Picture, after: Picture, points: NDArray[Any], guess: NDArray[Any]) -> Shift | None:
    moved, status, error = cv2.calcOpticalFlowPyrLK(
        before.even,
        after.even,
        points,
        points + guess,
        winSize=(9, 9),
        maxLevel=2,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.05),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    tracked = (status.ravel() == 1) & (error.ravel() < 24)
    distance = np.hypot(*(moved - points).T)
    moving = tracked & (distance > 0.25)
    needed = max(_ENOUGH, 0.3 * len(points))
    if moving.sum() >= needed:
        # Perspective stretches the flow towards the edges, by more the larger it is.
        slack = 0.7 + 0.15 * float(np.median(distance[moving]))
        square = np.array([before.aspect * HEIGHT / WIDTH, 1.0])
        source, target = ((side[moving] - _CENTRE) * square for side in (points, moved))
        fit, agree = cv2.estimateAffinePartial2D(source, target, ransacReprojThreshold=slack, maxIters=60)
        if fit is not None and agree.sum() >= needed and 0.75 < math.hypot(fit[0, 0], fit[1, 0]) < 1.33:
            roll = math.atan2(fit[1, 0], fit[0, 0])
            return Shift(Change.MEASURED, fit[0, 2] / HEIGHT, fit[1, 2] / HEIGHT, roll)
    if (tracked & (distance < 0.6)).sum() >= max(2 * _ENOUGH, 0.7 * len(points)):
        return Shift(Change.MEASURED)
    return None
