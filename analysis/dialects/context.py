"""What a dialect's rules may know of the whole run, beside the record in hand."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from enderproof.analysis.dialects.dialect import Dialect
from enderproof.analysis.dialects.fields import Field, FieldPath
from enderproof.analysis.dialects.peek import first_records
from enderproof.analysis.files import inside
from enderproof.analysis.store.queries import literal
from enderproof.analysis.store.sources import read_document

_LOOKS = 5000


def in_context(dialect: Dialect, folder: Path, journals: list[Path], logs: list[Path]) -> Dialect:
    """The dialect with `${$files}`, `${$player}` and the documents of `[beside]` filled in."""
    sources: dict[FieldPath, Callable[[], str | None]] = {
        ("$files",): lambda: json.dumps([file.relative_to(folder).as_posix() for file in journals]),
        ("$player",): partial(_only_player, journals, logs),
        **{(f"${name}",): partial(_document, folder, pattern) for name, pattern in dialect.beside},
    }

    @cache
    def constant(path: FieldPath) -> str:
        text = sources[path]()
        return "NULL::VARCHAR" if text is None else literal(text)

    def filled(field: Field) -> Field:
        return Field(tuple(constant(p) if isinstance(p, tuple) and p in sources else p for p in field.pieces))

    rules = (
        rule._replace(
            fields={name: filled(field) for name, field in rule.fields.items()},
            where=rule.where and filled(rule.where),
        )
        for rule in dialect.rules
    )
    head = {name: filled(field) for name, field in dialect.head.items()}
    return dialect._replace(head=head, rules=tuple(rules))


def _document(folder: Path, pattern: str) -> str | None:
    path = min(filter(Path.is_file, folder.glob(pattern)), default=None)
    document = read_document(inside(folder, path)) if path else None
    return None if document is None else json.dumps(document)


def _only_player(journals: list[Path], logs: list[Path]) -> str | None:
    """A run with one bot need not name it, although the server does."""
    from enderproof.analysis.serverlog.messages import classify
    from enderproof.analysis.serverlog.records import records

    names = set()
    for record in first_records(journals, _LOOKS):
        if isinstance(record, dict) and record.get("type") in ("death", "advancement"):
            told = classify(str(record.get("message") or record.get("text") or "")).to_dict()
            names.add(str(record.get("player") or told.get("player") or ""))
    if not any(names):
        names = {record["player"] for _, _, record in records(logs) if record["type"] == "join"}
    return next(filter(None, names)) if len(names - {""}) == 1 else None
