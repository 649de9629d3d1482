"""Which moves cover new ground."""

import numpy as np

from enderproof.analysis.loops.groups import means, shifted
from enderproof.analysis.timing.track import Flags, Floats, Ints

NEAR = 3.0
"""Blocks within which two positions are the same place: a player reaches 4.5 blocks without moving."""
STRIDE = 6.0
STUMBLE = 16.0
MEMORY = 64
"""Moves compared on each side."""
TRODDEN = 4
"""Separate passes that make a place old ground. Out, back and out again is three."""
CREEP_MOVES = 4
CREEP = 1.2
CHUNK = 16384
BORDER = 30_000_000


def in_the_world(places: Floats) -> Floats:
    """The same positions, unknown where they lie past the world's border."""
    return np.where((np.abs(places) <= BORDER).all(axis=0), places, np.nan)


def new_ground(places: Floats, stretch: Ints, failed: Flags) -> Flags:
    """`places` has rows x, y and z, NaN where unknown. Passes are counted within each `stretch` of steps."""
    result = np.zeros(len(stretch), bool)
    known = np.flatnonzero(~np.isnan(places).any(axis=0))
    lengths = np.linalg.norm(np.diff(places[:, known], axis=1, prepend=np.inf), axis=0)
    moves, lengths = known[lengths > 0.05], lengths[lengths > 0.05]
    if len(moves) < 2:
        return result
    lengths[0] = 0
    points = places[:, moves]
    passes, nearest, nearest_old = np.empty((3, len(moves)))
    # In chunks, which stay in the processor's cache.
    for start in range(0, len(moves), CHUNK):
        wide = slice(max(start - MEMORY, 0), start + CHUNK + MEMORY)
        found = _neighbours(points[:, wide], lengths[wide], stretch[moves[wide]])
        for whole, part in zip((passes, nearest, nearest_old), found, strict=True):
            whole[start : start + CHUNK] = part[start - wide.start :][:CHUNK]
    trodden = passes >= TRODDEN
    # The turning points of a shuttle are passed half as often as its middle.
    trodden |= (passes > 1) & _within(trodden, (1, 2, 3)) & _within(trodden, (-1, -2, -3))
    creeping = _straight(points) & (nearest_old > CREEP)
    creeping |= _within(creeping, tuple(range(-1, -CREEP_MOVES, -1)))
    result[moves] = ~trodden & ((lengths > STRIDE) | (np.minimum(lengths, nearest) > NEAR) | creeping)
    # One short hop during an action that failed is a stumble.
    result[moves] &= ~failed[moves] | (lengths > STUMBLE) | _within(result, (1, -1))[moves]
    return result


def _within(flags: Flags, lags: tuple[int, ...]) -> Flags:
    return np.asarray(np.any([shifted(flags, lag, False) for lag in lags], axis=0))


def _neighbours(points: Floats, lengths: Floats, stretch: Ints) -> tuple[Floats, Floats, Floats]:
    """For each move: the passes through its place, and how near earlier and much earlier moves came."""
    count = len(lengths)
    radius = np.clip(lengths / 2, NEAR, 16) ** 2
    passes = np.ones(count, np.int8)
    nearest, nearest_old = np.full((2, count), np.inf)
    was_near_back, was_near_ahead = np.ones((2, count), bool)
    for lag in range(1, min(MEMORY + 1, count)):
        apart = stretch[lag:] != stretch[:-lag]
        if apart.all():
            break
        offset = points[:, lag:] - points[:, :-lag]
        squared = np.einsum("ij,ij->j", offset, offset)
        squared[apart] = np.inf
        for rows, was_near in ((slice(lag, None), was_near_back), (slice(None, -lag), was_near_ahead)):
            near = squared < radius[rows]
            passes[rows] += near & ~was_near[rows]
            was_near[rows] = near
        closest = nearest_old if lag >= CREEP_MOVES else nearest
        np.minimum(closest[lag:], squared, out=closest[lag:])
    return passes.astype(float), np.sqrt(np.minimum(nearest, nearest_old)), np.sqrt(nearest_old)


def _straight(points: Floats) -> Flags:
    """Whether each of the last few moves went the same way, as in bridging, tunnelling or climbing."""
    result = np.zeros(points.shape[1], bool)
    if len(result) > CREEP_MOVES:
        net = points[:, CREEP_MOVES:] - points[:, :-CREEP_MOVES]
        length, moves = np.linalg.norm(net, axis=0), np.diff(points, axis=1)
        along = [(moves[:, i : i + len(length)] * net).sum(axis=0) for i in range(CREEP_MOVES)]
        result[CREEP_MOVES:] = (np.min(along, axis=0) > 0.1 * length**2) & (length > CREEP)
    return result


def drift(places: Floats, episode: Ints, third: Ints, count: int) -> Floats:
    """How far each episode moves on steadily from its first third to its last, even over old ground."""
    known = ~np.isnan(places).any(axis=0)
    group, points = (episode * 3 + third)[known], places[:, known]
    centres = np.array([means(group, axis, count * 3) for axis in points])
    spread = np.sqrt(means(episode[known], ((points - centres[:, group]) ** 2).sum(axis=0), count))
    early, middle, late = (centres[:, i::3] for i in range(3))
    whole = np.linalg.norm(late - early, axis=0)
    halves = np.minimum(np.linalg.norm(middle - early, axis=0), np.linalg.norm(late - middle, axis=0))
    return np.where((whole > 4 * spread) & (halves > whole / 4), whole, 0)
