"""Placing a log on a journal's clock. A log names no zone, and `latest.log` no day.

Zones differ by multiples of a quarter of an hour. An offset is accepted when events that both sides
record fall together under it, so a log of another run or another day is placed nowhere.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from enderproof.analysis.serverlog.lines import DAY
from enderproof.analysis.serverlog.records import Entry

QUARTER = 900
ZONES = range(-12 * 3600, 14 * 3600 + 1, QUARTER)
ENOUGH = 3
"""Points. An event within seconds of the journal's gives two, and is not enough alone."""

# Seconds by which the log's line may stand before and after the journal's.
_CLOSE = {"join": (-20, 5), "leave": (-5, 10)}
_CLOSE_OTHERWISE = (-5, 5)
LAG_S, LEAD_S = 45.0, 15.0
"""An agent that looks only between actions notes a split late, and two machines' clocks differ a little."""

_DECISIVE = 3
_MOST_ANCHORS = 100
_SHUTDOWN_S = 120
_JOINING_S, _LINGERING_S = 90, 180


class Anchor(NamedTuple):
    """A journal's event that the server logs too."""

    kind: str
    """`join`, `leave`, `death`, or a split."""
    time: datetime
    """In UTC, with no zone attached."""


def kind_of(entry: Entry) -> str:
    return entry.message.split or entry.message.type


def align(
    entries: Sequence[Entry],
    anchors: Iterable[Anchor],
    period: tuple[datetime, datetime],
    zones: Collection[int] = (),
    named: bool = False,
) -> timedelta | None:
    """The log's clock less UTC, or None if the log is not of this run.

    `zones` are the server's offsets in seconds where something else tells them, and `named` says that
    the log names this run's world or lies in its folder.
    """
    anchors = list(anchors)
    entries = [entry for entry in entries if entry.message.type not in ("other", "chat", "command")]
    close = _votes(entries, anchors)
    scores = {}
    for offset in list(close):
        if entries[0].dated and offset not in ZONES:
            continue
        score = 2 * len(close[offset]) + 2 * named
        if zones:
            score += 1 if any((offset - zone) % DAY == 0 for zone in zones) else -ENOUGH
        shift = timedelta(seconds=offset)
        score -= _disagreement(entries, anchors, close[offset], shift, period)
        if len(close[offset]) < _DECISIVE:
            score += _stay(entries, period[0] + shift, period[1] + shift)
        scores[offset] = score
    best = max(scores.values(), default=0)
    winners = [offset for offset, score in scores.items() if score == best]
    if best < ENOUGH:
        winners = _by_stay(entries, anchors, period, zones)
    return timedelta(seconds=winners[0]) if len(winners) == 1 else None


def _by_stay(
    entries: Sequence[Entry],
    anchors: Sequence[Anchor],
    period: tuple[datetime, datetime],
    zones: Collection[int],
) -> list[int]:
    """Offsets under which a stay fits snugly round the run. An agent may join long before it logs."""
    fitting = set()
    for join in (entry for entry in entries if entry.message.type == "join"):
        offset = math.ceil(((join.time - period[0]).total_seconds() - LEAD_S) / QUARTER) * QUARTER
        shift = timedelta(seconds=offset)
        start, end = period[0] + shift, period[1] + shift
        gone = next(
            (e.time for e in entries if e.message.type in ("leave", "stop") and e.time > join.time), None
        )
        splits = {entry.message.split for entry in entries if start <= entry.time <= end} - {None}
        if (
            (start - join.time).total_seconds() <= _JOINING_S
            and gone is not None
            and -LEAD_S <= (gone - end).total_seconds() <= _LINGERING_S
            and (offset in ZONES or not join.dated)
            and (not zones or any((offset - zone) % DAY == 0 for zone in zones))
            and _disagreement(entries, anchors, set(), shift, period)
            <= len(splits & {a.kind for a in anchors})
        ):
            fitting.add(offset)
    return sorted(fitting)


def _votes(entries: Sequence[Entry], anchors: Iterable[Anchor]) -> dict[int, set[Anchor]]:
    """By offset, the anchors that have a line close by. A split that is merely near proposes its offset."""
    by_kind = defaultdict(list)
    for anchor in anchors:
        by_kind[anchor.kind].append(anchor)
    spread = {kind: found[:: len(found) // _MOST_ANCHORS + 1] for kind, found in by_kind.items()}
    close: dict[int, set[Anchor]] = defaultdict(set)
    for entry in entries:
        kind = kind_of(entry)
        earliest, latest = _CLOSE.get(kind, _CLOSE_OTHERWISE)
        for anchor in spread.get(kind, ()):
            apart = (entry.time - anchor.time).total_seconds()
            offset = round(apart / QUARTER) * QUARTER
            if earliest <= apart - offset <= latest:
                close[offset].add(anchor)
            elif entry.message.split and -LAG_S <= apart - offset <= LEAD_S:
                close.setdefault(offset, set())
    return close


def _disagreement(
    entries: Sequence[Entry],
    anchors: Sequence[Anchor],
    close: set[Anchor],
    shift: timedelta,
    period: tuple[datetime, datetime],
) -> int:
    """Points against: one for each split that both sides have at times that differ, two if by much."""
    margin = timedelta(seconds=_SHUTDOWN_S)
    start, end = period[0] + shift - margin, period[1] + shift + margin
    lines = [entry for entry in entries if entry.message.split and start <= entry.time <= end]
    points = 0
    for split in {entry.message.split for entry in lines} - {anchor.kind for anchor in close}:
        apart = [
            (entry.time - shift - anchor.time).total_seconds()
            for anchor in anchors
            if anchor.kind == split
            for entry in lines
            if entry.message.split == split
        ]
        if apart:
            points += 1 if any(-LAG_S <= seconds <= LEAD_S for seconds in apart) else 2
    return points


def _stay(entries: Sequence[Entry], start: datetime, end: datetime) -> int:
    """Points for how the players' stay fits the run: a server that stands empty is not being played on."""
    online: set[str | None] = set()
    for entry in entries:
        message, since_start = entry.message, (entry.time - start).total_seconds()
        if message.type == "start" and since_start > LEAD_S:
            return 0 if entry.time > end else -ENOUGH
        if message.type == "join":
            if not online and since_start > LAG_S and entry.time < end:
                return -ENOUGH
            online.add(message.player)
        elif message.type in ("leave", "stop", "start"):
            online = online - {message.player} if message.type == "leave" else set()
            if not online and since_start > LEAD_S:
                after_end = (entry.time - end).total_seconds()
                return -ENOUGH if after_end < -LAG_S else int(after_end <= _SHUTDOWN_S)
    return 0
