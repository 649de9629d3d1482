"""A matplotlib figure that keeps its style wherever it is drawn, without touching the user's settings."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from enderproof.analysis.charts.palette import INK, MUTED, PAPER, RULE
from enderproof.analysis.errors import UserError

_WIDE_FONTS = re.compile(
    "Noto Sans CJK|Source Han Sans|WenQuanYi|PingFang|Hiragino Sans|YaHei|Malgun|Gothic Neo"
)
_THEMED = {INK: "--ink", MUTED: "--muted", RULE: "--rule", PAPER: "--paper"}


class NoChart(UserError):
    """The journal does not log what a chart shows."""


@cache
def _style() -> dict[Any, Any]:
    wide = sorted({font.name for font in fontManager.ttflist if _WIDE_FONTS.search(font.name)})
    drawing = (
        "axes.",
        "font.",
        "text.",
        "legend.",
        "lines.",
        "patch.",
        "xtick.",
        "ytick.",
        "grid.",
        "savefig.",
    )
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key.startswith(drawing)}
    return defaults | {
        "font.family": ["DejaVu Sans", *wide],
        "font.size": 9,
        # Dollar signs in a journal are not mathematics.
        "text.parse_math": False,
        "text.color": INK,
        "axes.facecolor": PAPER,
        "axes.edgecolor": RULE,
        "axes.labelcolor": MUTED,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.titleweight": "bold",
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.spines.left": False,
        "axes.formatter.useoffset": False,
        "grid.color": RULE,
        "grid.linewidth": 0.6,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "xtick.major.size": 0,
        "ytick.major.size": 0,
        "legend.frameon": False,
        "legend.handlelength": 1.0,
        "legend.handletextpad": 0.5,
        "legend.columnspacing": 1.2,
        "lines.linewidth": 1.6,
        "svg.fonttype": "none",
        "svg.hashsalt": "enderproof",
    }


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_style()):
        yield


class Chart(Figure):
    """Shows in a notebook. `savefig` writes PNG, SVG or PDF."""

    def draw(self, renderer: Any) -> None:
        with styled():
            super().draw(renderer)

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with styled():
            super().savefig(*args, **kwargs)

    def svg(self, name: str) -> str:
        """For use inside a page: it takes the page's font and theme, and its ids begin with `name`."""
        buffer = io.StringIO()
        with warnings.catch_warnings():
            # The browser draws the text, in fonts of its own.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.savefig(buffer, format="svg", transparent=True)
        text = buffer.getvalue()
        text = re.sub(
            "<metadata>.*?</metadata>|<style.*?</style>", "", text[text.index("<svg") :], flags=re.S
        )
        return re.sub("<[^>]+>", lambda tag: _inlined(tag[0], name), text)

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def blank(width: float, height: float, title: str | None = None) -> Chart:
    """Sizes are in inches."""
    chart = Chart((width, height), dpi=110, facecolor=PAPER, layout="constrained")
    if title:
        chart.suptitle(title, x=0.01, ha="left", fontweight="bold", fontsize=10)
    return chart


def _inlined(tag: str, name: str) -> str:
    for colour, variable in _THEMED.items():
        tag = tag.replace(colour, f"var({variable})")
    tag = re.sub(r'<g id="[^"]*"| xmlns(?::\w+)?="[^"]*"', lambda match: "<g" * (match[0][0] == "<"), tag)
    tag = re.sub('font-family: [^;"]*;? ?', "", tag)
    tag = re.sub(r'( id="|url\(#|href="#)', rf"\g<1>{name}-", tag)
    return re.sub(r"(\.\d{3})\d+", r"\1", tag) if tag.startswith("<path") else tag
