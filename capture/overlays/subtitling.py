"""Adding a subtitle track to footage whose picture is copied, not decoded."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer
from av.stream import Disposition

from enderproof.analysis.errors import UserError
from enderproof.capture.overlays.cues import Cue, cues
from enderproof.capture.overlays.output import Progress, writing
from enderproof.capture.overlays.sound import Sound, files_within, shift
from enderproof.capture.overlays.story import Story
from enderproof.capture.video.frames import undecodable
from enderproof.capture.video.media import Media, open_media
from enderproof.capture.video.timeline import Footage

_MILLISECOND = Fraction(1, 1000)
# FFmpeg makes the MP4 text track's default style from a script header.
_STYLE = b"""[Script Info]
ScriptType: v4.00+
PlayResX: 384
PlayResY: 288

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment
Style: Default,Arial,12,&Hffffff,&H0,2

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def subtitle(
    story: Story, footage: Footage, target: Path, start: float, end: float, progress: Progress
) -> None:
    """A copy can only begin at a keyframe, so the output starts at the last one at or before `start`."""
    media, file_s = footage.locate(start)
    sought, keyframe_s = _keyframe(media, file_s)
    start = footage.files[media] + keyframe_s
    files = files_within(footage, start, end)
    with ExitStack() as stack:
        output = stack.enter_context(writing(target))
        template = _template(list(files), stack)
        try:
            picture = output.add_stream_from_template(template, opaque=True)
            sound, track = Sound(output, footage, start, end, stack), _track(output)
            output.start_encoding()
        except (ValueError, av.error.PatchWelcomeError) as error:
            raise UserError(f"{target.suffix} cannot hold {media.codec} video. Write a .mkv file.") from error
        waiting = cues(story, footage, start, end)
        cue, told = next(waiting, None), -1.0
        for media, zero in files.items():
            begins = footage.files[media] - start
            for file_s, packet in _packets(media, sought):
                at = begins + file_s
                if zero + float((packet.dts or packet.pts) * packet.time_base) >= end - start:
                    break
                output.mux(shift(packet, zero, picture))
                if at >= told + 1:
                    while cue and cue.start <= (at + 1) * 1000:
                        output.mux(_cue(cue, track, output))
                        cue = next(waiting, None)
                    sound.reach(at)
                    progress(told := at, end - start)
            sought = 0.0
        for rest in (cue, *waiting) if cue else ():
            output.mux(_cue(rest, track, output))
        sound.reach()
    progress(end - start, end - start)


def _keyframe(media: Media, file_s: float) -> tuple[float, float]:
    """Where to seek, and the time of the keyframe found there. A file with no index seeks past its mark."""
    for sought in (file_s - back for back in (0, 1, 4, 16, 64) if back < file_s):
        if (found := next(_packets(media, sought), (math.inf, None))[0]) <= file_s + 1e-3:
            return sought, max(found, 0.0)
    return 0.0, 0.0


def _packets(media: Media, file_s: float) -> Iterator[tuple[float, Any]]:
    """From the keyframe at or before this time, each with its time in the file."""
    with open_media(media.path) as (container, stream):
        tick, at, begun = float(stream.time_base or 0), file_s, False
        try:
            if file_s > 1e-3:
                container.seek(round((file_s + media.origin_s) / tick), stream=stream)
            for packet in container.demux(stream):
                begun = begun or packet.is_keyframe
                if begun and packet.size and packet.pts is not None and not packet.is_corrupt:
                    at = packet.pts * tick - media.origin_s
                    yield at, packet
        except av.FFmpegError as error:
            raise undecodable(media, at) from error


def _template(files: list[Media], stack: ExitStack) -> Any:
    streams = [stack.enter_context(open_media(media.path))[1] for media in files]
    if len({(s.codec_context.name, s.width, s.height, s.codec_context.extradata) for s in streams}) > 1:
        raise UserError(
            "The run's video files are encoded differently, so they cannot be copied into one. "
            "Take one at a time with --from and --to, or leave out --subtitles."
        )
    return streams[0]


def _track(output: OutputContainer) -> Any:
    track: Any
    if output.format.name == "matroska":
        track = output.add_mux_stream("subrip", time_base=_MILLISECOND)
    else:
        track = output.add_stream("mov_text", time_base=_MILLISECOND)
        track.codec_context.subtitle_header = _STYLE
    track.disposition = Disposition.default.value
    return track


def _cue(cue: Cue, track: Any, output: OutputContainer) -> Any:
    text = cue.text.encode()
    # An MP4 text sample begins with its length.
    packet = av.Packet(text if output.format.name == "matroska" else len(text).to_bytes(2) + text)
    packet.stream, packet.time_base, packet.is_keyframe = track, _MILLISECOND, True
    packet.pts, packet.dts, packet.duration = cue.start, cue.start, cue.end - cue.start
    return packet
