"""A query's rows in order of time, a page at a time, so that memory does not grow with the run."""

import math
from typing import Any

from enderproof.analysis.errors import BadQuery
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run

_FIRST_PAGE, _LARGEST_PAGE = 512, 8192


class Feed:
    def __init__(self, run: Run, sql: str, actor: str) -> None:
        self._run, self._params = run, {"actor": actor} if "$actor" in sql else {}
        columns = [row[0] for row in run.rows(f"DESCRIBE {sql}", **self._params)]
        if "t" not in columns:
            raise BadQuery(f"A layer's query must select `t`. Add it to: {sql}")
        then, back = (", line", ", line DESC") if "line" in columns else ("", "")
        self._sql = query(__file__, "sql/page").format(feed=sql, then=then, then_back=back)
        self._since, self._until, self._ahead = math.inf, -math.inf, _FIRST_PAGE
        self.rows: list[Any] = []
        self.times: list[float] = []

    def cover(self, since: float, until: float) -> None:
        """Holds every row of this span, and one on each side of it."""
        if self._since <= since and until < self._until:
            return
        self.rows = self._run.rows(self._sql, since=since, until=until, ahead=self._ahead, **self._params)
        self.times = [row.t for row in self.rows]
        more = len(self.times) >= self._ahead and self.times[-self._ahead] > until
        self._since, self._until = since, self.times[-1] if more else math.inf
        self._ahead = min(2 * self._ahead, _LARGEST_PAGE)
