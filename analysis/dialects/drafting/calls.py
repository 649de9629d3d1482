"""The rule for an unknown journal's model calls."""

import re
from itertools import pairwise

from enderproof.analysis.dialects.drafting.kinds import Kinds, Section, type_in, written
from enderproof.analysis.dialects.drafting.survey import is_number, is_text, slot, word
from enderproof.analysis.dialects.drafting.times import unit_named
from enderproof.analysis.dialects.fields import FieldPath

_MODEL = "(llm|model|escalation)(call|called|used)?"


def select_calls(kinds: Kinds) -> tuple[Section, set[int]]:
    """A rule's `on` or `where` for the records that tell of a call, and those records."""
    sent, received, _ = _tokens(kinds)
    others = kinds.records(kinds.types("start", "stop", "request", "heartbeat"))
    signs = [received or sent or _cost(kinds) or kinds.find("(total)?tokens(used)?", is_number)]
    types, conditions = kinds.types("call") or kinds.types("request"), []
    records = kinds.records(types)
    if not signs[0] and not types:
        among = set(range(len(kinds.survey.records))) - others
        by = kinds.find("by source decidedby chosenby decider", is_text, among=among)
        sources = kinds.survey.fields[by] if by else {}
        records = {index for index, name in sources.items() if str(name).lower() in ("llm", "model")}
        if by and records:
            conditions.append(f"lower({slot(by)}) IN ('llm', 'model')")
        else:
            signs = [kinds.find(_MODEL, lambda value: not is_number(value), among=among)]
    if sign := signs[0]:
        told = {index for index, value in kinds.survey.fields[sign].items() if value is not False}
        if told - records:
            guard = f" AND NOT {type_in(kinds.types_of(told & others))}" if told & others - records else ""
            conditions.append(f"{slot(sign)} <> 'false'{guard}")
            records |= told - others
    if not conditions:
        return {"on": types} if types else {}, records
    return {"where": " OR ".join([*conditions, *([type_in(types)] if types else [])])}, records


def model_calls(kinds: Kinds, ladder: Section) -> list[tuple[str, Section]]:
    selection, among = select_calls(kinds)
    if not among:
        return []
    sent, received, cached = _tokens(kinds)
    typed = "on" in selection
    rule: Section = {
        **selection,
        "model": kinds.name(r"model(name|id)? (llm|model)\.name llm", is_text, among),
        "trigger": kinds.name("trigger reason why" if typed else "trigger", is_text, among),
        **ladder,
        "input_tokens": written(sent),
        "cached_tokens": written(cached),
        "output_tokens": written(received),
        "cost_usd": written(_cost(kinds)),
    }
    # Anthropic counts what is read from or written to the cache beside the input, not within it.
    if sent and cached and "read" in word(cached[-1]):
        beside = filter(None, (cached, kinds.find("cache(creation|write)(input)?tokens", is_number)))
        terms = "".join(f" + coalesce(as_number({slot(path)}), 0)" for path in beside)
        rule["input_tokens"] = {"sql": f"as_number({slot(sent)}){terms}"}
    units = "(ms|s|seconds)?"
    names = f"latency{units} (llm|model){units}" + f" (duration|took|elapsed){units} ms seconds" * typed
    if latency := kinds.find(names, is_number, among=among):
        small = max(filter(is_number, kinds.survey.values(latency))) < 100
        in_seconds = (unit_named(latency) or ("s" if small else "ms")) == "s"
        rule["latency_s"] = {"field": written(latency), "times": 1 if in_seconds else 0.001}
    counts = [path for path in (sent, received) if path] or list(filter(None, [_cost(kinds)]))
    if counts and all(_is_running_total(kinds, path) for path in counts):
        rule["running"] = kinds.name("conversationid sessionid", is_text) or {"value": "total"}
    return [("model_calls", rule)]


def _tokens(kinds: Kinds) -> list[FieldPath | None]:
    """Sent, received and cached. Ollama counts evaluations."""
    return [
        kinds.find(
            rf"(total|n|num)?({names})tok(ens?)?(count|total)? (total)?tok(ens?)?({names}) "
            rf"(tokens?|usage|tok)\.({names}) {other}",
            is_number,
        )
        for names, other in (
            ("input|prompt|in", "promptevalcount"),
            ("output|completion|out|candidates|response", "evalcount"),
            ("cached|cachedinput|cachedcontent|cacheread|cachereadinput", ""),
        )
    ]


def _cost(kinds: Kinds) -> FieldPath | None:
    return kinds.find("(total)?cost(usd)? usd", is_number)


def _is_running_total(kinds: Kinds, path: FieldPath) -> bool:
    """Counts for single calls rise and fall. A total only rises, but for a rare restart."""
    series = list(filter(is_number, kinds.survey.series(path)))
    rises = sum(after > before for before, after in pairwise(series))
    falls = sum(after < before for before, after in pairwise(series))
    named = re.search("total|cumul|sofar|running", "".join(map(word, path)))
    return rises >= (1 if named else 3) and falls <= 0.1 * rises and max(series) >= 1.5 * series[0]
