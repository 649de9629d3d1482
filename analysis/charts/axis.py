"""The timeline's axis, on which a night between two sessions takes little room."""

from typing import Any, NamedTuple

import numpy as np

from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.breakdown import calendar

GAPS_ROOM = 0.25
"""The most that all gaps take, as a part of the active time."""
GAP_ROOM = 0.04
MOST_GAPS = 200


class Axis(NamedTuple):
    """`times[i]` lies at `places[i]`, from 0 to 1, and time runs evenly between them."""

    times: list[float]
    places: list[float]

    @property
    def squeezed(self) -> bool:
        return len(self.times) > 2

    def place(self, t: Any) -> Any:
        return np.interp(t, self.times, self.places)

    def time(self, place: Any) -> Any:
        return np.interp(place, self.places, self.times)

    def even(self, start: float, end: float, parts: int) -> Any:
        """The edges of some parts of a period that look equally wide."""
        return self.time(np.linspace(self.place(start), self.place(end), parts + 1))


@cached
def axis(run: Run) -> Axis:
    """Gaps are shortened only where they would take more room than the play."""
    days, times, lengths = calendar(run), [run.start_s or 0.0], [0.0]
    if days["active_s"] and days["offline_s"] > days["active_s"]:
        gaps = sorted(days["gaps"], key=lambda gap: -gap["seconds"])[:MOST_GAPS]
        room = days["active_s"] * min(GAP_ROOM, GAPS_ROOM / len(gaps))
        for gap in sorted(gaps, key=lambda gap: gap["start_s"]):
            lengths += [gap["start_s"] - times[-1], min(gap["seconds"], room)]
            times += [gap["start_s"], gap["start_s"] + gap["seconds"]]
    lengths.append((run.end_s or 0.0) - times[-1])
    return Axis([*times, run.end_s or 0.0], (np.cumsum(lengths) / (sum(lengths) or 1)).tolist())
