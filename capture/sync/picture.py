"""A frame, reduced to what its motion is measured on."""

from functools import cached_property
from typing import Any

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

WIDTH, HEIGHT = 160, 90
WORLD = np.s_[8:72, 16:144]
"""The part that shows the world: under any banner, over the hotbar, and clear of the stretched edges."""
GRID = np.array([(x, y) for y in range(14, 70, 11) for x in range(25, 136, 11)], np.float32)
ENOUGH = 12
"""Points that a measurement needs, so that a crosshair or a line of chat is never taken for one."""


class Picture:
    """A frame, small and grey."""

    def __init__(self, grey: NDArray[Any], aspect: float = WIDTH / HEIGHT) -> None:
        self.grey = grey
        self.aspect = aspect

    @classmethod
    def of(cls, frame: VideoFrame, scaler: VideoReformatter) -> "Picture":
        if frame.format.name in ("yuv420p", "yuvj420p", "yuv444p"):
            plane: Any = frame.planes[0]
            luma: NDArray[Any] = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[
                : frame.height, : frame.width
            ]
        else:
            luma = scaler.reformat(frame, format="gray").to_ndarray()
        # Halving is several times faster than any other averaging.
        while luma.shape[1] >= 4 * WIDTH:
            luma = cv2.resize(luma, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        grey = cv2.resize(luma, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        return cls(grey, frame.width / frame.height)

    @cached_property
    def tone(self) -> tuple[float, float]:
        """The mean brightness of the world, and its spread."""
        mean, spread = cv2.meanStdDev(self.grey[WORLD])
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
        return np.asarray(corners[GRID[:, 1].astype(int), GRID[:, 0].astype(int)] > 1.2e-4)

    @cached_property
    def features(self) -> tuple[NDArray[Any], Any]:
        """Where its corners are, and what each looks like from any angle."""
        finder = cv2.ORB.create(300, nlevels=1, edgeThreshold=11, patchSize=21, fastThreshold=12)
        corners, looks = finder.detectAndCompute(self.even, None)
        return np.array([corner.pt for corner in corners], np.float32).reshape(-1, 2), looks

    @property
    def detailed(self) -> bool:
        return int(self.textured.sum()) >= ENOUGH

    @property
    def blank(self) -> bool:
        """One flat colour, without even a HUD."""
        return int(self.grey.max()) - int(self.grey.min()) <= 3

    def centred(self, points: NDArray[Any]) -> NDArray[Any]:
        """Points as picture heights from the centre, whatever the video's shape."""
        return np.asarray((points / [WIDTH, HEIGHT] - 0.5) * [self.aspect, 1.0])

    def repeats(self, other: "Picture") -> bool:
        """Whether the two differ only by the encoder's noise, or a detail as small as a clock."""
        noise = min(6.0, max(1.0, self.tone[1] / 6))
        changed = cv2.absdiff(self.grey[WORLD], other.grey[WORLD]) > noise
        return int(np.count_nonzero(changed)) < 0.012 * changed.size

    def stirs(self, other: "Picture") -> bool:
        """Whether something in it has plainly moved. An encoder sharpening a repeated frame does less."""
        return int(np.count_nonzero(cv2.absdiff(self.grey[WORLD], other.grey[WORLD]) > 35)) >= 25
