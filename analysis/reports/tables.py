"""The report's tables, as worded cells with the moment that each row is about."""

from collections.abc import Iterator
from typing import NamedTuple

from enderproof.analysis.evidence import cited_place
from enderproof.analysis.forensics.display import figures, label, tables, worded
from enderproof.analysis.forensics.layout import TABLES, TITLES
from enderproof.analysis.overview.display import models_table
from enderproof.analysis.reports.facts import Facts, Row

MOST_ROWS = 1000
_HEADERS = {"family": "Action", "count": "Steps", "latency_s": "Latency"}


class Line(NamedTuple):
    cells: list[str | None]
    t: float | None = None
    actor: str | None = None


class Table(NamedTuple):
    """The columns in `right` hold figures, and the cell under `At` leads to the line's moment."""

    title: str
    headers: list[str]
    lines: list[Line]
    right: set[str]
    total: int
    folded: bool = False


class Section(NamedTuple):
    title: str
    figures: dict[str, str]
    tables: list[Table]


def table(facts: Facts, title: str, rows: list[Row], columns: str, folded: bool = False) -> Table:
    """Columns that are unknown throughout, or that name the only actor, are left out."""
    shown = rows[:MOST_ROWS]
    keys = [key for key in columns.split() if any(row.get(key) not in (None, "", [], {}) for row in shown)]
    keys = [key for key in keys if facts.team or key != "actor"]
    headers = [_HEADERS.get(key) or label(key) for key in keys]
    numeric = [any(type(row.get(key)) in (int, float) for row in shown) for key in keys]
    cited = any(map(cited_place, shown))
    lines = [
        Line(
            [*(_cell(key, row) for key in keys), *[cited_place(row)] * cited], row.get("t"), row.get("actor")
        )
        for row in shown
    ]
    right = {header for header, figure in zip(headers, numeric, strict=True) if figure}
    return Table(title, [*headers, *["Evidence"] * cited], lines, right, len(rows), folded)


def _cell(key: str, row: Row) -> str | None:
    value = row.get(key)
    if key == "latency_s" and value is not None:
        return f"{value:,.2f} s"
    return (
        "" if value is None and key in ("text", "program", "deliberate", "objective") else worded(key, value)
    )


def long_run(facts: Facts) -> dict[str, Section]:
    """The ladder, team, fight and other sections that the journal supports."""
    return {
        name: Section(TITLES[name], figures(section), list(_tables(facts, name, section)))
        for name, section in facts.sections.items()
    }


def _tables(facts: Facts, name: str, section: Row) -> Iterator[Table]:
    for key, rows in tables(section).items():
        if key == "by_model":
            continue
        layout = TABLES[f"{name}.{key}"]
        dropped = {*layout.hidden.split(), *["text"] * facts.safe.redact}
        kept = {"t"} if facts.safe.redact else {"t", "text"}
        columns = [column for column in layout.columns.split() if column not in dropped - kept]
        yield table(facts, layout.title, rows, " ".join(columns), not 0 < len(rows) <= layout.shown)


def models(facts: Facts) -> tuple[Table, tuple[str, ...]]:
    """The table and the remarks that `summary` ends with."""
    block = models_table(facts.data)
    lines = [Line([None if cell is None else str(cell) for cell in row]) for row in block.rows]
    return Table("", list(block.headers), lines, set(block.right), len(lines)), block.notes


def details(facts: Facts) -> dict[str, Table]:
    data = facts.data
    calls = "t actor role trigger stage latency_s" + " objective" * (not facts.safe.redact)
    asked = table(facts, "Each time a model stepped in", data["interventions"], calls, True)
    items = sorted(data["items"], key=lambda row: -(row["gained"] or 0))
    actions = [row for row in data["actions"] if row["family"]]
    return {
        "actions": table(facts, "Time by action", actions, "family actor seconds count failed"),
        "items": table(facts, "Items gained and lost", items, "item actor gained lost", len(items) > 12),
        "calls": asked._replace(total=asked.total + data["interventions_omitted"]),
        "rejected": table(facts, "Unreadable lines", data["rejected"], "reason", True)._replace(
            total=data["rejected_count"]
        ),
    }
