"""What a run says about itself in `run-config.json`. Claims are checked, never trusted."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from enderproof.analysis.dialects.dialect import Dialect
from enderproof.analysis.dialects.fields import lookup, parse_path
from enderproof.analysis.errors import UserError
from enderproof.analysis.files import inside, read_json

CONFIG = "run-config.json"


class Claims(NamedTuple):
    """Each is None where the run makes no such claim."""

    raw: dict[str, Any]
    file: str | None = None
    error: str | None = None
    """Why the file could not be read."""
    provenance: str = "recorded"
    run: str | None = None
    seed: str | None = None
    version: str | None = None
    difficulty: str | None = None
    game_mode: str | None = None
    planner: str | None = None
    controller: str | None = None
    strategy: str | None = None
    recorder: str | None = None
    requires_nether: bool | None = None
    requires_eyes: bool | None = None
    camera_rate: float | None = None
    camera_acceleration: float | None = None
    operator_guidance: Any = None
    source_sha256: dict[str, str] | None = None
    players: dict[str, str] | None = None
    tiers: list[str] | None = None


_TEXTS = (
    "run",
    "seed",
    "version",
    "difficulty",
    "game_mode",
    "planner",
    "controller",
    "strategy",
    "recorder",
)
_KINDS: dict[str, type] = dict.fromkeys(_TEXTS, str) | {
    "requires_nether": bool,
    "requires_eyes": bool,
    "camera_rate": float,
    "camera_acceleration": float,
    "operator_guidance": object,
    "source_sha256": dict,
    "players": dict,
    "tiers": list,
}


def read_claims(folder: Path, dialect: Dialect) -> Claims:
    if not (folder / CONFIG).exists() and not (folder / CONFIG).is_symlink():
        return Claims({})
    try:
        raw = read_json(inside(folder, CONFIG))
    except UserError as error:
        return Claims({}, CONFIG, str(error))
    if not isinstance(raw, dict):
        return Claims({}, CONFIG, f"{CONFIG} is not a JSON object. Restore it from its source.")
    paths = dict(dialect.claims)
    found: dict[str, Any] = {}
    wrong = []
    for name, kind in _KINDS.items():
        value = lookup(raw, parse_path(str(paths.get(name, name))))
        found[name] = _as(kind, value)
        if value is not None and found[name] is None:
            wrong.append(str(paths.get(name, name)))
    problem = f"{CONFIG} has a wrong kind of value for {', '.join(wrong)}. Restore it." if wrong else None
    provenance = "synthetic" if raw.get("synthetic") else "practice" if raw.get("practice") else "recorded"
    return Claims(raw, CONFIG, problem, provenance, **found)


def _as(kind: type, value: Any) -> Any:
    if kind is str and type(value) is int:
        return str(value)
    if kind is float:
        return (
            float(value)
            if type(value) in (int, float) and abs(value) < 1e15 and math.isfinite(value)
            else None
        )
    if kind is dict and isinstance(value, dict):
        return {key: str(item) for key, item in value.items()}
    if kind is list and isinstance(value, list):
        return list(map(str, value))
    return value if isinstance(value, kind) else None
