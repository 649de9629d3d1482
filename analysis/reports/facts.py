"""All that a report may say of one run, with nothing in it that must not be shared."""

from dataclasses import dataclass, field
from typing import Any

from enderproof.analysis.overview.totals import Summary
from enderproof.analysis.sharing.scrubber import Scrubber

Row = dict[str, Any]

CLAIMS = ("version", "difficulty", "game_mode", "seed", "strategy")


@dataclass(frozen=True)
class Film:
    """A run's video. It is plain data, because the analysis reads no video."""

    sources: list[str]
    """The URL of each file, in playing order."""
    segments: list[tuple[int, float, float, float | None, float]]
    """Which source; where in it and how long; the run time at its start, or None in a pause; its rate."""
    note: str | None = None

    @property
    def seconds(self) -> float:
        return sum(segment[2] for segment in self.segments)


@dataclass(frozen=True)
class Judgement:
    """`verdict` is as `verify --json` prints it. `note` says why its policy may not suit the run."""

    verdict: Row
    note: str | None = None
    lines: dict[str, str] = field(default_factory=dict)
    """The text of some lines that it cites, by `file:line`."""


class Facts:
    """`data` is the summary's JSON, `sections` its long-run part, and `verdict` the verdict's, or None."""

    def __init__(
        self, summary: Summary, safe: Scrubber, judgement: Judgement | None = None, film: Film | None = None
    ) -> None:
        self.run, self.prices, self.safe, self.film = summary.run, summary.prices, safe, film
        self.sections: Row = safe.value(dict(summary.sections))
        self.data: Row = safe.value({k: v for k, v in summary.data.items() if k not in summary.sections})
        self.claims: Row = safe.value({name: getattr(self.run.claims, name) for name in CLAIMS})
        self.verdict: Row | None = safe.value(judgement.verdict) if judgement else None
        self.verdict_note = judgement.note if judgement else None
        self.lines: dict[str, str] = safe.value(judgement.lines) if judgement and not safe.redact else {}

    @property
    def team(self) -> bool:
        return len(self.data["actors"]) > 1

    def split(self, name: str) -> Row | None:
        return next((split for split in self.data["splits"] if split["name"] == name), None)

    @property
    def proves_kill(self) -> bool:
        """A policy may verify a run without looking at its kill."""
        checks = self.verdict["checks"] if self.verdict and self.verdict["verdict"] == "verified" else []
        return any(check["group"] == "kill" and check["status"] == "pass" for check in checks)

    @property
    def problems(self) -> list[Row]:
        """The checks that neither passed nor were skipped. Those with one cause, such as no video, are one.

        `also` has the ids of the others.
        """
        causes: dict[tuple[str, str], list[Row]] = {}
        for check in self.verdict["checks"] if self.verdict else ():
            if check["status"] not in ("pass", "skipped"):
                causes.setdefault((check["status"], check["message"]), []).append(check)
        return [first | {"also": [one["id"] for one in rest]} for first, *rest in causes.values()]
