"""Which lines of a server's logs belong to a run, and at what run time."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from enderproof.analysis.errors import UserError
from enderproof.analysis.serverlog.alignment import LAG_S, LEAD_S, Anchor, align
from enderproof.analysis.serverlog.records import Entry, entries, named_day
from enderproof.analysis.serverlog.sessions import DEFAULT_LEVEL, Session, sessions
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock
from enderproof.verify.witnesses.journal import first, moments, only_logs

_DAYS_AROUND = timedelta(days=2)


class Clues(NamedTuple):
    """What is known of the run's server apart from its logs."""

    names: Collection[str]
    """What its world may be called."""
    certain: bool
    """Whether a log that names another world is another run's."""
    zones: Collection[int]


class Placed(NamedTuple):
    lines: list[tuple[float, Entry]]
    """With their run times: those of each server session that the run took place in."""
    gap: str | None
    """Why the lines cannot clear the whole run."""


def place_logs(run: Run, paths: Sequence[Path], clues: Clues, own: bool) -> Placed | None:
    """`own` says that the logs lie in the run's folder. None if they are not of this run."""
    if run.origin_wall is None or run.start_s is None or run.end_s is None:
        return None
    origin = run.origin_wall.replace(tzinfo=None)
    start, end = (origin + timedelta(seconds=t) for t in (run.start_s, run.end_s))
    if only_logs(run) and set(paths) <= set(run.journals):
        every = [entry for session in sessions(entries(run.journals)) for entry in session.entries]
        return Placed([((entry.time - origin).total_seconds(), entry) for entry in every], None)
    anchors = [Anchor(row.kind, origin + timedelta(seconds=row.t)) for row in moments(run) if row.exact]
    anchors = _distinct([*anchors, Anchor("join", start), Anchor("leave", end)])
    damage: list[UserError] = []
    found = sessions(entries(_around(paths, start, end), damage))
    found = [session for session in found if not (clues.certain and session.serves_other_than(clues.names))]
    lines: list[tuple[float, Entry]] = []
    zones = set(clues.zones)
    known: timedelta | None = None
    # A short session may fit only once a later one has shown the zone, so each gets a second try.
    for pool in _pools(found) * 2:
        done = {entry.path for _, entry in lines}
        told = [entry for session in pool for entry in session.entries]
        whole = lines and lines[0][0] <= run.start_s + LEAD_S and lines[-1][0] >= run.end_s - LAG_S
        if told[0].path in done or whole:
            continue
        named = (
            (own and len(found) == 1)
            or bool(lines)
            or any(one.level in set(clues.names) - {DEFAULT_LEVEL} for one in pool)
        )
        offset = align(told, anchors, (start, end), zones, named)
        if offset is None and told[0].dated and known is not None and abs(known) < timedelta(days=1):
            offset = known
        if offset is None:
            continue
        known = offset
        zones.add(round(offset.total_seconds()))
        for session in pool:
            timed = [((entry.time - offset - origin).total_seconds(), entry) for entry in session.entries]
            if timed[0][0] <= run.end_s and timed[-1][0] >= run.start_s - LAG_S:
                lines = [*timed, *lines] if lines and timed[0][0] < lines[0][0] else [*lines, *timed]
    if damage and not lines:
        raise damage[0]
    return Placed(lines, str(damage[0]) if damage else _gap(run, lines)) if lines else None


def _distinct(anchors: list[Anchor]) -> list[Anchor]:
    """One event that the journal records twice is one piece of evidence."""
    kept: list[Anchor] = []
    for anchor in sorted(anchors):
        if not kept or kept[-1].kind != anchor.kind or (anchor.time - kept[-1].time).total_seconds() > LAG_S:
            kept.append(anchor)
    return kept


def _around(paths: Sequence[Path], start: datetime, end: datetime) -> list[Path]:
    """`latest.log` is newer than every dated file."""
    days = {path: named[0] for path in paths if (named := named_day(path))}
    outdated = any(day > end + _DAYS_AROUND for day in days.values())
    near = [path for path, day in days.items() if start - _DAYS_AROUND <= day <= end + _DAYS_AROUND]
    return near + [
        path for path in paths if path not in days and not (outdated and path.name == "latest.log")
    ]


def _pools(found: list[Session]) -> list[list[Session]]:
    """Sessions that share one clock: all that begin in a dated file, then those of each other file."""
    pools: dict[Path | None, list[Session]] = {None: [one for one in found if one.entries[0].dated]}
    for session in found:
        for path, part in groupby(
            (entry for entry in session.entries if not entry.dated), lambda one: one.path
        ):
            pools.setdefault(path, []).append(Session(session.level, list(part)))
    return [pool for pool in pools.values() if pool]


def _gap(run: Run, lines: list[tuple[float, Entry]]) -> str | None:
    if lines[0][0] > (run.start_s or 0) + LEAD_S:
        return f"The server log begins only at {clock(lines[0][0])}. Add the file before it."
    kill = first(run, "kill_dragon")
    if lines[-1][0] < (kill.t if kill else run.end_s or 0) - LAG_S:
        return (
            f"The server log ends at {clock(lines[-1][0])}, before the run. Copy it after the players leave."
        )
    for (_, before), (_, after) in pairwise(lines):
        one, other = named_day(before.path), named_day(after.path)
        if before.path != after.path and one and other:
            next_day = other[1] <= 1 and (other[0] - one[0]).days == 1
            if not next_day and other != (one[0], one[1] + 1):
                return f"A server log is missing between {before.path.name} and {after.path.name}. Add it."
    return None
