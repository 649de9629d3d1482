"""What a layer draws. Shapes are values, so a panel equal to the last frame's is not drawn again.

Lengths are in units that are pixels at 960×540 and grow with the video. Colours are `#rrggbb` or `#rrggbbaa`.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

WHITE = "#f3f8fc"
DIM = "#aab9ca"
GOLD = "#ffe3a2"
CYAN = "#7fd6e5"
GOOD = "#8be0ad"
BAD = "#ff8f7a"
DARK = "#08141c"
GLASS = "#08141cc4"
TRACK = "#ffffff2e"


class Text(NamedTuple):
    """`y` is the top of the first line. Text past `width` wraps into `lines`, then ends in an ellipsis."""

    x: float
    y: float
    text: str
    size: float = 12
    colour: str = WHITE
    bold: bool = False
    align: Literal["left", "center", "right"] = "left"
    width: float | None = None
    lines: int = 1


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Line(NamedTuple):
    points: tuple[tuple[float, float], ...]
    colour: str
    width: float = 1


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    colour: str


Shape = Text | Box | Line | Dot


class Panel(NamedTuple):
    """A rectangle of the picture. Its shapes are placed from its top left corner, and clipped to it."""

    x: float
    y: float
    width: float
    height: float
    shapes: Sequence[Shape] = ()
    fill: str | None = GLASS
