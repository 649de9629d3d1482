"""The events that the ladder analyses replay."""

from itertools import groupby
from typing import Any

from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run


@cached
def happenings(run: Run) -> dict[str, list[Any]]:
    """By actor. Beside the marks, `kind` is `step` (the first on another tier), `death` or `model_reply`."""
    rows = run.rows(query(__file__, "happenings"))
    return {actor: list(own) for actor, own in groupby(rows, lambda row: row.actor)}
