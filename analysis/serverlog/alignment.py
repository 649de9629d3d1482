"""Placing a log on a journal's clock. A log names no zone, and `latest.log` no day.

Zones differ by multiples of a quarter of an hour. An offset is accepted when events that both sides
record fall together under it, so a log of another run or another day is placed nowhere.
"""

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

_MOST_ANCHORS = 100
_SHUTDOWN_S = 120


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
    close, near = _votes(entries, anchors)
    scores = {}
    for offset in close.keys() | near:
        if entries[0].dated and offset not in ZONES:
            continue
        score = 2 * len(close[offset]) + (offset in near) + 2 * named
        if zones:
            score += 1 if any((offset - zone) % DAY == 0 for zone in zones) else -2
        if offset not in near and all(anchor.kind in _CLOSE for anchor in close[offset]):
            # With only comings and goings to go by, the stay must fit the run.
            start, end = (moment + timedelta(seconds=offset) for moment in period)
            emptied = _first_emptied(entries, start)
            if emptied and (emptied - end).total_seconds() < -LAG_S and len(close[offset]) < ENOUGH:
                continue
            told = any(entry.message.split for entry in entries if start <= entry.time <= end)
            score += -1 if told else bool(emptied and abs((emptied - end).total_seconds()) <= _SHUTDOWN_S)
        scores[offset] = score
    best = max(scores.values(), default=0)
    winners = [offset for offset, score in scores.items() if score == best]
    return timedelta(seconds=winners[0]) if best >= ENOUGH and len(winners) == 1 else None


def _votes(entries: Sequence[Entry], anchors: Iterable[Anchor]) -> tuple[dict[int, set[Anchor]], set[int]]:
    """By offset, the anchors that have a line close by; and the offsets under which a split is near."""
    by_kind = defaultdict(list)
    for anchor in anchors:
        by_kind[anchor.kind].append(anchor)
    spread = {kind: found[:: len(found) // _MOST_ANCHORS + 1] for kind, found in by_kind.items()}
    close: dict[int, set[Anchor]] = defaultdict(set)
    near = set()
    for entry in entries:
        kind = kind_of(entry)
        earliest, latest = _CLOSE.get(kind, _CLOSE_OTHERWISE)
        for anchor in spread.get(kind, ()):
            apart = (entry.time - anchor.time).total_seconds()
            offset = round(apart / QUARTER) * QUARTER
            if earliest <= apart - offset <= latest:
                close[offset].add(anchor)
            elif entry.message.split and -LAG_S <= apart - offset <= LEAD_S:
                near.add(offset)
    return close, near


def _first_emptied(entries: Sequence[Entry], start: datetime) -> datetime | None:
    """When the server first stands empty after `start`."""
    online = set()
    for entry in entries:
        message = entry.message
        if message.type == "join":
            online.add(message.player)
        elif message.type in ("leave", "stop", "start"):
            online = online - {message.player} if message.type == "leave" else set()
            if not online and entry.time > start + timedelta(seconds=LEAD_S):
                return entry.time
    return None
