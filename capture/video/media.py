"""One video file: opening it safely, and measuring what it really holds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import BadFile

# FFmpeg picks a demuxer by content, whatever the suffix. Playlists, concat lists and image
# sequences name other files and addresses, so only self-contained containers are allowed.
# AVI is left out too: it has no presentation times.
_SELF_CONTAINED = {
    "format_whitelist": "mov,matroska,flv,mpegts",
    "protocol_whitelist": "file",
    "enable_drefs": "0",
}
MAX_PIXELS = 8192 * 4320
_REMEDY = "Restore it from its source, or pass --video FILE (MP4, MOV, MKV, WebM, FLV or TS)."


class NoVideo(UserError):
    """The run has no video, or the named file is missing."""


class BadVideo(UserError):
    """A file is there, but cannot be read as video from `file_s` seconds on."""

    def __init__(self, path: Path, fault: str, file_s: float = 0.0) -> None:
        super().__init__(f"{path.name} {fault}. {_REMEDY}")
        self.path, self.fault, self.file_s = path, fault, file_s


@dataclass(frozen=True)
class Media:
    """A video file. Its times count from where a player starts it."""

    path: Path
    seconds: float
    """Up to the end of the last whole frame in the file."""
    declared_s: float | None
    """What the header promises, which is more than `seconds` in a file that was cut off."""
    origin_s: float
    """The presentation timestamp at which a player starts."""
    width: int
    height: int
    fps: Fraction
    """The nominal rate. Place frames by their timestamps, never by this."""
    frames: int | None
    codec: str
    audio: bool


@contextmanager
def open_media(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    """The container and its picture stream. FFmpeg reads this one file and nothing else."""
    if not path.is_file():
        raise NoVideo(f"No video at {path}. Check the path, or pass --video FILE.")
    try:
        container = av.open(
            f"file:{path.absolute()}",
            options={"max_pixels": str(MAX_PIXELS)},
            container_options=_SELF_CONTAINED,
            metadata_errors="replace",
        )
    except PermissionError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except av.FFmpegError as error:
        raise BadVideo(
            path, "cannot be decoded: it is damaged, or not a video of a kind that is read"
        ) from error
    with container:
        stream = container.streams.best("video")
        if not isinstance(stream, VideoStream) or not stream.codec_context or not stream.time_base:
            raise BadVideo(path, "holds no picture that can be decoded")
        if not 0 < stream.width * stream.height <= MAX_PIXELS:
            raise BadVideo(path, "has no picture size, or one over the limit of 8K")
        yield container, stream


def probe(path: Path) -> Media:
    """Measure a file by its last packets: a header may be absent, or promise more than is there."""
    with open_media(path) as (container, stream):
        tick = float(stream.time_base or 0)
        fps = stream.guessed_rate or stream.average_rate or Fraction(25)
        origin = (container.start_time or 0) / av.time_base
        end = None
        with suppress(av.FFmpegError):
            container.seek(2**48, stream=stream)
            end = _end(container, stream, fps)
        if end is None:
            with open_media(path) as from_the_start:
                end = _end(*from_the_start, fps)
        if end is None or end <= origin:
            raise BadVideo(path, "holds no frames")
        declared = stream.duration * tick if stream.duration else None
        return Media(
            path=path,
            seconds=round(end - origin, 6),
            declared_s=declared,
            origin_s=origin,
            width=stream.width,
            height=stream.height,
            fps=Fraction(fps),
            frames=stream.frames or None,
            codec=stream.codec_context.name,
            audio=bool(container.streams.audio),
        )


def _end(container: InputContainer, stream: VideoStream, fps: Fraction) -> float | None:
    """Where the last whole frame from here on ends."""
    tick = float(stream.time_base or 0)
    end = None
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            stamp = packet.dts if packet.pts is None else packet.pts
            if stamp is not None and packet.size and not (packet.is_corrupt or packet.is_discard):
                ends = stamp * tick + ((packet.duration or 0) * tick or 1 / float(fps))
                end = ends if end is None else max(end, ends)
    return end
