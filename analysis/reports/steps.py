"""What the agent saw, could do and chose at each step, packed small enough for a page."""

import json
from math import ceil, isfinite
from typing import Any

from enderproof.analysis.reports.facts import Facts, Row
from enderproof.analysis.store.queries import query

MOST_STEPS = 10_000
MOST_BYTES = 4_000_000
DETAIL = ((500, 24), (200, 12), (80, 6), (30, 2))
"""The length of a text and of a list, from the fullest to the barest."""


def packed_steps(facts: Facts) -> Row:
    """`rows` has a list for each step, in the order of `columns`. A text is its place in `texts`."""
    run, safe, total = facts.run, facts.safe, facts.data["steps"]
    stride = ceil(total / MOST_STEPS) or 1
    parts = {
        "{steps}": safe.select("steps", "picked"),
        "{programs}": safe.select("programs", "sources"),
        "{objective}": safe.sql("text"),
        "{actor}": safe.sql("actor"),
    }
    sql = query(__file__, "picked")
    for name, part in parts.items():
        sql = sql.replace(name, part)
    lines = [finding["first_line"] for finding in facts.data["findings"][:1000]] if stride > 1 else []
    packed: Row = {"columns": [], "rows": [], "texts": []}
    run.rows(f"CREATE OR REPLACE TABLE carried AS {sql}", stride=stride, lines=lines)
    for width, entries in DETAIL[total > 3000 :] if total else ():
        packed = _pack(run.rows(query(__file__, "steps"), width=width, entries=entries), width)
        if len(json.dumps(packed, ensure_ascii=False, separators=(",", ":")).encode()) <= MOST_BYTES:
            break
    return packed | {"stride": stride, "total": total}


def _pack(rows: list[Any], width: int) -> Row:
    texts: dict[str, int] = {}

    def text(value: str | None) -> int | None:
        cut = "…" if value and len(value) in (width, 3 * width) else ""
        return texts.setdefault(value + cut, len(texts)) if value else None

    def cell(name: str, value: Any) -> Any:
        if name == "seen":
            return [[text(key), text(item)] for key, item in value or ()]
        if name == "offered":
            return [
                [text(one["text"]), cell("", one["probability"]), int(bool(one["chosen"]))]
                for one in value or ()
            ]
        if isinstance(value, float) and not isfinite(value):
            return None
        return text(value) if isinstance(value, str) else value

    columns = rows[0]._fields if rows else ()
    packed = [list(map(cell, columns, row)) for row in rows]
    return {"columns": list(columns), "rows": packed, "texts": list(texts)}
