"""The one mapping between run time and video time.

Video time counts seconds of presentation time through a run's files, played one after another.
With one file, it is what a player shows.
"""

import math
from bisect import bisect_right
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from av.video.frame import VideoFrame

from enderproof.analysis.errors import UserError
from enderproof.analysis.evidence import Evidence
from enderproof.analysis.text import clock
from enderproof.capture.video.captures import Capture
from enderproof.capture.video.frames import read_frames, undecodable
from enderproof.capture.video.media import Media

Basis = Literal["journal", "manifest", "offset", "motion", "assumed"]


def evidence_name(folder: Path, path: Path) -> str:
    """A file as evidence names it: relative to the run, or by its name alone if it lies elsewhere."""
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name


@dataclass(frozen=True)
class Segment:
    """A stretch of one file over which run time passes evenly, or a pause that shows none."""

    media: Media
    file_s: float
    """Where it begins in its file."""
    video_s: float
    """Where it begins in video time."""
    seconds: float
    t: float | None
    """The run time at its beginning; None for a pause."""
    rate: float = 1.0
    """Seconds of run time to one of video: not 1 where the two clocks drift."""
    capture: Capture | None = None

    @property
    def end_s(self) -> float:
        return self.video_s + self.seconds


@dataclass(frozen=True)
class Footage:
    """A run's video. `basis` says what ties it to the run's clock."""

    segments: tuple[Segment, ...]
    basis: Basis
    folder: Path
    """The run's folder."""
    given: bool = False
    """Whether the user named the file."""

    @property
    def seconds(self) -> float:
        return self.segments[-1].end_s

    @cached_property
    def files(self) -> dict[Media, float]:
        """Each file in playing order, with the video time at which it begins."""
        return {segment.media: segment.video_s - segment.file_s for segment in self.segments}

    @cached_property
    def shown(self) -> list[tuple[float, float, Segment]]:
        """The run time at which each segment of play begins and ends."""
        return [(s.t, s.t + s.seconds * s.rate, s) for s in self.segments if s.t is not None]

    def segment_at(self, video_s: float) -> Segment:
        """The segment playing at this time, or the nearest one."""
        # A frame at a joint belongs to the later segment, though its timestamp may be rounded down.
        return self.segments[max(0, bisect_right(self._starts, video_s + 1e-3) - 1)]

    def to_run(self, video_s: float) -> float | None:
        """The run time on screen. It is negative in a lead-in, and None in a pause or off either end."""
        segment = self.segment_at(video_s)
        if segment.t is None or not -1e-3 <= video_s <= segment.end_s + 1e-3:
            return None
        return segment.t + (video_s - segment.video_s) * segment.rate

    def to_video(self, t: float) -> float | None:
        """The video time that shows this run time, or None if it was not recorded."""
        for start, end, segment in reversed(self.shown):
            if start <= t <= end:
                return segment.video_s + (t - start) / segment.rate
        return None

    def nearest_video(self, t: float) -> float:
        """`to_video`, or the closest recorded moment."""
        inside = [min(max(t, start), end) for start, end, _ in self.shown]
        return self.to_video(min(inside, key=lambda near: abs(near - t), default=t)) or 0.0

    def locate(self, video_s: float) -> tuple[Media, float]:
        """The file that plays at this video time, and the time in that file."""
        media = self.segment_at(video_s).media
        return media, video_s - self.files[media]

    def cite(self, video_s: float) -> Evidence:
        """This moment as a player finds it: the file and the time in it."""
        media, file_s = self.locate(video_s)
        t = self.to_run(video_s)
        return Evidence(
            evidence_name(self.folder, media.path),
            t=None if t is None else round(t, 3),
            video_s=round(file_s, 3),
        )

    def frames(
        self, start: float = 0.0, end: float = math.inf
    ) -> Generator[tuple[float, VideoFrame], None, None]:
        """The frame on screen at video time `start`, then each before `end`, with their video times."""
        for media, begins in self.files.items():
            if begins < end and start < begins + media.seconds:
                with closing(read_frames(media, max(0.0, start - begins), end - begins)) as frames:
                    for file_s, frame in frames:
                        yield begins + file_s, frame

    def frame_at(self, video_s: float) -> VideoFrame:
        """The frame on screen at this video time."""
        if not 0 <= video_s <= self.seconds:
            raise UserError(f"The video ends at {clock(self.seconds)}. Choose a time within it.")
        media, file_s = self.locate(video_s)
        with closing(read_frames(media, max(0.0, file_s))) as frames:
            for _, frame in frames:
                return frame
        raise undecodable(media, file_s)

    @cached_property
    def _starts(self) -> list[float]:
        return [segment.video_s for segment in self.segments]
