"""A sample of an unknown journal's records, indexed by field."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from enderproof.analysis.dialects.fields import EACH, FieldPath, lookup, write_path
from enderproof.analysis.dialects.peek import parsed, peek
from enderproof.analysis.store.database import Database
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.sources import LINE_LIMIT, entries, read_document

Fits = Callable[[Any], Any]

SAMPLE, MOST_FILES, MOST_KEYS, DEPTH = 3000, 60, 80, 4
_SAFE_KEY = re.compile(r"[\w@$ .:-]{1,60}")
_ARGUMENTS = re.compile(r"(args|arguments|input|params|parameters|target|goal|destination|request|with)")
_NUMERAL = re.compile(r"-?(0|[1-9][0-9]{0,19})(\.[0-9]{1,20})?")
_EARLIER = re.compile(r"before|prev|previous|pre|old")


class Survey:
    def __init__(self, journals: list[Path]) -> None:
        self.records: list[tuple[Path, Any]] = []
        self.within: str | None = None
        """Where the records stand in a JSON document that is an object."""
        files = journals[:: -(-len(journals) // MOST_FILES)]
        self._alone = len(files) == 1
        for file in files:
            self.records += ((file, record) for record in self._sample(file, max(SAMPLE // len(files), 300)))
        self.in_order = len(self.records)
        """Records past this index are rare shapes from anywhere in the journal."""
        for file in files:
            if read_document(file) is None and file.stat().st_size > 2**16:
                self.records += ((file, record) for record in _rare_shapes(file))
        self.fields: dict[FieldPath, dict[int, Any]] = defaultdict(dict)
        for index, (_, record) in enumerate(self.records):
            for path, value in _flatten(_unquoted(record, DEPTH + 1), ()):
                self.fields[path][index] = value
        self._spellings = {path: _spellings(path) for path in self.fields}

    def values(self, path: FieldPath) -> list[Any]:
        return list(self.fields[path].values())

    def series(self, path: FieldPath) -> list[Any]:
        """The values in the order they were written."""
        return [value for index, value in self.fields[path].items() if index < self.in_order]

    def find(
        self,
        names: str,
        fits: Fits,
        *,
        skip: Collection[FieldPath | None] = (),
        among: Collection[int] | None = None,
    ) -> FieldPath | None:
        """The best field with one of these names, which are patterns with the likeliest first."""
        ranked, patterns, skipped = [], [re.compile(name) for name in names.split()], set(skip)
        for path, spellings in self._spellings.items():
            ranks = (rank for rank, name in enumerate(patterns) if any(map(name.fullmatch, spellings)))
            if path in skipped or (rank := next(ranks, None)) is None:
                continue
            values = [value for index, value in self.fields[path].items() if among is None or index in among]
            if values and sum(map(bool, map(fits, values))) >= 0.5 * len(values):
                listed = any(isinstance(part, int) for part in path[1:])
                earlier = any(_EARLIER.fullmatch(word(part)) for part in path)
                ranked.append((listed, earlier, rank, -len(values), len(path), write_path(path), path))
        return min(ranked)[-1] if ranked else None

    def _sample(self, file: Path, size: int) -> Iterator[Any]:
        document = read_document(file)
        if not isinstance(document, dict):
            return islice(peek(file), size)
        count, within = max(
            ((count, write_path(path)) for count, path in _lists(document, ())), default=(0, "")
        )
        a_record = not self._alone and any(re.search("time|^ts?$", word(key)) for key in document)
        if count and (not a_record or count > 9):
            self.within = self.within or within
        return islice(entries(document, self.within), size)


def _lists(value: Any, path: FieldPath) -> Iterator[tuple[int, FieldPath]]:
    """Where a document may keep its records, and how many each place holds."""
    if len(path) > DEPTH or not value or not isinstance(value, dict | list):
        return
    inner = list(value.values()) if isinstance(value, dict) else value
    numbered = isinstance(value, list) or all(re.search(r"\d", key) for key in value)
    if numbered and isinstance(inner[0], dict):
        yield len(inner), path if isinstance(value, list) else (*path, EACH)
        # Episodes, each with its steps.
        for key in ("steps", "events", "history", "log", "trajectory", "records", "turns"):
            if isinstance(inner[0].get(key), list):
                yield len(lookup(value, (EACH, key))), (*path, EACH, key)
    elif isinstance(value, dict):
        for key in filter(_SAFE_KEY.fullmatch, islice(value, MOST_KEYS)):
            yield from _lists(value[key], (*path, key))


def _spellings(path: FieldPath) -> tuple[str, ...]:
    """A field's name alone and behind its parents'. An action's arguments are never the actor's state."""
    if "token" not in word(path[-1]) and any(_ARGUMENTS.fullmatch(word(part)) for part in path[:-1]):
        return ()
    keys = [word(part) for part in path[-3:] if isinstance(part, str)]
    return word(path[-1]), ".".join(keys), ".".join(keys[-2:])


def slot(path: FieldPath) -> str:
    """The field in a dialect's SQL."""
    return f"${{{write_path(path)}}}"


def words(name: str | int) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


def word(key: str | int) -> str:
    return re.sub(r"[^a-z0-9]", "", str(key).lower())


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e20


def is_text(value: Any) -> bool:
    return isinstance(value, str)


def is_any(value: Any) -> bool:
    return True


def _unquoted(value: Any, depth: int) -> Any:
    """The store reads a number in quotes as that number, so the survey does too."""
    if isinstance(value, str):
        return json.loads(value) if _NUMERAL.fullmatch(value) else value
    if depth and isinstance(value, dict):
        return {key: _unquoted(inner, depth - 1) for key, inner in islice(value.items(), MOST_KEYS)}
    return (
        [_unquoted(inner, depth - 1) for inner in value[:8]] if depth and isinstance(value, list) else value
    )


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
