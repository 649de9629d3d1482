"""Frames of one file, by presentation time."""

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain

import av
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from enderproof.analysis.text import clock
from enderproof.capture.video.media import BadVideo, Media, open_media

# Timestamps are rounded to the container's tick, which is a millisecond in Matroska.
_ROUNDING_S = 0.0006
_BACK_OFF_S = (0, 0.5, 2.5, 10, 40, 160)


def undecodable(media: Media, file_s: float) -> BadVideo:
    return BadVideo(media.path, f"cannot be decoded at {clock(file_s)}", file_s)


class Reader:
    """Seeks and decodes in an open file. One reader serves one thread, and one read at a time."""

    def __init__(self, media: Media, container: InputContainer, stream: VideoStream) -> None:
        self.media = media
        self._container = container
        self._stream = stream
        self._tick = float(stream.time_base or 0)

    def keyframe_before(self, file_s: float) -> float:
        """About where decoding must begin to reach this time. A file with no index answers `file_s`."""
        index = self._stream.index_entries
        found = index.search_timestamp(self._stamp(file_s)) if len(index) else -1
        return file_s if found < 0 else max(0.0, self._seconds(index[found].timestamp))

    def keyframe(self, file_s: float) -> tuple[float, VideoFrame]:
        """The frame at which decoding begins for this time. It costs no winding."""
        return next(self._from(file_s))

    def frames(self, start: float = 0.0, end: float = math.inf) -> Iterator[tuple[float, VideoFrame]]:
        """The frame on screen at `start`, then each that appears before `end`, with their times."""
        held = None
        for file_s, frame in self._from(start):
            if file_s <= start + _ROUNDING_S:
                held = file_s, frame
                continue
            if held:
                yield held
                held = None
            if file_s >= end - _ROUNDING_S:
                return
            yield file_s, frame
        if held:
            yield held

    def intact(self, start: float, end: float) -> Iterator[tuple[float, VideoFrame]]:
        """`frames`, but damage that the decoder would paint over is an error too."""
        for file_s, frame in self.frames(start, end):
            if frame.is_corrupt:
                raise undecodable(self.media, file_s)
            yield file_s, frame

    def _from(self, start: float) -> Iterator[tuple[float, VideoFrame]]:
        """Frames from a keyframe at or before `start`. Some containers seek past it, so back off."""
        opens = self._stream.start_time
        wanted = max(start, 0.0 if opens is None else self._seconds(opens))
        targets = list(dict.fromkeys(max(wanted - back, -1.0) for back in _BACK_OFF_S))
        landings = {}
        for target in targets:
            decoded = self._seek(target, start)
            if first := next(decoded, None):
                if first[0] <= wanted + _ROUNDING_S:
                    return chain([first], decoded)
                landings[first[0]] = target
        # A stream joined between keyframes begins with frames that cannot be shown.
        if landings and targets[-1] < 0:
            return self._seek(landings[min(landings)], start)
        raise undecodable(self.media, start)

    def _seek(self, target: float, start: float) -> Iterator[tuple[float, VideoFrame]]:
        with suppress(av.FFmpegError):
            self._container.seek(self._stamp(target), stream=self._stream)
        return self._decode(start)

    def _decode(self, start: float) -> Iterator[tuple[float, VideoFrame]]:
        codec = self._stream.codec_context
        reached, latest = start, -math.inf
        try:
            for packet in self._container.demux(self._stream):
                if packet.is_corrupt and self._is_last(packet.dts):
                    continue
                if packet.pts is not None:
                    reached = self._seconds(packet.pts)
                    # A frame that nothing refers to is needless once a later one is known to precede `start`.
                    codec.skip_frame = "NONREF" if reached < latest else "DEFAULT"
                    latest = max(latest, reached) if reached <= start else latest
                for frame in packet.decode():
                    if isinstance(frame, VideoFrame) and frame.pts is not None:
                        yield self._seconds(frame.pts), frame
        except av.FFmpegError as error:
            if reached < self.media.seconds - _ROUNDING_S:
                raise undecodable(self.media, max(reached, 0.0)) from error

    def _is_last(self, stamp: int | None) -> bool:
        """A crash tears the final packet, which `Media.seconds` already leaves out."""
        return stamp is None or self._seconds(stamp) > self.media.seconds - 1

    def _stamp(self, file_s: float) -> int:
        return round((file_s + self.media.origin_s) / self._tick)

    def _seconds(self, stamp: int) -> float:
        return stamp * self._tick - self.media.origin_s


def read_frames(
    media: Media, start: float = 0.0, end: float = math.inf
) -> Generator[tuple[float, VideoFrame], None, None]:
    """`Reader.frames` on a file opened for this one read, decoding on every core."""
    with open_media(media.path) as (container, stream):
        stream.thread_type = "AUTO"
        yield from Reader(media, container, stream).frames(start, end)


def decode_fault(media: Media, file_s: float) -> BadVideo | None:
    """The error, if there is one, in decoding the second around this time."""
    with open_media(media.path) as (container, stream):
        try:
            for _ in Reader(media, container, stream).intact(max(0.0, file_s - 0.5), file_s + 0.5):
                pass
        except BadVideo as error:
            return error
    return None
