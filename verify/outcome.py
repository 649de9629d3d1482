"""What a check finds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from enderproof.analysis.evidence import Evidence

CITED = 20
"""The most places that one check cites."""


class Status(StrEnum):
    FAIL = "fail"
    UNPROVEN = "unproven"
    WARNING = "warning"
    PASS = "pass"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str
    evidence: tuple[Evidence, ...] = ()
    examined: int | None = None
    details: dict[str, Any] = field(default_factory=dict)
    """Figures for the JSON output."""


def passed(examined: int, message: str, *evidence: Evidence, **details: Any) -> Outcome:
    """The evidence agrees. With nothing examined, that proves nothing."""
    if examined <= 0:
        return unproven(f"Nothing to examine ({message})", *evidence)
    return Outcome(Status.PASS, message, evidence[:CITED], examined, details)


def failed(message: str, *evidence: Evidence, **details: Any) -> Outcome:
    """The evidence contradicts the claim."""
    return Outcome(Status.FAIL, message, evidence[:CITED], details=details)


def unproven(message: str, *evidence: Evidence, **details: Any) -> Outcome:
    """Evidence that is needed is missing or damaged."""
    return Outcome(Status.UNPROVEN, message, evidence[:CITED], details=details)


def skipped(reason: str, *evidence: Evidence) -> Outcome:
    """The check does not apply to this run."""
    return Outcome(Status.SKIPPED, reason, evidence[:CITED])


def cite(row: Any) -> Evidence:
    """The place of a row that has `file`, `line` and `t`."""
    return Evidence(row.file, row.line, row.t)


def judge(faults: Iterable[tuple[str, Evidence]], examined: int, agreed: str) -> Outcome:
    """Fails with the first fault's words and every fault's place, or else passes with `agreed`."""
    found = list(faults)
    if not found:
        return passed(examined, agreed)
    places = (place for _, place in found[:CITED])
    return failed(found[0][0] + and_more(len(found)), *places, violations=len(found))


def judge_rows(rows: Sequence[Any], examined: int, agreed: str) -> Outcome:
    """`judge` for the violating rows of a query, which have `file`, `line`, `t` and `message`."""
    ordered = sorted(rows, key=lambda row: (row.t is None, row.t, row.file, row.line, row.message))
    return judge(((row.message, cite(row)) for row in ordered), examined, agreed)


def and_more(total: int) -> str:
    """What follows the first of `total` findings."""
    return f" (and {total - 1:,} more)" if total > 1 else ""
