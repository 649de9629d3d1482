"""Episodes of repetition among the steps that made no progress."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enderproof.analysis.loops.ground import NEAR, STRIDE
from enderproof.analysis.loops.groups import changed, means, mixed, numbered, recurrences, shifted, tally
from enderproof.analysis.loops.progress import Progress
from enderproof.analysis.loops.wording import Wording
from enderproof.analysis.timing.track import Flags, Floats, Ints, Keys, Track

LONGEST_PERIOD = 24
REACH = 32
RECURRENCES = 3
ROOM = 8
"""Blocks. An episode that needs more goes somewhere."""
ODD_STEPS = 4
"""This many steps in a row may break the pattern without ending the episode."""


@dataclass(frozen=True)
class Episodes:
    """`steps` are those that belong to a pattern, in order, and `episode` numbers the episode of each."""

    steps: Ints
    episode: Ints

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.episode)

    @cached_property
    def offsets(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def first(self) -> Ints:
        return self.steps[self.offsets]

    @property
    def last(self) -> Ints:
        return self.steps[self.offsets + self.sizes - 1]

    def __len__(self) -> int:
        return len(self.sizes)

    def mean(self, values: NDArray[Any]) -> Floats:
        """Of a value that every step has, in each episode. NaN is left out."""
        own = values[self.steps]
        known = ~np.isnan(own)
        return means(self.episode[known], own[known], len(self))

    def extent(self, places: Floats) -> Floats:
        """The diagonal of the box around each episode; NaN where positions are unknown."""
        own = places[:, self.steps]
        corner = np.fmax.reduceat(own, self.offsets, axis=1) - np.fmin.reduceat(own, self.offsets, axis=1)
        return np.asarray(np.linalg.norm(corner, axis=0))

    def only(self, kept: Flags) -> "Episodes":
        rows = kept[self.episode]
        return Episodes(self.steps[rows], numbered(changed(self.episode[rows])))


def signatures(track: Track, progress: Progress, wording: Wording, idle: Ints) -> Keys:
    """What makes two steps the same step."""
    # With no state logged, a different outcome is the only sign that something changed.
    by_outcome = wording.nameless | progress.blind & ~track.failed & ~wording.barren & ~wording.silent
    keys = np.where(by_outcome, mixed(wording.doing, wording.saying), wording.doing)
    unknown = np.flatnonzero(wording.nameless & wording.silent)
    keys[unknown] = unknown
    # An agent that rewrites its arguments or its program and meets the same error is repeating itself.
    failed = idle[track.failed[idle]]
    errors = mixed(track.family[failed], wording.saying[failed])
    same_error, same_deed = (recurrences(key, failed, REACH)[0] for key in (errors, keys[failed]))
    rewritten = (same_deed < RECURRENCES) & (same_error >= RECURRENCES)
    keys[failed[rewritten]] = errors[rewritten]
    return keys


def repetitions(keys: Keys, idle: Ints, stretch: Ints, failed: Flags) -> Episodes:
    """Finds runs of three steps that recur, once the steps that never recur are set aside."""
    keys = mixed(keys, stretch)
    recurring = np.zeros(len(keys), bool)
    recurring[idle] = recurrences(keys[idle], idle, REACH)[0] >= RECURRENCES
    # A step that recurs alone between other steps that work is polling.
    company = recurring | failed
    rows = np.flatnonzero(recurring & (failed | shifted(company, 1, False) | shifted(company, -1, False)))
    own = keys[rows]
    triples = mixed(mixed(own[:-2], own[1:-1]), own[2:])
    begins = np.zeros(len(rows), bool)
    begins[: len(triples)] = recurrences(triples, rows[:-2], REACH)[0] >= RECURRENCES
    covered = begins | shifted(begins, 1, False) | shifted(begins, 2, False)
    for lag in (1, 2, 3, -1, -2, -3, 1, -1):
        covered |= shifted(covered, lag, False) & (shifted(own, lag, 0) == own)
    inside = np.flatnonzero(covered)
    steps = rows[inside]
    # An episode ends where none of its steps comes again.
    horizon = np.maximum.accumulate(recurrences(keys[steps], steps, REACH)[1])
    fresh = shifted(horizon, 1, -1) < np.arange(len(steps))
    return Episodes(steps, numbered(fresh | (np.diff(inside, prepend=0) > ODD_STEPS + 1)))


def periods(episodes: Episodes, keys: Keys, progress: Progress, wording: Wording, failed: Flags) -> Ints:
    """The shortest lag at which the steps of each episode match about as well as at any."""
    steps, episode = episodes.steps, episodes.episode
    places = np.where(np.isnan(progress.places[:, steps]), wording.aims[:, steps], progress.places[:, steps])
    # `slot_1`, `slot_2`, `slot_1` is a cycle of two, but ids that never recur and coordinates are noise.
    exact = wording.exact[steps]
    numbers_name = ~failed[steps] & np.isnan(wording.aims[0, steps])
    numbers_name &= recurrences(mixed(exact, episode), steps, REACH)[0] >= RECURRENCES
    fine = np.where((means(episode, numbers_name, len(episodes)) > 0.9)[episode], exact, keys[steps])
    extent = episodes.extent(progress.places)
    near = np.where(extent > ROOM, np.clip(extent / 4, NEAR, STRIDE), STRIDE)[episode]
    scores = np.maximum(
        *(_matches(episodes, key, places, near) * weight for key, weight in ((keys[steps], 0.7), (fine, 1)))
    )
    best = scores.max(axis=0)
    period = np.argmax(scores >= best * 0.85, axis=0) + 1
    # One step that dominates a muddle has no other period, whichever lag happens to match best.
    dominant = np.maximum.reduceat(_occurrences(episodes, keys), episodes.offsets) > episodes.sizes / 2
    return np.where(dominant & (best < 0.7) & ~(extent > ROOM), 1, period)


def _occurrences(episodes: Episodes, keys: Keys) -> Ints:
    return recurrences(mixed(keys[episodes.steps], episodes.episode), episodes.steps, len(keys))[0]


def variety(episodes: Episodes, keys: Keys) -> Ints:
    """About how many different steps each episode goes round: its size over their usual count."""
    return (
        (episodes.sizes**2 / np.add.reduceat(_occurrences(episodes, keys), episodes.offsets))
        .round()
        .astype(int)
    )


def typical_laps(episodes: Episodes, keys: Keys, period: Ints) -> tuple[Ints, Ints]:
    """Where in `episodes.steps` a lap without stray steps begins, and how many laps there are."""
    own, lag = keys[episodes.steps], period[episodes.episode]
    rows = np.arange(len(own))
    ends = (episodes.offsets + episodes.sizes)[episodes.episode]
    comes_again = (rows + lag < ends) & (own == own[np.minimum(rows + lag, len(own) - 1)])
    occurrences = _occurrences(episodes, keys)
    merit = np.where(lag == 1, occurrences, tally(comes_again, rows, rows + lag - 1) * (rows + lag <= ends))
    best = np.flatnonzero(merit == np.maximum.reduceat(merit, episodes.offsets)[episodes.episode])
    begins = best[changed(episodes.episode[best])]
    return begins, np.where(period == 1, occurrences[begins], episodes.sizes // period)


def _matches(episodes: Episodes, keys: Keys, places: Floats, near: Floats) -> Floats:
    keys = mixed(keys, episodes.episode)
    scores = np.zeros((LONGEST_PERIOD, len(episodes)))
    for lag in range(1, min(LONGEST_PERIOD, episodes.sizes.max() // 2) + 1):
        same = keys[lag:] == keys[:-lag]
        offset = places[:, lag:] - places[:, :-lag]
        same &= ~(np.einsum("ij,ij->j", offset, offset) > near[lag:] ** 2)
        matched = np.add.reduceat(np.r_[same, np.zeros(lag, bool)], episodes.offsets, dtype=np.int64)
        scores[lag - 1] = matched / np.maximum(episodes.sizes - lag, 1) * (episodes.sizes >= 2 * lag)
    return scores


def rejoined(episodes: Episodes, keys: Keys, progress: Progress, firm: Ints) -> Episodes:
    """Joins episodes of the same steps at the same place that only a detour or a restart divides.

    `firm` counts the steps so far whose progress was more than a move.
    """
    own = keys[episodes.steps]
    names = np.minimum.reduceat(own, episodes.offsets), np.maximum.reduceat(own, episodes.offsets)
    centres = np.array([episodes.mean(axis) for axis in progress.places])
    first, last = episodes.first[1:], episodes.last[:-1]
    same = (names[0][1:] == names[0][:-1]) | (names[1][1:] == names[1][:-1])
    same &= (first - last <= REACH) & (firm[first] == firm[last])
    same &= ~(np.linalg.norm(np.diff(centres, axis=1), axis=0) > STRIDE)
    return Episodes(episodes.steps, numbered(np.r_[True, ~same])[episodes.episode])
