"""Panels as YUV sprites, which blend into a frame's own planes with no conversion of the frame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from PIL import ImageColor

from enderproof.capture.overlays.lettering import LINE_HEIGHT, Mask, lettered, wrapped
from enderproof.capture.overlays.shapes import Box, Dot, Line, Panel, Shape, Text

_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Surface:
    """A band of the output on which layers draw. Its edges are in pixels, and even."""

    top: int
    width: int
    height: int
    scale: float
    bt709: bool


class Sprite:
    """For each plane: the area covered, what it adds, and how much of the picture shows through."""

    def __init__(self, left: int, top: int, pixels: Any) -> None:
        height, width = pixels.shape[:2]
        luma, _, _, through = cv2.split(pixels)
        _, blue, red, half = cv2.split(cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        whole = np.s_[top : top + height, left : left + width]
        halved = np.s_[top // 2 : (top + height) // 2, left // 2 : (left + width) // 2]
        self._parts = ((whole, luma, through), (halved, blue, half), (halved, red, half))
        self._opaque = not cv2.countNonZero(through)

    def blend(self, planes: Sequence[Mask]) -> None:
        for plane, (area, ink, through) in zip(planes, self._parts, strict=True):
            under = plane[area]
            if self._opaque:
                under[:] = ink
            else:
                _over(under, ink, through)


def _over(under: Any, ink: Any, through: Any) -> None:
    cv2.multiply(under, through, under, 1 / 255)
    cv2.add(under, ink, under)


@lru_cache(256)
def _ink(colour: str, bt709: bool) -> tuple[Any, Any]:
    """For each coverage from 0 to 255, as packed pixels: what the colour adds, and what it leaves."""
    channels: Any = ImageColor.getcolor(colour, "RGBA")
    red, green, blue, opacity = channels
    kr, kb = (0.2126, 0.0722) if bt709 else (0.299, 0.114)
    luma = kr * red + (1 - kr - kb) * green + kb * blue
    u, v = (blue - luma) / (1 - kb), (red - luma) / (1 - kr)
    cover = np.arange(256)[:, None] / 255 * opacity / 255
    adds = cover * (16 + luma * 219 / 255, 128 + u * 112 / 255, 128 + v * 112 / 255, 0)
    leaves = (1 - cover) * (255, 255, 255, 255)
    return _packed(adds), _packed(leaves)


def _packed(pixels: Any) -> Any:
    return np.round(pixels).astype(np.uint8).view(np.uint32).ravel()


@lru_cache(64)
def _ground(colour: str, bt709: bool) -> Any:
    adds, leaves = _ink(colour, bt709)
    return adds[255] | (leaves[255] & _packed([0, 0, 0, 255])[0])


class _Sheet:
    """Each pixel packs four bytes: premultiplied Y, U and V in limited range, and transparency."""

    def __init__(self, panel: Panel, surface: Surface, box: tuple[int, int, int, int]) -> None:
        self.scale, self.bt709 = surface.scale, surface.bt709
        self.x, self.y = panel.x * self.scale - box[0], panel.y * self.scale - box[1]
        self.size = self.width, self.height = box[2] - box[0], box[3] - box[1]
        self.pixels = np.full((self.height, self.width), _ground(panel.fill or "#00000000", self.bt709))

    def at(self, x: float, y: float) -> tuple[int, int]:
        return round(self.x + x * self.scale), round(self.y + y * self.scale)

    def stamp(self, mask: Any, left: int, top: int, colour: str) -> None:
        mask = mask[max(-top, 0) : max(self.height - top, 0), max(-left, 0) : max(self.width - left, 0)]
        if mask.size:
            adds, leaves = _ink(colour, self.bt709)
            under = self.pixels[max(top, 0) :, max(left, 0) :][: len(mask), : mask.shape[1]].view(np.uint8)
            _over(under, adds.take(mask).view(np.uint8), leaves.take(mask).view(np.uint8))

    def box(self, box: Box) -> None:
        (left, top), (right, bottom) = self.at(box.x, box.y), self.at(box.x + box.width, box.y + box.height)
        right, bottom = min(max(right, left + 1), self.width), min(max(bottom, top + 1), self.height)
        left, top = max(left, 0), max(top, 0)
        if box.width > 0 and box.height > 0 and right > left and bottom > top:
            self.stamp(np.full((bottom - top, right - left), 255, np.uint8), left, top, box.colour)

    def text(self, text: Text, words: str) -> None:
        size = max(4, round(text.size * self.scale))
        room = self.width if text.width is None else round(text.width * self.scale)
        for number, line in enumerate(wrapped(words, size, text.bold, room, text.lines)):
            mask, overhang, width = lettered(line, size, text.bold)
            left, top = self.at(text.x, text.y + number * text.size * LINE_HEIGHT)
            left -= overhang + {"left": 0, "center": width // 2, "right": width}[text.align]
            self.stamp(mask, left, top, text.colour)

    def figure(self, shape: Line | Dot) -> None:
        points = np.array(shape.points if isinstance(shape, Line) else [shape[:2]], float).reshape(-1, 2)
        if not len(points):
            return
        points = points * self.scale + (self.x - 0.5, self.y - 0.5)
        reach = (shape.width if isinstance(shape, Line) else shape.radius) * self.scale
        corner = np.clip(points.min(0) - reach - 1, 0, self.size).astype(int)
        width, height = np.clip(points.max(0) + reach + 3, 0, self.size).astype(int) - corner
        if min(width, height) <= 0:
            return
        mask = np.zeros((height, width), np.uint8)
        fine = np.clip((points - corner) * 2**_SUBPIXEL_BITS, -(2**24), 2**24).round().astype(np.int32)
        if isinstance(shape, Line):
            cv2.polylines(mask, [fine], False, 255, max(1, round(reach)), cv2.LINE_AA, _SUBPIXEL_BITS)
        else:
            radius = round(reach * 2**_SUBPIXEL_BITS)
            cv2.circle(mask, fine[0].tolist(), radius, 255, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)
        self.stamp(mask, int(corner[0]), int(corner[1]), shape.colour)

    def draw(self, shape: Shape, safe: Callable[[str], str]) -> None:
        if isinstance(shape, Text):
            self.text(shape, safe(str(shape.text)))
        elif isinstance(shape, Box):
            self.box(shape)
        else:
            self.figure(shape)


def rasterise(panel: Panel, surface: Surface, safe: Callable[[str], str]) -> Sprite | None:
    """None if the panel is off the surface. Text passes through `safe` before it is shortened."""

    def edge(units: float, limit: int) -> int:
        # Colour is stored for blocks of two by two pixels.
        return min(max(2 * round(units * surface.scale / 2), 0), limit)

    left, right = edge(panel.x, surface.width), edge(panel.x + panel.width, surface.width)
    top, bottom = edge(panel.y, surface.height), edge(panel.y + panel.height, surface.height)
    if right <= left or bottom <= top:
        return None
    sheet = _Sheet(panel, surface, (left, top, right, bottom))
    for shape in panel.shapes:
        sheet.draw(shape, safe)
    pixels = sheet.pixels.view(np.uint8).reshape(bottom - top, right - left, 4)
    return Sprite(left, surface.top + top, pixels)
