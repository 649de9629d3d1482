"""One DuckDB database in bounded memory, shut off from the machine."""

import os
import shutil
import tempfile
import threading
import weakref
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb

from enderproof.analysis.campaign.fanout import cores
from enderproof.analysis.errors import BadQuery, OverLimit, UserError
from enderproof.analysis.store.queries import literal, query
from enderproof.analysis.text import distinct

if TYPE_CHECKING:
    import polars as pl
    from numpy.typing import NDArray

QUERY_LIMIT_S = 60.0
MOST_THREADS = 8
MOST_MEGABYTES = 4000
_MEGABYTES_A_CORE = 220
_WILL_SPILL = 1.4
"""Times the memory budget. Tables are smaller than their journal, and a little spilling is cheap."""

T = TypeVar("T")


class _Second:
    def __init__(self, cursor: duckdb.DuckDBPyConnection) -> None:
        self.cursor = cursor
        self.thread: threading.Thread | None = None
        self.closing = False

    def work(self, jobs: Iterable[Callable[[], object]]) -> None:
        for job in takewhile(lambda _: not self.closing, jobs):
            with suppress(Exception):
                job()

    def close(self) -> None:
        self.closing = True
        if self.thread and self.thread is not threading.current_thread():
            self.cursor.interrupt()
            self.thread.join()
        self.cursor.close()


