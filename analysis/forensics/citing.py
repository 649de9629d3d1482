"""Evidence and findings from anything that has `file`, `line` and `t`."""

from typing import Any

from enderproof.analysis.evidence import Evidence, Finding

Row = dict[str, Any]


def place(source: Any) -> Evidence:
    return Evidence(source.file, source.line, source.t)


def cited(*sources: Any) -> Row:
    """The `t` and `evidence` of a section's row. Sources that are None are left out."""
    places = dict.fromkeys(place(source) for source in sources if source is not None)
    return {"t": next(iter(places)).t, "evidence": [one.to_dict() for one in places]}


def incident(kind: str, actor: str, message: str, first: Any, *others: Any, **details: Any) -> Finding:
    """A finding at `first`. `last=` makes it an episode, and `others` are cited beside it."""
    last = details.pop("last", first)
    related = [place(other) for other in (last, *others) if other is not None]
    last_line = max(first.line, last.line) if last.file == first.file else first.line
    beside = tuple(one for one in dict.fromkeys(related) if one != place(first))
    seconds = between(first.t, last.t)
    return Finding(kind, actor, first.file, first.line, last_line, first.t, seconds, message, details, beside)


def between(start: float | None, end: float | None) -> float | None:
    return None if start is None or end is None else round(max(end - start, 0), 3)


def share(part: float | None, whole: float | None) -> float | None:
    return None if part is None or not whole else round(part / whole, 4)
