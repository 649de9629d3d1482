"""Finds the moves in a track that the game's rules do not allow."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from enderproof.analysis.text import clock
from enderproof.verify.journal.damage import Fault
from enderproof.verify.journal.track import STALE_S, Crossing, Track

SETTLE_S = 5.0
"""A client learns its new dimension first, and its position when the chunks have loaded."""
PORTAL_SEARCH = 144
"""A portal links to one within 128 blocks of the scaled position, or builds one within 16."""
END_PLATFORM = (100.5, 0.5)
LAG_S = 10.0
BLOCK = 2**16
NAMES = {"overworld": "the Overworld", "the_nether": "the Nether", "the_end": "the End"}


class Limits(NamedTuple):
    slack: float
    walk: float
    top: float
    platform: float
    """How far from vanilla's platform the End may be entered."""


@dataclass
class Ticket:
    """Leave for one jump within a span of time: a death, the credits, a restart or a thrown pearl."""

    start: float
    stop: float
    reach: float = math.inf
    used: float | None = None

    def covers(self, since: float, t: float, distance: float) -> bool:
        if self.used is not None:
            # A respawn moves the player and changes the dimension, not always in one reading.
            return self.reach == math.inf and abs(t - self.used) <= SETTLE_S
        if t < self.start or since > self.stop or distance > self.reach:
            return False
        self.used = t
        return True


