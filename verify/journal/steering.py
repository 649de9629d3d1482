"""The camera's commanded turns as arrays, and those that break a limit."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock
from enderproof.verify.journal.track import tracks

TOLERANCE = 0.3
"""Degrees, for rounding and for the mouse's smallest step."""
BOTH_AXES = math.sqrt(2)
TICK_S = 0.05
LONGEST_TICK_S = 0.25
BURST = 25
Breach = tuple[int, str]


@cached
def view_resets(run: Run) -> list[tuple[float, float]]:
    """When the server may set the view: on a change of dimension, a respawn, the credits or a restart."""
    spans = [(one.since - 1.25, one.t + 2.25) for track in tracks(run) for one in track.crossings]
    rows = run.rows(
        """SELECT t, 60 AS lasts FROM deaths UNION ALL SELECT t, 1e9 FROM milestones WHERE name = 'credits'
           UNION ALL SELECT t, 2 FROM marks WHERE kind = 'respawn' OR kind = 'start' AND session > 0"""
    )
    return spans + [(row.t - 1.25, row.t + row.lasts) for row in rows if row.t is not None]


class Steering:
    def __init__(self, run: Run, actor: str) -> None:
        # Single precision is far finer than the tolerance, and halves the memory that a long run takes.
        arrays = run.arrays(
            """SELECT t, line::UINTEGER AS line,
                      CASE WHEN abs(degrees) > 1e9 THEN 1e9 ELSE abs(degrees) END::FLOAT AS degrees,
                      CASE WHEN dt_ms >= 0 THEN least(dt_ms, 1e9) / 1000 END::FLOAT AS dt,
                      degrees(yaw % (2 * pi()))::FLOAT AS yaw, degrees(pitch % (2 * pi()))::FLOAT AS pitch
               FROM turns WHERE source = 'control' AND actor = $actor AND t IS NOT NULL""",
            actor=actor,
        )
        order = np.argsort(arrays["line"], kind="stable")
        order = order[np.argsort(arrays["t"][order], kind="stable")]
        self.run, self.actor, self.line = run, actor, arrays["line"][order]
        self.t, self.degrees, self.dt, self.yaw, self.pitch = (
            np.ma.filled(arrays.pop(name), np.nan)[order] for name in ("t", "degrees", "dt", "yaw", "pitch")
        )
        self.elapsed = np.diff(self.t, prepend=-np.inf).astype(np.float32)
        # Early runs log no duration and turn once a game tick. No turn outlasts the time since the last.
        longest = np.clip(self.elapsed + TICK_S, TICK_S, LONGEST_TICK_S)
        self.seconds = np.minimum(np.nan_to_num(self.dt, nan=TICK_S), longest)

    def too_fast(self, rate: float) -> Iterator[Breach]:
        for i in _first(self.degrees > BOTH_AXES * rate * self.seconds + TOLERANCE):
            yield i, f"Turned {self.degrees[i]:.1f}° in {self.seconds[i] * 1000:.0f} ms at {clock(self.t[i])}"
        yield from self._swings(rate)
        total = np.nancumsum(self.degrees, dtype=np.float64)
        turned, taken = total[BURST:] - total[:-BURST], self.t[BURST:] - self.t[:-BURST]
        for i in _first(turned > BOTH_AXES * rate * (taken + LONGEST_TICK_S) + BURST * TOLERANCE)[:1]:
            yield i + BURST, f"Turned {turned[i]:.0f}° in {taken[i]:.2f} s at {clock(self.t[i + BURST])}"

    def _swings(self, rate: float) -> Iterator[Breach]:
        """The turn worked out from yaw and pitch, whatever size it reports."""
        swing = self._from(slice(1, None), slice(None, -1))
        allowed = rate * np.maximum(self.seconds, self.elapsed)[1:] + TOLERANCE
        for i in _first(swing > BOTH_AXES * allowed):
            since, t = self.t[i], self.t[i + 1]
            if any(start <= t and since <= stop for start, stop in view_resets(self.run)):
                continue
            # A lagging server puts the view back to where it just was.
            if not (self._from(i + 1, slice(int(self.t.searchsorted(t - 3)), i)) <= TOLERANCE).any():
                said = f"reports {self.degrees[i + 1]:.1f}°"
                yield i + 1, f"The view swung {swing[i]:.1f}° in a turn that {said}, at {clock(t)}"

    def _from(self, after: Any, before: Any) -> Any:
        across = (self.yaw[after] - self.yaw[before] + 180) % 360 - 180
        return np.hypot(across, self.pitch[after] - self.pitch[before])

    def too_sudden(self, acceleration: float) -> Iterator[Breach]:
        """Only speeding up counts: a turn stops dead on its target, or when its action is cancelled."""
        timed = self.dt > 0
        # A turn that ends on its target is cut short, so the speed before is the best of the last three.
        speed = np.where(timed, (self.degrees + TOLERANCE / 10) / np.where(timed, self.seconds, 1), np.inf)
        padded = np.concatenate([np.zeros(3, np.float32), np.nan_to_num(speed, nan=np.inf, posinf=np.inf)])
        before = np.maximum(np.maximum(padded[:-3], padded[1:-2]), padded[2:-1])
        # Ticks too small to log may lie between two turns that are close in time.
        gaining = np.where(self.elapsed < 2 * TICK_S, np.maximum(self.seconds, self.elapsed), self.seconds)
        with np.errstate(invalid="ignore"):
            allowed = 1.1 * (before + BOTH_AXES * acceleration * gaining) * self.seconds + TOLERANCE
        for i in _first(timed & (self.degrees > allowed)):
            words = f"from {before[i]:.0f} to {speed[i]:.0f}°/s in {self.seconds[i] * 1000:.0f} ms"
            yield i, f"The camera sped up {words} at {clock(self.t[i])}"


@cached
def steerings(run: Run) -> list[Steering]:
    found = (Steering(run, actor) for actor in run.actors)
    return [steering for steering in found if len(steering.t)]


def _first(mask: Any) -> list[int]:
    return list(np.flatnonzero(mask)[:1000].tolist())
