"""The first screen: what happened, in a sentence and a few figures."""

from collections import Counter
from typing import NamedTuple

from enderproof.analysis.charts.words import dollars, rounded, spoken
from enderproof.analysis.models.usage import known_sum
from enderproof.analysis.overview.display import NO_CLOCK
from enderproof.analysis.reports.facts import Facts
from enderproof.analysis.text import clock, counted
from enderproof.analysis.timing.partition import BUCKETS
from enderproof.analysis.timing.splits import NAMES

PROVENANCES = {
    "recorded": "Not marked practice or synthetic",
    "practice": "Played in the practice arena, not in Minecraft",
    "synthetic": "Generated, not played",
}


class Figure(NamedTuple):
    label: str
    value: str
    note: str = ""


def result(facts: Facts) -> str:
    """A kill is stated as a fact only if it was verified."""
    data, kill, credits = facts.data, facts.split("kill_dragon"), facts.split("credits")
    feats = [
        words + ("" if split["t"] is None else f" at {clock(split['t'], int(split['t'] < 3600))}")
        for words, split in (("killed the dragon", kill), ("reached the credits", credits))
        if split
    ]
    if feats:
        return (
            f"{spoken(' and '.join(feats))}."
            if facts.proves_kill
            else f"By its journal, it {' and '.join(feats)}."
        )
    within = "" if data["elapsed_s"] is None else f" in {clock(data['elapsed_s'], 0)}"
    if tier := facts.sections.get("ladder", {}).get("highest_tier"):
        of = f" of {len(facts.run.claims.tiers)}" if facts.run.claims.tiers else ""
        return f"Climbed to tier {tier}{of}{within}."
    deaths = f", and {counted(data['deaths'], 'death')}" if data["deaths"] else ""
    if data["splits"]:
        last = max(data["splits"], key=lambda split: NAMES.index(split["name"]))
        return f"No dragon kill{within}{deaths}. Furthest split: {spoken(last['name'])}."
    played = counted(data["steps"], "step") if data["steps"] else counted(data["events"], "event")
    return f"{played}{within}{deaths}. No split was logged."


def figures(facts: Facts) -> list[Figure]:
    """What the journal cannot tell is left out."""
    data, models = facts.data, facts.data["models"]
    found = []
    if data["elapsed_s"] is not None:
        digits = int(data["elapsed_s"] < 3600)
        note = f"video {clock(facts.film.seconds, digits)}" if facts.film else ""
        note = f"{clock(data['active_s'], digits)} active" if data["gaps"] else note
        found.append(Figure("Elapsed", clock(data["elapsed_s"], digits), note))
    if facts.team:
        found.append(Figure("Actors", f"{len(data['actors']):,}"))
    events = counted(data["events"], "event")
    found.append(
        Figure("Steps", f"{data['steps']:,}", events)
        if data["steps"]
        else Figure("Events", f"{data['events']:,}")
    )
    found.append(Figure("Deaths logged", f"{data['deaths']:,}", counted(data["restarts"], "restart")))
    if models:
        tokens = known_sum(model[key] for model in models for key in ("input_tokens", "output_tokens"))
        note = "" if tokens is None else f"{rounded(tokens)} tokens"
        found.append(Figure("Model calls", f"{sum(model['calls'] for model in models):,}", note))
    if (usd := cost(facts)) is not None:
        unpriced = sum(model["unpriced_calls"] for model in models)
        note = f"{counted(unpriced, 'call')} unpriced" if unpriced else ""
        found.append(Figure("Cost", "≥ " * bool(unpriced) + dollars(usd), note))
    return found


def cost(facts: Facts) -> float | None:
    usd: float | None = known_sum(model["cost_usd"] for model in facts.data["models"])
    return usd


def setting(facts: Facts) -> list[str]:
    """What the run claims of itself, and when it was."""
    claims, began = facts.claims, facts.data["origin_wall"]
    parts = [
        began and began[:10],
        claims["version"] and f"Minecraft {claims['version']}",
        *(claims[name] for name in ("game_mode", "difficulty", "strategy")),
        claims["seed"] and f"seed {claims['seed']}",
    ]
    return [part for part in parts if part]


def shares(facts: Facts) -> dict[str, float]:
    """Each bucket's part of all the actors' time."""
    sums: Counter[str] = Counter()
    for row in facts.data["time"]:
        sums[row["bucket"]] += row["seconds"]
    return {bucket: sums[bucket] / sums.total() for bucket in BUCKETS if sums[bucket]}


def tally(facts: Facts) -> str:
    counts = Counter(check["status"] for check in (facts.verdict or {}).get("checks", ()))
    words = {
        "fail": "failed",
        "unproven": "unproven",
        "warning": "warned",
        "pass": "passed",
        "skipped": "skipped",
    }
    return ", ".join(f"{counts[status]} {word}" for status, word in words.items() if counts[status])


def cautions(facts: Facts) -> list[str]:
    """What a reader should know before trusting the figures."""
    data, found = facts.data, []
    if data["drafted"]:
        found.append("The journal's format was guessed. Review the guess with `enderproof dialect`.")
    if data["elapsed_s"] is None:
        found.append(NO_CLOCK)
    if data["rejected_count"]:
        found.append(f"{counted(data['rejected_count'], 'line')} of the journal could not be read.")
    return found