@dataclass
class Movement:
    track: Track
    limits: Limits
    tickets: list[Ticket]
    rides: list[tuple[float, float]]
    """When an action says that the player is in a boat or flying."""
    kill_t: float | None
    explained: set[int] = field(default_factory=set)

    def faults(self) -> Iterator[Fault]:
        t = self.track.t
        jumps = np.concatenate([self._jumps(first) for first in range(0, len(t), BLOCK)])
        crossings = self.track.crossings
        for crossing, following in zip(crossings, [*crossings[1:], None], strict=False):
            if fault := self._cross(crossing, following, jumps):
                yield fault
        for i in jumps.tolist():
            if i not in self.explained and not self._honest(i):
                words = (
                    f"Moved {self._apart(i - 1, i):,.0f} blocks in {t[i] - t[i - 1]:.1f} s at {clock(t[i])}"
                )
                yield Fault(words, self.track.cite(i), float(t[i - 1]) - SETTLE_S)

    def _jumps(self, first: int) -> Any:
        """The readings in one block that lie too far from the one before to walk or to fall."""
        limits, block = self.limits, slice(first, first + BLOCK + 1)
        dx, dy, dz = np.diff(self.track.xyz[block], axis=0).T
        seconds = np.diff(self.track.t[block])
        driven = dx * dx + dz * dz + np.maximum(dy, 0) ** 2 > (limits.slack + limits.walk * seconds) ** 2
        return np.flatnonzero(driven | (-dy > limits.slack + limits.top * seconds)) + first + 1

    def _cross(self, crossing: Crossing, following: Crossing | None, jumps: Any) -> Fault | None:
        """Judges a change of dimension, and notes the jumps that belong to it."""
        track = self.track
        last = min(track.index(crossing.t + SETTLE_S), following.before if following else len(track.t))
        first = min(track.index(crossing.since - STALE_S) + 1, crossing.before + 1)
        mine = [
            i
            for i in jumps[slice(*jumps.searchsorted([first, last + 1]))].tolist()
            if i not in self.explained
        ]
        # Of a position and a dimension that change together, either may be logged first.
        early = [i - 1 for i in mine if i <= crossing.before and self._arrives(crossing, i - 1, i)]
        start = early[0] if early else crossing.before
        landings = [i for i in mine if i > start and self._arrives(crossing, start, i)]
        self.explained.update(
            i for i in mine if i > start and any(self._near(i, j) for j in (start, *landings[:1]))
        )
        flicker = following and following.t - crossing.since < 1
        if crossing.left == "the_end" and self.kill_t is not None and self.kill_t < crossing.t:
            self.tickets.append(Ticket(crossing.t, crossing.t, used=crossing.t))
            possible = crossing.entered == "overworld"
        else:
            possible = bool(landings) or self._arrives_unmoved(crossing, start)
        if possible and not flicker:
            return None
        # Nobody respawns in the End.
        if crossing.entered != "the_end" and self._has_ticket(crossing.since, crossing.t, math.inf):
            return None
        self.explained.update(mine)
        words = f"Went from {NAMES[crossing.left or '']} to {NAMES[crossing.entered or '']}"
        place = track.cite(crossing.after)
        return Fault(
            f"{words} at {clock(crossing.t)} where no portal leads", place, crossing.since - SETTLE_S
        )

    def _arrives(self, crossing: Crossing, start: int, end: int) -> bool:
        """Whether a portal near the reading `start` could lead to the reading `end`."""
        limits, route = self.limits, (crossing.left, crossing.entered)
        (x, _, z), (to_x, _, to_z) = self.track.xyz[start], self.track.xyz[end]
        walked = limits.slack + limits.walk * max(min(crossing.t, self.track.t[end]) - self.track.t[start], 0)
        if route == ("overworld", "the_end"):
            return math.dist((to_x, to_z), END_PLATFORM) <= limits.platform + walked
        scale = {("overworld", "the_nether"): 1 / 8, ("the_nether", "overworld"): 8}.get(route)  # type: ignore[arg-type]
        if scale is None:
            return False
        return bool(
            max(abs(to_x - x * scale), abs(to_z - z * scale)) <= PORTAL_SEARCH + walked * max(scale, 1)
        )

    def _arrives_unmoved(self, crossing: Crossing, start: int) -> bool:
        """With no jump to show for it, a portal must be near the origin or the readings far apart."""
        x, _, z = self.track.xyz[start]
        hidden = crossing.entered == "the_end" or math.hypot(x, z) < 64 + self.limits.walk * (
            crossing.t - crossing.since
        )
        return hidden and self._arrives(crossing, start, crossing.after)

    def _honest(self, i: int) -> bool:
        track, limits = self.track, self.limits
        since, t, distance = float(track.t[i - 1]), float(track.t[i]), self._apart(i - 1, i)
        heading = (track.xyz[i] - track.xyz[i - 1]) / distance
        in_end = track.dimension_at(t) == "the_end"
        # Ice, falls and knockback build up or die away, so the readings on one side show the speed too.
        momentum = max(self._speed(i - 1, -1, heading), self._speed(i, 1, heading))
        carried = momentum >= min(distance / max(t - since, 1e-3), limits.top) / 4
        flung = in_end or any(start <= t and since <= stop for start, stop in self.rides)
        if (carried or flung) and distance <= limits.slack + limits.top * (t - since) + momentum / 2:
            return True
        return (
            self._corrected(i)
            or self._caught_up(i, heading, distance)
            or (in_end and self._through_gateway(i))
            or self._has_ticket(since, t, distance - limits.walk * (t - since))
        )

    def _speed(self, i: int, direction: int, heading: Any) -> float:
        """The speed along a heading in the half second before or after a reading."""
        t = self.track.t
        j = (
            self.track.index(t[i] - 0.5)
            if direction < 0
            else min(int(t.searchsorted(t[i] + 0.5)), len(t) - 1)
        )
        if t[j] == t[i]:
            return 0.0
        speed = float((self.track.xyz[j] - self.track.xyz[i]) @ heading / (t[j] - t[i]))
        return speed if speed <= 1.5 * self.limits.top else 0.0

    def _corrected(self, i: int) -> bool:
        """A lagging server puts the player back where it just was."""
        earlier = self.track.xyz[self.track.index(self.track.t[i] - LAG_S) : i - 1]
        return bool((np.linalg.norm(earlier - self.track.xyz[i], axis=1) <= self.limits.slack / 2).any())

    def _caught_up(self, i: int, heading: Any, distance: float) -> bool:
        """A position that froze in mid-stride leaps to where that stride would have led."""
        track = self.track
        first = track.index(track.t[i] - LAG_S)
        moving = np.flatnonzero((track.xyz[first:i] != track.xyz[i - 1]).any(axis=1))
        if not len(moving):
            return False
        froze = first + int(moving[-1]) + 1
        stride = self._speed(froze, -1, heading) * float(track.t[i] - track.t[froze])
        return distance <= self.limits.slack + 1.5 * stride

    def _through_gateway(self, i: int) -> bool:
        """After the kill, gateways 96 blocks from the fountain lead to the outer islands and back."""
        inner, outer = sorted(math.hypot(x, z) for x, _, z in self.track.xyz[i - 1 : i + 1])
        return (
            self.kill_t is not None and self.kill_t < self.track.t[i] and inner < 160 and 600 < outer < 1600
        )

    def _has_ticket(self, since: float, t: float, distance: float) -> bool:
        return any(ticket.covers(since, t, distance) for ticket in self.tickets)

    def _apart(self, i: int, j: int) -> float:
        return math.dist(self.track.xyz[i], self.track.xyz[j])

    def _near(self, i: int, j: int) -> bool:
        seconds = abs(float(self.track.t[i] - self.track.t[j]))
        return self._apart(i, j) <= self.limits.slack + self.limits.walk * seconds / 2
