"""The tables about the journal itself, which no dialect rule fills. Each function gives a query, or None."""

import json
from collections.abc import Callable

from enderproof.analysis.dialects.dialect import DOCUMENT
from enderproof.analysis.store import layout as shapes
from enderproof.analysis.store.clock import Clock
from enderproof.analysis.store.queries import literal, query
from enderproof.analysis.store.rules import Rules


def events(rules: Rules, clock: Clock) -> str:
    scan = rules.scan
    logged, joined = "us", ""
    if clock.repaired:
        logged, joined = "coalesce(logged, us)", "LEFT JOIN repairs ON repairs.id = scan.rowid"
    wall = f"make_timestamp({logged})" if clock.absolute else "NULL"
    seq = "seq" if "seq" in scan.head else "NULL"
    data = "kept" if scan.keep else "NULL"
    return f"""SELECT {rules.common()}, {wall} AS wall, {scan.type} AS type, {seq} AS seq, {data} AS data
               FROM scan {joined} WHERE {_is_event(rules)}"""


def sessions(rules: Rules, clock: Clock) -> str:
    return query(__file__, "sql/sessions").format(
        actor=rules.scan.actor,
        session=rules.session,
        is_event=_is_event(rules),
        common=rules.common("actor"),
        origin_us=rules.origin_us,
    )


def rejected(rules: Rules, clock: Clock) -> str | None:
    kinds = {"not_json": shapes.NOT_JSON, "not_record": shapes.NOT_RECORD, "no_time": shapes.NO_TIME}
    kinds["too_deep"] = shapes.TOO_DEEP
    if not any(group.shape in kinds.values() for group in rules.scan.groups):
        return None
    return query(__file__, "sql/rejected").format(common=rules.common(), depth=shapes.DEPTH_LIMIT, **kinds)


def duplicates(rules: Rules, clock: Clock) -> str | None:
    if not clock.deduplicated:
        return None
    common = rules.common(us="firsts.us")
    return query(__file__, "sql/duplicates").format(common=common, file=rules.scan.file, line=rules.scan.line)


def clock_faults(rules: Rules, clock: Clock) -> str | None:
    if not clock.faults:
        return None
    faults = json.dumps([{"id": row, "kind": fault.kind, "us": fault.back_us} for row, fault in clock.faults])
    sql = query(__file__, "sql/clock_faults")
    return sql.format(common=rules.common(), type=rules.scan.type, faults=literal(faults))


def _is_event(rules: Rules) -> str:
    types = rules.scan.layout.types
    return "shape >= 0" + (f" AND shape <> {types.index(DOCUMENT) + 1}" if DOCUMENT in types else "")


STORED: dict[str, Callable[[Rules, Clock], str | None]] = {
    table.__name__: table for table in (sessions, rejected, duplicates, clock_faults)
}
