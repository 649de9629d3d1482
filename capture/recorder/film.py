"""The video file: H.264 at a constant rate, in which frame n shows the moment `began + n / FPS`."""

from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from enderproof.capture.recorder.source import FPS, HEIGHT, WIDTH, Shot

# Fragments reach the disk each second, so a killed recorder leaves a file that plays. A clean close turns
# them into an ordinary MP4.
_CONTAINER = {"movflags": "hybrid_fragmented+empty_moov", "frag_duration": "1000000", "flush_packets": "1"}
_ENCODER = {
    "preset": "veryfast",
    "tune": "zerolatency",
    "crf": "28",
    "maxrate": "500k",
    "bufsize": "1000k",
    "g": str(2 * FPS),
    "threads": "1",
}


class Film:
    def __init__(self, path: Path, began: float) -> None:
        self.began, self.frames = began, 0
        self._container = av.open(f"file:{path}", "w", format="mp4", options=_CONTAINER)
        self._stream = self._container.add_stream("libx264", rate=FPS, options=_ENCODER)
        self._stream.width, self._stream.height, self._stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        self._scaler = VideoReformatter()
        self._picture = av.VideoFrame(WIDTH, HEIGHT, "yuv420p")

    @property
    def ends(self) -> float:
        return self.began + self.frames / FPS

    def add(self, shot: Shot) -> None:
        """Puts the shot in the nearest frame. The picture before it fills any gap."""
        slot = round((shot.when - self.began) * FPS)
        while self.frames < slot:
            self._encode()
        if shot.picture:
            self._picture = self._scaler.reformat(
                shot.picture, WIDTH, HEIGHT, "yuv420p", dst_color_range="MPEG"
            )
            self._picture.pict_type = av.video.frame.PictureType.NONE
        if self.frames == slot:
            self._encode()

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())

    def _encode(self) -> None:
        self._picture.pts, self._picture.time_base = self.frames, Fraction(1, FPS)
        self._container.mux(self._stream.encode(self._picture))
        self.frames += 1
