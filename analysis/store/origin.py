"""Where `t` is zero."""

from enderproof.analysis.errors import UserError
from enderproof.analysis.store.rules import Rules

ORIGINS = ("recording", "spawn", "action", "start")


def set_origin(rules: Rules, first_us: int, choice: str | None) -> str:
    """By default the first recording, or else the first record, named for what it is."""
    rules.origin_us = first_us
    for name in [choice] if choice else ORIGINS:
        t = _first(rules, name)
        if t is not None and (choice or name == "recording" or t == 0):
            rules.origin_us = first_us + round(t * 1e6)
            return name
    known = [name for name in ORIGINS if _first(rules, name) is not None]
    raise UserError(f"This run has no {choice!r} origin. Choose one of: {', '.join(known)}.")


def _first(rules: Rules, origin: str) -> float | None:
    match origin:
        case "recording":
            with_edges = [rule for rule in rules.of("recordings") if "edge" in rule.fields]
            rows = rules.union(with_edges, ("edge",), "edge = 'started'")
        case "spawn":
            rows = rules.marks("start", "spawn")
        case "action":
            rows = rules.union(rules.of("steps"), ("t",))
        case _:
            return 0.0 if origin == "start" else None
    t: float | None = rules.scan.database.value(f"SELECT min(t) FROM ({rows})") if rows else None
    return t
