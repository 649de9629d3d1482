"""The rules for an unknown journal's steps."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from enderproof.analysis.dialects.dialect import MICROSECONDS
from enderproof.analysis.dialects.drafting.kinds import Kinds, Section, either, type_in, written
from enderproof.analysis.dialects.drafting.state import changes
from enderproof.analysis.dialects.drafting.survey import is_any, is_number, is_text, slot, words
from enderproof.analysis.dialects.drafting.times import Clock, unit_named
from enderproof.analysis.dialects.fields import FieldPath
from enderproof.analysis.timing.verbs import WORDS

_NOUNS = "action|tool|skill|command|cmd|act|function|call|toolcalls?|op|task|decision|choice"
_ACTIONS = (
    rf"action(name|type|key)? tool(name)? skill(name)? ({_NOUNS})\.(name|type|tool|key|kind|verb|id) "
    "selected(action)? chosen(action)? command cmd act verb function fn op operation decision choice "
    "did do doing activity task"
)
_AIMS = (
    r"step move name intention intent goal objective (intention|intent|held)\.(name|target|id) held target"
)
_STEP = re.compile(r"(\w+_)?(step|decision|decide|action|act|turn|tool|call|skill|event|loop|iteration)s?")
_VERDICT = re.compile(
    r"ok|succe\w+|done|complete\w*|pass\w*|true|false|fail\w*|err(or)?|time[d_ ]*out|blocked|stuck", re.I
)
_GOOD = ("good", "progress", "progressed", "finished", "gained", "yes")
_BAD = (
    "bad",
    "ko",
    "nok",
    "no",
    "no_progress",
    "no progress",
    "no_path",
    "unreachable",
    "invalid",
    "rejected",
)
_ANSWER = re.compile(r"result|end|done|finish|outcome|complete|response|succe|fail|error|timeout", re.I)
_REFUSAL = "(?i)^(could ?n.?o?t|can.?n?o?t|unable|no (path|route))"
_FAILURE = "(?i)fail|error|timeout"


def steps(kinds: Kinds, clock: Clock, state: Section, ladder: Section) -> list[tuple[str, Section]]:
    everything = set(range(len(kinds.survey.records)))
    flagged = set() if kinds.types("heartbeat") else kinds.select("heartbeat")[1]
    plain = everything - kinds.records(kinds.meanings) - flagged
    # An observation or a tick that names an action is a step after all.
    named = kinds.find(_ACTIONS, is_text, among=plain) or kinds.find("action", is_any, among=plain)
    if not named and (named := kinds.find(_ACTIONS, is_text, among=everything - flagged)):
        hosts = kinds.types("sample", "heartbeat", "call")
        plain |= (
            kinds.records(hosts) & kinds.having(named) if len(plain) < len(kinds.having(named)) else set()
        )
        named = named if plain & kinds.having(named) else None
    action = named or _unnamed_action(kinds, plain)
    ok, readings, outcome, error = _outcome(kinds, plain, action)
    after: Section = {
        "ok": either(readings),
        "outcome": either([written(error), written(outcome or ok)]),
        **state,
        **changes(kinds),
    }
    arguments = kinds.find(
        "args arguments arg params parameters input with target object item block"
        + " intention intent goal" * bool(ladder),
        lambda value: not is_number(value),
        action,
        among=plain,
    )
    before: Section = {
        "action": written(action or kinds.path),
        "arguments": written(arguments),
        "stage": kinds.name("stage phase", is_text, plain),
        **ladder,
        "seen": kinds.name("seen saw observation obs", is_any, plain) or "",
        "offered": kinds.name(
            "offered options choices candidates", lambda v: isinstance(v, list | dict), plain
        ),
    }
    judged = kinds.types_of(kinds.having(ok, outcome, error) & plain)
    answers = {name for name in kinds.types_of(plain) if _ANSWER.search(name)}
    acting = kinds.types_of(kinds.having(action) & plain)
    verdicts = kinds.types_of(kinds.having(ok) & plain)
    answers |= verdicts - acting
    asks = acting - answers - (set() if answers & verdicts else verdicts)
    if any(re.search(_FAILURE, name) for name in answers):
        after["ok"] = either(
            [{"sql": f"if(regexp_matches(type, '{_FAILURE}'), false, NULL)"}, *readings, {"value": True}]
        )
    if asks and len(kinds.records(answers)) > len(kinds.records(asks)) / 2:
        answers |= judged - acting
        return [("steps", {"on": sorted(asks), **before}), ("results", {"on": sorted(answers), **after})]
    rule = {**before, **_duration(kinds, clock, plain), **after}
    if not action and kinds.types_of(plain):
        return [("steps", {"on": sorted(kinds.types_of(plain)), **rule})]
    signs = [action] if action and (kinds.path or ladder) else [action, ok, outcome]
    signed = kinds.having(*signs)
    if not signed & plain:
        return []
    where = [" OR ".join(f"{slot(path)} IS NOT NULL" for path in signs if path)] * (signed != everything)
    if others := kinds.types_of(signed - plain) - kinds.types_of(signed & plain):
        where = [*(f"({part})" for part in where), f"NOT {type_in(others)}"]
    return [("steps", {"where": " AND ".join(where) or None, **rule})]


def _unnamed_action(kinds: Kinds, plain: set[int]) -> FieldPath | None:
    """What the agent aimed at, or else whichever field reads like verbs. A type may be the action itself."""
    types = kinds.types_of(plain)
    if any(not _STEP.fullmatch(name.lower()) and _is_deed(name) for name in types):
        return None
    if aim := kinds.find(_AIMS, is_text, among=plain):
        return aim
    return kinds.find(".*", lambda value: is_text(value) and _is_deed(value), among=plain)


def _is_deed(text: str) -> bool:
    first = next(iter(words(text[:40])), "")
    return len(text) < 60 and any(re.fullmatch(form, first) for form in ("go|goto|move", *WORDS.values()))


def _outcome(
    kinds: Kinds, among: Collection[int], action: FieldPath | None
) -> tuple[FieldPath | None, list[Any], FieldPath | None, FieldPath | None]:
    """The field that says whether a step worked, how to read that, its text, and its error."""

    def flag(value: Any) -> bool:
        return isinstance(value, bool) or value in (0, 1)

    def judges(value: Any) -> bool:
        return is_text(value) and bool(_VERDICT.match(value) or value.lower() in _GOOD + _BAD)

    ok = kinds.find(
        "(is|was)?(ok|success|successful) succeeded worked passed result outcome", flag, among=among
    )
    ok = ok or kinds.find("result status outcome res state verdict", judges, among=among)
    readings: list[Any] = [written(ok)]
    said = {value.lower() for value in kinds.survey.values(ok) if is_text(value)} if ok else set()
    if ok and said & {*_GOOD, *_BAD}:
        cases = (f"WHEN '{text}' THEN {text in _GOOD}" for text in sorted(said & {*_GOOD, *_BAD}))
        readings.insert(0, {"sql": f"CASE lower({slot(ok)}) {' '.join(cases)} END"})
    if not ok and (
        failed := kinds.find("iserror (is|has)?failed failure rc (exit|return)code", flag, among=among)
    ):
        readings.append({"sql": f"coalesce({slot(failed)}, '0') IN ('0', 'false')"})
    error = kinds.find(r"(error|err)\.message error err exception errormessage", is_any, among=among)
    if error:
        readings.append({"sql": f"coalesce({slot(error)}, '') IN ('', 'false')"})
    texts = (
        "outcome result output res summary reply response feedback detail message msg content text reason why"
    )
    outcome = kinds.find(texts, is_text, ok, action, among=among)
    if outcome and not any(readings):
        refused = any(re.match(_REFUSAL, str(text)) for text in kinds.survey.values(outcome))
        readings += [{"sql": f"if(regexp_matches({slot(outcome)}, '{_REFUSAL}'), false, NULL)"}] * refused
        readings.append(written(outcome))
    return ok, readings, outcome, error


def _duration(kinds: Kinds, clock: Clock, among: Collection[int]) -> Section:
    units = "(ms|millis|s|secs?|seconds|ticks|us|ns)"
    spans = f"duration{units}? dur{units}? (took|elapsed|time(taken)?|runtime|dt){units}?"
    path = kinds.find(
        f"{spans} ms seconds secs (action|step|exec|execution|wall|spent)(time|duration)?{units} "
        f"(action|step|exec|execution)(time|duration) latency{units}?",
        is_number,
        among=among,
    )
    chosen, end = clock.chosen, clock.end
    if not path and (
        worded := kinds.find(spans, lambda v: re.fullmatch(r"[\d.]+ ?m?s", str(v)), among=among)
    ):
        return {"seconds": {"sql": f"epoch(try_cast({slot(worded)} AS INTERVAL))"}}
    if not path:
        if not end or end.formats or end.unit == "day":
            return {}
        reader = "as_time({}) / 1e6" if end.absolute else f"as_number({{}}) * {MICROSECONDS[end.unit] / 1e6}"
        return {"seconds": {"sql": " - ".join(reader.format(slot(c.path)) for c in (end, chosen[0]))}}
    survey, stamps = kinds.survey, chosen[0].seconds if chosen else {}
    timed = [
        (stamps[i], n)
        for i, n in survey.fields[path].items()
        if i in stamps and i < survey.in_order and is_number(n)
    ]
    pairs = [(later - t, first, second) for (t, first), (later, second) in pairwise(timed) if later >= t]
    whole = all(float(value).is_integer() for _, value in timed)
    # Unnamed whole numbers follow the clock's unit, or are seconds if actions then fit between stamps.
    in_millis = (
        chosen and whole and is_number(stamp := survey.values(chosen[0].path)[0]) and 9e11 < stamp < 4e12
    )
    overlaps = sum(min(first, second) > gap + 1 for gap, first, second in pairs)
    unit = unit_named(path) or ("ms" if in_millis or (whole and overlaps > 0.3 * len(pairs)) else "s")
    if not unit_named(path) and chosen and chosen[0].unit in ("ms", "ticks") and whole:
        unit = chosen[0].unit
    scale = MICROSECONDS[unit] / 1e6
    as_start = sum(first * scale > gap + 0.002 for gap, first, _ in pairs)
    as_end = sum(second * scale > gap + 0.002 for gap, _, second in pairs)
    seconds = written(path) if unit == "s" else {"field": written(path), "times": scale}
    return {"seconds": seconds, "stamped": "end" if as_end < as_start else None}
