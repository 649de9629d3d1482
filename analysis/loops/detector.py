"""Loops: repetition without progress."""

from typing import NamedTuple

import numpy as np

from enderproof.analysis.loops.excuses import Context, excused, waiting
from enderproof.analysis.loops.progress import progress
from enderproof.analysis.loops.repetition import (
    ROOM,
    Episodes,
    periods,
    rejoined,
    repetitions,
    signatures,
    typical_laps,
    variety,
)
from enderproof.analysis.loops.wording import read, told_progress
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.track import Flags, Ints, Keys, tracks

FEWEST_STEPS = 5
FEWEST_LAPS = {1: FEWEST_STEPS, 2: 4}
FEWEST_LONG_LAPS = 3


class Loop(NamedTuple):
    """`first`, `last` and `lap` count an actor's steps from 0."""

    actor: str
    first: int
    last: int
    lap: list[int]
    repeats: int
    steps: int
    failed: int
    varied: bool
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
    episodes = repetitions(keys, idle, np.cumsum(made | state.unrelated), track.failed)
    if len(episodes):
        firm = state.gained & ~state.swinging | state.spent | state.achieved | context.told
        episodes = rejoined(episodes, keys, state, np.cumsum(firm | state.unrelated))
        episodes = episodes.only(episodes.sizes >= FEWEST_STEPS)
    if not len(episodes):
        return []
    period = periods(episodes, keys, state, wording, track.failed)
    # Stray steps can make a period look longer than it is.
    lap = np.minimum(period, variety(episodes, keys))
    laps = np.select([lap == length for length in FEWEST_LAPS], list(FEWEST_LAPS.values()), FEWEST_LONG_LAPS)
    kept = (episodes.sizes >= laps * lap) & ~excused(episodes, period, context)
    return _loops(actor, episodes.only(kept), keys, period[kept], context) if kept.any() else []


def _long_idle(made: Flags) -> Flags:
    """The steps in runs without progress that are long enough to hold a loop."""
    stretch = np.cumsum(made)
    return np.asarray(~made & (np.bincount(stretch, ~made)[stretch] >= FEWEST_STEPS))


def _loops(actor: str, episodes: Episodes, keys: Keys, period: Ints, context: Context) -> list[Loop]:
    places = context.progress.places
    extents = episodes.extent(places)
    centres = np.array([episodes.mean(axis) for axis in places]).T.round(1).tolist()
    failing = episodes.mean(context.track.failed)
    shapes = {
        "waiting": waiting(episodes, context),
        "failing": failing >= 0.75,
        "undoing": episodes.mean(context.progress.swinging) * period >= 1,
        "shuttling": extents > ROOM,
    }
    shape = np.select(list(shapes.values()), list(shapes), "repeating").tolist()
    failures = (failing * episodes.sizes).round().astype(int).tolist()
    begins, repeats = typical_laps(episodes, keys, period)
    laps = [episodes.steps[begin:end].tolist() for begin, end in zip(begins, begins + period, strict=True)]
    first, last, sizes = episodes.first.tolist(), episodes.last.tolist(), episodes.sizes.tolist()
    exact = context.wording.exact[episodes.steps]
    typical = np.bincount(episodes.episode, exact == exact[begins][episodes.episode])
    varied = (typical < repeats).tolist()
    found = []
    for i, lap in enumerate(laps):
        where = (centres[i], float(extents[i])) if extents[i] >= 0 else (None, None)
        found.append(
            Loop(
                actor,
                first[i],
                last[i],
                lap,
                int(repeats[i]),
                sizes[i],
                failures[i],
                varied[i],
                shape[i],
                *where,
            )
        )
    return found
