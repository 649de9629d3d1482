"""The sections as short tables of text."""

from collections.abc import Iterator, Mapping
from typing import Any

from enderproof.analysis.blocks import Block, more
from enderproof.analysis.evidence import Evidence
from enderproof.analysis.forensics.citing import Row
from enderproof.analysis.forensics.layout import TABLES, TITLES, Table
from enderproof.analysis.forensics.state.valuables import listed
from enderproof.analysis.text import clock

LABELS = {
    "t": "At",
    "seconds": "Time",
    "back_s": "Back after",
    "median_back_s": "Median time to get back",
    "calendar_h": "Calendar hours",
    "active_h": "Active hours",
    "crystals_s": "First to last crystal",
    "running_share": "Share running",
    "cache_share": "Cached",
    "error_m": "Error (m)",
    "guarded": "With a stale-program guard",
    "label": "Grade",
    "assisted": "Milestones helped by commands",
}


def label(key: str) -> str:
    return LABELS.get(key) or key.removesuffix("_s").removesuffix("_usd").replace("_", " ").capitalize()


def worded(key: str, value: Any) -> str | None:
    """A value as people read it, in the unit that its key names."""
    if value is None:
        return None
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return listed(value)
    if isinstance(value, list):
        return ", ".join(one or "unknown" for one in value)
    if key in ("t", "seconds") or key.endswith("_s"):
        return clock(value, 0)
    forms = {"_h": "{:,.2f}", "_usd": "${:,.2f}", "share": "{:.0%}"}
    if form := next((form for suffix, form in forms.items() if key.endswith(suffix)), None):
        return form.format(value)
    return f"{round(value, 1):,}".removesuffix(".0") if isinstance(value, int | float) else str(value)


def figures(section: Row) -> dict[str, str]:
    """A section's known figures in words, by label."""
    found = ((key, worded(key, value)) for key, value in section.items() if not isinstance(value, list))
    return {label(key): words for key, words in found if words is not None}


def tables(section: Row) -> dict[str, list[Row]]:
    """A section's tables that have something to say, by key."""
    return {
        key: rows
        for key, rows in section.items()
        if isinstance(rows, list) and rows and not _repeats(key, rows)
    }


def blocks(sections: Mapping[str, Any]) -> Iterator[Block]:
    """Each section's known figures, then its tables."""
    for name, section in sections.items():
        line = "; ".join(f"{title}: {words}" for title, words in figures(section).items())
        yield Block(TITLES[name], notes=(line,))
        for key, rows in tables(section).items():
            if (table := TABLES[f"{name}.{key}"]).shown:
                yield _table(table, rows)


def _repeats(key: str, rows: list[Row]) -> bool:
    """A breakdown with one row says no more than the figures above it, unless that row names something."""
    return key.startswith("by_") and len(rows) == 1 and (key == "by_agent" or None in [*rows[0].values()][:1])


def _table(table: Table, rows: list[Row]) -> Block:
    keys = [key for key in table.columns.split() if key not in table.hidden.split()]
    keys = [key for key in keys if any(row[key] is not None for row in rows)]
    shown = rows[: table.shown]
    cited = "evidence" in rows[0]
    cells = tuple(
        (*(worded(key, row[key]) for key in keys), *([_places(row)] if cited else [])) for row in shown
    )
    right = tuple(label(key) for key in keys if any(type(row[key]) in (int, float) for row in shown))
    notes = more(len(rows), len(shown))
    return Block(table.title, (*map(label, keys), *(["Evidence"] if cited else [])), cells, right, notes)


def _places(row: Row) -> str:
    """The row's own line. A graded milestone adds the last command that decided its grade."""
    places = [row, *row["evidence"][-1:]] if "file" in row else row["evidence"][:1]
    return ", ".join(str(Evidence(place["file"], place["line"])) for place in places)
