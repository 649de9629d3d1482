"""One value of a dialect: where it stands in a record, and the SQL that reads it."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import duckdb

from enderproof.analysis.errors import BadDialect
from enderproof.analysis.store.queries import literal

FieldPath = tuple[str | int, ...]
"""Keys and list positions from the record down. The empty path is the record itself."""

EACH = "[*]"
"""In the path of a document's records: every entry of a list, or every value of an object."""

_PART = re.compile(r'\[(-?\d+|\*)\]|\.?"([^"\\]*)"|\.?([^.\["\\]+)')
_SLOT = re.compile(r"\$\{([^}]*)\}")
_FORMS = (
    'Write a path such as "a.b[0]", a list of paths, { value = ... }, { sql = "..." }, '
    "or { field = ... } with `times`, `match` or `one_of`."
)


class Field(NamedTuple):
    """SQL in pieces, with the paths between them."""

    pieces: tuple[str | FieldPath, ...]

    @property
    def paths(self) -> list[FieldPath]:
        return [piece for piece in self.pieces if isinstance(piece, tuple)]

    @property
    def plain(self) -> FieldPath | None:
        """The path, if the field is nothing more."""
        return self.paths[0] if len(self.pieces) == 1 and self.paths else None

    def sql(self, read: Callable[[FieldPath], str]) -> str:
        return "".join(read(piece) if isinstance(piece, tuple) else piece for piece in self.pieces)


def parse_path(text: str) -> FieldPath:
    parts = list(_PART.finditer(text))
    if "".join(part[0] for part in parts) != text:
        raise BadDialect(f"{text!r} is not a path. {_FORMS}")
    return tuple(
        EACH if part[1] == "*" else int(part[1]) if part[1] else part[3] or part[2] for part in parts
    )


def write_path(path: FieldPath) -> str:
    keys = (
        f"[{part}]"
        if isinstance(part, int)
        else EACH
        if part == EACH
        else f".{part}"
        if re.fullmatch(r"[\w@-]+", part)
        else f'."{part}"'
        for part in path
    )
    return "".join(keys).removeprefix(".")


def json_path(path: FieldPath) -> str:
    parts = (f'."{part}"' if isinstance(part, str) else f"[{'#' * (part < 0)}{part}]" for part in path)
    return "$" + "".join(parts)


def lookup(record: Any, path: FieldPath) -> Any:
    for depth, part in enumerate(path, 1):
        if part == EACH and isinstance(record, dict | list):
            each = record.values() if isinstance(record, dict) else record
            found = [lookup(inner, path[depth:]) for inner in each]
            return [
                entry
                for one in found
                if one is not None
                for entry in (one if isinstance(one, list) else [one])
            ]
        try:
            record = None if isinstance(record, str) else record[part]
        except (LookupError, TypeError):
            return None
    return record


def parse_field(spec: Any) -> Field:
    match spec:
        case str():
            return Field((parse_path(spec),))
        case [first, *others]:
            pieces: list[str | FieldPath] = ["coalesce((", *parse_field(first).pieces]
            for other in others:
                pieces += [")::VARCHAR, (", *parse_field(other).pieces]
            return Field((*pieces, ")::VARCHAR)"))
        case {"value": str() | bool() | int() | float() as value} if len(spec) == 1:
            return Field((literal(value),))
        case {"sql": str(text)} if len(spec) == 1:
            return parse_sql(text)
        case {"field": inner, "times": int() | float() as factor} if len(spec) == 2:
            return Field(("(try_cast(", *parse_field(inner).pieces, f" AS DOUBLE) * {literal(factor)})"))
        case {"field": inner, "match": str(pattern)} if len(spec) == 2:
            tail = f", {literal(pattern)}, 1), '')"
            return Field(("nullif(regexp_extract(", *parse_field(inner).pieces, tail))
        case {"field": inner, "one_of": [*values]} if len(spec) == 2 and values:
            listed = ", ".join(literal(str(value).lower()) for value in values)
            return Field(("(lower(", *parse_field(inner).pieces, f") IN ({listed}))"))
    raise BadDialect(f"{spec!r} is not a field. {_FORMS}")


def parse_sql(text: str) -> Field:
    """One SQL expression, in which `${a.b}` is that field as text."""
    parts = _SLOT.split(text)
    return Field(("(", *(parse_path(part) if i % 2 else part for i, part in enumerate(parts)), "\n)"))


def check_expression(field: Field) -> None:
    """Refuses SQL that is more than one expression over its own record."""
    text = field.sql(lambda _: "field")
    raw = text.encode()
    depth = 0
    for start, kind in duckdb.tokenize(text):
        word = re.match(rb"\w+|.", raw[start:], re.S)
        if not word or kind == duckdb.token_type.string_const:
            continue
        depth += (word[0] == b"(") - (word[0] == b")")
        if depth < 0 or word[0].lower() in (b";", b"select", b"from", b"with", b"values", b"table", b"pivot"):
            raise BadDialect("SQL in a dialect is one expression over the record's fields, with no subquery.")
    try:
        duckdb.SQLExpression(text)
    except duckdb.Error as error:
        raise BadDialect(f"{str(error).splitlines()[0]}. Mend the SQL.") from error
