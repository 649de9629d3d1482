"""The `dialect` command's work."""

import warnings
from pathlib import Path

from enderproof.analysis.dialects.dialect import BUILTIN
from enderproof.analysis.dialects.drafting.draft import draft
from enderproof.analysis.dialects.locate import journal_files, known_dialect, place
from enderproof.analysis.errors import AssumptionWarning
from enderproof.analysis.files import StrPath


def dialect(run: StrPath) -> str:
    """A dialect file for the run: the built-in one that reads it, or else a draft to edit."""
    path = Path(run)
    if known := known_dialect(path):
        return (BUILTIN / f"{known.dialect.name}.toml").read_text(encoding="utf-8")
    drafted = draft(place(path)[1], journal_files(path))
    if drafted.doubt:
        warnings.warn(f"{drafted.doubt} The draft takes the first.", AssumptionWarning, 2)
    return drafted.text
