"""Array operations on consecutive groups of rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from enderproof.analysis.timing.track import Flags, Floats, Ints, Keys


def changed(*columns: NDArray[Any]) -> Flags:
    """Whether each row differs from the one before in any column. The first row does."""
    differs = np.zeros(len(columns[0]), bool)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return differs


def numbered(begins: Flags) -> Ints:
    """The number of each row's group, from 0, given the rows that begin one."""
    return np.cumsum(begins, dtype=np.int64) - 1


def shifted(values: NDArray[Any], by: int, fill: Any) -> NDArray[Any]:
    """Each row's value from `by` rows earlier, or later if negative."""
    moved = np.full_like(values, fill)
    if by > 0:
        moved[by:] = values[:-by]
    else:
        moved[:by] = values[-by:]
    return moved


def mixed(first: NDArray[Any], second: NDArray[Any]) -> Keys:
    """One hash of two columns, in which their order matters."""
    spread = first.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((spread ^ spread >> np.uint64(29)) + second.astype(np.uint64))


def means(group: Ints, values: NDArray[Any], count: int) -> Floats:
    """The mean in each of `count` groups; NaN in an empty one."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.bincount(group, values, count) / np.bincount(group, minlength=count))


def tally(flags: Flags, first: Ints, last: Ints) -> Ints:
    """How many flags are set from each `first` to each `last`, inclusive."""
    sums = np.r_[0, np.cumsum(flags)]
    return np.asarray(sums[np.clip(last + 1, 0, len(flags))] - sums[np.clip(first, 0, len(flags))])


def recurrences(keys: Keys, at: Ints, reach: int) -> tuple[Ints, Ints]:
    """Chains rows of equal key, each within `reach` of the next. Gives their chains' sizes and next rows."""
    order = np.argsort(keys, kind="stable")
    begins = changed(keys[order]) | (np.diff(at[order], prepend=0) > reach)
    chain = numbered(begins)
    sizes, following = np.empty_like(order), np.empty_like(order)
    sizes[order] = np.bincount(chain)[chain]
    following[order] = np.where(shifted(begins, -1, True), order, shifted(order, -1, 0))
    return sizes, following
