"""What several checks read, worked out once for each run."""

from typing import Any

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run


@cached
def observe(run: Run) -> None:
    """Makes the table `observed`: what each decision saw of place, items and the dragon."""
    run.derive("observed", query(__file__, "observed"))


@cached
def starts(run: Run) -> list[Any]:
    return run.rows(
        """SELECT actor, t, file, line, value AS steps, items, dimension, name AS seed, text AS difficulty
           FROM marks WHERE kind = 'start' ORDER BY t, file, line"""
    )


@cached
def step_count(run: Run) -> int:
    return int(run.value("SELECT count(*) FROM steps"))


@cached
def record_count(run: Run) -> int:
    return int(run.value("SELECT count(*) FROM events"))


@cached
def tick(run: Run) -> None:
    """Makes the table `ticks`."""
    run.derive("ticks", query(__file__, "ticks"))
