"""Where a statement comes from, and the findings that cite it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Evidence:
    """A place in a run's files. `file` is relative to the run folder, and lines count from 1."""

    file: str
    line: int | None = None
    t: float | None = None
    last_line: int | None = None
    video_s: float | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return place if self.last_line in (None, self.line) else f"{place}-{self.last_line}"

    def to_dict(self) -> dict[str, Any]:
        always = ("file", "line", "t")
        return {key: value for key, value in vars(self).items() if value is not None or key in always}


@dataclass(frozen=True)
class Finding:
    """One episode worth a reader's attention. Times are None where the journal has no clock."""

    kind: str
    actor: str
    file: str
    first_line: int
    last_line: int
    start_s: float | None
    seconds: float | None
    message: str
    details: dict[str, Any] = field(default_factory=dict)
    related: tuple[Evidence, ...] = ()

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return (Evidence(self.file, self.first_line, self.start_s, self.last_line), *self.related)

    def to_dict(self) -> dict[str, Any]:
        flat = dict(vars(self))
        del flat["details"], flat["related"]
        return {**self.details, **flat, "evidence": [place.to_dict() for place in self.evidence]}


def cited_place(row: dict[str, Any]) -> str | None:
    """`file:line` from the JSON of a finding, a piece of evidence, or a row that cites some."""
    cited = row if "file" in row else next(iter(row.get("evidence", ())), None)
    if cited is None:
        return None
    line = cited.get("first_line") or cited.get("line")
    return str(Evidence(cited["file"], line, None, cited.get("last_line")))
