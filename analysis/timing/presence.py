"""When an actor's process was running, and when the actor was dead."""

from dataclasses import dataclass

import numpy as np

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.track import Flags, Floats

Periods = tuple[Floats, Floats]
"""Starts and ends."""

BIN_S = 20
SILENCE_S = (120, 3600)
SILENCE_PACES = 20


@dataclass(frozen=True)
class Pulse:
    """The first and last record in each stretch of `BIN_S` seconds that has any."""

    first: Floats
    last: Floats

    def silences(self, has_steps: bool) -> Periods:
        """Gaps too long for this journal. One without steps logs rare events, and may rest longer."""
        starts, ends = self.last[:-1], self.first[1:]
        gaps = ends - starts
        if not len(gaps):
            return starts, ends
        usual = np.quantile(gaps, 0.5, method="lower")
        limit = np.clip(SILENCE_PACES * usual, *SILENCE_S) if has_steps else SILENCE_S[1]
        # Three equal gaps in a row are a slow heartbeat.
        even = np.isclose(gaps[1:], gaps[:-1], rtol=0.1)
        beats = np.zeros(len(gaps), bool)
        for shift in range(3):
            beats[np.flatnonzero(even[1:] & even[:-1]) + shift] = True
        silent = (gaps > limit) & (~beats | (gaps > SILENCE_S[1]))
        return starts[silent], ends[silent]

    def beats_within(self, starts: Floats, ends: Floats) -> Flags:
        """Whether records went on being written inside each period."""
        return np.asarray(np.searchsorted(self.last, ends) > np.searchsorted(self.first, starts, "right"))


@cached
def pulses(run: Run) -> dict[str, Pulse]:
    rows = run.rows(
        "SELECT actor, list(first ORDER BY first) AS first, list(last ORDER BY first) AS last FROM ("
        "SELECT actor, min(t) AS first, max(t) AS last FROM events WHERE t IS NOT NULL "
        "GROUP BY actor, floor(t / $bin)) GROUP BY actor",
        bin=BIN_S,
    )
    return {row.actor: Pulse(np.array(row.first), np.array(row.last)) for row in rows}


@cached
def absences(run: Run) -> dict[tuple[str, str], Periods]:
    """By actor and kind: `restart`, `stopped`, `dead`, and `call` for a model call that held play up.

    An end is infinite where no record gives one.
    """
    rows = run.rows(query(__file__, "absences"))
    return {(row.actor, row.kind): (np.array(row.starts), np.array(row.ends)) for row in rows}
