"""Each actor's steps as arrays, so that a million of them take no Python loop."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.verbs import WORDS, Verb

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
Keys = NDArray[np.uint64]
Columns = dict[str, NDArray[Any]]

SHORTEST_STALL_S = 60
STALL_PACES = 10


@dataclass(frozen=True)
class Track:
    """Step `n` is at index `n - 1`. Unknown times are NaN."""

    t: Floats
    seconds: Floats
    deciding_s: Floats
    failed: Flags
    verb: Ints
    family: Keys

    def __len__(self) -> int:
        return len(self.t)

    def does(self, verbs: Verb) -> Flags:
        return np.asarray(self.verb & int(verbs) != 0)

    @property
    def end_t(self) -> Floats:
        return self.t + np.nan_to_num(self.seconds)

    @property
    def pace_s(self) -> float:
        """The usual time from the end of one step to the start of the next."""
        gaps = self.t[1:] - self.end_t[:-1]
        gaps = gaps[~np.isnan(gaps)]
        return max(float(np.quantile(gaps, 0.5, method="lower")), 0) if len(gaps) > 1 else 0

    @property
    def patience_s(self) -> float:
        """How long this actor may go without a step before that is a stall."""
        return max(SHORTEST_STALL_S, STALL_PACES * self.pace_s)


@cached
def acting(run: Run) -> list[str]:
    """The actors that took steps."""
    return [row.actor for row in run.rows("SELECT DISTINCT actor FROM steps ORDER BY actor")]


def by_actor(run: Run, sql: str, **params: Any) -> dict[str, Columns]:
    """A query's columns for each actor, in step order. It gives `n`, and `actor` as an index in `$actors`."""
    actors = acting(run)
    if not actors:
        return {}
    columns = run.arrays(sql, actors=actors, **params)
    order = np.lexsort((columns["n"], columns["actor"]))
    for name in columns:
        columns[name] = columns[name][order]
    edges = np.searchsorted(columns["actor"], np.arange(len(actors) + 1))
    return {
        actor: {name: column[edges[i] : edges[i + 1]] for name, column in columns.items()}
        for i, actor in enumerate(actors)
    }


@cached
def tracks(run: Run) -> dict[str, Track]:
    # DuckDB compiles a pattern only once if it is a parameter of its own.
    verbs = " + ".join(f"regexp_matches(words, ${verb.name})::INT * {verb.value}" for verb in Verb)
    patterns = {str(verb.name): rf"\b({WORDS[verb]})\b" for verb in Verb}
    found = by_actor(run, query(__file__, "track").format(verbs=verbs), **patterns)
    return {actor: Track(*(columns[part.name] for part in fields(Track))) for actor, columns in found.items()}
