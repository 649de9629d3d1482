"""Encoding footage with the layers burnt in."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import chain
from pathlib import Path

from av.video.frame import PictureType, VideoFrame

from enderproof.capture.overlays.compositor import Compositor
from enderproof.capture.overlays.layers.layer import Layer
from enderproof.capture.overlays.output import Progress, writing
from enderproof.capture.overlays.sound import Sound
from enderproof.capture.overlays.story import Story
from enderproof.capture.video.frames import undecodable
from enderproof.capture.video.media import open_media
from enderproof.capture.video.timeline import Footage

PRESET = "veryfast"
# Every common frame rate, 29.97 and 23.976 included, lasts a whole number of these ticks.
_TICKS = 120_000
_TICK = Fraction(1, _TICKS)
_BT709, _BT601 = 1, 6


def burn(
    story: Story,
    footage: Footage,
    layers: Sequence[Layer],
    target: Path,
    start: float,
    end: float,
    crf: int,
    progress: Progress,
) -> None:
    """Each frame keeps its presentation time, less `start`."""
    with ExitStack() as stack:
        frames = stack.enter_context(closing(footage.frames(start, end)))
        if not (first := next(frames, None)):
            raise undecodable(*footage.locate(start))
        compositor, media = Compositor(story, layers, first[1]), footage.locate(start)[0]
        output = stack.enter_context(writing(target))
        stream = output.add_stream("libx264", media.fps, {"preset": PRESET, "crf": str(crf)}, time_base=_TICK)
        stream.width, stream.height, stream.thread_type = compositor.width, compositor.height, "AUTO"
        codec = stream.codec_context
        codec.color_primaries, codec.color_trc = first[1].color_primaries, first[1].color_trc
        codec.colorspace = _BT709 if compositor.bt709 else _BT601
        with open_media(media.path) as (_, source):
            codec.sample_aspect_ratio = source.sample_aspect_ratio or Fraction(1)
        sound = Sound(output, footage, start, end, stack)
        lasts, last = round(_TICKS / media.fps), -1

        def encode(frame: VideoFrame | None) -> None:
            for packet in stream.encode(frame):
                packet.duration = lasts
                output.mux(packet)

        for video_s, frame in chain([first], frames):
            if frame.is_corrupt:
                raise undecodable(*footage.locate(video_s))
            shown = max(video_s, start)
            if (stamp := round((shown - start) * _TICKS)) <= last:
                continue
            painted = compositor.paint(frame, footage.to_run(shown))
            # The encoder would otherwise copy the source's choice of frame types.
            painted.pts, painted.time_base, painted.pict_type = stamp, _TICK, PictureType.NONE
            encode(painted)
            sound.reach(shown - start)
            progress(shown - start, end - start)
            last = stamp
        # A variable-rate source may hold its last picture for long.
        if (stamp := round((end - start) * _TICKS) - lasts) > last + lasts:
            painted.pts = stamp
            encode(painted)
        encode(None)
        sound.reach()
    progress(end - start, end - start)
