"""What a rule template talks about: a split such as `enter_end`, or `TABLE where CONDITION`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.run import Run
from enderproof.analysis.store.tables import TABLES
from enderproof.verify.outcome import CITED
from enderproof.verify.policies.policy import BadPolicy, known

OCCURRENCES = frozenset({"deaths", "marks", "milestones", "chat", "rejected", "duplicates", "clock_faults"})
"""Tables whose emptiness is a finding. Any other, when empty, means that the journal does not tell."""


class Selection(NamedTuple):
    table: str
    """A table, or the name of a split."""
    condition: str | None = None

    def __str__(self) -> str:
        return f"{self.table} where {self.condition}" if self.condition else self.table

    @property
    def opposite(self) -> "Selection":
        """A condition on an item that an inventory lacks is null, and counts as false."""
        return self._replace(condition=f"NOT coalesce(({self.condition}\n), NOT ({self._known}))")

    @property
    def _known(self) -> str:
        """True of a row that has every column which the condition names."""
        words = set(re.findall(r"\w+", re.sub(r"'[^']*'|--.*", " ", self.condition or "").lower()))
        named = [column.name for column in TABLES[self.table].columns if column.name in words]
        return " AND ".join(["true", *(f'"{name}" IS NOT NULL' for name in named)])

    def find(self, run: Run, skip: int = 0, since: float | None = None) -> tuple[int, list[Evidence]]:
        """How many rows match, and the earliest of them after the first `skip`."""
        if self.table not in TABLES:
            from enderproof.analysis.timing.splits import splits

            found = [split.evidence for split in splits(run) if split.name == self.table]
            found = [place for place in found if since is None or (place.t or 0) >= since]
            return len(found), found[skip:]
        later = "true" if since is None else f"t >= {since!r}::DOUBLE"
        rows = f"FROM {self.table} WHERE ({self.condition or 'true'}\n) AND {later}"
        total = run.guarded(f"SELECT count(*) {rows}")[1][0][0]
        if total <= skip:
            return total, []
        _, places = run.guarded(
            f"SELECT file, line, t {rows} ORDER BY t, file, line LIMIT {CITED} OFFSET {skip}"
        )
        return total, [Evidence(*place) for place in places]

    def first(self, run: Run, since: float | None = None) -> Evidence | None:
        return next(iter(self.find(run, since=since)[1]), None)

    def examined(self, run: Run) -> int:
        """The rows for which the journal can answer the condition."""
        if self.table not in TABLES or self.table in OCCURRENCES:
            return examinable(run, [])
        answered = f"({self.condition or 'true'}\n) IS NOT NULL OR {self._known}"
        return int(run.guarded(f"SELECT count(*) FROM {self.table} WHERE {answered}")[1][0][0])


def examinable(run: Run, tables: Iterable[str]) -> int:
    """The rows that a query over these tables can look at."""
    read = [table for table in tables if table not in OCCURRENCES] or ["events"]
    return sum(run.value(f"SELECT count(*) FROM {table}") for table in read)


def parse_selection(text: object) -> Selection:
    from enderproof.analysis.timing.splits import NAMES

    match = (
        re.fullmatch(r"\s*(\w+)(?:\s+where\s+(\S.*?))?\s*", text, re.I | re.S) if type(text) is str else None
    )
    if not match:
        raise BadPolicy(f'{text!r} selects nothing. Write a split such as "enter_end", or "TABLE where ...".')
    known([match[1]], TABLES if match[2] else (*TABLES, *NAMES), "table" if match[2] else "table or split")
    return Selection(match[1], match[2])
