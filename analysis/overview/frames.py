"""The parts of a summary as polars frames, with the same columns however few rows they have."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl


def _columns(**kinds: str) -> dict[str, type]:
    types = {"text": str, "count": int, "number": float, "flag": bool}
    return {name: types[kind.rstrip("_")] for kind, names in kinds.items() for name in names.split()}


_TOKENS = "input_tokens cached_tokens output_tokens"
SCHEMAS = {
    "time": _columns(text="actor bucket", number="seconds"),
    "time_by_stage": _columns(text="actor stage bucket", number="seconds"),
    "time_by_dimension": _columns(text="actor dimension bucket", number="seconds"),
    "gaps": _columns(number="start_s seconds"),
    "stages": _columns(text="actor name", number="start_s seconds"),
    "splits": _columns(text="name", number="t", text_="actor source file", count="line"),
    "actions": _columns(text="actor family", count="count failed unchanged", number="seconds"),
    "items": _columns(text="actor item", count="gained lost"),
    "rejected": _columns(text="file", count="line", text_="reason"),
    "models": _columns(
        text="model role",
        count=f"calls failed {_TOKENS} unpriced_calls",
        number="cost_usd logged_cost_usd latency_s latency_median_s latency_p95_s latency_max_s",
    ),
    "calls": _columns(
        number="t",
        text="actor role model stage trigger",
        number_="latency_s cost_usd",
        count=f"{_TOKENS} failures_before failures_after",
        flag="trigger_inferred background ok objective_changed progress_after",
        text_="objective discarded action_before action_after file",
        count_="line",
    ),
    "findings": _columns(
        text="kind actor",
        number="start_s seconds",
        text_="message file",
        count="first_line last_line period repeats",
    ),
}


def frame(part: str, rows: list[dict[str, Any]]) -> "pl.DataFrame":
    import polars as pl

    schema = SCHEMAS[part]
    return pl.DataFrame({name: [row.get(name) for row in rows] for name in schema}, schema=schema)
