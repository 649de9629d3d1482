"""A look at the first records of a journal, before it is scanned."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from enderproof.analysis.store.sources import chunks, read_document


def peek(path: Path) -> Iterator[Any]:
    """The records in the first few megabytes. A JSON document gives its entries, or itself."""
    if (document := read_document(path)) is not None:
        yield from document if isinstance(document, list) else [document]
        return
    for chunk in islice(chunks(path), 3):
        yield from parsed(chunk.split("\n"))


def first_records(journals: list[Path], each: int) -> Iterator[Any]:
    """Up to `each` records from each of the first few journals."""
    return (record for journal in journals[:12] for record in islice(peek(journal), each))


def parsed(lines: list[str]) -> Iterator[Any]:
    for line in lines:
        try:
            yield json.loads(line)
        except (ValueError, RecursionError):
            continue
