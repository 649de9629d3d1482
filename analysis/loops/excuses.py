"""Repetition that is honest although its own steps show no progress."""

from dataclasses import dataclass

import numpy as np

from enderproof.analysis.loops.ground import STRIDE, drift
from enderproof.analysis.loops.groups import changed, shifted, tally
from enderproof.analysis.loops.progress import Progress
from enderproof.analysis.loops.repetition import Episodes
from enderproof.analysis.loops.wording import Wording
from enderproof.analysis.timing.track import Flags, Ints, Track
from enderproof.analysis.timing.verbs import Verb

PAYOFF_STEPS = 8
UNPAID_WAITS = 8
LUCK_STEPS = 150
RAREST_LUCK = 0.04
BAD_LUCK = 0.0005
"""A dry spell is a loop once it is less likely than this at the action's usual rate of success."""


@dataclass(frozen=True)
class Context:
    """All that is known of an actor's steps."""

    track: Track
    progress: Progress
    wording: Wording
    told: Flags

    @property
    def worked(self) -> Flags:
        return ~self.track.failed & ~self.wording.barren

    @property
    def yielded(self) -> Flags:
        return self.progress.gained | self.progress.achieved | self.told


def excused(episodes: Episodes, period: Ints, context: Context) -> Flags:
    tests = (_among_other_work, _on_the_way, _waited_for, _unseen, _worn_down, _hit_or_miss)
    return np.asarray(np.any([test(episodes, period, context) for test in tests], axis=0))


def waiting(episodes: Episodes, context: Context) -> Flags:
    """Episodes that are mostly waits, or polls of something worth waiting for."""
    track, wording = context.track, context.wording
    waits, polls = track.does(Verb.WAIT) | wording.pending, track.does(Verb.POLL)
    subject = episodes.mean(wording.furnace | wording.dragon) > 0.2
    only_waits = (episodes.mean(waits | polls) > 0.8) & (episodes.mean(waits) > 0.3)
    return np.asarray(only_waits | subject & (episodes.mean(waits | polls & ~track.failed) > 0.3))


def _among_other_work(episodes: Episodes, period: Ints, context: Context) -> Flags:
    other = context.worked
    other[episodes.steps] = False
    share = episodes.sizes / (episodes.sizes + tally(other, episodes.first, episodes.last))
    polling = episodes.mean(context.track.does(Verb.POLL)) > 0.9
    return np.asarray(
        share < np.select([episodes.mean(context.track.failed) > 0.8, polling], [0.3, 0.75], 0.5)
    )


def _on_the_way(episodes: Episodes, period: Ints, context: Context) -> Flags:
    own = episodes.episode
    third = (np.arange(len(own)) - episodes.offsets[own]) * 3 // episodes.sizes[own]
    distance = drift(context.progress.places[:, episodes.steps], own, third, len(episodes))
    return np.asarray(distance > np.where(episodes.mean(context.track.failed) > 0.5, STRIDE, 2))


def _waited_for(episodes: Episodes, period: Ints, context: Context) -> Flags:
    """Waits that end with the thing that they were for. Giving up and going mining is no pay-off."""
    track, progress, wording, last = context.track, context.progress, context.wording, episodes.last

    def soon(flags: Flags, steps: int = PAYOFF_STEPS) -> Flags:
        return tally(flags, last, last + steps) > 0

    followed = last + 1 < len(track)
    fetched = soon(context.yielded & ~track.does(Verb.DIG | Verb.COLLECT), 2)
    smelted = soon(progress.smelted) | fetched | followed & ~soon(progress.holds)
    landed = soon(progress.achieved | progress.perched | context.told) | followed & (not progress.sees_dragon)
    anything = soon(progress.made | context.told) | followed & (episodes.mean(progress.blind) > 0.5)
    for_dragon, for_furnace = episodes.mean(wording.dragon) > 0.2, episodes.mean(wording.furnace) > 0.2
    # Plain waiting may be for daylight or a teammate, so whatever comes of it will do.
    plain = episodes.mean(track.does(Verb.WAIT) | wording.pending) > 0.8
    paid = np.select(
        [for_dragon, for_furnace, plain], [landed, smelted, anything], smelted | soon(progress.achieved)
    )
    # "Still smelting" many times and then something else, that is no complaint.
    before = np.maximum(last - period, 0)
    answered = (wording.saying[last] != wording.saying[before]) & context.worked[last]
    answered &= wording.saying[before] == wording.saying[np.maximum(before - period, 0)]
    return np.asarray(waiting(episodes, context) & (paid | answered | (episodes.sizes < UNPAID_WAITS)))


def _unseen(episodes: Episodes, period: Ints, context: Context) -> Flags:
    """Work that succeeds, in a journal that does not log what such work would change."""
    track, progress = context.track, context.progress
    work = Verb.DIG | Verb.COLLECT | Verb.CRAFT | Verb.BUILD | Verb.FIGHT | Verb.PROGRAM
    making = track.does(work) & ~progress.holds
    roaming = track.does(Verb.ROAM) & np.isnan(progress.places[0])
    productive = (episodes.mean(making & context.worked) >= 0.45) & (
        episodes.mean(track.does(Verb.UNDO)) == 0
    )
    return np.asarray(productive | (period == 1) & (episodes.mean(roaming & context.worked) > 0.9))


def _worn_down(episodes: Episodes, period: Ints, context: Context) -> Flags:
    """An action that works each time and yields at last, as blows end in a kill."""
    track, last = context.track, episodes.last
    after = np.minimum(last + 1, len(track) - 1)
    fighting = episodes.mean(track.does(Verb.FIGHT)) > 0.3
    same = (period == 1) & (track.family[after] == track.family[last])
    same &= ~track.does(Verb.DIG | Verb.COLLECT | Verb.CRAFT)[last]
    loot = tally(context.yielded & ~track.does(Verb.DIG), last + 1, last + 2) > 0
    return np.asarray(
        (episodes.mean(context.worked) > 0.9) & (fighting & loot | same & context.yielded[after])
    )


def _hit_or_miss(episodes: Episodes, period: Ints, context: Context) -> Flags:
    """A dry spell in work that yields only now and then: fishing, flint, bartering, arrows."""
    count = len(context.track)
    family = np.unique(context.track.family, return_inverse=True)[1]
    order = np.argsort(family, kind="stable")
    index = family[order] * count + order
    hits = (context.yielded & ~context.progress.swinging)[order]
    after_miss = hits & ~shifted(hits, 1, True) & ~changed(family[order])
    pairs, tries = np.unique(episodes.episode * count + family[episodes.steps], return_counts=True)
    episode, base = pairs // count, pairs % count * count
    first, last = episodes.first[episode], episodes.last[episode]
    around = np.maximum(first - LUCK_STEPS, 0), np.minimum(last + LUCK_STEPS, count - 1)
    low, high = (
        np.searchsorted(index, base + around[0]),
        np.searchsorted(index, base + around[1], "right") - 1,
    )
    wins, recoveries = tally(hits, low, high), tally(after_miss, low, high)
    misses = np.maximum(high - low + 1 - tries - wins, 0) + 1
    # Long streaks of success between long streaks of failure are not luck.
    chancy = (recoveries >= 2) & (recoveries >= 0.25 * wins) & (wins >= RAREST_LUCK * misses)
    # The chance of so many misses in a row, at a rate that is itself only known from these few tries.
    odds = wins * np.log((misses + wins / 2) / (misses + wins / 2 + tries))
    likelihood = np.bincount(episode, chancy * odds)
    return np.asarray((np.bincount(episode, chancy) > 0) & (likelihood > np.log(BAD_LUCK)))
