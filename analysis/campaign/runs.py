"""Several runs behind one set of tables."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from enderproof.analysis.dialects.dialect import Dialect
from enderproof.analysis.dialects.locate import locate, place
from enderproof.analysis.errors import NoRun
from enderproof.analysis.files import StrPath
from enderproof.analysis.store.build import tables_in
from enderproof.analysis.store.database import Database
from enderproof.analysis.store.frames import Frames
from enderproof.analysis.store.queries import literal
from enderproof.analysis.store.run import Run, wants_data
from enderproof.analysis.text import distinct

if TYPE_CHECKING:
    import polars as pl

Paths = StrPath | Run | Iterable[StrPath | Run]


class Runs(Frames):
    """The `run` column tells them apart. Index by name or position for one `Run`."""

    def __init__(self, runs: Iterable[Run], tables: Sequence[str] | None = None) -> None:
        """With `tables`, only those are copied, and each run is let go before the next is read."""
        self.database = Database()
        self.database.shut_off()
        self._runs = list(runs) if tables is None else []
        self._copied: set[str] = set()
        self._copy(runs, tables or ())

    def __iter__(self) -> Iterator[Run]:
        return iter(self._runs)

    def __len__(self) -> int:
        return len(self._runs)

    def __getitem__(self, key: int | str) -> Run:
        return self._runs[key] if isinstance(key, int) else {run.name: run for run in self}[key]

    def __repr__(self) -> str:
        return f"<Runs {', '.join(run.name for run in self)}>"

    def _ready(self, sql: str) -> str:
        self._copy(self._runs, tables_in(sql))
        return sql

    def _copy(self, runs: Iterable[Run], tables: Sequence[str]) -> None:
        parts: dict[str, list[Path]] = {table: [] for table in tables if table not in self._copied}
        for index, run in enumerate(runs if parts else ()):
            for table, files in parts.items():
                files.append(self.database.scratch / f"{table}-{index}.parquet")
                run.to_parquet(table, files[-1])
        for table, files in parts.items():
            self.database.execute(f"CREATE VIEW {table} AS FROM read_parquet({literal(files)})")
            self._copied.add(table)


def open_runs(paths: Paths, dialect: StrPath | Dialect | None = None, origin: str | None = None) -> Runs:
    """Opens each path, or each run in a folder of runs such as `runs/`."""
    return Runs(_opened(paths, dialect, origin, data=True))


def queried(query: str, paths: Paths, dialect: StrPath | Dialect | None, origin: str | None) -> Run | Runs:
    """The runs with just what this query needs."""
    listed = run_paths(paths)
    opened = _opened(listed, dialect, origin, data=wants_data(query))
    if len(listed) == 1:
        return next(opened)
    return Runs(opened, tables_in(query))


def sql(
    query: str,
    runs: Paths,
    dialect: StrPath | Dialect | None = None,
    origin: str | None = None,
    seconds: float | None = None,
) -> "pl.DataFrame":
    """The rows of one SELECT over the tables of one run or many."""
    return queried(query, runs, dialect, origin).sql(query, seconds)


def run_paths(paths: Paths) -> list[Path | Run]:
    """The runs named, with a folder of runs standing for those in it."""
    listed: list[Path | Run] = []
    for path in [paths] if isinstance(paths, str | PathLike | Run) else paths:
        if isinstance(path, Run):
            listed.append(path)
        else:
            own = (Path(path) / "run-config.json").exists() or any(Path(path).glob("events.jsonl*"))
            inner = [] if own else sorted(config.parent for config in Path(path).glob("*/run-config.json"))
            listed += inner or [Path(path)]
    if not listed:
        raise NoRun("No run was named. Name a run folder or a journal file.")
    return listed


def distinct_names(runs: Sequence[Path | Run]) -> list[str]:
    """Each run's name, numbered where two share one."""
    return distinct(run.name if isinstance(run, Run) else place(run)[0] for run in runs)


def _opened(paths: Paths, dialect: StrPath | Dialect | None, origin: str | None, data: bool) -> Iterator[Run]:
    listed = run_paths(paths)
    for path, name in zip(listed, distinct_names(listed), strict=True):
        yield path if isinstance(path, Run) else Run(locate(path, dialect)._replace(name=name), origin, data)
