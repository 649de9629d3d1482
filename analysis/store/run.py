"""An open run: its tables, its clock and its claims."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from enderproof.analysis.dialects.dialect import Dialect
from enderproof.analysis.dialects.locate import Located, locate
from enderproof.analysis.errors import BadDialect, UserError
from enderproof.analysis.files import StrPath
from enderproof.analysis.store.build import Builder, tables_in
from enderproof.analysis.store.claims import read_claims
from enderproof.analysis.store.clock import Clock
from enderproof.analysis.store.database import QUERY_LIMIT_S, Database
from enderproof.analysis.store.frames import Frames
from enderproof.analysis.store.layout import Layout
from enderproof.analysis.store.origin import set_origin
from enderproof.analysis.store.queries import literal, query
from enderproof.analysis.store.rules import Rules
from enderproof.analysis.store.scan import Scan
from enderproof.analysis.store.sessions import number_sessions
from enderproof.analysis.store.sources import chunks, prepare

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from enderproof.analysis.charts.gallery import Charts
    from enderproof.analysis.overview.findings import Findings
    from enderproof.analysis.overview.totals import Summary

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EVIDENCE = re.compile(
    r"(source|server)/.*|(run-config|victory|status|verification|(video-)?manifest|server-ops)\.json"
    r"|.*\.(started|finished)\.json|server-log\.txt|full-playthrough\.mp4"
)
_FILLS_EVERY_CORE = 8_000_000
"""With this many lines each query uses every core, and two at once would only need more memory."""
_SLOWEST_BYTES_PER_S = 10**6


class Run(Frames):
    """The journal is read once, here. Every later question is a query."""

    def __init__(self, located: Located, origin: str | None = None, data: bool = True) -> None:
        self.name, self.folder, self.dialect = located.name, located.folder, located.dialect
        self.journals = located.journals or located.logs
        self.claims = read_claims(self.folder, self.dialect)
        self.memory: dict[object, Any] = {}
        size = sum(path.stat().st_size for path in self.journals)
        self.database = database = Database(size * (1 + data))
        sources = prepare(self.folder, located.journals, located.logs, self.dialect, database.scratch)
        self._patience_s = (
            QUERY_LIMIT_S + sum(s.scanned.stat().st_size for s in sources) / _SLOWEST_BYTES_PER_S
        )
        database.execute(query(__file__, "sql/macros"))
        database.shut_off([str(source.scanned) for source in sources])
        with self._under_dialect():
            self._scan = scan = Scan(database, Layout(self.dialect), sources, data)
            rules = Rules(scan, self.name)
            if located.logs:
                from enderproof.analysis.store.logs import place_logs

                place_logs(rules)
            starts = rules.marks("start")
            openings = database.rows(f"SELECT id, actor FROM ({starts}) ORDER BY t, id") if starts else []
            clock = Clock(scan, {row.id for row in openings})
            if clock.deduplicated and starts:
                openings = database.rows(f"SELECT id, actor FROM ({starts}) ORDER BY t, id")
            rules.repaired = clock.repaired
            number_sessions(rules, clock, sorted(openings) if not clock.absolute else openings)
            scan.set_aside_rare()
            own = [group for group in scan.events if sources[group.source].kind != "log"] or scan.events
            stamps = [us for group in own if group.stamped for us in (group.first_us, group.last_us)] or [0]
            self.origin = set_origin(rules, min(stamps), origin) if clock.timed else "start"
        self.timed = clock.timed
        self.origin_wall = _EPOCH + timedelta(microseconds=rules.origin_us) if clock.absolute else None
        self.start_s = (min(stamps) - rules.origin_us) / 1e6 if clock.timed else None
        self.end_s = (max(stamps) - rules.origin_us) / 1e6 if clock.timed else None
        self.actors: list[str] = sorted({group.actor for group in scan.events} - {None})
        self._builder = Builder(rules, clock)

    def to_t(self, wall: datetime) -> float | None:
        """Run time for a wall time, which is in UTC unless it names a zone."""
        aware = wall if wall.tzinfo else wall.replace(tzinfo=UTC)
        return (aware - self.origin_wall).total_seconds() if self.origin_wall else None

    def to_wall(self, t: float) -> datetime | None:
        return self.origin_wall + timedelta(seconds=t) if self.origin_wall else None

    def rows(self, sql: str, **params: Any) -> list[Any]:
        """Named tuples. `$name` in the query takes the keyword of that name."""
        return self.database.rows(self._ready(sql), **params)

    def stream(self, sql: str, **params: Any) -> Iterator[Any]:
        return self.database.stream(self._ready(sql), **params)

    def one(self, sql: str, **params: Any) -> Any:
        return next(iter(self.rows(sql, **params)), None)

    def value(self, sql: str, **params: Any) -> Any:
        return self.database.value(self._ready(sql), **params)

    def arrays(self, sql: str, **params: Any) -> "dict[str, NDArray[Any]]":
        return self.database.arrays(self._ready(sql), **params)

    def derive(self, name: str, sql: str, **params: Any) -> None:
        """Stores a query's rows as a table for later queries, unless that table exists."""
        with self.database.lock(name):
            self.database.execute(f"CREATE TABLE IF NOT EXISTS {name} AS {self._ready(sql)}", **params)

    def meanwhile(self, *needs: "str | Callable[[Run], object]") -> None:
        """Starts on tables, by name, and on `cached` functions, which the caller will want in a moment."""
        if sum(group.lines for group in self._scan.groups) > _FILLS_EVERY_CORE:
            return
        jobs = [
            partial(self._ready, need) if isinstance(need, str) else partial(need, self) for need in needs
        ]
        self.database.meanwhile(jobs)

    def to_parquet(self, table: str, target: Path) -> None:
        """Streams one table into a Parquet file."""
        held = self.database.scratch / "table.parquet"
        self.database.execute(f"COPY ({self._ready(f'FROM {table}')}) TO {literal(held)} (FORMAT parquet)")
        shutil.move(held, target)

    def record(self, file: str, line: int) -> str:
        """The text of one line, or of one entry of a JSON document."""
        for source in self._scan.sources:
            if source.name == file and line > 0:
                for chunk in chunks(source.scanned if source.kind == "document" else source.path):
                    if line <= (count := chunk.count("\n")):
                        return next(islice(chunk.split("\n"), line - 1, None)).removesuffix("\r")
                    line -= count
        raise UserError(f"{self.name} has no such line in {file}. Take `file` and `line` from one row.")

    def protect(self, target: Path) -> None:
        """Refuses an output path that would overwrite this run's evidence."""
        if not target.is_file():
            return
        real, folder = target.resolve(), self.folder.resolve()
        beside = real.is_relative_to(folder) and _EVIDENCE.fullmatch(real.relative_to(folder).as_posix())
        if beside or any(real == source.path.resolve() for source in self._scan.sources):
            raise UserError(f"{target} is evidence of {self.name}. Choose another output path.")

    # The analyses build on the store, so they are imported only when they are asked for.

    def summary(self, prices: StrPath | None = None) -> "Summary":
        from enderproof.analysis.overview.totals import summary

        return summary(self, prices=prices)

    @property
    def findings(self) -> "Findings":
        from enderproof.analysis.overview.findings import findings

        return findings(self)

    @property
    def charts(self) -> "Charts":
        from enderproof.analysis.charts.gallery import Charts

        return Charts(self)

    def _repr_html_(self) -> str:
        from enderproof.analysis.reports.notebook import run_html

        return run_html(self)

    def close(self) -> None:
        """Frees the memory and the temporary folder now, rather than when the run is dropped."""
        self.database.close()

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Run {self.name}: {self.dialect.name}, {self.claims.provenance}>"

    def _ready(self, sql: str) -> str:
        with self._under_dialect():
            self._builder.provide(sql)
        return sql

    def _ready_for_user(self, sql: str) -> str:
        """A lean run reads the journal again if a user's query may want `events.data`."""
        if not self._scan.keep and wants_data(sql):
            self._scan.keep_records()
            self._builder.built.discard("events")
        return self._ready(sql)

    @contextmanager
    def _under_dialect(self) -> Iterator[None]:
        """A user's dialect holds a user's SQL, which may be wrong or endless."""
        try:
            with self.database.deadline(self._patience_s) if self.dialect.path else nullcontext():
                yield
        except duckdb.Error as error:
            cause = str(error).split("\n")[0]
            raise BadDialect(
                f"The dialect {self.dialect.name} does not fit this run: {cause}. Mend it."
            ) from error


def wants_data(sql: str) -> bool:
    """Whether a query may read `events.data`, by name or through a star."""
    named = re.search(r"\bdata\b|(?<!\()\*|^\s*(from|summarize)\b", sql, re.I)
    return bool(named) and "events" in tables_in(sql)


def open_run(path: StrPath, dialect: StrPath | Dialect | None = None, origin: str | None = None) -> Run:
    """Reads a run folder or a journal file.

    `dialect` is a built-in name or a TOML file; by default it is detected, or else drafted.
    `origin` is where `t` is zero: `recording`, `spawn`, `action` or `start`.
    """
    return Run(locate(Path(path), dialect), origin)


def as_run(run: Run | StrPath, dialect: StrPath | Dialect | None = None, origin: str | None = None) -> Run:
    """An open run as it is. A path is opened lean, without the copy of each record in `events.data`."""
    if not isinstance(run, Run):
        return Run(locate(Path(run), dialect), origin, data=False)
    if dialect is not None or origin not in (None, run.origin):
        raise UserError("An open run has its dialect and origin. Pass them to open_run instead.")
    return run
