"""From a path to a run's files and the dialect that reads them."""

import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from enderproof.analysis.dialects.context import in_context
from enderproof.analysis.dialects.dialect import Dialect, builtin, load_dialect
from enderproof.analysis.dialects.fields import lookup, parse_path, write_path
from enderproof.analysis.dialects.peek import first_records, peek
from enderproof.analysis.errors import AssumptionWarning, BadDialect, NoRun
from enderproof.analysis.files import StrPath, inside
from enderproof.analysis.store.sources import entries

DETECTED = ("astra-jev", "enderproof", "team", "team-records", "voyager", "mindcraft")
MOST_FILES = 20_000
_JOURNAL = re.compile(r"\.(jsonl|ndjson)(\.\d+)?(\.gz)?$", re.I)
_DOCUMENT = re.compile(r"\.(json|log|txt)(\.\d+)?(\.gz)?$|_\d{8}_\d{6}$", re.I)
_LOG = re.compile(r"(\.log|log\.txt)(\.gz)?$", re.I)
_NEVER = {"run-config.json", "license.txt", "package.json", "package-lock.json", "manifest.json"}
_LOOKS = 2000


class Located(NamedTuple):
    name: str
    folder: Path
    journals: list[Path]
    logs: list[Path]
    dialect: Dialect


def locate(path: Path, choice: StrPath | Dialect | None = None) -> Located:
    if known := known_dialect(path, None if choice is None else load_dialect(choice)):
        return known
    from enderproof.analysis.dialects.drafting.draft import draft

    name, folder = place(path)
    drafted = draft(folder, journal_files(path))
    if drafted.doubt:
        raise BadDialect(
            f"{drafted.doubt} Run `enderproof dialect {path}`, edit it, and pass it with --dialect."
        )
    warnings.warn(drafted.notice, AssumptionWarning, 3)
    return Located(name, folder, drafted.journals, [], drafted.dialect)


def known_dialect(path: Path, dialect: Dialect | None = None) -> Located | None:
    """The run under the given dialect, or under the first built-in one that fits."""
    name, folder = place(path)
    for candidate in [dialect] if dialect else map(builtin, DETECTED):
        journals = [folder / path.name] if path.is_file() else _matching(folder, candidate.files)
        if journals and not _is_log(journals[0]) and (dialect or _fits(candidate, journals)):
            _refuse_several(path, folder, journals)
            return _located(path, journals, candidate)
    journals = journal_files(path)
    if all(map(_is_log, journals)):
        return Located(name, folder, [], journals, dialect or builtin("server-log"))
    dialect = dialect or next((known for known in map(builtin, DETECTED) if _fits(known, journals)), None)
    return _located(path, journals, dialect) if dialect else None


def _located(path: Path, journals: list[Path], dialect: Dialect) -> Located:
    name, folder = place(path)
    logs = [] if path.is_file() else _matching(folder, dialect.logs)
    if dialect.path:
        _warn_of_absent_fields(dialect, journals)
    return Located(name, folder, journals, logs, in_context(dialect, folder, journals, logs))


def _warn_of_absent_fields(dialect: Dialect, journals: list[Path]) -> None:
    """A misspelt path would otherwise read as something that the journal does not log."""
    peeked = list(first_records(journals, _LOOKS))
    records = (
        [entry for one in peeked for entry in entries(one, dialect.records)] if dialect.records else peeked
    )
    general = (item for rule in dialect.rules if not (rule.on or rule.where) for item in rule.fields.items())
    for name, field in (*dialect.head.items(), *general):
        if records and field.plain and all(lookup(record, field.plain) is None for record in records):
            message = (
                f"The dialect reads {name} from {write_path(field.plain)}, which the first records lack."
            )
            warnings.warn(f"{message} Check its spelling.", AssumptionWarning, 2)


def place(path: Path) -> tuple[str, Path]:
    """The run's name and folder. A journal stands for its folder if it has the usual name."""
    if not path.is_dir() and not path.is_file():
        raise NoRun(f"No run at {path}. Name a run folder or a journal file.")
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps the name that the user gave it)
    if path.is_dir():
        return whole.name, whole
    stem = re.sub(r"(\.(jsonl?|ndjson|log|txt|gz))+$", "", whole.name, flags=re.I)
    return whole.parent.name if stem == "events" else stem or whole.name, whole.parent


def journal_files(path: Path) -> list[Path]:
    """Whatever may be a journal: the JSONL files, or failing those the JSON documents and logs."""
    _, folder = place(path)
    if path.is_file():
        return [folder / path.name]
    found: list[Path] = []
    for root, folders, names in os.walk(folder):
        depth = len(Path(root).relative_to(folder).parts)
        folders[:] = [
            name for name in folders if depth < 3 and not re.match(r"\.|__|node_modules|source$", name)
        ]
        found += (Path(root, name) for name in names if name.lower() not in _NEVER)
        if len(found) > MOST_FILES:
            raise NoRun(f"{path} holds over {MOST_FILES} files. Name one run's folder or journal.")
    journals = _usable(folder, (file for file in found if _JOURNAL.search(file.name)))
    _refuse_several(path, folder, journals)
    if not journals and not (folder / "run-config.json").exists():
        documents = _usable(folder, (file for file in found if _DOCUMENT.search(file.name)))
        logs = list(filter(_is_log, documents))
        served = (folder / "server.properties").exists()
        others = [] if served else [file for file in documents if file not in logs and next(peek(file), None)]
        journals = others or logs
    if not journals:
        raise NoRun(f"No journal in {path}. Name a folder that holds events.jsonl, or a journal file.")
    return journals


def _refuse_several(path: Path, folder: Path, journals: list[Path]) -> None:
    runs = sorted(
        place
        for place in {file.parent for file in journals} - {folder}
        if (place / "run-config.json").exists()
    )
    if runs:
        raise NoRun(
            f"{path} is not a run but holds some. Name each, such as {path / runs[0].relative_to(folder)}."
        )


def _matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return _usable(
        folder, (file for pattern in patterns for end in ("", ".gz") for file in folder.glob(pattern + end))
    )


def _usable(folder: Path, files: Iterable[Path]) -> list[Path]:
    """In natural order, and without the compressed copy of a file that is there."""
    kept = {inside(folder, file) for file in files if file.is_file() and not file.name.startswith(".")}
    single = (file for file in kept if not (file.suffix == ".gz" and file.with_suffix("") in kept))
    return sorted(single, key=lambda file: [part.zfill(20) for part in re.split(r"(\d+)", file.as_posix())])


def _is_log(path: Path) -> bool:
    return bool(_LOG.search(path.name)) and not isinstance(next(peek(path), None), dict)


def _fits(dialect: Dialect, journals: list[Path]) -> bool:
    signs = [
        [(parse_path(key), re.compile(value, re.S)) for key, value in sign.items()] for sign in dialect.detect
    ]
    records = first_records(journals, _LOOKS)
    return any(all(_shows(record, *part) for part in sign) for record in records for sign in signs)


def _shows(record: Any, path: tuple[str | int, ...], pattern: re.Pattern[str]) -> bool:
    value = lookup(record, path)
    return value is not None and bool(
        pattern.fullmatch("{}" if isinstance(value, dict | list) else str(value))
    )
