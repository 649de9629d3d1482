"""Puts the server logs that lie beside a journal on that journal's clock."""

import warnings
from datetime import datetime, timedelta

from enderproof.analysis.errors import AssumptionWarning
from enderproof.analysis.serverlog.alignment import Anchor, align
from enderproof.analysis.serverlog.records import NO_DATE, entries
from enderproof.analysis.store import layout as shapes
from enderproof.analysis.store.rules import Rules

_MARGIN_US = 120 * 10**6


def place_logs(rules: Rules) -> None:
    """Lines outside the run are left out, but for earlier commands, whose effect may last."""
    scan = rules.scan
    logs = [index for index, source in enumerate(scan.sources) if source.kind == "log"]
    own = [group for group in scan.events if group.source not in logs and group.stamped]
    if not own:
        return
    first, last = min(group.first_us for group in own), max(group.last_us for group in own)
    names = [scan.sources[index].name for index in logs]
    anchors = [
        Anchor(kind, _moment(row.t * 1e6))
        for kind, rows in (
            ("death", rules.union(rules.of("deaths"), ("t",))),
            ("join", rules.marks("start", "spawn")),
        )
        if rows
        for row in scan.database.rows(
            f"SELECT DISTINCT t FROM ({rows}) WHERE NOT list_contains($logs, file) ORDER BY t", logs=names
        )
    ]
    lines = list(entries(scan.sources[index].path for index in logs))
    offset = align(lines, anchors, (_moment(first), _moment(last)), named=True)
    if offset is None:
        warnings.warn(
            "The server log shares no event with the journal, so it was left out.", AssumptionWarning, 2
        )
    scan.database.execute(
        f"""UPDATE scan SET us = us - $offset,
                shape = CASE WHEN us - $offset <= $last
                              AND (us - $offset >= $first OR {scan.type} = 'log_command')
                             THEN shape ELSE {shapes.BLANK} END
            WHERE list_contains($logs, source) AND shape >= 0""",
        offset=None if offset is None else offset // timedelta(microseconds=1),
        first=first - _MARGIN_US,
        last=last + _MARGIN_US,
        logs=logs,
    )
    scan.survey()


def _moment(us: float) -> datetime:
    return NO_DATE + timedelta(microseconds=us)
