"""An agent's values as strict JSON."""

import json
from collections.abc import Mapping, Set
from dataclasses import asdict, is_dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from enderproof.analysis.files import replacing


def stamp(epoch_s: float) -> str:
    return datetime.fromtimestamp(epoch_s, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return sorted(value, key=str)
    if isinstance(value, datetime):
        return stamp(value.timestamp())
    return value.tolist() if hasattr(value, "tolist") else str(value)


_STRICT = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)


def encode(value: Any) -> str:
    """One line. JSON has no NaN or infinity, so they become null."""
    try:
        return _STRICT.encode(value)
    except ValueError:
        return _STRICT.encode(json.loads(json.dumps(value, default=_plain), parse_constant=lambda _: None))


def write_document(path: Path, value: Any) -> None:
    with replacing(path) as partial:
        partial.write_bytes(json.dumps(value, indent=2).encode() + b"\n")
