"""Carrying the footage's audio tracks into the output, in step with the picture."""

import heapq
from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from itertools import chain
from typing import Any

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from enderproof.capture.video.media import BadVideo, Media, open_media
from enderproof.capture.video.timeline import Footage

_PLAYS_EVERYWHERE = ("aac", "mp3", "mp3float")
_RATE = 48000
# Coded frames overlap, so the decoder needs those just before the first sample that is heard.
_PRIMING_S = 0.2
_SLIP = _RATE // 50

Timed = Iterator[tuple[float, Any]]


def files_within(footage: Footage, start: float, end: float) -> dict[Media, float]:
    """The files that play in this span, each with the output time of its timestamp zero."""
    return {
        media: begins - media.origin_s - start
        for media, begins in footage.files.items()
        if begins < end and start < begins + media.seconds
    }


def shift(packet: Any, seconds: float, stream: Any) -> Any:
    ticks = round(seconds / (packet.time_base or 1))
    packet.pts = None if packet.pts is None else packet.pts + ticks
    packet.dts = None if packet.dts is None else packet.dts + ticks
    packet.stream = stream
    return packet


class Sound:
    """One file's AAC or MP3 is copied. Anything else, and a join of several files, is encoded as AAC."""

    def __init__(
        self, output: OutputContainer, footage: Footage, start: float, end: float, stack: ExitStack
    ) -> None:
        self._output, self._seconds = output, end - start
        self._files = files_within(footage, start, end)
        heard: dict[int, list[tuple[Media, InputContainer]]] = {}
        for media in (media for media in self._files if media.audio):
            with open_media(media.path) as (container, _):
                tracks = [i for i, stream in enumerate(container.streams.audio) if stream.codec_context]
            for track in tracks:
                heard.setdefault(track, []).append((media, stack.enter_context(open_media(media.path))[0]))
        self._packets = heapq.merge(*(self._track(*one) for one in heard.items()), key=lambda timed: timed[0])
        self._next: tuple[float, Any] = (-np.inf, None)

    def reach(self, seconds: float = np.inf) -> None:
        """Writes the audio before this output time."""
        while self._next[0] < seconds:
            if self._next[1] is not None:
                self._output.mux(self._next[1])
            self._next = next(self._packets, (np.inf, None))

    def _track(self, track: int, sources: list[tuple[Media, InputContainer]]) -> Timed:
        media, container = sources[0]
        source = container.streams.audio[track]
        if len(self._files) == 1 and source.codec_context.name in _PLAYS_EVERYWHERE:
            return self._copied(media, container, track, self._output.add_stream_from_template(source))
        return self._encoded(sources, track, self._output.add_stream("aac", _RATE, bit_rate=160_000))

    def _read(self, media: Media, container: InputContainer, track: int) -> Timed:
        zero = self._files[media]
        try:
            if -zero > media.origin_s + 1:
                container.seek(round((-zero - 1) * av.time_base))
            for packet in container.demux(container.streams.audio[track]):
                if packet.pts is not None and not packet.is_corrupt:
                    at = zero + float(packet.pts * (packet.time_base or 0))
                    if at >= min(self._seconds, zero + media.origin_s + media.seconds):
                        return
                    if at >= -_PRIMING_S:
                        yield at, packet
        except av.FFmpegError as error:
            raise BadVideo(media.path, "has audio that cannot be read") from error

    def _copied(self, media: Media, container: InputContainer, track: int, stream: Any) -> Timed:
        # Matroska cannot hide what comes before zero, and would delay the picture instead.
        earliest = 0 if self._output.format.name == "matroska" else -np.inf
        for at, packet in self._read(media, container, track):
            if at >= earliest:
                yield at, shift(packet, self._files[media], stream)

    def _encoded(self, sources: list[tuple[Media, InputContainer]], track: int, stream: Any) -> Timed:
        written = 0
        for samples in self._samples(sources, track):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = _RATE, written, Fraction(1, _RATE)
            written += frame.samples
            yield from ((written / _RATE, packet) for packet in stream.encode(frame))
        yield from ((written / _RATE, packet) for packet in stream.encode())

    def _samples(self, sources: list[tuple[Media, InputContainer]], track: int) -> Iterator[Any]:
        """Stereo samples with no gap: silence stands for what was not recorded."""
        given = 0
        for media, container in sources:
            resampler = av.AudioResampler("fltp", "stereo", _RATE)
            for _, packet in self._read(media, container, track):
                try:
                    decoded: Any = packet.decode()
                except av.FFmpegError as error:
                    raise BadVideo(media.path, "has audio that cannot be decoded") from error
                for frame in (part for whole in decoded for part in resampler.resample(whole)):
                    gap = round((self._files[media] + (frame.time or 0)) * _RATE) - given
                    gap = gap if abs(gap) > _SLIP or not given else 0
                    silence = (np.zeros((2, min(_RATE, gap - i)), "f4") for i in range(0, gap, _RATE))
                    for samples in chain(silence, [frame.to_ndarray()[:, max(0, -gap) :]]):
                        given += samples.shape[1]
                        if samples.size:
                            yield samples
