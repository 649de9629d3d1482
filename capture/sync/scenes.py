"""Whether the scene changes where the journal changes dimension."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter

from enderproof.analysis.store.run import Run
from enderproof.capture.sync.camera import Floats, crossings
from enderproof.capture.sync.sightings import Seen
from enderproof.capture.sync.traces import in_parallel
from enderproof.capture.video.frames import Reader
from enderproof.capture.video.media import BadVideo
from enderproof.capture.video.timeline import Footage

# The journal samples the dimension once a second, and a result may report it later still.
_BEFORE_S = 2.5
_LONGEST_BEFORE_S = 30.0
# Loading a dimension takes a slow machine this long.
_AFTER_S = 12.0
_EVERY_S = 0.2
_SAMPLED = 6
_DIFFERENT = 0.3
_UNLIKE = 0.8
_GROUP_S = 13.0
_DARK = 14


class Crossing(NamedTuple):
    row: Any
    """The change as the journal has it: `name`, `previous`, `t`, `file` and `line`."""
    video_s: float
    seen: Seen


def scene_changes(run: Run, footage: Footage, actor: str | None, deep: bool, timed: bool) -> list[Crossing]:
    """Each filmed change of dimension before the credits; without `deep`, six from first to last.

    Where the turns have `timed` the video already, keyframes on either side are enough to show a change.
    """
    credits = run.value(
        "SELECT min(t) FROM milestones WHERE name = 'credits' AND actor = $actor", actor=actor
    )
    rows = [row for row in crossings(run, actor) if credits is None or row.t < credits - 1]
    filmed = [(row, video_s) for row in rows if (video_s := footage.to_video(row.t)) is not None]
    if len(filmed) > _SAMPLED and not deep:
        filmed = [filmed[round(i)] for i in np.linspace(0, len(filmed) - 1, _SAMPLED)]
    found, look = [], _glance if timed and not deep else _look
    for media, begins in footage.files.items():
        own = [(row, video_s) for row, video_s in filmed if footage.segment_at(video_s).media == media]
        jobs = [_span(run, footage, row, video_s, begins) for row, video_s in own]
        found += [Crossing(*one, seen) for one, seen in zip(own, in_parallel(media, jobs, look), strict=True)]
    return found


def _span(run: Run, footage: Footage, row: Any, video_s: float, begins: float) -> tuple[float, float, bool]:
    """The part of the file in which the change must show, and whether all of that part was filmed."""
    sql = "SELECT max(t) FROM samples WHERE actor = $actor AND t < $t AND dimension = $previous"
    last_seen = run.value(sql, actor=row.actor, t=row.t, previous=row.previous)
    unsure = _LONGEST_BEFORE_S if last_seen is None else min(row.t - last_seen, _LONGEST_BEFORE_S)
    segment = footage.segment_at(video_s)
    start, end = video_s - max(_BEFORE_S, unsure + 1.5), video_s + _AFTER_S
    whole = start >= segment.video_s and video_s + _BEFORE_S <= segment.end_s and unsure < _LONGEST_BEFORE_S
    return max(start, segment.video_s) - begins, min(end, segment.end_s) - begins, whole


def _glance(reader: Reader, span: tuple[float, float, bool]) -> Seen:
    with suppress(BadVideo):
        (before_s, before), (after_s, after) = reader.keyframe(span[0]), reader.keyframe(span[1])
        palettes = [_palette(frame, VideoReformatter())[0] for frame in (before, after)]
        if span[0] - _GROUP_S < before_s <= span[0] < after_s and _distance(*palettes) >= _UNLIKE:
            return Seen.SHOWN
    return _look(reader, span)


def _distance(first: Floats, second: Floats) -> float:
    """From 0 for the same palette to 1 for no colour in common."""
    return float(np.abs(first - second).sum() / 2)


def _look(reader: Reader, span: tuple[float, float, bool]) -> Seen:
    start, end, whole = span
    scaler = VideoReformatter()
    first, last_s, brightest = None, -math.inf, 0.0
    try:
        for file_s, frame in reader.frames(start, end):
            if file_s - last_s >= _EVERY_S:
                palette, light = _palette(frame, scaler)
                first = palette if first is None else first
                last_s, brightest = file_s, max(brightest, light)
                if _distance(palette, first) >= _DIFFERENT:
                    return Seen.SHOWN
    except BadVideo:
        return Seen.UNCLEAR
    return Seen.MISSING if whole and brightest > _DARK else Seen.UNCLEAR


def _palette(frame: VideoFrame, scaler: VideoReformatter) -> tuple[Floats, float]:
    """The share of the world in each hue and brightness, and its mean light.

    Each dimension has its own fog and ground, while turning on the spot only rearranges them. Colours are
    shared between neighbouring bins, so a small change of shade is a small change of palette.
    """
    small = scaler.reformat(frame, 64, 36, "rgb24", interpolation="AREA", threads=1).to_ndarray()
    pixels = small[4:29, 6:58].reshape(-1, 3).astype(np.float64)
    light = pixels.sum(axis=1) + 12
    axes = [((pixels[:, 0] + 4) / light, 13), ((pixels[:, 2] + 4) / light, 13), (np.log(light / 12) / 4.2, 6)]
    shares = [
        np.maximum(0, 1 - np.abs(value[:, None] * (bins - 1) - np.arange(bins))) for value, bins in axes
    ]
    hues = (shares[0][:, :, None] * shares[1][:, None, :]).reshape(len(pixels), -1)
    return hues.T @ shares[2] / len(pixels), float(pixels.mean())
