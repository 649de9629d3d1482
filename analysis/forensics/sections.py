"""The sections that a journal supports."""

from typing import Any

from enderproof.analysis.store.run import Run


def sections(run: Run, prices: Any = None) -> dict[str, Any]:
    """JSON-ready sections by name."""
    return {}
