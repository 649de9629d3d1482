"""Where each actor restarted."""

import json
from collections import defaultdict
from typing import Any

from enderproof.analysis.store.clock import Clock
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.rules import Rules

_SAME_RESTART_LINES = 20


def number_sessions(rules: Rules, clock: Clock, openings: list[Any]) -> None:
    """Gives `scan` a `session` column, if any actor restarted.

    A start record is the best sign, then a clock that begins again, then a counter that fails to rise.
    """
    scan, database = rules.scan, rules.scan.database
    starts: dict[str, list[int]] = defaultdict(list)
    for row in openings:
        starts[row.actor].append(row.id)
    restarts = [
        first for actor, ids in starts.items() for first in ids[not _acted_before(rules, actor, ids[0]) :]
    ]
    near = {
        row.id + step for row in openings for step in range(-_SAME_RESTART_LINES, _SAME_RESTART_LINES + 1)
    }
    restarts += [first for first, fault in clock.faults if fault.kind == "restart" and first not in near]
    if "counter" in scan.head and not restarts:
        restarts = [
            row.id
            for row in database.rows(
                f"""SELECT rowid AS id FROM scan WHERE shape >= 0 AND counter IS NOT NULL
                    QUALIFY counter <= lag(counter) OVER (PARTITION BY {scan.actor} ORDER BY rowid)"""
            )
        ]
    if restarts:
        database.execute("ALTER TABLE scan ADD COLUMN session INTEGER DEFAULT 0")
        database.execute(
            query(__file__, "sql/number_sessions").format(actor=scan.actor), ids=json.dumps(restarts)
        )
        rules.session = "session"


def _acted_before(rules: Rules, actor: str, first_start: int) -> bool:
    """Whether the journal begins in the middle of an earlier session."""
    scan = rules.scan
    acts = {
        shape
        for rule in rules.of("steps")
        if rule.on and not rule.where
        for shape in scan.layout.shapes(rule)
    }
    source = max(group.source for group in scan.events if group.first_id <= first_start)
    return any(
        (group.actor, group.source) == (actor, source)
        and group.shape in acts
        and group.first_id < first_start
        for group in scan.events
    )
