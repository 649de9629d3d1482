"""Several log files as one dated sequence."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from enderproof.analysis.errors import UserError
from enderproof.analysis.serverlog.lines import DAY, read_log, timed_lines
from enderproof.analysis.serverlog.messages import Message

NO_DATE = datetime(1970, 1, 1)
"""The day given to a log when no file name holds one."""

_NAMED = re.compile(r"((?:19|20)\d\d-\d\d-\d\d)(?:-(\d{1,6})(?!\d))?")


class Entry(NamedTuple):
    path: Path
    line: int
    time: datetime
    """On the server's own clock, whose zone the log does not name."""
    dated: bool
    """Whether the file's name gave the day. Otherwise it is the earliest that the file can have."""
    message: Message


def is_log(path: Path) -> bool:
    return path.name.lower().endswith((".log", ".log.gz", "server-log.txt"))


def log_files(folder: Path) -> list[Path]:
    """The server logs in a folder, oldest first. Forge's debug logs repeat them."""
    found = filter(is_log, folder.iterdir())
    return in_order(path for path in found if path.is_file() and not path.name.startswith(("debug", ".")))


def named_day(path: Path) -> tuple[datetime, int] | None:
    """The day and number in a name such as `2026-02-12-1.log.gz`."""
    match = _NAMED.search(path.name)
    try:
        return (datetime.fromisoformat(match[1]), int(match[2] or 0)) if match else None
    except ValueError:
        return None


def in_order(paths: Iterable[Path]) -> list[Path]:
    """Oldest first, and a log that stands beside its own compressed copy once."""
    once = {path.with_name(path.name.removesuffix(".gz")): path for path in sorted(paths, reverse=True)}
    return sorted(
        once.values(), key=lambda path: (named_day(path) or (datetime.max, path.name == "latest.log"), path)
    )


def entries(paths: Iterable[Path], damage: list[UserError] | None = None) -> Iterator[Entry]:
    """A file that cannot be read raises, unless `damage` is there to collect its error."""
    players: set[str] = set()
    last = NO_DATE
    for path in in_order(paths):
        named = named_day(path)
        day = named[0] if named else None
        try:
            content = read_log(path)
        except UserError as error:
            if damage is None:
                raise
            damage.append(error)
            continue
        for number, seconds, message in timed_lines(content, players):
            if day is None:
                day = datetime(last.year, last.month, last.day)
                day += timedelta(0, DAY if day + timedelta(0, seconds) < last else 0)
            last = day + timedelta(0, seconds)
            yield Entry(path, number, last, named is not None, message)


def records(paths: list[Path]) -> Iterator[tuple[Path, int, dict[str, Any]]]:
    """The file, line and JSON-ready record of every line that has a time, oldest first."""
    for entry in entries(paths):
        record = {"time": entry.time.isoformat(), "dated": entry.dated, **entry.message.to_dict()}
        yield entry.path, entry.line, record
