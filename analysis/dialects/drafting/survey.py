"""A sample of an unknown journal's records, indexed by field."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from enderproof.analysis.dialects.fields import FieldPath, write_path
from enderproof.analysis.dialects.peek import parsed, peek
from enderproof.analysis.store.database import Database
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.sources import LINE_LIMIT, entries, read_document

SAMPLE, MOST_FILES, MOST_KEYS, DEPTH = 3000, 60, 80, 4
_SAFE_KEY = re.compile(r"[\w@ .:-]{1,60}")
_ARGUMENTS = re.compile(r"(args|arguments|input|params|parameters|target|goal|destination|request)")


class Survey:
    def __init__(self, journals: list[Path]) -> None:
        self.records: list[tuple[Path, Any]] = []
        self.within: str | None = None
        """Where the records stand in a JSON document that is an object."""
        files = journals[:: -(-len(journals) // MOST_FILES)]
        for file in files:
            self.records += ((file, record) for record in self._sample(file, max(SAMPLE // len(files), 300)))
        self.in_order = len(self.records)
        """Records past this index are rare shapes from anywhere in the journal."""
        for file in files:
            if read_document(file) is None and file.stat().st_size > 2**16:
                self.records += ((file, record) for record in _rare_shapes(file))
        self.fields: dict[FieldPath, dict[int, Any]] = defaultdict(dict)
        for index, (_, record) in enumerate(self.records):
            for path, value in _flatten(record, ()):
                self.fields[path][index] = value

    def values(self, path: FieldPath) -> list[Any]:
        return list(self.fields[path].values())

    def series(self, path: FieldPath) -> list[Any]:
        """The values in the order they were written."""
        return [value for index, value in self.fields[path].items() if index < self.in_order]

    def find(
        self, names: str, fits: Callable[[Any], Any], *, skip: tuple[FieldPath | None, ...] = ()
    ) -> FieldPath | None:
        """The best field with one of these names, which are patterns with the likeliest first."""
        ranked = []
        for path in self.fields:
            if path in skip or any(
                _ARGUMENTS.fullmatch(word(part)) for part in path[:-1] if not _is_tokens(path)
            ):
                continue
            spellings = (word(path[-1]), ".".join(word(part) for part in path[-3:] if isinstance(part, str)))
            spellings += (".".join(spellings[1].split(".")[-2:]),)  # type: ignore[assignment]
            for rank, name in enumerate(names.split()):
                if any(re.fullmatch(name, spelling) for spelling in spellings):
                    values = self.values(path)
                    if sum(map(bool, map(fits, values))) >= 0.5 * len(values):
                        listed = any(isinstance(part, int) for part in path[1:])
                        ranked.append((listed, rank, -len(values), len(path), write_path(path), path))
                    break
        return min(ranked)[-1] if ranked else None

    def _sample(self, file: Path, size: int) -> Iterator[Any]:
        document = read_document(file)
        if not isinstance(document, dict):
            return islice(peek(file), size)
        lists = [
            (len(value), write_path(path))
            for path, value in _flatten(document, ())
            if isinstance(value, list) and value and isinstance(value[0], dict) and len(path) <= 2
        ]
        if lists and (
            self.within
            or not any(re.search("time|^ts?$", word(key)) for key in document)
            or max(lists)[0] > 9
        ):
            self.within = self.within or max(lists)[1]
        return islice(entries(document, self.within), size)


def word(key: str | int) -> str:
    return re.sub(r"[^a-z0-9]", "", str(key).lower())


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e20


def is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_tokens(path: FieldPath) -> bool:
    return "token" in word(path[-1])


def _flatten(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    if path and value is not None:
        yield path, value
    if len(path) < DEPTH and isinstance(value, dict):
        for key, inner in islice(value.items(), MOST_KEYS):
            if _SAFE_KEY.fullmatch(key):
                yield from _flatten(inner, (*path, key))
    elif len(path) < DEPTH and isinstance(value, list):
        for index, inner in enumerate(value[: 1 if path else 8]):
            yield from _flatten(inner, (*path, index))


def _rare_shapes(file: Path) -> list[Any]:
    """One record for each set of keys in the whole file, so that a key which first appears late is seen."""
    database = Database()
    try:
        pattern = re.sub(r"[*?\[]", r"[\g<0>]", str(file))
        rows = database.rows(query(__file__, "shapes"), path=pattern, longest=LINE_LIMIT)
    except duckdb.Error:
        rows = []
    finally:
        database.close()
    return list(parsed([row.text for row in rows]))
