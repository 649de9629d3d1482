"""How a dialect's fields are packed into the `scan` table, which has one narrow row for each line.

Every line is parsed once for its time, type and actor, and for the fields of `frequent` rules, which go
into typed slots that all types share. Only the other types are parsed again, into a list of texts.
A column costs time even where it is null, so the first text slot is the `note` that holds the type of
an unknown record and the start of a rejected line.
"""

import json
from typing import Any

from enderproof.analysis.dialects.dialect import MICROSECONDS, Dialect, Rule
from enderproof.analysis.dialects.fields import FieldPath, json_path
from enderproof.analysis.store.queries import literal
from enderproof.analysis.store.tables import TARGETS

# A line's `shape` is its place in `Layout.types`, from 1, or one of these.
OTHER, BLANK, NOT_JSON, NOT_RECORD, NO_TIME, DUPLICATE, TOO_DEEP = 0, -1, -2, -3, -4, -5, -6
DEPTH_LIMIT = 10_000
RECORD: FieldPath = ()


class Layout:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        frequent_first = sorted(dialect.rules, key=lambda rule: not rule.frequent)
        self.types = list(dict.fromkeys(name for rule in frequent_first for name in rule.on))
        self._structure: dict[str, Any] = {}
        self._lists: dict[int, list[FieldPath]] = {}
        self._slots: dict[str, dict[int, list[FieldPath]]] = {"DOUBLE": {}, "VARCHAR": {}}
        for rule in dialect.rules:
            for path, kind in _needs(rule):
                for shape in self.shapes(rule):
                    paths = (self._slots[kind] if rule.frequent else self._lists).setdefault(shape, [])
                    if path not in paths:
                        paths.append(path)

    def shapes(self, rule: Rule) -> list[int]:
        return [self.types.index(name) + 1 for name in rule.on] or list(range(len(self.types) + 1))

    def shapes_with_texts(self) -> list[int]:
        return sorted(self._lists)

    def read(self, rule: Rule, shapes: list[int], path: FieldPath) -> str:
        """SQL for one of a rule's paths, over `scan` rows of these shapes."""
        kind = dict(_needs(rule))[path]
        choices = {
            shape: _slot(kind, self._slots[kind][shape].index(path))
            if rule.frequent
            else f"texts[{self._lists[shape].index(path) + 1}]"
            for shape in shapes
        }
        return choices[shapes[0]] if len(set(choices.values())) == 1 else _by_shape(choices)

    def head(self, path: FieldPath, kind: str = "VARCHAR") -> str:
        """SQL for a path during the scan, out of the first parse where a struct can hold it."""
        level = self._structure
        for depth, key in enumerate(path, 1):
            clash = any(other != key and other.lower() == str(key).lower() for other in level)
            if not isinstance(key, str) or not key or clash:
                break
            level = level.setdefault(key, kind if depth == len(path) else {})
            if depth == len(path) and level == kind:
                return "parsed" + "".join(f"[{literal(key)}]" for key in path)
            if not isinstance(level, dict):
                break
        return f"try_cast(try(json_extract_string(text, {literal(json_path(path))})) AS {kind})"

    def structure(self) -> str:
        """For `json_transform`, once every `head` has been asked for."""
        return json.dumps(_pruned(self._structure) or {"type": "VARCHAR"})

    def packed(self) -> dict[str, str]:
        """The columns of `scan` that hold the rules' fields."""
        columns = {}
        for kind, slots in self._slots.items():
            for slot in range(max(map(len, slots.values()), default=0)):
                reads = {
                    shape: self.head(paths[slot], kind) for shape, paths in slots.items() if paths[slot:]
                }
                columns[_slot(kind, slot)] = _by_shape(reads)
        lists = {
            shape: f"json_extract_string(text, {literal([json_path(path) for path in paths])})"
            for shape, paths in self._lists.items()
        }
        if lists:
            bare = literal([shape for shape in range(len(self.types) + 1) if shape not in lists][:3] or [-1])
            columns["texts"] = f"CASE WHEN shape NOT IN ({bare[1:-1]}) THEN {_by_shape(lists)} END"
        return columns

    def microseconds(self, text: str) -> str:
        """SQL that turns a time field into microseconds."""
        dialect = self.dialect
        if dialect.time_format:
            return f"epoch_us(try_strptime({text}, {literal(dialect.time_format)}))"
        if dialect.time_unit == "iso":
            return f"as_iso({text})"
        if dialect.time_unit == "auto":
            return f"as_time({text})"
        number = f"try_cast({text} AS DOUBLE)"
        return f"coalesce(try_cast({number} * {MICROSECONDS[dialect.time_unit]} AS BIGINT), as_iso({text}))"


def _needs(rule: Rule) -> list[tuple[FieldPath, str]]:
    numbers = {column.name for column in TARGETS[rule.table].own if column.type == "DOUBLE"}
    needs = [
        (path, "DOUBLE" if rule.frequent and name in numbers else "VARCHAR")
        for name, field in rule.fields.items()
        for path in field.paths
    ]
    extra = [*(rule.where.paths if rule.where else []), *([RECORD] if rule.table == "marks" else [])]
    return needs + [(path, "VARCHAR") for path in extra]


def _slot(kind: str, index: int) -> str:
    return "note" if (kind, index) == ("VARCHAR", 0) else f"{kind}_{index}"


def _by_shape(choices: dict[int, str]) -> str:
    branches = (f"WHEN {shape} THEN {choices[shape]}" for shape in sorted(choices))
    return f"CASE shape {' '.join(branches)} END"


def _pruned(level: dict[str, Any]) -> dict[str, Any]:
    pruned = {key: _pruned(value) if isinstance(value, dict) else value for key, value in level.items()}
    return {key: value for key, value in pruned.items() if value}
