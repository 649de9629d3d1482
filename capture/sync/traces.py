"""Windows of a video, decoded into the motion between their pictures."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from itertools import pairwise
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any, NamedTuple, TypeVar

import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from enderproof.capture.sync.motion import Change, Shift, shift
from enderproof.capture.sync.picture import Picture
from enderproof.capture.video.frames import Reader
from enderproof.capture.video.media import BadVideo, Media, open_media
from enderproof.capture.video.timeline import Footage

Job = TypeVar("Job")
Result = TypeVar("Result")

_PIECE_S = 45.0
# Faster footage is measured at 20 to 33 pictures a second.
_CLOSEST_S = 0.03


class Look(IntEnum):
    DETAILED = 0
    DIM = 1
    BLANK = 2


ROW = np.dtype(
    [
        ("s", "f8"),
        ("look", "i1"),
        ("change", "i1"),
        ("x", "f4"),
        ("y", "f4"),
        ("roll", "f4"),
        ("breadth", "f4"),
    ]
)


class Window(NamedTuple):
    """A span of video time within one segment, which is given by its index."""

    segment: int
    start: float
    end: float

    def split(self, count: int) -> list["Window"]:
        edges = np.linspace(self.start, self.end, max(1, count) + 1).tolist()
        return [Window(self.segment, start, end) for start, end in pairwise(edges)]


@dataclass(frozen=True)
class Trace:
    window: Window
    rows: NDArray[Any]
    """One for each new picture: its video time, its look, and the shift from the one before."""
    frames: int
    damage: BadVideo | None = None
    """What stopped the decoding, in which case the window ends there."""


def in_parallel(media: Media, jobs: Sequence[Job], work: Callable[[Reader, Job], Result]) -> list[Result]:
    """`work` for each job, on a thread and a reader for each core."""
    waiting: SimpleQueue[int] = SimpleQueue()
    for number in range(len(jobs)):
        waiting.put(number)
    results: dict[int, Result] = {}
    stop = Event()

    def serve() -> None:
        with open_media(media.path) as (container, stream):
            stream.codec_context.thread_count = 1
            reader = Reader(media, container, stream)
            while not stop.is_set():
                try:
                    number = waiting.get_nowait()
                except Empty:
                    return
                results[number] = work(reader, jobs[number])

    threads = min(len(jobs), os.cpu_count() or 1, 8)
    with ThreadPoolExecutor(max(1, threads)) as pool:
        try:
            for future in [pool.submit(serve) for _ in range(threads)]:
                future.result()
        finally:
            stop.set()
    return [results[number] for number in range(len(jobs))]


def trace(footage: Footage, windows: Sequence[Window], known: Sequence[Trace] = ()) -> list[Trace]:
    """Decode these windows, except the parts already `known`. A long one is shared among the threads."""
    done = {found.window: found for found in known}
    pieces = [_pieces(window, list(done)) for window in windows]
    for media, begins in footage.files.items():
        new = [
            p for own in pieces for p in own if p not in done and footage.segments[p.segment].media == media
        ]
        done |= zip(new, in_parallel(media, new, partial(_read, begins=begins)), strict=True)
    return [_joined([done[piece] for piece in own]) for own in pieces]


def _pieces(window: Window, known: Sequence[Window]) -> list[Window]:
    inside = [
        old for old in known if old.segment == window.segment and window.start <= old.start < window.end
    ]
    if not inside:
        return window.split(math.ceil((window.end - window.start) / _PIECE_S))
    edges = sorted({*window[1:], *(edge for old in inside for edge in old[1:])})
    return [Window(window.segment, start, end) for start, end in pairwise(edges)]


def _read(reader: Reader, window: Window, begins: float) -> Trace:
    scaler = VideoReformatter()
    rows: list[tuple[Any, ...]] = []
    last, last_s, frames, damage = None, -math.inf, 0, None
    try:
        for file_s, frame in reader.intact(window.start - begins, window.end - begins):
            frames += begins + file_s > window.start - 1e-3
            if file_s - last_s < _CLOSEST_S:
                continue
            picture, last_s = Picture.of(frame, scaler), file_s
            if last is None or not picture.repeats(last):
                moved = Shift(Change.DIM) if last is None else shift(last, picture)
                if last is None or not moved.still or picture.stirs(last):
                    look = Look.BLANK if picture.blank else Look.DETAILED if picture.detailed else Look.DIM
                    rows.append((max(window.start, begins + file_s), look, *moved))
                last = picture
    except BadVideo as error:
        damage, window = error, window._replace(end=max(window.start, begins + error.file_s))
    return Trace(window, np.array(rows, ROW), frames, damage)


def _joined(parts: list[Trace]) -> Trace:
    """Each piece begins with the picture that ended the one before."""
    whole = next((number for number, part in enumerate(parts, 1) if part.damage), len(parts))
    parts = parts[:whole]
    rows = np.concatenate([parts[0].rows, *(part.rows[1:] for part in parts[1:])])
    window = parts[0].window._replace(end=parts[-1].window.end)
    frames = sum(part.frames for part in parts)
    return replace(parts[-1], window=window, rows=rows, frames=frames)