class Database:
    """Past its memory limit it spills to `scratch`, a temporary folder that goes when it closes."""

    def __init__(self, table_bytes: int = 0) -> None:
        """Tables too large for memory go into a file, which is written once. Spilling would be slower."""
        self.scratch = Path(tempfile.mkdtemp(prefix="enderproof-"))
        threads = _threads()
        fixed = os.environ.get("ENDERPROOF_MEMORY")
        self._megabytes = 0 if fixed else _MEGABYTES_A_CORE * max(threads, 2)
        config: dict[str, Any] = {
            "threads": threads,
            "memory_limit": fixed or f"{self._megabytes}MB",
            "temp_directory": str(self.scratch / "spill"),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "enable_external_file_cache": False,
            # A checkpoint compresses every table, even in memory.
            "checkpoint_threshold": "1000TB",
        }
        try:
            self._main = duckdb.connect(config=config)
        except duckdb.Error as error:
            self.scratch.rmdir()
            raise UserError(f"DuckDB cannot start: {error}. Set ENDERPROOF_MEMORY like 2GB.") from error
        limit = self._main.execute("SELECT parse_formatted_bytes(current_setting('memory_limit'))")
        budget: int = limit.fetchall()[0][0]
        self.bytes_a_thread = budget // threads
        on_disk = table_bytes > _WILL_SPILL * budget
        self._can_narrow = on_disk and not fixed
        if on_disk:
            file = literal(self.scratch / "tables.db")
            self._main.execute(query(__file__, "sql/on_disk").format(file=file))
        self._second = _Second(self._main.cursor()) if threads > 1 else None
        self._locks: dict[object, threading.RLock] = {}
        self.close = weakref.finalize(self, _close, self._main, self._second, self.scratch)
        self.connection.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'")
        # In Jupyter without ipywidgets there is no bar, and DuckDB refuses even to switch it off.
        with suppress(duckdb.InvalidInputException):
            self.connection.execute("SET enable_progress_bar = false")

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """The calling thread's."""
        second = self._second
        return second.cursor if second and second.thread is threading.current_thread() else self._main

    def lock(self, key: object) -> threading.RLock:
        """Held while the thing named is being made, so that two threads make it once."""
        return self._locks.setdefault(key, threading.RLock())

    def meanwhile(self, jobs: Iterable[Callable[[], object]]) -> None:
        """Does work that will be asked for soon on a second thread, since a small table keeps one core busy.

        Only the first call counts. An error is dropped here, and raised to whoever asks for that work.
        """
        second = self._second
        if second and not second.thread:
            second.thread = threading.Thread(target=second.work, args=[jobs], name="enderproof-meanwhile")
            second.thread.start()

    def shut_off(self, readable: Sequence[str] = ()) -> None:
        """From here on no query reaches a file other than these and the scratch folder."""
        self.connection.execute(
            f"SET allowed_paths = {literal(list(readable))};"
            f"SET allowed_directories = {literal([self.scratch])};"
            "SET allowed_configs = ['memory_limit'];"
            "SET enable_external_access = false; SET lock_configuration = true"
        )

    def widen(self) -> bool:
        """Doubles the memory, if the user has not fixed it and it is still under the ceiling."""
        if not self._megabytes or 2 * self._megabytes > MOST_MEGABYTES:
            return False
        self._allow(2 * self._megabytes)
        return True

    def _allow(self, megabytes: int) -> None:
        self.connection.execute(f"SET memory_limit = '{megabytes}MB'")
        self._megabytes = megabytes

    def fetch(self, work: Callable[[], T]) -> T:
        """Some queries cannot spill. Such a query is tried again with more memory."""
        while True:
            try:
                return work()
            except duckdb.OutOfMemoryException as error:
                if not self.widen():
                    raise OverLimit(
                        "A query ran out of memory or temporary disk. Set ENDERPROOF_MEMORY or TMPDIR."
                    ) from error
            except duckdb.Error as error:
                if "Could not write file" not in str(error):
                    raise
                raise OverLimit(
                    f"The temporary folder {self.scratch.parent} is full. Free some space, or set TMPDIR."
                ) from error

    def execute(self, sql: str, **params: Any) -> duckdb.DuckDBPyConnection:
        return self.fetch(lambda: self.connection.execute(sql, params or None))

    def arrays(self, sql: str, **params: Any) -> "dict[str, NDArray[Any]]":
        if self._can_narrow:
            # Tables in a file need little memory once they are written, which leaves room for arrays.
            self._can_narrow = False
            with suppress(duckdb.OutOfMemoryException):
                self._allow(self._megabytes * 2 // 5)
        arrays: Any = self.fetch(lambda: self.connection.execute(sql, params or None).fetchnumpy())
        return dict(arrays)

    def rows(self, sql: str, **params: Any) -> list[Any]:
        def work() -> list[Any]:
            result = self.connection.execute(sql, params or None)
            row = _row_type(tuple(column[0] for column in result.description))
            return list(map(row._make, result.fetchall()))

        return self.fetch(work)

    def stream(self, sql: str, **params: Any) -> Iterator[Any]:
        """As `rows`, a few at a time, on a cursor of its own."""
        with self.connection.cursor() as cursor:
            result = cursor.execute(sql, params or None)
            row = _row_type(tuple(column[0] for column in result.description))
            while batch := result.fetchmany(2048):
                yield from map(row._make, batch)

    def value(self, sql: str, **params: Any) -> Any:
        rows = self.rows(sql, **params)
        return rows[0][0] if rows else None

    def frame(self, sql: str, **params: Any) -> "pl.DataFrame":
        import polars as pl

        return self.fetch(lambda: pl.DataFrame(_named_apart(self.connection.sql(sql, params=params or None))))

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Interrupts whatever is still running after `seconds`."""
        connection, expired = self.connection, threading.Event()

        def interrupt() -> None:
            expired.set()
            connection.interrupt()

        timer = threading.Timer(seconds, interrupt)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if expired.is_set():
                raise BadQuery(f"The query ran past its limit of {seconds:.0f} s. Make it cheaper.") from None

    @contextmanager
    def untrusted(self, sql: str, seconds: float | None = None) -> Iterator[None]:
        """Guards the running of a user's query: one SELECT, within the time limit."""
        try:
            statements = self.connection.extract_statements(sql)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise BadQuery("The tables are read-only. Write exactly one SELECT.")
            with self.deadline(seconds or QUERY_LIMIT_S):
                yield
        except duckdb.PermissionException as error:
            raise BadQuery("A query cannot reach files or the network. Use the run's tables.") from error
        except duckdb.Error as error:
            raise BadQuery(f"The query failed. {error}".split("\n\nLINE")[0]) from error


def _threads() -> int:
    """The cores that this process may use, or its share of them when runs are spread over workers."""
    share = os.environ.get("ENDERPROOF_THREADS", "")
    return min(max(int(share), 1) if share.isdecimal() else cores(), MOST_THREADS)


def _named_apart(relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    names = distinct(relation.columns)
    if names == relation.columns:
        return relation
    quoted = (name.replace('"', '""') for name in names)
    return relation.project(", ".join(f'#{place} AS "{name}"' for place, name in enumerate(quoted, 1)))


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names, rename=True)


def _close(connection: duckdb.DuckDBPyConnection, second: _Second | None, scratch: Path) -> None:
    if second:
        second.close()
    connection.close()
    shutil.rmtree(scratch, ignore_errors=True)
