"""The colours of charts, reports and overlays, as `#rrggbb`.

The hues are Okabe and Ito's, which stay apart under the common colour blindnesses. Each shows on white
and on near-black. Colour is never the only cue: whatever uses one also names it.
"""

from collections.abc import Iterable
from itertools import cycle

BLUE = "#0072b2"
SKY = "#56b4e9"
GREEN = "#009e73"
YELLOW = "#e3cf2f"
ORANGE = "#e69f00"
VERMILION = "#d55e00"
PURPLE = "#cc79a7"
INDIGO = "#7a68c4"
SAND = "#cfc5a5"
GREY = "#9aa1ab"
SLATE = "#5f6b7a"

INK = "#1c2128"
MUTED = "#59636e"
RULE = "#dde1e6"
PAPER = "#ffffff"

SERIES = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, INDIGO, YELLOW)
"""For names that a run chooses: stages, actors, tiers and models."""

BUCKETS = {
    "deciding": ORANGE,
    "acting": BLUE,
    "failed": VERMILION,
    "waiting": SKY,
    "idle": SAND,
    "dead": PURPLE,
    "offline": SLATE,
    "unknown": GREY,
}
DIMENSIONS = {"overworld": GREEN, "the_nether": VERMILION, "the_end": INDIGO}
FINDINGS = {"loop": VERMILION, "stall": ORANGE, "deadlock": ORANGE, "death_chain": PURPLE}
INCIDENT = INDIGO
"""Any other kind of finding."""
STATUSES = {"pass": GREEN, "fail": VERMILION, "unproven": ORANGE, "warning": ORANGE, "skipped": GREY}
VERDICTS = {"verified": GREEN, "failed": VERMILION, "unproven": ORANGE}


def series(names: Iterable[str]) -> dict[str, str]:
    """A colour for each distinct name, by order of first appearance. Give stages in order of first entry."""
    return dict(zip(dict.fromkeys(names), cycle(SERIES), strict=False))


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red, green, blue
