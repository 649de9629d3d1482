"""Figures as the layers write them."""

from typing import Any

from enderproof.analysis.text import clock
from enderproof.capture.overlays.lettering import measure


def stopwatch(t: float, digits: int = 0) -> str:
    """`08:43.300`. Like any running clock, it rounds down."""
    text = clock(int(round(abs(t) * 10**digits, 3)) / 10**digits, digits)
    return ("-" if t < 0 else "") + ("0" + text if text[1] == ":" and text.count(":") == 1 else text)


def coordinates(position: Any, digits: int) -> str:
    """With no digits, the block that the position is in."""
    known = (value for value in (position.x, position.y, position.z) if value is not None)
    label = "XZ" if position.y is None else "XYZ"
    return f"{label} " + " / ".join(f"{value if digits else value // 1:z.{digits}f}" for value in known)


def latency(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def lines(text: str, size: float, width: float) -> int:
    """One or two. Glyphs are fitted to whole pixels, so a line that only just fits here may not on screen."""
    return 1 if measure(text[:200], 48) * size / 48 < 0.95 * width else 2


def joined(*parts: str | None) -> str:
    return " | ".join(part for part in parts if part)
