"""A trace in the Trace Event format, which ui.perfetto.dev opens: a process for each actor of each run."""

import heapq
import json
import shutil
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from enderproof.analysis.errors import UserError
from enderproof.analysis.overview.findings import findings
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.partition import spans
from enderproof.analysis.timing.stages import visits

Event = dict[str, Any]

_PROCESSES_A_RUN = 1000


def write_part(run: Run, safe: Scrubber, number: int, target: Path) -> None:
    """One run's events, each after a comma, for `join_parts`."""
    if not run.timed:
        raise UserError(f"{run.name} has no clock, so it has no trace. Export it as parquet or atif.")
    with target.open("w", encoding="ascii") as file:
        file.writelines(
            f",\n{json.dumps(event)}" for event in _events(run, safe, number * _PROCESSES_A_RUN + 1)
        )


def join_parts(parts: Iterable[Path], target: Path) -> None:
    with target.open("wb") as file:
        file.write(b'{"displayTimeUnit": "ms", "traceEvents": [')
        for index, part in enumerate(parts):
            with part.open("rb") as source:
                source.seek(index == 0)
                shutil.copyfileobj(source, file)
        file.write(b"\n]}\n")


def _events(run: Run, safe: Scrubber, first_pid: int) -> Iterator[Event]:
    spans(run)
    scrubbed = {column: safe.sql(column) for column in ("actor", "track", "name", "file", "detail")}
    sql = query(__file__, "slices").format(**scrubbed)
    # Perfetto drops events before zero, and a run may begin before its origin.
    earliest = run.value(
        f"SELECT least(min(begin_us), 0) FROM ({sql})", redact=safe.redact, derived=_derived(run)
    )
    rows = run.stream(sql, redact=safe.redact, derived=_derived(run))
    for pid, (actor, own) in enumerate(groupby(rows, lambda row: row.actor), first_pid):
        label = f"{safe.text(run.name)}: {actor} ({run.claims.provenance})"
        yield {"ph": "M", "name": "process_name", "pid": pid, "args": {"name": label}}
        threads: dict[tuple[str, int], int] = {}
        for track, slices in groupby(own, lambda row: row.track):
            for lane, row in _in_lanes(slices):
                place = {"pid": pid, "tid": threads.get((track, lane), pid * 10_000 + len(threads) + 1)}
                if (track, lane) not in threads:
                    threads[track, lane] = place["tid"]
                    name = f"{track} {lane + 1}" if lane else track
                    yield {"ph": "M", "name": "thread_name", **place, "args": {"name": name}}
                shape = (
                    {"ph": "i", "s": "t"}
                    if row.end_us is None
                    else {"ph": "X", "dur": row.end_us - row.begin_us}
                )
                args = {
                    key: value for key, value in (("evidence", row.place), ("detail", row.detail)) if value
                }
                yield {
                    **shape,
                    "name": row.name,
                    "cat": track,
                    "ts": row.begin_us - earliest,
                    **place,
                    "args": args,
                }


def _in_lanes(slices: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    """The lowest lane that is free when each slice begins. Perfetto drops overlaps on one track."""
    busy: list[tuple[int, int]] = []
    free: list[int] = []
    for row in slices:
        while busy and busy[0][0] <= row.begin_us:
            heapq.heappush(free, heapq.heappop(busy)[1])
        lane = heapq.heappop(free) if free else len(busy)
        heapq.heappush(busy, (row.begin_us if row.end_us is None else row.end_us, lane))
        yield lane, row


def _derived(run: Run) -> str:
    stays = [
        {"actor": stay.actor, "track": track, "name": stay.name, "t": stay.start_s, "seconds": stay.seconds}
        for what, track in (("stage", "Stages"), ("dimension", "Dimension"))
        for stay in visits(run, what)
    ]
    found = [
        {"actor": one.actor, "track": "Findings", "name": one.kind, "t": one.start_s, "seconds": one.seconds}
        | {"file": one.file, "line": one.first_line, "detail": one.message}
        for one in findings(run)
    ]
    return json.dumps(stays + found)
