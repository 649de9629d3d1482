"""The pandera schema of each table, which every frame passes before a user gets it."""

from functools import cache
from typing import Any

import pandera.polars as pa
import polars as pl

from enderproof.analysis.store.tables import ITEMS, OPTIONS, TABLES, Column

_TYPES: dict[str, Any] = {
    "VARCHAR": pl.String,
    "JSON": pl.String,
    "DOUBLE": pl.Float64,
    "BIGINT": pl.Int64,
    "BOOLEAN": pl.Boolean,
    "TIMESTAMP": pl.Datetime("us"),
    ITEMS: None,
    OPTIONS: pl.List(pl.Struct({"key": pl.String, "description": pl.String, "probability": pl.Float64})),
}


@cache
def schema(table: str) -> pa.DataFrameSchema:
    columns = {column.name: _column(column) for column in TABLES[table].columns}
    return pa.DataFrameSchema(columns, strict=True, ordered=True, name=table, description=TABLES[table].doc)


def validate(table: str, frame: pl.DataFrame | pl.LazyFrame) -> pl.DataFrame:
    """A lazy frame is collected first, because pandera would otherwise skip its values."""
    return schema(table).validate(frame.collect() if isinstance(frame, pl.LazyFrame) else frame)


def _column(column: Column) -> pa.Column:
    checks = [] if column.minimum is None else [pa.Check.ge(column.minimum)]
    if column.type == ITEMS:
        checks.append(pa.Check(_holds_items, name="is_item_map"))
    return pa.Column(_TYPES[column.type], checks, nullable=not column.required, description=column.doc)


def _holds_items(data: pa.PolarsData) -> bool:
    """pandera has no type for polars' maps."""
    return bool(data.lazyframe.collect_schema()[data.key] == pl.Map(pl.String, pl.Int64))
