"""The one pass that reads a run's lines into the `scan` table."""

from collections import Counter
from functools import cached_property
from typing import Any

import duckdb

from enderproof.analysis.dialects.dialect import DOCUMENT
from enderproof.analysis.errors import NoRun
from enderproof.analysis.store import layout as shapes
from enderproof.analysis.store.database import Database
from enderproof.analysis.store.layout import Layout
from enderproof.analysis.store.queries import literal, query
from enderproof.analysis.store.sources import Source, cleaned

DEFAULT_ACTOR = "agent"
_BATCH_BYTES = 2**21, 2**25
"""A thread reads this much at a time. DuckDB copies a batch of under 122,880 lines a second time."""
_WORTH_MOVING = 250_000


class Scan:
    """`scan` is filled, and the attributes give SQL for what its rows leave implicit."""

    def __init__(self, database: Database, layout: Layout, sources: list[Source], keep: bool) -> None:
        self.database, self.layout, self.sources, self.keep = database, layout, sources, keep
        self.head = layout.dialect.head
        self.actor = "actor" if "actor" in self.head else literal(DEFAULT_ACTOR)
        self.file = _by_source([source.name for source in sources])
        self.type = f"CASE WHEN shape > 0 THEN {literal(layout.types or [''])}[shape] ELSE note END"
        self.groups: list[Any] = []
        self.holding_texts = "rowid, * FROM scan"
        self._parallel = True
        if not self._try_read() or self._cleaning_would_help():
            self.sources = [
                source if source.longest else cleaned(source, database.scratch / f"clean-{index}.jsonl")
                for index, source in enumerate(sources)
            ]
            if not self._try_read():
                self._parallel = False
                if not self._try_read():
                    raise NoRun("DuckDB cannot read all of the journal. Try again once nothing writes to it.")

    @cached_property
    def first_ids(self) -> list[int]:
        firsts: dict[int, int] = {}
        for group in self.groups:
            firsts[group.source] = min(group.first_id, firsts.get(group.source, group.first_id))
        return [firsts.get(index, 0) for index in range(len(self.sources))]

    @property
    def line(self) -> str:
        return f"(scan.rowid + {_by_source([1 - first for first in self.first_ids])})::BIGINT"

    @property
    def events(self) -> list[Any]:
        """The groups that hold records."""
        return [group for group in self.groups if group.shape >= 0]

    def survey(self) -> None:
        """Counts the lines by file, actor and shape."""
        self.groups = self.database.rows(
            f"""SELECT source, {self.actor} AS actor, shape, count(*) AS lines, count(us) AS stamped,
                       sum(bytes) AS bytes, min(rowid) AS first_id, max(rowid) AS last_id,
                       min(us) AS first_us, max(us) AS last_us
                FROM scan GROUP BY ALL ORDER BY first_id"""
        )

    def set_aside_rare(self) -> None:
        """Moves the few rows' texts to their own table, so that rules need not pass over all telemetry."""
        listed = self.layout.shapes_with_texts()
        rare = sum(group.lines for group in self.events if group.shape in listed)
        if rare and sum(group.lines for group in self.events) > max(_WORTH_MOVING, 4 * rare):
            self.database.execute("ALTER TABLE scan DROP digest")
            self.database.execute(
                f"""CREATE TABLE rare AS
                    SELECT rowid AS scan_id, COLUMNS('^(source|shape|us|note|actor|session|texts)$')
                    FROM scan WHERE shape IN ({literal(listed)[1:-1]})"""
            )
            self.database.execute("ALTER TABLE scan DROP texts")
            self.holding_texts = "scan_id AS rowid, * FROM rare"
        elif rare > _WORTH_MOVING:
            # Joins over this many wide rows would spend their time spilling.
            self.database.widen()

    def keep_records(self) -> None:
        """Fills `kept` with every record's text, after a scan that did not keep it."""
        self.database.execute(f"CREATE TABLE texts AS SELECT text FROM {self._lines()}", paths=self._paths())
        self.database.execute(
            """ALTER TABLE scan ADD IF NOT EXISTS kept VARCHAR; UPDATE scan SET kept = text FROM texts
               WHERE scan.rowid = texts.rowid AND shape >= 0 AND bytes = strlen(text); DROP TABLE texts"""
        )
        self.keep = True

    def _lines(self) -> str:
        least, most = _BATCH_BYTES
        share = sum(source.scanned.stat().st_size for source in self.sources) // 16
        batch = min(share, most, self.database.bytes_a_thread // 8)
        size = max(least, batch, *(source.longest for source in self.sources))
        return query(__file__, "sql/lines").format(line_size=size, parallel=self._parallel)

    def _paths(self) -> list[str]:
        return [str(source.scanned) for source in self.sources]

    def _try_read(self) -> bool:
        """DuckDB's reader stops at, or silently skips, what is not plain text in lines of modest length."""
        try:
            self._read()
        except (duckdb.InvalidInputException, duckdb.NotImplementedException):
            return False
        return self._read_every_byte()

    def _cleaning_would_help(self) -> bool:
        unparsed = any(group.shape == shapes.NOT_JSON for group in self.groups)
        marked = f"SELECT count(*) FROM scan WHERE shape = {shapes.NOT_JSON} AND suffix(note, chr(1))"
        return unparsed and bool(self.database.value(marked))

    def _read_every_byte(self) -> bool:
        lines, size = Counter[int](), Counter[int]()
        for group in self.groups:
            lines[group.source] += group.lines
            size[group.source] += group.bytes
        for index, source in enumerate(self.sources):
            line_ends, count = source.scanned.stat().st_size - _mark_size(source) - size[index], lines[index]
            if line_ends not in (count, count - 1, 2 * count, 2 * count - 2):
                return False
        return True

    def _read(self) -> None:
        layout, dialect = self.layout, self.layout.dialect
        head = {name: f"({field.sql(layout.head)})::VARCHAR" for name, field in self.head.items()}
        head["type"] = head.get("type", "NULL::VARCHAR")
        if DOCUMENT in layout.types:
            opening = literal('{"' + DOCUMENT + '"')
            head["type"] = (
                f"CASE WHEN prefix(text, {opening}) THEN {literal(DOCUMENT)} ELSE {head['type']} END"
            )
        head["us"] = layout.microseconds(head.pop("time")) if "time" in head else "NULL::BIGINT"
        if "actor" in head:
            logs = _by_source([source.kind == "log" for source in self.sources])
            unnamed = f"CASE WHEN NOT {logs} THEN {literal(DEFAULT_ACTOR)} END"
            head["actor"] = f"nullif(coalesce({head['actor']}, {unnamed}), '')"
        columns = layout.packed()
        columns |= {name: f"try_cast({name} AS BIGINT)" for name in ("seq", "counter") if name in head}
        columns |= {"actor": "actor"} if "actor" in head else {}
        columns |= {"kept": "CASE WHEN shape >= 0 THEN text END"} if self.keep else {}
        named = (f"WHEN type = {literal(name)} THEN {shape}" for shape, name in enumerate(layout.types, 1))
        sql = query(__file__, "sql/scan").format(
            lines=self._lines(),
            file=self.file,
            head=", ".join(f"{value} AS {name}" for name, value in head.items()),
            shape=f"CASE {' '.join(named)} ELSE {shapes.OTHER} END" if layout.types else shapes.OTHER,
            untimed="us IS NULL" if dialect.time_required else "false",
            note=columns.pop("note", "NULL"),
            columns="".join(f", {sql} AS {name}" for name, sql in columns.items()),
            structure=literal(layout.structure()),
            blank=shapes.BLANK,
            not_json=shapes.NOT_JSON,
            not_record=shapes.NOT_RECORD,
            no_time=shapes.NO_TIME,
            too_deep=shapes.TOO_DEEP,
            depth=shapes.DEPTH_LIMIT,
        )
        self.database.execute(sql, paths=self._paths())
        self.survey()


def _by_source(values: list[Any]) -> str:
    return literal(values[0]) if len(set(values)) == 1 else f"{literal(values)}[source + 1]"


def _mark_size(source: Source) -> int:
    with source.scanned.open("rb") as file:
        return 3 * (file.read(3) == b"\xef\xbb\xbf")
