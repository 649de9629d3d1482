"""Where each actor was, from all the records that say so, in one line of time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.verify.journal.observed import observe

DIMENSIONS = (None, "overworld", "the_nether", "the_end")
STALE_S = 1.5
"""How far from its stamp an observation may have been made."""


class Crossing(NamedTuple):
    """A change of dimension, between the readings `before` and `after`."""

    before: int
    after: int
    since: float
    t: float
    left: str | None
    entered: str | None


@dataclass
class Track:
    actor: str
    files: list[str]
    t: NDArray[Any]
    xyz: NDArray[Any]
    dimension: NDArray[Any]
    file: NDArray[Any]
    line: NDArray[Any]

    def cite(self, index: int) -> Evidence:
        return Evidence(
            self.files[self.file[index] - 1], int(self.line[index]), round(float(self.t[index]), 6)
        )

    def index(self, t: float) -> int:
        """The last reading at or before a time, or else the first."""
        return max(int(self.t.searchsorted(t, "right")) - 1, 0)

    def dimension_at(self, t: float) -> str | None:
        known = self._known
        if not len(known):
            return None
        return DIMENSIONS[
            int(self.dimension[known[max(int(known.searchsorted(self.index(t), "right")) - 1, 0)]])
        ]

    @cached_property
    def _known(self) -> NDArray[Any]:
        return np.flatnonzero(self.dimension)

    @cached_property
    def crossings(self) -> list[Crossing]:
        return _crossings(self.t, self.dimension)


@cached
def tracks(run: Run) -> list[Track]:
    observe(run)
    files = [path.relative_to(run.folder).as_posix() for path in run.journals]
    found = (_track(run, actor, files) for actor in run.actors)
    return [track for track in found if len(track.t)]


def _track(run: Run, actor: str, files: list[str]) -> Track:
    arrays = run.arrays(query(__file__, "track"), actor=actor, files=files)
    # Readings with one stamp keep their order in the file. Each source is nearly sorted already.
    order = np.argsort(arrays["line"], kind="stable")
    order = order[np.argsort(arrays["t"][order], kind="stable")]
    t, dimension, stale = (np.asarray(arrays.pop(name))[order] for name in ("t", "dimension", "stale"))
    for crossing in _crossings(t, np.where(stale, 0, dimension)):
        if crossing.t - crossing.since < 2 * STALE_S:
            near = slice(*t.searchsorted([crossing.since - STALE_S, crossing.t + STALE_S]))
            dimension[near][stale[near]] = 0
    xyz = np.empty((len(t), 3))
    for column, axis in enumerate("xyz"):
        xyz[:, column] = np.asarray(arrays.pop(axis))[order].clip(-1e12, 1e12)
    return Track(actor, files, t, xyz, dimension, arrays["file"][order], arrays["line"][order])


def _crossings(t: NDArray[Any], dimension: NDArray[Any]) -> list[Crossing]:
    known = np.flatnonzero(dimension)
    changes = np.flatnonzero(np.diff(dimension[known]))
    return [
        Crossing(i, j, float(t[i]), float(t[j]), DIMENSIONS[int(dimension[i])], DIMENSIONS[int(dimension[j])])
        for i, j in zip(known[changes].tolist(), known[changes + 1].tolist(), strict=True)
    ]
