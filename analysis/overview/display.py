"""A summary as short tables of text, for the terminal and for notebooks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from enderproof.analysis.blocks import Block, more
from enderproof.analysis.evidence import cited_place
from enderproof.analysis.text import clock, counted
from enderproof.analysis.timing.breakdown import bucket_sums
from enderproof.analysis.timing.partition import BUCKETS

Data = dict[str, Any]

SHOWN = 8
ACTIONS_SHOWN = 5
NO_CLOCK = "The journal has no clock, so times are unknown."
ORIGINS = {"recording": "the start of recording", "spawn": "spawn", "action": "the first action"}


def headline(data: Data) -> list[str]:
    counts = [counted(data[key], key[:-1]) for key in ("events", "steps", "deaths", "restarts")]
    if len(data["actors"]) > 1:
        counts.append(counted(len(data["actors"]), "actor"))
    if data["duplicates"]:
        counts.append(f"{counted(data['duplicates'], 'repeated line')} left out")
    if data["elapsed_s"] is None:
        return [", ".join(counts), NO_CLOCK]
    span = f"{clock(data['elapsed_s'])} elapsed"
    if data["gaps"]:
        span += f": {clock(data['active_s'])} active, {clock(data['offline_s'])} offline"
        span += f" in {counted(len(data['gaps']), 'gap')}"
    return [", ".join(counts), f"{span}. {origin(data)}"]


def origin(data: Data) -> str:
    return f"Times count from {ORIGINS.get(data['origin'], 'the first record')}."


def blocks(data: Data) -> Iterator[Block]:
    if data["rejected"]:
        rows = tuple((f"{row['file']}:{row['line']}", row["reason"]) for row in data["rejected"][:SHOWN])
        yield Block("Unreadable lines", ("Line", "Reason"), rows, notes=more(data["rejected_count"], SHOWN))
    if data["time"]:
        watching = _watching(data)
        played = [row for row in data["time"] if row["actor"] not in watching]
        aside = (f"Took no step: {', '.join(watching)}.",) if watching else ()
        yield _buckets("Where the time went", played, "actor", (*aside, *_dimensions(data), *_overlap(data)))
    if len({row["stage"] for row in data["time_by_stage"]}) > 1:
        yield _buckets("By stage", data["time_by_stage"], "stage")
    if any(row["family"] for row in data["actions"]):
        yield _actions(data["actions"]).without("Actor", len(data["actors"]) < 2)
    if data["splits"]:
        splits = tuple(
            (row["name"], _time(row["t"]), row["actor"], cited_place(row)) for row in data["splits"]
        )
        block = Block("Splits", ("Split", "At", "Actor", "Evidence"), splits, ("At",))
        yield block.without("Actor", len(data["actors"]) < 2)
    yield findings_table(data["findings"], SHOWN, bool(data["steps"]))
    yield models_table(data)


def findings_table(findings: list[Data], limit: int = 50, has_steps: bool = True) -> Block:
    title = "What went round in circles"
    if not findings:
        none = (
            "No loop, stall or death chain."
            if has_steps
            else "No death chain. Loops are unknown: no steps logged."
        )
        return Block(title, notes=(none,))
    rows = tuple(
        (
            row["kind"],
            _time(row["start_s"], 0),
            _time(row["seconds"], 0),
            row["actor"],
            row["message"],
            cited_place(row),
        )
        for row in _worst_of_each_kind(findings, limit)
    )
    kinds = ", ".join(
        f"{count} {kind}" for kind, count in Counter(row["kind"] for row in findings).most_common()
    )
    notes = (f"In all: {kinds}. --json lists each one.",) if len(findings) > limit else ()
    return Block(title, ("Kind", "At", "Lost", "Actor", "Finding", "Evidence"), rows, ("At", "Lost"), notes)


def _worst_of_each_kind(findings: list[Data], limit: int) -> list[Data]:
    """In their order. Every kind gets a place before any gets a second."""
    seen: Counter[str] = Counter()
    turns = []
    for i, finding in enumerate(findings):
        turns.append((seen[finding["kind"]] > 0, i))
        seen[finding["kind"]] += 1
    return [findings[i] for i in sorted(i for _, i in sorted(turns)[:limit])]


def _time(seconds: float | None, digits: int = 1) -> str | None:
    return None if seconds is None else clock(seconds, digits)


def _figure(value: float | None, form: str = "{:,}") -> str | None:
    return None if value is None else form.format(value)


def _cost(usd: float | None, partial: bool) -> str | None:
    return None if usd is None else f"{'≥ ' * partial}${usd:,.{4 if 0 < usd < 0.1 else 2}f}"


def _buckets(title: str, rows: list[Data], key: str, notes: tuple[str, ...] = ()) -> Block:
    sums = bucket_sums(rows, key)
    used = [bucket for bucket in BUCKETS if any(bucket in own for own in sums.values())]
    longest = sorted(sums, key=lambda name: -sum(sums[name].values()))[: 2 * SHOWN]

    def cell(seconds: float, total: float) -> str:
        share = f" ({seconds / total:.0%})" if key == "actor" and seconds else ""
        return clock(seconds, 0 if total > 3600 else 1) + share if seconds else ""

    table = tuple(
        (
            name,
            cell(total := sum(own.values()), total).removesuffix(" (100%)"),
            *(cell(own[b], total) for b in used),
        )
        for name, own in sums.items()
        if name in longest
    )
    figures = ("Total", *(bucket.capitalize() for bucket in used))
    return Block(title, (key.capitalize(), *figures), table, figures, (*more(len(sums), 2 * SHOWN), *notes))


def _watching(data: Data) -> list[str]:
    """Actors of whose time nothing is known, beside others who played."""
    playing = {row["actor"] for row in data["time"] if row["bucket"] not in ("unknown", "offline")}
    return sorted({row["actor"] for row in data["time"]} - playing) if playing and data["steps"] else []


def _dimensions(data: Data) -> tuple[str, ...]:
    sums: defaultdict[str, float] = defaultdict(float)
    for row in data["time_by_dimension"]:
        sums[row["dimension"]] += row["seconds"] * (row["bucket"] != "offline")
    stays = ", ".join(f"{name} {clock(seconds)}" for name, seconds in sums.items())
    return (f"By dimension: {stays}.",) if len(sums) > 1 else ()


def _overlap(data: Data) -> tuple[str, ...]:
    return tuple(
        f"Not added: {counted(row['calls'], 'background call')} of {row['actor']}, "
        f"which overlapped play for {clock(row['seconds'])}."
        for row in data["overlap"]
        if row["seconds"] >= 0.05
    )


def _actions(actions: list[Data]) -> Block:
    rows = tuple(
        (
            row["family"],
            row["actor"],
            _time(row["seconds"]),
            *(_figure(row[k]) for k in ("count", "failed", "unchanged")),
        )
        for row in actions[:ACTIONS_SHOWN]
    )
    figures = ("Time", "Steps", "Failed", "Unmoved")
    return Block("By action", ("Action", "Actor", *figures), rows, figures, more(len(actions), ACTIONS_SHOWN))


def models_table(data: Data) -> Block:
    title = "When the model stepped in"
    if not data["models"]:
        return Block(title, notes=("Unknown: the journal logs no model call.", *_consultation(data)))
    rows = tuple(
        (
            row["model"],
            row["role"],
            *(_figure(row[key]) for key in ("calls", "input_tokens", "cached_tokens", "output_tokens")),
            _figure(row["latency_median_s"], "{:,.2f} s"),
            _cost(row["cost_usd"], bool(row["unpriced_calls"])),
        )
        for row in data["models"]
    )
    figures = ("Calls", "Input", "Cached", "Output", "Median", "Cost")
    return Block(title, ("Model", "Role", *figures), rows, figures, tuple(_consultation(data)))


def _consultation(data: Data) -> Iterator[str]:
    calls, facts = data["interventions"], data["consultation"]
    if triggers := Counter(call["trigger"] for call in calls if call["trigger"]):
        inferred = " (inferred)" if any(call["trigger_inferred"] for call in calls) else ""
        commonest = ", ".join(f"{name} {count:,}" for name, count in triggers.most_common(5))
        rest = len(calls) - triggers.total()
        yield f"Triggers{inferred}: {commonest}{f', unknown {rest:,}' if rest else ''}."
    if facts["plans"] is not None:
        changed = sum(bool(call["objective_changed"]) for call in calls)
        middle = (
            f", {changed:,} with a new objective" if changed and not data["interventions_omitted"] else ""
        )
        yield f"{counted(facts['plans'], 'plan')}{middle}; {facts['discarded_plans']:,} discarded."
    if facts["single_option_decisions"]:
        single, known = facts["single_option_decisions"], facts["decisions_with_options"]
        yield f"{single:,} of {counted(known, 'decision')} offered only one option."
    for row in facts["never_consulted"]:
        if row["stages"]:
            yield f"The {row['role'] or 'model'} was never consulted in: {', '.join(row['stages'])}."
