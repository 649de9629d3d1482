"""`video-manifest.json`: how browser captures and pause cards were joined into one video."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from enderproof.analysis.files import BadFile, inside, read_json

NAME = "video-manifest.json"


@dataclass(frozen=True)
class Entry:
    """One part of the joined video, as the manifest claims it."""

    gameplay: bool
    seconds: float
    file: str | None
    capture: str | None
    start: datetime | None
    end: datetime | None


def read_manifest(folder: Path) -> list[Entry] | None:
    """The parts in playing order, or None if the run has no manifest."""
    path = inside(folder, NAME)
    if not path.exists():
        return None
    document = read_json(path)
    parts = document.get("segments") if isinstance(document, dict) else None
    if not isinstance(parts, list) or not parts:
        raise BadFile(f"{NAME} lists no segments. Restore it from its source.")
    return [_entry(number, part) for number, part in enumerate(parts, 1)]


def wall_time(value: object) -> datetime | None:
    """A recorder's ISO stamp, which is in UTC unless it names a zone."""
    try:
        time = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _entry(number: int, part: Any) -> Entry:
    try:
        seconds = float(part["duration"])
    except (TypeError, KeyError, ValueError, OverflowError):
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise BadFile(f"Segment {number} of {NAME} has no duration. Restore the file from its source.")
    file, capture = (None if part.get(key) is None else str(part[key]) for key in ("file", "captureId"))
    start, end = wall_time(part.get("start")), wall_time(part.get("end"))
    return Entry(part.get("type") == "gameplay", seconds, file, capture, start, end)
