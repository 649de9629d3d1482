"""Text as coverage masks. Each glyph is rasterised once for each size."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Mask = NDArray[np.uint8]

FONT = Path(str(files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc"))
LINE_HEIGHT = 1.2
_SIMPLIFIED_CHINESE = 2
_UNASSIGNED = "\U0010ffff"
_OVERHANG = 2
_LONGEST = 600


@cache
def _font(size: int, spare: bool = False) -> ImageFont.FreeTypeFont:
    """Each regional face holds Hangul, kana and Han. Matplotlib's DejaVu has the rest of Europe's letters."""
    package = find_spec("matplotlib") if spare else None
    if package and package.origin:
        return ImageFont.truetype(Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)
    return ImageFont.truetype(FONT, size, _SIMPLIFIED_CHINESE, layout_engine=ImageFont.Layout.BASIC)


def _drawn(character: str, size: int, bold: bool, spare: bool = False) -> tuple[Mask, int]:
    font = _font(size, spare)
    advance = round(font.getlength(character) + bold * size / 24)
    cell = Image.new("L", (advance + 2 * _OVERHANG, _height(size)))
    ImageDraw.Draw(cell).text((_OVERHANG, size), character, 255, font, "ls", stroke_width=bold * size / 40)
    return np.asarray(cell), advance


@lru_cache(8192)
def _glyph(character: str, size: int, bold: bool) -> tuple[Mask, int]:
    glyph = _drawn(character, size, bold)
    lacking = _UNASSIGNED > character > "\xff" and np.array_equal(
        glyph[0], _glyph(_UNASSIGNED, size, bold)[0]
    )
    return _drawn(character, size, bold, spare=True) if lacking else glyph


def _height(size: int) -> int:
    return round(size * 1.3) + 1


def measure(text: str, size: int, bold: bool = False) -> int:
    return sum(_glyph(character, size, bold)[1] for character in text)


@lru_cache(256)
def lettered(text: str, size: int, bold: bool) -> tuple[Mask, int, int]:
    """One line: its mask, how far the mask reaches left of the text, and the text's width."""
    glyphs = [_glyph(character, size, bold) for character in text]
    width = sum(advance for _, advance in glyphs)
    mask, x = np.zeros((_height(size), width + 2 * _OVERHANG), np.uint8), 0
    for cell, advance in glyphs:
        under = mask[:, x : x + cell.shape[1]]
        np.maximum(under, cell, out=under)
        x += advance
    return mask, _OVERHANG, width


@lru_cache(512)
def wrapped(text: str, size: int, bold: bool, width: int, lines: int) -> tuple[str, ...]:
    """Breaks at spaces where there are any, since Chinese has none. What does not fit becomes an ellipsis."""
    rest = unicodedata.normalize("NFC", text[:_LONGEST])
    found: list[str] = []
    while rest and len(found) < lines:
        fits = _fitting(rest, size, bold, width)
        if fits == len(rest):
            return (*found, rest)
        if len(found) == lines - 1:
            fits = _fitting(rest, size, bold, width - measure("...", size, bold))
            return (*found, rest[:fits].rstrip() + "...")
        space = rest.rfind(" ", fits // 2, fits + 1)
        cut = space if space > 0 else max(fits, 1)
        found.append(rest[:cut])
        rest = rest[cut:].lstrip()
    return tuple(found)


def _fitting(text: str, size: int, bold: bool, width: int) -> int:
    for count, character in enumerate(text):
        width -= _glyph(character, size, bold)[1]
        if width < 0:
            return count
    return len(text)
