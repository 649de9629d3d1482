"""One instant of a run, as a layer sees it.

Every question put to a moment also tells when its answer will next change. A layer is not asked
to draw again before then, so one that shows the current step costs nothing between steps.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, TypeVar

from enderproof.analysis.store.queries import literal, query
from enderproof.capture.overlays.story import NOTICE_S, Episode, Series, Story

T = TypeVar("T")

POSITIONS = query(__file__, "sql/positions")
_INVENTORIES = query(__file__, "sql/inventories")
_STEPS = """SELECT t, line, n, action, description, offered, choice, model, deciding_s, seconds, ok, outcome
    FROM steps WHERE actor = $actor"""
_PLANS = "SELECT t, line, text FROM marks WHERE kind = 'plan' AND actor = $actor AND text IS NOT NULL"
_CALLS = """SELECT t, line, model, latency_s, ok FROM model_calls
    WHERE actor = $actor AND coalesce(role, 'model') = {}"""
# An event stamped at a frame's own time belongs to that frame, however the two were rounded.
_ROUNDING_S = 1e-6


class Moment:
    """`width` and `height` are those of the picture, in units. What is not yet recorded is None."""

    def __init__(self, story: Story, t: float, width: float = 960, height: float = 540) -> None:
        self.story, self.width, self.height = story, width, height
        self._t = t + _ROUNDING_S
        self.until = math.inf
        """The run time up to which every answer so far holds."""

    @property
    def t(self) -> float:
        """Run time. A layer that reads it is drawn on every frame; `tick` is cheaper."""
        self.until = -math.inf
        return self._t - _ROUNDING_S

    def tick(self, seconds: float) -> float:
        """Run time, rounded down to a multiple of `seconds`."""
        count = math.floor(self._t / seconds)
        self.past((count + 1) * seconds)
        return count * seconds

    def past(self, t: float | None) -> bool:
        """Whether this run time has come."""
        if t is not None and self._t < t:
            self.until = min(self.until, t)
        return t is not None and self._t >= t

    def count(self, times: Sequence[float]) -> int:
        """How many of these ascending times have come."""
        passed = bisect_right(times, self._t)
        if passed < len(times):
            self.past(times[passed])
        return passed

    def current(self, series: Series[T]) -> T | None:
        passed = self.count(series.times)
        return series.items[passed - 1] if passed else None

    def latest(self, sql: str) -> Any:
        """The last row so far of a query that selects `t`. `$actor` is the actor shown."""
        feed = self.story.feed(sql)
        feed.cover(self._t, self._t)
        passed = self.count(feed.times)
        return feed.rows[passed - 1] if passed else None

    def recent(self, sql: str, seconds: float) -> list[Any]:
        """The rows of the last `seconds`, oldest first."""
        feed = self.story.feed(sql)
        feed.cover(self._t - seconds, self._t)
        rows = feed.rows[bisect_right(feed.times, self._t - seconds) : self.count(feed.times)]
        if rows:
            self.past(rows[0].t + seconds)
        return rows

    def call(self, role: str) -> Any:
        """The last reply in this role: `t`, `model`, `latency_s` and `ok`."""
        return self.latest(_CALLS.format(literal(role)))

    @property
    def step(self) -> Any:
        """The last step begun, with the columns of `steps` that tell of its choice and its outcome."""
        return self.latest(_STEPS)

    @property
    def action(self) -> str | None:
        step = self.step
        return (step.description or step.action) if step else None

    @property
    def objective(self) -> str | None:
        plan = self.latest(_PLANS)
        return plan.text if plan else None

    @property
    def position(self) -> Any:
        """With `x`, `y` and `z`."""
        return self.latest(POSITIONS)

    @property
    def inventory(self) -> dict[str, int] | None:
        held = self.latest(_INVENTORIES)
        return held.inventory if held else None

    @property
    def stage(self) -> str | None:
        return self.current(self.story.stages)

    @property
    def dimension(self) -> str | None:
        return self.current(self.story.dimensions)

    @property
    def won(self) -> bool:
        return self.past(self.story.won_s)

    @property
    def episode(self) -> Episode | None:
        """The newest loop or stall under way, or the death or other finding of the last few seconds."""
        episodes = self.story.episodes
        for one in reversed(episodes.items[: self.count(episodes.times)]):
            if not self.past(max(one.start + NOTICE_S, one.end if one.lost_s else -math.inf)):
                return one
        return None
