"""How the view moved between two frames."""

import math
from enum import IntEnum
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from enderproof.capture.sync.picture import ENOUGH, GRID, HEIGHT, WORLD, Picture

USUAL_ZOOM = 0.5 / math.tan(math.radians(35))
"""Picture heights to a radian, at the game's default field of view of 70°."""
_TAPER = cv2.createHanningWindow((128, 64), cv2.CV_32F)
_ALOFT = np.s_[14:56]
_SIDES = np.r_[2:56, 104:158]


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
    breadth: float = 0.0
    """The share of the picture spanned by the points that agree on it."""

    @property
    def still(self) -> bool:
        return self.change is Change.MEASURED and math.hypot(self.x, self.y, self.roll) < 0.004


def shift(before: Picture, after: Picture) -> Shift:
    """The motion that most of the picture shares.

    Phase correlation gives a guess, from which a grid of points is tracked. Where the turn was too large
    for that, corners are matched. Points that stay put are left out if enough others move together, since
    the HUD, the hand and chat never move with the view.
    """
    points = GRID[before.textured]
    if len(points) >= ENOUGH:
        worlds = [np.asarray(picture.even[WORLD], np.float32) - 128 for picture in (before, after)]
        guess = np.array(cv2.phaseCorrelate(worlds[0], worlds[1], _TAPER)[0], np.float32)
        for start in [guess, guess * 0] if np.hypot(*guess) > 3 else [guess]:
            if found := _track(before, after, points, start):
                return found
    if _edges_stayed(before, after):
        return Shift(Change.MEASURED, breadth=0.3)
    if before.detailed and after.detailed:
        return _match(before, after) or Shift(Change.LOST)
    return Shift(Change.DIM)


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
    needed = max(ENOUGH, 0.3 * len(points))
    if moving.sum() >= needed:
        # Perspective stretches the flow towards the edges, by more the larger it is.
        slack = (0.7 + 0.15 * float(np.median(distance[moving]))) / HEIGHT
        source, target = before.centred(points[moving]), before.centred(moved[moving])
        fit, agree = _consensus(source, target, slack)
        if agree.sum() >= needed:
            roll = math.atan2(fit[1, 0], fit[0, 0])
            return Shift(Change.MEASURED, fit[0, 2], fit[1, 2], roll, _breadth(before, source[agree]))
    stayed = points[tracked & (distance < 0.6)]
    if len(stayed) >= max(2 * ENOUGH, 0.7 * len(points)):
        return Shift(Change.MEASURED, breadth=_breadth(before, before.centred(stayed)))
    return None


def _edges_stayed(before: Picture, after: Picture) -> bool:
    """Whether the edges high up at both sides are where they were, in a scene with few corners.

    Chat, the hand and the crosshair stay put in any turn, but are not there. A horizon stays put in a yaw
    and a pillar in a pitch, so edges of both directions must.
    """
    first, second = (picture.grey[_ALOFT].astype(np.int16) for picture in (before, after))
    for axis in (0, 1):
        slopes = [np.diff(side, axis=axis)[:, _SIDES] for side in (first, second)]
        strength = np.maximum(np.abs(slopes[0]), np.abs(slopes[1]))
        edges = strength >= 6
        if edges.sum() < 40 or (np.abs(slopes[0] - slopes[1]) < strength / 3)[edges].mean() < 0.75:
            return False
    return True


def _match(before: Picture, after: Picture) -> Shift | None:
    """The rotation of the camera that carries the most corners onto their likes."""
    (first, first_looks), (second, second_looks) = before.features, after.features
    if min(len(first), len(second)) < ENOUGH:
        return None
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(first_looks, second_looks, 2)
    pairs = [(one.queryIdx, one.trainIdx) for one, other in nearest if one.distance < 0.85 * other.distance]
    ours, theirs = np.array(pairs, int).reshape(-1, 2).T
    moving = np.hypot(*(first[ours] - second[theirs]).T) > 1.5
    if moving.sum() < max(ENOUGH, len(pairs) / 2):
        return None
    source, target = before.centred(first[ours[moving]]), before.centred(second[theirs[moving]])
    rays = [np.column_stack([side, np.full(len(side), USUAL_ZOOM)]) for side in (source, target)]
    rays = [side / np.linalg.norm(side, axis=1, keepdims=True) for side in rays]
    # In stereographic projection a turn keeps shapes, so that one similarity nearly fits it.
    flat = [2 * side[:, :2] / (1 + side[:, 2:]) for side in rays]
    _, agree = _consensus(flat[0], flat[1], math.radians(4))
    if len(np.unique(np.floor(flat[0][agree] / 0.06), axis=0)) < 9:
        return None
    left, _, right = np.linalg.svd(rays[1][agree].T @ rays[0][agree])
    rotation = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    down, across, roll = cv2.Rodrigues(rotation)[0].ravel().tolist()
    return Shift(
        Change.MEASURED, across * USUAL_ZOOM, -down * USUAL_ZOOM, roll, _breadth(before, source[agree])
    )


def _consensus(source: NDArray[Any], target: NDArray[Any], slack: float) -> tuple[Any, NDArray[np.bool_]]:
    """The shift, roll and zoom that most points follow, and which do. No step zooms by over a third."""
    fit, agree = cv2.estimateAffinePartial2D(source, target, ransacReprojThreshold=slack, maxIters=200)
    plausible = fit is not None and 0.75 < math.hypot(fit[0, 0], fit[1, 0]) < 1.33
    return fit, agree.ravel() > 0 if plausible else np.zeros(len(source), bool)


def _breadth(picture: Picture, points: NDArray[Any]) -> float:
    return cv2.contourArea(cv2.convexHull(points.astype(np.float32))) / picture.aspect
