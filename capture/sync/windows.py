"""Which parts of a video to decode."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.stages import visits
from enderproof.capture.sync.camera import Camera
from enderproof.capture.sync.traces import Window
from enderproof.capture.video.frames import Reader
from enderproof.capture.video.media import open_media
from enderproof.capture.video.timeline import Footage, Segment

WINDOW_S = 3.5
_BEFORE_S, _AFTER_S = 0.5, 0.7
_SPREAD = 10
_MOST_PARTS = 32
_CANDIDATES = 24
_KILL_S = 15.0
KILL = "the kill"


class Part(NamedTuple):
    """A stage or a stay in a dimension, in run time."""

    name: str
    start: float
    end: float


def parts(run: Run, actor: str | None) -> list[Part]:
    """The longest stay in each stage and dimension, the End before all, and the last moments of the fight."""
    longest: dict[str, Part] = {}
    for what in ("dimension", "stage"):
        for stay in sorted(visits(run, what), key=lambda stay: stay.seconds):
            if stay.actor == actor:
                name = f"stage {stay.name}" if what == "stage" else stay.name.replace("_", " ")
                longest[name] = Part(name, stay.start_s, stay.start_s + stay.seconds)
    ranked = sorted(longest.values(), key=lambda part: (part.name != "the end", part.start - part.end))
    kill = run.value("SELECT min(t) FROM milestones WHERE name = 'kill_dragon'")
    return ranked[:_MOST_PARTS] + ([] if kill is None else [Part(KILL, kill - _KILL_S, kill)])


def spans(footage: Footage, start: float = -math.inf, end: float = math.inf) -> list[Window]:
    """The video that shows this span of run time, segment by segment."""
    found = []
    for number, segment in enumerate(footage.segments):
        if segment.t is not None:
            first, last = (segment.video_s + (t - segment.t) / segment.rate for t in (start, end))
            found.append(Window(number, max(first, segment.video_s), min(last, segment.end_s)))
    return [window for window in found if window.end > window.start]


def slots(footage: Footage, stays: Sequence[Part], count: int = _SPREAD) -> list[Window]:
    """Spans that each get one window: the video cut at every stay's edges, then into even lengths."""
    edges = sorted({edge for part in stays for edge in (part.start, part.end)} | {-math.inf, math.inf})
    cuts = [span for i in range(len(edges) - 1) for span in spans(footage, edges[i], edges[i + 1])]
    found = [
        slot for cut in cuts for slot in cut.split(round((cut.end - cut.start) / footage.seconds * count))
    ]
    found = [slot for slot in found if slot.end - slot.start >= 1]
    return found + [span for span in spans(footage) if all(slot.segment != span.segment for slot in found)]


def choose(footage: Footage, camera: Camera, among: Sequence[Window], read: Sequence[Window]) -> list[Window]:
    """In each slot, the window not yet read with the most to see for its cost in decoding."""
    chosen = []
    for media, begins in footage.files.items():
        with open_media(media.path) as opened:
            reader = Reader(media, *opened)

            def wind(video_s: float, reader: Reader = reader, begins: float = begins) -> float:
                return video_s - begins - reader.keyframe_before(video_s - begins)

            for slot in among:
                segment = footage.segments[slot.segment]
                if segment.media == media:
                    chosen.append(_best(slot, segment, camera, wind, read))
    return [window for window in chosen if window]


def _best(
    slot: Window, segment: Segment, camera: Camera, wind: Callable[[float], float], read: Sequence[Window]
) -> Window | None:
    zero = (segment.t or 0.0) - segment.video_s * segment.rate
    swings = camera.swings
    inside = swings.within(zero + slot.start * segment.rate, zero + slot.end * segment.rate)
    scored = []
    for first in inside[:: max(1, len(inside) // _CANDIDATES)]:
        start = swings.start[first]
        held = swings.within(start, min(start + WINDOW_S - _BEFORE_S - _AFTER_S, swings.end[inside[-1]]))
        end = swings.end[held[-1] if held else first]
        worth = float(np.sqrt(np.minimum(swings.size[first : max(held.stop, first + 1)], 1.0)).sum())
        scored.append(
            (worth, (start - zero) / segment.rate - _BEFORE_S, (end - zero) / segment.rate + _AFTER_S)
        )
    if not scored:
        starts = np.linspace(slot.start, max(slot.start, slot.end - WINDOW_S), _CANDIDATES).tolist()
        scored = [(1.0, start, start + WINDOW_S) for start in starts]
    best, most = None, 0.0
    for worth, start, end in scored:
        window = Window(slot.segment, max(segment.video_s, float(start)), min(segment.end_s, float(end)))
        # Winding on from a keyframe skips frames and measures none. Each window also has a fixed cost.
        value = worth / (2 + window.end - window.start + 0.4 * wind(window.start))
        if value > most and not any(old.start <= (start + end) / 2 <= old.end for old in read):
            best, most = window, value
    return best


def widened(footage: Footage, window: Window, seconds: float) -> Window:
    segment = footage.segments[window.segment]
    start, end = max(segment.video_s, window.start - seconds), min(segment.end_s, window.end + seconds)
    return Window(window.segment, start, end)


def merged(windows: Iterable[Window]) -> list[Window]:
    """The same video time as windows that are apart, in order."""
    found: list[Window] = []
    for window in sorted(windows):
        if found and found[-1].segment == window.segment and window.start <= found[-1].end:
            found[-1] = found[-1]._replace(end=max(found[-1].end, window.end))
        else:
            found.append(window)
    return found
