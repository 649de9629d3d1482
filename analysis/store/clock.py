"""Puts the scanned records on one clock: each counted once, and never earlier than the one before."""

import json
import re
import warnings
from itertools import groupby
from typing import Any

from enderproof.analysis.errors import AssumptionWarning
from enderproof.analysis.store import layout as shapes
from enderproof.analysis.store.faults import STRAY_RUN, Backstep, Fault, Span, catch_up, mend
from enderproof.analysis.store.queries import literal, query
from enderproof.analysis.store.scan import Scan

EPOCH_US = 10**14
"""A stamp past this (1973) is a date. A smaller one counts from some start."""
_FAR_LOOK, _MOST_FAR_LOOKS = 400, 2000


class Clock:
    def __init__(self, scan: Scan, openings: set[int]) -> None:
        """`openings` holds the ids of records which say that a process started."""
        self.scan, self.database, self.openings = scan, scan.database, openings
        stamps = [group.last_us for group in scan.events if group.stamped]
        self.timed = bool(stamps)
        self.absolute = self.timed and max(stamps) > EPOCH_US
        self.faults: list[tuple[int, Fault]] = []
        self.repaired = self.deduplicated = False
        if self.timed:
            self._settle()

    def _settle(self) -> None:
        scan = self.scan
        irregular = self._irregular(by_actor=False)
        if self._may_repeat(irregular):
            self._drop_repeats()
            irregular = self._irregular(by_actor=False)
        if any(row.us < row.before for row in irregular):
            if len({group.actor for group in scan.events}) > 1:
                irregular = self._irregular(by_actor=True)
            self._repair([row for row in irregular if row.us < row.before])
        if any(group.stamped < group.lines for group in scan.events):
            self._fill_gaps()

    @property
    def _stream(self) -> str:
        """Rotated files of a relative clock carry on from each other. Otherwise each file stands alone."""
        names = [
            source.name if self.absolute else re.sub(r"\d+", "", source.name) for source in self.scan.sources
        ]
        ids = {name: index for index, name in enumerate(names)}
        return "source" if len(ids) == len(names) else f"{literal([ids[name] for name in names])}[source + 1]"

    def _irregular(self, by_actor: bool) -> list[Any]:
        records = "rowid AS id, us, digest FROM scan WHERE shape >= 0 AND us IS NOT NULL"
        if by_actor or self._stream != "source":
            order = f"{self._stream}, {self.scan.actor if by_actor else 'NULL'}"
            self.database.execute(
                f"""CREATE OR REPLACE TABLE sorted AS
                    SELECT hash({order}) AS lane, {records} ORDER BY lane, id"""
            )
            track = "SELECT rowid AS place, * FROM sorted"
        else:
            track = f"SELECT rowid AS place, source AS lane, {records}"
        self.database.execute(f"CREATE OR REPLACE VIEW track AS {track}")
        return self.database.rows(query(__file__, "sql/irregular"))

    def _may_repeat(self, irregular: list[Any]) -> bool:
        plain = {(group.source, group.actor) for group in self.scan.events if self._is_plain(group.source)}
        if len(plain) > len({actor for _, actor in plain}):
            return True
        return bool(plain and irregular) and bool(
            self.database.value(
                """SELECT count(*) - count(DISTINCT digest) FROM scan
                   WHERE digest IN (SELECT unnest(from_json($digests, '["UBIGINT"]')))""",
                digests=json.dumps([row.digest for row in irregular]),
            )
        )

    def _is_plain(self, source: int) -> bool:
        """Entries of a document and lines of a server log are not appended twice, and may well be alike."""
        return self.scan.sources[source].kind == "lines"

    def _drop_repeats(self) -> None:
        scan = self.scan
        self.database.execute(
            query(__file__, "sql/repeats").format(stream=self._stream, actor=scan.actor),
            sources=list(filter(self._is_plain, range(len(scan.sources)))),
            absolute=self.absolute,
            fine=self.absolute and bool(self.database.value("SELECT bool_or(us % 1000000 <> 0) FROM scan")),
        )
        self.deduplicated = bool(
            self.database.value(
                f"""UPDATE scan SET note = {scan.type}, shape = {shapes.DUPLICATE}
                    WHERE rowid IN (SELECT id FROM repeats)"""
            )
        )
        if self.deduplicated:
            scan.survey()

    def _repair(self, rows: list[Any]) -> None:
        if not rows:
            return
        lanes = self.database.rows(
            """SELECT lane, count(*) AS records, max(place) AS last_place, arg_min(us, place) AS first_us
               FROM track GROUP BY lane"""
        )
        by_lane = {lane.lane: lane for lane in lanes}
        steps = self._look_ahead(rows, STRAY_RUN + 1)
        unsure = [row for row in rows if catch_up(steps[row.place]) is None]
        if 0 < len(unsure) <= _MOST_FAR_LOOKS:
            steps |= self._look_ahead(unsure, _FAR_LOOK)
        ids = {row.place: row.id for row in rows} | {row.before_place: row.before_id for row in rows}
        spans: list[Span] = []
        for key, group in groupby(rows, lambda row: row.lane):
            mine, lane = [steps[row.place] for row in group], by_lane[key]
            if self.absolute and len(mine) > max(3, 0.4 * lane.records):
                warnings.warn(
                    "The records are not in time order, so their stamps order them.", AssumptionWarning, 2
                )
                faults = [Fault(step.place, "late", step.before - step.us) for step in mine]
            else:
                faults, moves = mend(mine, lane, relative=not self.absolute)
                spans += moves
            self.faults += [(ids[fault.place], fault) for fault in faults]
        if spans:
            self.database.execute(
                query(__file__, "sql/repairs"), spans=json.dumps([s._asdict() for s in spans])
            )
            self.database.execute("UPDATE scan SET us = repaired FROM repairs WHERE scan.rowid = repairs.id")
            self.repaired = True
            self.scan.survey()

    def _look_ahead(self, rows: list[Any], reach: int) -> dict[int, Backstep]:
        places = sorted({place for row in rows for place in range(row.before_place - 2, row.place + reach)})
        found = self.database.rows(
            """SELECT place, lane, us FROM track
               WHERE place IN (SELECT unnest(from_json($places, '["BIGINT"]')))""",
            places=json.dumps(places),
        )
        stamps = {(row.lane, row.place): row.us for row in found}

        def near(lane: int, first: int, stop: int) -> list[tuple[int, int]]:
            return [(place, stamps[lane, place]) for place in range(first, stop) if (lane, place) in stamps]

        steps = {}
        for row in rows:
            behind = near(row.lane, row.before_place - 2, row.before_place)
            earlier = behind[-1][1] if behind else None
            ahead = near(row.lane, row.place, row.place + reach)
            opens = row.id in self.openings
            steps[row.place] = Backstep(
                row.place, row.us, row.before_place, row.before, earlier, ahead, opens
            )
        return steps

    def _fill_gaps(self) -> None:
        """A record with no time takes that of the one before it, or else of the one after."""
        self.database.execute(
            """UPDATE scan SET us = filled FROM (
                    SELECT rowid AS id, us, coalesce(max(us) OVER (lane ROWS UNBOUNDED PRECEDING),
                        min(us) OVER (PARTITION BY source), min(us) OVER ()) AS filled
                    FROM scan WHERE shape >= 0 WINDOW lane AS (PARTITION BY source ORDER BY rowid)
                ) AS near WHERE scan.rowid = near.id AND near.us IS NULL"""
        )
        self.scan.survey()
