"""Loops: repetition without progress."""

from typing import NamedTuple

import numpy as np

from enderproof.analysis.loops.excuses import Context, excused, waiting
from enderproof.analysis.loops.groups import tally
from enderproof.analysis.loops.progress import progress
from enderproof.analysis.loops.repetition import Episodes, periods, rejoined, repetitions, signatures
from enderproof.analysis.loops.wording import read, told_progress
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.track import Flags, tracks

FEWEST_STEPS = 5
FEWEST_LAPS = {1: FEWEST_STEPS, 2: 4}
FEWEST_LONG_LAPS = 3


class Loop(NamedTuple):
    """`first`, `last` and `lap` count an actor's steps from 0."""

    actor: str
    first: int
    last: int
    lap: list[int]
    steps: int
    failed: int
    shape: str
    place: list[float] | None
    extent: float | None


def detect(run: Run, actor: str) -> list[Loop]:
    track, state = tracks(run)[actor], progress(run)[actor]
    wanted = _long_idle(state.made)
    if not wanted.any():
        return []
    wording = read(run, actor, wanted)
    context = Context(track, state, wording, told_progress(track, state, wording))
    made = state.made | context.told
    idle = np.flatnonzero(_long_idle(made))
    keys = signatures(track, state, wording, idle)
    episodes = repetitions(keys, idle, np.cumsum(made), track.failed)
    if len(episodes):
        firm = np.cumsum(state.gained & ~state.swinging | state.spent | state.achieved | context.told)
        episodes = rejoined(episodes, keys, state, firm)
        episodes = episodes.only(episodes.sizes >= FEWEST_STEPS)
    if not len(episodes):
        return []
    period = periods(episodes, keys, state, wording, track.failed)
    laps = np.select(
        [period == length for length in FEWEST_LAPS], list(FEWEST_LAPS.values()), FEWEST_LONG_LAPS
    )
    kept = (episodes.sizes >= laps * period) & ~excused(episodes, period, context)
    return _loops(actor, episodes.only(kept), period[kept].tolist(), context) if kept.any() else []


def _long_idle(made: Flags) -> Flags:
    """The steps in runs without progress that are long enough to hold a loop."""
    stretch = np.cumsum(made)
    return np.asarray(~made & (np.bincount(stretch, ~made)[stretch] >= FEWEST_STEPS))


def _loops(actor: str, episodes: Episodes, period: list[int], context: Context) -> list[Loop]:
    places = context.progress.places
    own = places[:, episodes.steps]
    corners = np.fmax.reduceat(own, episodes.offsets, axis=1) - np.fmin.reduceat(
        own, episodes.offsets, axis=1
    )
    extents = np.linalg.norm(corners, axis=0)
    centres = np.array([episodes.mean(axis) for axis in places]).T.round(1).tolist()
    failing = episodes.mean(context.track.failed)
    shapes = {
        "waiting": waiting(episodes, context),
        "failing": failing > 0.8,
        "undoing": tally(context.progress.swinging, episodes.first, episodes.last) * np.array(period)
        >= episodes.sizes,
        "shuttling": extents > 8,
    }
    shape = np.select(list(shapes.values()), list(shapes), "repeating").tolist()
    columns = (episodes.first, episodes.last, episodes.offsets, episodes.sizes, failing, extents)
    return [
        Loop(
            actor, first, last, episodes.steps[offset : offset + period[i]].tolist(), size, round(share * size),
            shape[i], *((centres[i], extent) if extent >= 0 else (None, None)),
        )
        for i, (first, last, offset, size, share, extent) in enumerate(zip(*(c.tolist() for c in columns), strict=True))
    ]  # fmt: skip
