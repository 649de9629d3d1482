"""What all the checks of one run add up to."""

from collections import Counter
from dataclasses import dataclass, field
from html import escape
from typing import Any

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.text import clock, plain
from enderproof.verify.outcome import Status

EXIT_CODES = {"verified": 0, "failed": 1, "unproven": 3}
COLOURS = {
    Status.FAIL: "#d1242f",
    Status.UNPROVEN: "#bf8700",
    Status.WARNING: "#bf8700",
    Status.PASS: "#1a7f37",
    Status.SKIPPED: "#818b98",
}


@dataclass(frozen=True)
class Result:
    """One check's part in a verdict."""

    id: str
    group: str
    status: Status
    message: str
    evidence: tuple[Evidence, ...] = ()
    examined: int | None = None
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def where(self) -> str:
        """The first place cited, with its run time and its video time."""
        return describe(self.evidence[0]) if self.evidence else ""

    def to_dict(self) -> dict[str, Any]:
        head = {"id": self.id, "group": self.group, "status": self.status.value, "message": self.message}
        cited = {"examined": self.examined, "evidence": [place.to_dict() for place in self.evidence]}
        return head | cited | ({"details": self.details} if self.details else {})


@dataclass(frozen=True, repr=False)
class Verdict:
    """True only if verified. `verdict["no-teleport"]` is one check's result."""

    run: str
    policy: str
    provenance: str | None
    checks: tuple[Result, ...]
    """Failures first."""
    inputs: dict[str, str | None] = field(default_factory=dict)
    """The SHA-256 of each file that was read, by its path from the run folder."""
    folder: str = ""
    error: str | None = None
    """Why the run could not be looked at, if it was one of several."""

    @property
    def verdict(self) -> str:
        """`verified`, `failed` or `unproven`."""
        tally = self.tally
        if tally[Status.FAIL]:
            return "failed"
        return "unproven" if tally[Status.UNPROVEN] or not tally[Status.PASS] else "verified"

    @property
    def exit_code(self) -> int:
        return 2 if self.error else EXIT_CODES[self.verdict]

    @property
    def tally(self) -> Counter[Status]:
        return Counter(result.status for result in self.checks)

    @property
    def problems(self) -> list[Result]:
        """The checks that keep the run from being verified."""
        return [result for result in self.checks if result.status in (Status.FAIL, Status.UNPROVEN)]

    @property
    def headline(self) -> str:
        counts = ", ".join(f"{self.tally[status]} {status}" for status in Status if self.tally[status])
        return f"policy {self.policy}, provenance {self.provenance or 'unknown'}; checks: {counts}"

    def __getitem__(self, id: str) -> Result:
        return {result.id: result for result in self.checks}[id]

    def __contains__(self, id: str) -> bool:
        return any(result.id == id for result in self.checks)

    def __bool__(self) -> bool:
        return self.verdict == "verified"

    def __repr__(self) -> str:
        lines = [f"<Verdict {self.run}: {self.verdict}; {self.headline}>"]
        lines += [f"  {one.status} {one.id}: {one.message}  {one.where}".rstrip() for one in self.problems]
        return "\n".join(map(plain, lines))

    def to_dict(self) -> dict[str, Any]:
        head = {
            "run": self.run,
            "verdict": self.verdict,
            "provenance": self.provenance,
            "policy": self.policy,
        }
        body = {"checks": [result.to_dict() for result in self.checks], "inputs": self.inputs}
        return head | body | ({"error": self.error} if self.error else {})

    def _repr_html_(self) -> str:
        worst = {"failed": Status.FAIL, "unproven": Status.UNPROVEN, "verified": Status.PASS}[self.verdict]
        notable = [one for one in self.checks if one.status not in (Status.PASS, Status.SKIPPED)]
        rest = self.checks[len(notable) :]
        # The class keeps Jupyter from reading dollar signs in journal text as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{_html(self.run)}: '
            f'<span style="color:{COLOURS[worst]}">{self.verdict}</span></b> ({_html(self.headline)})</p>'
            f"{_table(notable)}<details><summary>{len(rest)} passed or skipped</summary>"
            f"{_table(list(rest))}</details></div>"
        )


def describe(place: Evidence) -> str:
    """`events.jsonl:6821 at 1:40.2`, with the video time where that reads differently."""
    words = str(place) if place.t is None else f"{place} at {clock(place.t)}"
    differs = place.video_s is not None and (place.t is None or abs(place.video_s - place.t) >= 0.1)
    return f"{words} (video {clock(place.video_s)})" if differs else words


def _html(text: str) -> str:
    return escape(plain(text))


def _table(results: list[Result]) -> str:
    cell = '<td style="text-align:left;padding-right:1em;{}">{}</td>'.format
    rows = (
        cell(f"color:{COLOURS[one.status]};font-weight:bold", one.status)
        + "".join(cell("", _html(text)) for text in (one.id, one.message, one.where))
        for one in results
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>" if results else ""
