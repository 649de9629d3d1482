"""The intention layer: one target is held until it is done, lapses, or a far better one appears."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from enderproof.agent.game.world import Point

LIMIT_S = 120
RECEDED = 8
"""Blocks beyond the nearest that the target has been."""
IDLE_TURNS = 2
LAPSES = 2
"""A block whose intention lapsed so often is left alone."""


@dataclass(frozen=True)
class Target:
    """A vein, or a tree's trunk."""

    id: str
    item: str
    importance: int
    blocks: tuple[Point, ...]
    """Those that are still there and still needed, nearest first."""

    def distance(self, here: Point) -> float:
        return round(min(here.distance(block.offset(0.5, 0, 0.5)) for block in self.blocks), 2)

    def facts(self, here: Point) -> dict[str, Any]:
        distance = self.distance(here)
        return {
            "target": self.id,
            "importance": self.importance,
            "distance": distance,
            "remaining": len(self.blocks),
        }


class Intention:
    def __init__(self, write: Callable[..., None], clock: Callable[[], float] = time.monotonic) -> None:
        self.held: Target | None = None
        self._write, self._clock = write, clock
        self._lapses: Counter[Point] = Counter()
        self._since = self._nearest = 0.0
        self._idle = 0

    def shuns(self, block: Point) -> bool:
        return self._lapses[block] >= LAPSES

    def review(self, left: Target | None, here: Point) -> None:
        """`left` is what remains of the held target, or None if nothing does."""
        if not self.held:
            return
        if not left:
            self._write("intention", state="completed", **self.held.facts(here) | {"remaining": 0})
            self.held = None
            return
        self.held = left
        self._nearest = min(self._nearest, left.distance(here))
        reasons = {
            "no_progress": self._idle >= IDLE_TURNS,
            "receded": left.distance(here) > self._nearest + RECEDED,
            "timeout": self._clock() - self._since > LIMIT_S,
        }
        if reason := next((name for name in reasons if reasons[name]), None):
            self._lapses.update(left.blocks)
            self.drop(here, reason)

    def drop(self, here: Point, reason: str | None = None) -> None:
        if self.held:
            self._write("intention", state="lapsed", reason=reason, **self.held.facts(here))
        self.held = None

    def choose(self, candidates: Sequence[Target], here: Point) -> Target | None:
        """Only a target that is both more important and at least twice as close replaces the held one."""
        if held := self.held:
            candidates = [
                rival
                for rival in candidates
                if rival.importance > held.importance and 2 * rival.distance(here) <= held.distance(here)
            ]
        if best := max(candidates, key=lambda one: one.importance / (1 + one.distance(here)), default=None):
            replaced = {"state": "preempted", "held": held.facts(here)} if held else {"state": "adopted"}
            position = best.blocks[0]._asdict()
            self._write("intention", **replaced, **best.facts(here), position=position, limit_s=LIMIT_S)
            self.held, self._since, self._nearest, self._idle = best, self._clock(), best.distance(here), 0
        return self.held

    def note(self, progress: bool) -> None:
        self._idle = 0 if progress else self._idle + 1
