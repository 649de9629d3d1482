"""The motion estimator on real Minecraft frames, with their chat, hand and HUD."""

import math

import cv2
import numpy as np
import pytest
from av.video.reformatter import VideoReformatter

from enderproof.capture.sync.motion import USUAL_ZOOM, Change, shift
from enderproof.capture.sync.picture import HEIGHT, WIDTH, Picture
from enderproof.capture.video.frames import read_frames
from enderproof.capture.video.media import probe


@pytest.fixture(scope="module", params=["build_pillar/build_pillar_0", "combat_spider/combat_spider_7"])
def frames(shared, request):
    media = probe(shared / f"corpus/video/minestudio/{request.param}.mp4")
    return [frame for _, frame in read_frames(media, 0, 12)]


def turned(frame, yaw, pitch):
    """The frame as seen after a turn, with its bottom left corner and its hotbar left in place."""
    grey = frame.to_ndarray(format="gray")
    height, width = grey.shape
    lens = np.array([[height * USUAL_ZOOM, 0, width / 2], [0, height * USUAL_ZOOM, height / 2], [0, 0, 1]])
    tilt, pan = (cv2.Rodrigues(np.radians(axis))[0] for axis in ([-pitch, 0, 0], [0, yaw, 0]))
    warp = lens @ tilt @ pan @ tilt.T @ np.linalg.inv(lens)
    seen = cv2.warpPerspective(grey, warp, (width, height), borderMode=cv2.BORDER_REFLECT)
    seen[220:, :320], seen[320:] = grey[220:, :320], grey[320:]
    return Picture(cv2.resize(seen, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))


@pytest.mark.parametrize("pitch", [0, -50, -85])
@pytest.mark.parametrize("yaw", [2, -6, 12])
def test_a_known_turn_is_measured_at_any_pitch(frames, yaw, pitch):
    shifts = [shift(turned(frame, -yaw / 2, pitch), turned(frame, yaw / 2, pitch)) for frame in frames[::20]]
    measured = [one for one in shifts if one.change is Change.MEASURED]
    assert len(measured) >= 0.8 * len(shifts)
    expected = [yaw * math.cos(math.radians(pitch)), -yaw * math.sin(math.radians(pitch))]
    for one in measured:
        assert np.degrees([one.x / USUAL_ZOOM, one.roll]) == pytest.approx(expected, abs=0.35 * abs(yaw))


def test_real_motion_adds_up(frames):
    """Two steps measured apart agree with the same two measured at once."""
    pictures = [Picture.of(frame, VideoReformatter()) for frame in frames]
    errors = []
    for first, second, third in zip(pictures, pictures[1:], pictures[2:], strict=False):
        steps = shift(first, second), shift(second, third), shift(first, third)
        if all(step.change is Change.MEASURED for step in steps) and math.hypot(*steps[2][1:3]) > 0.03:
            errors.append(
                math.hypot(*(np.add(steps[0], steps[1]) - steps[2])[1:3]) / math.hypot(*steps[2][1:3])
            )
    assert len(errors) > 30
    assert np.median(errors) < 0.2
