"""Finding damage in a video without decoding it."""

from contextlib import suppress
from itertools import islice

import av
import numpy as np
from av.packet import Packet

from enderproof.capture.video.media import Media, open_media

_STRETCHES = 12
_PACKETS = 2000


def suspect_times(media: Media) -> list[float]:
    """Times of packets that are not built as H.264 in MP4 or Matroska is: units, each after its length.

    Up to 24,000 frames all are read; in a longer file, as many in a dozen stretches. A suspect proves
    nothing until the decoder fails on it.
    """
    with open_media(media.path) as (container, stream):
        header = stream.codec_context.extradata or b""
        if media.codec != "h264" or len(header) < 5 or header[0] != 1:
            return []
        width, tick = (header[4] & 3) + 1, float(stream.time_base or 0)
        whole = media.seconds * media.fps <= _STRETCHES * _PACKETS
        found = []
        for start in [0.0] if whole else np.linspace(0, media.seconds, _STRETCHES, endpoint=False).tolist():
            with suppress(av.FFmpegError):
                if start:
                    container.seek(round((start + media.origin_s) / tick), stream=stream)
                for packet in islice(container.demux(stream), _STRETCHES * _PACKETS if whole else _PACKETS):
                    if packet.pts is not None and packet.size and not _well_formed(packet, width):
                        found.append(packet.pts * tick - media.origin_s)
        return [file_s for file_s in found if file_s < media.seconds]


def _well_formed(packet: "Packet[av.video.stream.VideoStream]", width: int) -> bool:
    data, at = memoryview(packet), 0
    while at + width < len(data):
        size = int.from_bytes(data[at : at + width])
        if not size:
            return False
        at += width + size
    return at == len(data)
