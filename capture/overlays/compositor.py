"""Painting a list of layers onto frames."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from enderproof.capture.overlays.layers.layer import Layer
from enderproof.capture.overlays.lettering import Mask, measure
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import DARK, GOLD, Panel, Text
from enderproof.capture.overlays.sprites import Sprite, Surface, rasterise
from enderproof.capture.overlays.story import Story

_BLACK = (16, 128, 128)
_BT709 = 1
_SMALL = 1000


def _even(pixels: float) -> int:
    return 2 * math.ceil(round(pixels, 3) / 2)


def _scale(width: int, height: int) -> float:
    """Pixels to a unit. Small videos get larger panels in proportion, so that the text stays legible."""
    return min(max(min(width / 960, height / 540), 0.8), width / 800, height / 450)


def _planes(frame: VideoFrame) -> list[Mask]:
    return [
        np.ndarray((p.height, p.width), np.uint8, memoryview(p), 0, (p.line_size, 1)) for p in frame.planes
    ]


class _Slot:
    """One layer's sprites, kept for as long as what it drew stays true."""

    def __init__(self, layer: Layer, surface: Surface, story: Story) -> None:
        self._layer, self._surface, self._story = layer, surface, story
        self._since, self._until = math.inf, -math.inf
        self._drawn: dict[Panel, Sprite | None] = {}
        self._rasterise: Callable[[Panel], Sprite | None] = partial(
            rasterise, surface=surface, safe=story.safe
        )
        self._recall: Callable[[Panel], Sprite | None] = lru_cache(1024)(self._rasterise)

    def _sprite(self, panel: Panel) -> Sprite | None:
        """Small panels come round again, as the last digits of a clock do."""
        return (self._recall if panel.width * panel.height < _SMALL else self._rasterise)(panel)

    def sprites(self, t: float) -> list[Sprite]:
        if not self._since <= t < self._until - 1e-6:
            surface, old = self._surface, self._drawn
            now = Moment(self._story, t, surface.width / surface.scale, surface.height / surface.scale)
            panels = [panel._replace(shapes=tuple(panel.shapes)) for panel in self._layer.draw(now) or ()]
            self._drawn = {panel: old.get(panel) or self._sprite(panel) for panel in panels}
            self._since, self._until = t, now.until
            self._sprites = [sprite for sprite in self._drawn.values() if sprite]
        return self._sprites


class Compositor:
    """`first` gives the colour matrix, and the size unless there is a `size`. Odd sizes gain a pixel."""

    def __init__(
        self, story: Story, layers: Sequence[Layer], first: VideoFrame, size: tuple[int, int] | None = None
    ) -> None:
        self._size = width, height = size or (first.width, first.height)
        self.bt709 = first.colorspace == _BT709
        self._reformatter = VideoReformatter()
        scale, self.width = _scale(width, height), _even(width)
        bands = [_even(layer.band * scale) for layer in layers]
        self._top = sum(bands)
        self.height = self._top + _even(height)
        picture = Surface(self._top, self.width, _even(height), scale, self.bt709)
        self._slots = [
            _Slot(
                layer,
                Surface(sum(bands[:i]), self.width, band, scale, self.bt709) if band else picture,
                story,
            )
            for i, (layer, band) in enumerate(zip(layers, bands, strict=True))
        ]
        self._tag = _provenance(story, picture)

    def paint(self, frame: VideoFrame, t: float | None) -> VideoFrame:
        """The frame in yuv420p with the layers as at run time `t`, which is None in a pause."""
        frame = self._canvas(self._converted(frame))
        planes = _planes(frame)
        if t is not None:
            for slot in self._slots:
                for sprite in slot.sprites(t):
                    sprite.blend(planes)
        if self._tag:
            self._tag.blend(planes)
        return frame

    def _converted(self, frame: VideoFrame) -> VideoFrame:
        usual = frame.format.name == "yuv420p" and frame.color_range != ColorRange.JPEG
        bt709 = frame.colorspace == _BT709
        if usual and (frame.width, frame.height) == self._size and bt709 == self.bt709:
            return frame
        return self._reformatter.reformat(
            frame,
            *self._size,
            "yuv420p",
            src_colorspace=Colorspace.ITU709 if bt709 else Colorspace.ITU601,
            dst_colorspace=Colorspace.ITU709 if self.bt709 else Colorspace.ITU601,
            src_color_range=frame.color_range,
            dst_color_range=ColorRange.MPEG,
            interpolation="AREA",
        )

    def _canvas(self, frame: VideoFrame) -> VideoFrame:
        """A frame of the output's size that the decoder no longer refers to."""
        if (frame.width, frame.height) == (self.width, self.height):
            frame.make_writable()
            return frame
        canvas = VideoFrame(self.width, self.height, "yuv420p")
        canvas.colorspace, canvas.color_range = frame.colorspace, ColorRange.MPEG
        for number, (target, source) in enumerate(zip(_planes(canvas), _planes(frame), strict=True)):
            top, (height, width) = self._top // 2 if number else self._top, source.shape
            target[:top] = _BLACK[number]
            target[top : top + height, :width] = source
            target[top + height :, :width] = source[-1]
            target[top:, width:] = target[top:, width - 1 : width]
        return canvas


def _provenance(story: Story, picture: Surface) -> Sprite | None:
    """No layout can leave this out: a practice or synthetic run must not pass for a real one."""
    if story.run.claims.provenance == "recorded":
        return None
    words, scale = f"{story.run.claims.provenance} run".upper(), picture.scale
    width = measure(words, max(4, round(11 * scale)), bold=True) / scale + 16
    text = Text(width / 2, 3, words, 11, DARK, bold=True, align="center")
    tag = Panel(picture.width / scale - width, picture.height / scale - 20, width, 20, (text,), GOLD)
    return rasterise(tag, picture, str)
