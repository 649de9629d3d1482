"""Which changes of inventory last, and which only go up and down."""

from typing import NamedTuple

import numpy as np

from enderproof.analysis.loops.groups import changed, numbered, shifted
from enderproof.analysis.timing.track import Flags, Floats, Ints, Keys, Track
from enderproof.analysis.timing.verbs import Verb

REACH = 24
"""Changes of one item that are more steps apart than this have nothing to do with each other."""
SWINGS = 3
"""An item that rises this often, with falls between, is swinging."""
STEADY_GAINS = 5
COMPARED_SWINGS = 4


class Stock(NamedTuple):
    gained: Flags
    spent: Flags
    swinging: Flags


def stock(track: Track, step: Ints, item: Keys, delta: Floats) -> Stock:
    """For each step: whether it made a lasting gain, or put items to lasting use."""
    result = Stock(*np.zeros((3, len(track)), bool))
    if not len(step):
        return result
    order = np.lexsort((step, item))
    step, item, delta = step[order], item[order], delta[order]
    chain = numbered(changed(item) | (np.diff(step, prepend=0) > REACH))
    # A leg is a run of changes of one item in one direction.
    begins = changed(chain, delta > 0)
    leg, first = numbered(begins), np.flatnonzero(begins)
    last = np.r_[first[1:], len(step)] - 1
    level = np.cumsum(delta)
    before, after, rising, own = (level - delta)[first], level[last], delta[first] > 0, chain[first]

    def nearby(values: Floats | Flags, by: int, fill: float) -> Floats:
        return np.where(shifted(own, by, -1) == own, shifted(values, by, 0), fill)

    def all_do(verbs: Verb) -> Flags:
        return np.asarray(np.logical_and.reduceat(track.does(verbs)[step], first))

    lasting = rising.copy()
    for swing in range(1, COMPARED_SWINGS + 1):
        lasting &= (after > nearby(after, 2 * swing, -np.inf)) & (
            before < nearby(after, 1 - 2 * swing, np.inf)
        )
    swinging = np.bincount(own, rising)[own] >= SWINGS
    taken_back, stored = all_do(Verb.UNDO), ~rising & all_do(Verb.STORE)
    steady = (last - first + 1 >= STEADY_GAINS) & ~taken_back
    # What is mined and put away is still owned, although the inventory keeps returning to where it was.
    banked = (
        all_do(Verb.DIG | Verb.COLLECT) & ~taken_back & (nearby(stored, 1, 0) + nearby(stored, -1, 0) > 0)
    )
    sure = rising & (~swinging | steady | banked)
    result.gained[step[(sure | lasting)[leg]]] = True
    result.spent[step[(~rising & ~swinging)[leg]]] = True
    result.spent[~track.does(Verb.BUILD | Verb.STORE) | track.failed] = False
    result.swinging[step[(swinging & ~sure)[leg]]] = True
    return result
