"""A section's table as a polars frame."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from enderproof.analysis.errors import UserError
from enderproof.analysis.forensics.layout import TABLES

if TYPE_CHECKING:
    import polars as pl


def frame(sections: Mapping[str, Any], table: str) -> "pl.DataFrame":
    """`file` and `line` place each row, and item counts become lists of `item` and `count`."""
    import polars as pl

    if table not in TABLES:
        raise UserError(f"There is no table {table!r}. Choose one of: {', '.join(TABLES)}.")
    section, name = table.split(".")
    rows = [next(iter(row.get("evidence", ())), {}) | row for row in sections.get(section, {}).get(name, ())]
    columns = TABLES[table].columns.split()
    columns += ["file", "line"] if "t" in columns else []
    return pl.DataFrame({column: [_flat(row[column]) for row in rows] for column in columns}, strict=False)


def _flat(value: Any) -> Any:
    return (
        [{"item": item, "count": count} for item, count in value.items()]
        if isinstance(value, dict)
        else value
    )
