"""Findings of the long-run analyses."""

from enderproof.analysis.evidence import Finding
from enderproof.analysis.store.run import Run


def incidents(run: Run) -> list[Finding]:
    """In order of time."""
    return []
