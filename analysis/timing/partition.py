"""Each actor's time, cut into buckets with no gap and no double count."""

import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.presence import Periods, absences, pulses
from enderproof.analysis.timing.stages import extents
from enderproof.analysis.timing.track import Flags, Floats, Ints, Track, tracks
from enderproof.analysis.timing.verbs import Verb

BUCKETS = ("deciding", "acting", "failed", "waiting", "idle", "dead", "offline", "unknown")
NEVER: Periods = (np.empty(0), np.empty(0))

Layer = tuple[str, Periods]


@dataclass(frozen=True)
class Timeline:
    """From `edges[i]` to `edges[i + 1]`, the actor was in `BUCKETS[buckets[i]]`."""

    edges: Floats
    buckets: Ints

    def totals(self) -> dict[str, float]:
        sums = np.bincount(self.buckets, np.diff(self.edges), len(BUCKETS))
        return {bucket: float(seconds) for bucket, seconds in zip(BUCKETS, sums, strict=True) if seconds}

    def seconds(self, bucket: str, starts: Floats, ends: Floats) -> Floats:
        """The time in a bucket during each of some periods."""
        elapsed = np.cumsum(np.r_[0, np.diff(self.edges) * (self.buckets == BUCKETS.index(bucket))])
        return np.asarray(np.interp(ends, self.edges, elapsed) - np.interp(starts, self.edges, elapsed))

    def active_s(self, start: float, end: float) -> float:
        """The length of one period, less the time offline."""
        edges, elapsed = self.edges, self._active
        return max(float(np.interp(end, edges, elapsed) - np.interp(start, edges, elapsed)), 0)

    def periods(self, bucket: str) -> Periods:
        at = np.flatnonzero(self.buckets == BUCKETS.index(bucket))
        return self.edges[at], self.edges[at + 1]

    @property
    def online(self) -> Periods:
        left, back = self.periods("offline")
        return np.r_[self.edges[0], back], np.r_[left, self.edges[-1]]

    @cached_property
    def _active(self) -> Floats:
        return np.cumsum(np.r_[0, np.diff(self.edges) * (self.buckets != BUCKETS.index("offline"))])


@cached
def timelines(run: Run) -> dict[str, Timeline]:
    """Empty where the journal has no clock."""
    return {actor: _paint(span, _layers(run, actor, span)) for actor, span in extents(run).items()}


@cached
def spans(run: Run) -> str:
    """Derives the table `spans(actor, bucket, t, end_t)`, and returns its name."""
    parts = [
        {"actor": actor, "edges": line.edges.tolist(), "buckets": line.buckets.tolist()}
        for actor, line in timelines(run).items()
    ]
    run.derive(
        "spans",
        "SELECT actor, $names[unnest(buckets) + 1] AS bucket, unnest(edges[:-2]) AS t, "
        "unnest(edges[2:]) AS end_t FROM (SELECT unnest(from_json($parts, $shape), recursive := true))",
        names=list(BUCKETS),
        parts=json.dumps(parts),
        shape='[{"actor": "VARCHAR", "edges": ["DOUBLE"], "buckets": ["INT"]}]',
    )
    return "spans"


def covered(moments: Floats, periods: Periods) -> Flags:
    """Whether each of some ascending moments lies in any period."""
    starts, ends = periods
    real = starts < ends
    size = len(moments) + 1
    opened = np.bincount(np.searchsorted(moments, starts[real]), minlength=size)
    opened -= np.bincount(np.searchsorted(moments, ends[real]), minlength=size)
    return np.asarray(np.cumsum(opened[:-1]) > 0)


def union(periods: Periods) -> Periods:
    """The same time, as periods that do not overlap."""
    edges = np.unique(np.concatenate(periods))
    inside = np.flatnonzero(covered(edges[:-1], periods))
    return edges[inside], edges[inside + 1]


def _layers(run: Run, actor: str, span: tuple[float, float]) -> list[Layer]:
    """From the weakest claim on a moment to the strongest."""
    restart, stopped, dead, calls = (
        absences(run).get((actor, kind), NEVER) for kind in ("restart", "stopped", "dead", "call")
    )
    whole = (np.array(span[:1]), np.array(span[1:]))
    track = tracks(run).get(actor)
    pulse = pulses(run).get(actor)
    silences = pulse.silences(track is not None) if pulse else NEVER
    if track is None or pulse is None:
        # Without steps, only a respawn before the next death shows how long a death lasted.
        known = dead[1] <= np.r_[dead[0][1:], span[1]][: len(dead[0])]
        lives = [("dead", (dead[0][known], dead[1][known])), ("offline", stopped), ("offline", silences)]
        return [("unknown", whole), ("offline", restart), *lives, ("deciding", calls)]
    begun = np.sort(track.t - track.deciding_s)
    begun = np.r_[begun[~np.isnan(begun)], span[1]]

    def until_next_step(periods: Periods) -> Periods:
        following = begun[np.minimum(np.searchsorted(begun, periods[0]), len(begun) - 1)]
        return periods[0], np.minimum(periods[1], following)

    dead, stopped = until_next_step(dead), until_next_step(stopped)
    # A step with no logged end lasts until the next, unless that would hide a stall.
    room = np.r_[track.t[1:], span[1]] - track.t
    stalled = (room >= track.patience_s) & pulse.beats_within(track.t, track.t + room)
    assumed = np.where(stalled, track.pace_s, room)
    return [
        ("idle", whole),
        *_actions(track, np.where(np.isnan(track.seconds), assumed, np.nan)),
        ("offline", silences),
        ("offline", restart),
        ("deciding", calls),
        ("deciding", (track.t - track.deciding_s, track.t)),
        *_actions(track, track.seconds),
        ("dead", dead),
        ("offline", _within(silences, dead)),
        ("offline", _within(restart, dead)),
        ("offline", stopped),
    ]


def _within(periods: Periods, others: Periods) -> Periods:
    """The periods that begin during one of the others."""
    inside = covered(periods[0], others)
    return periods[0][inside], periods[1][inside]


def _actions(track: Track, seconds: Floats) -> list[Layer]:
    waits = track.does(Verb.WAIT)
    kinds = {"waiting": waits & ~track.failed, "failed": track.failed, "acting": ~waits & ~track.failed}
    return [(bucket, (track.t[rows], (track.t + seconds)[rows])) for bucket, rows in kinds.items()]


def _paint(span: tuple[float, float], layers: list[Layer]) -> Timeline:
    # Rounding keeps float noise from leaving slivers between periods that meet.
    layers = [
        (name, (a[a < b].clip(*span).round(6), b[a < b].clip(*span).round(6))) for name, (a, b) in layers
    ]
    edges = np.unique(
        np.concatenate([np.round(span, 6), *(side for _, periods in layers for side in periods)])
    )
    buckets = np.zeros(len(edges) - 1, np.int8)
    for bucket, periods in layers:
        if len(periods[0]):
            buckets[covered(edges[:-1], periods)] = BUCKETS.index(bucket)
    turns = np.flatnonzero(np.diff(buckets, prepend=-1))
    return Timeline(np.r_[edges[turns], edges[-1]], buckets[turns].astype(np.int64))
