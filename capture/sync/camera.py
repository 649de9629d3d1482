"""What the journal says the camera did. Angles are radians: yaw to the left, pitch upwards."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.stages import changes
from enderproof.capture.video.captures import captures

Floats = NDArray[np.float64]

SMALLEST_SWING = math.radians(8)
_SLOWEST = math.radians(8)
_LONGEST_SWING_S = 1.0
_REST_S = 0.2
# No player covers this much ground in a second: it is a portal or a respawn.
_FASTEST_BLOCKS = 80.0


@dataclass(frozen=True)
class Path:
    """Two running totals that are linear between knots."""

    t: Floats
    first: Floats
    second: Floats

    def at(self, t: Any) -> Floats:
        if not len(self.t):
            return np.zeros((*np.shape(t), 2))
        return np.stack([np.interp(t, self.t, self.first), np.interp(t, self.t, self.second)], axis=-1)


@dataclass(frozen=True)
class Swings:
    """The turns large enough to see, in order, in pieces of a second at most."""

    start: Floats
    end: Floats
    size: Floats
    line: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.start)

    def within(self, start: float, end: float) -> range:
        first = int(np.searchsorted(self.start, start))
        return range(first, max(first, int(np.searchsorted(self.end, end, side="right"))))


@dataclass(frozen=True)
class Camera:
    actor: str | None
    view: Path
    """Yaw and pitch turned so far. Where the journal gives only sizes, their sum and zero."""
    signed: bool
    heading: Path
    """Yaw and pitch as logged."""
    travel: Path
    """Blocks moved so far, in all and across the line of sight."""
    swings: Swings
    hidden: Floats
    """Rows of start and end: when a screen may stand in place of the world."""
    file: str

    def cite(self, swing: int) -> Evidence:
        return Evidence(self.file, int(self.swings.line[swing]), round(float(self.swings.start[swing]), 3))


@cached
def camera(run: Run) -> Camera:
    """The view of the recorded actor, or of the only one that there is."""
    named = [capture.actor for capture in captures(run)]
    sources = run.rows(query(__file__, "sources"))
    actors = {row.actor for row in sources} or {row.actor for row in changes(run)}
    actor = next((name for name in named if name in actors), min(actors) if len(actors) == 1 else None)
    source = next((row for row in sources if row.actor == actor), None)
    chosen = {"source": source.source, "file": source.file} if source else {"source": None, "file": None}
    signed = bool(source and source.signed)
    turns = _by_time(run.arrays(query(__file__, "turns"), actor=actor, signed=signed, **chosen))
    t = turns["t"]
    steps = _steps(turns) if signed else np.stack([np.radians(turns["degrees"]), np.zeros(len(t))], axis=1)
    began = t - np.minimum(np.diff(t, prepend=-np.inf), turns["seconds"])
    after = np.cumsum(steps, axis=0)
    knots = np.stack([after - steps, after], axis=1).reshape(-1, 2).T.copy()
    view = Path(np.stack([began, t], axis=1).ravel(), knots[0], knots[1])
    heading = Path(t, np.unwrap(turns["yaw"]), turns["pitch"])
    hidden = _hidden(run, actor)
    swings = _swings(began, t, steps, turns["line"], hidden)
    return Camera(
        actor, view, signed, heading, _travel(run, actor, heading), swings, hidden, chosen["file"] or ""
    )


def _by_time(columns: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    order = np.argsort(columns["line"], kind="stable")
    order = order[np.argsort(columns["t"][order], kind="stable")]
    return {name: np.asarray(column)[order] for name, column in columns.items()}


def _steps(turns: dict[str, NDArray[Any]]) -> Floats:
    """Each event's turn. Where the view jumped by more than that, the server set it at an unknown time."""
    view = np.stack([np.unwrap(turns["yaw"]), turns["pitch"]], axis=1)
    steps = np.diff(view, axis=0, prepend=view[:1])
    across = np.hypot(steps[:, 0] * np.cos(view[:, 1]), steps[:, 1])
    steps[across > np.radians(1.5 * turns["degrees"] + 1)] = 0
    return np.asarray(steps, np.float64)


def _swings(began: Floats, t: Floats, steps: Floats, lines: NDArray[Any], hidden: Floats) -> Swings:
    fast = np.hypot(*steps.T) > _SLOWEST * (t - began)
    began, t, steps, lines = began[fast], t[fast], steps[fast], lines[fast]
    if not len(t):
        return Swings(t, t, t, lines)
    fresh = began - np.concatenate([[-np.inf], t[:-1]]) > _REST_S
    piece = (t - np.maximum.accumulate(np.where(fresh, began, -np.inf))) // _LONGEST_SWING_S
    firsts = np.flatnonzero(fresh | (np.diff(piece, prepend=-1) != 0))
    start, end = began[firsts], np.maximum.reduceat(t, firsts)
    after = np.cumsum(steps, axis=0)
    highest = np.maximum.reduceat(np.maximum(after, after - steps), firsts)
    lowest = np.minimum.reduceat(np.minimum(after, after - steps), firsts)
    size = np.hypot(*(highest - lowest).T)
    kept = (size >= SMALLEST_SWING) & ~overlaps(hidden, start, end)
    return Swings(start[kept], end[kept], size[kept], lines[firsts][kept])


def overlaps(intervals: Floats, start: Floats, end: Floats) -> NDArray[np.bool_]:
    """Which spans meet one of the intervals, which are in order of their starts."""
    reach = np.maximum.accumulate(np.concatenate([[-np.inf], intervals[:, 1]]))
    return np.asarray(reach[np.searchsorted(intervals[:, 0], end)] > start)


def _hidden(run: Run, actor: str | None) -> Floats:
    """Inventory and death screens, the credits, and the swirl and loading screen of a portal."""
    spans = [tuple(row) for row in run.rows(query(__file__, "screens"), actor=actor)]
    spans += [(row.t - 1.5, row.t + 3.0) for row in crossings(run, actor)]
    return np.array(sorted(spans), np.float64).reshape(-1, 2)


def crossings(run: Run, actor: str | None) -> list[Any]:
    """The actor's changes of dimension: `name`, `previous`, `t`, `file` and `line`."""
    return [row for row in changes(run) if row.what == "dimension" and row.actor == actor and row.previous]


def _travel(run: Run, actor: str | None, heading: Path) -> Path:
    sql = "SELECT t, line, x, y, z FROM samples WHERE actor = $actor AND isfinite(t + x + y + z)"
    places = _by_time(run.arrays(sql, actor=actor))
    t = places["t"]
    dx, dy, dz, dt = (np.diff(places[axis], prepend=places[axis][:1]) for axis in "xyzt")
    yaw = heading.at(t - dt / 2)[:, 0]
    moved = np.sqrt(dx**2 + dy**2 + dz**2)
    # At yaw zero the player faces north, so x runs across the view. Between far samples, any of it may.
    across = np.where(dt <= 0.3, np.abs(dx * np.cos(yaw) - dz * np.sin(yaw)), moved)
    walked = moved <= _FASTEST_BLOCKS * np.maximum(dt, 0.05)
    return Path(t, np.cumsum(moved * walked), np.cumsum(across * walked))
