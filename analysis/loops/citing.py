"""The steps that a finding names, and the words for them."""

import json
from collections.abc import Iterable
from typing import Any

from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import plain


def cited(run: Run, actor: str, indexes: Iterable[int]) -> dict[int, Any]:
    """An actor's steps by their index, from 0."""
    wanted = sorted(set(indexes))
    rows = run.rows(query(__file__, "cited"), actor=actor, steps=json.dumps(wanted)) if wanted else []
    return {row.index: row for row in rows}


def deed(step: Any, limit: int = 90) -> str:
    parts = [step.action or step.description, None if step.arguments in ("{}", "[]") else step.arguments]
    return plain(" ".join(filter(None, parts)) or step.outcome or "an unnamed step", limit)


def coordinates(place: Iterable[float]) -> str:
    return f"({', '.join(str(round(axis)) for axis in place)})"
