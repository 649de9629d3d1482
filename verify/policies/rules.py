"""A policy's own rules, from a template or from SQL, each made into a check."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from enderproof.analysis.errors import BadQuery, UserError
from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.build import tables_in
from enderproof.analysis.text import clock, counted, parse_clock, plain
from enderproof.verify.case import Case
from enderproof.verify.checks.check import Check
from enderproof.verify.outcome import CITED, Outcome, failed, passed, skipped, unproven
from enderproof.verify.policies.policy import BadPolicy, known
from enderproof.verify.policies.selections import Selection, examinable, parse_selection

FORMS = {
    "sql": (),
    "never": (),
    "always": (),
    "at_most": ("of",),
    "before": ("first",),
    "within": ("reach", "after"),
}
"""The key that names each form, and the other keys that it takes."""
_COMMON = ("id", "description", "severity")
_OPTIONAL = ("after",)


def parse_rule(spec: dict[str, Any]) -> Check:
    known(spec, {*_COMMON, *FORMS, *(key for keys in FORMS.values() for key in keys)}, "key of a rule")
    name = spec.get("id")
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
        raise BadPolicy('Each rule needs an id of letters, digits and hyphens, such as id = "no-pearls".')
    try:
        test = _test(spec)
    except UserError as error:
        raise BadPolicy(f"Rule {name}: {error}") from error
    description = str(spec.get("description", ""))
    return Check(name, "rules", description, partial(_run, name, test))


def sql_check(id: str, sql: str, description: str = "") -> Check:
    """A check from one SELECT that returns the violating rows, with `file`, `line`, `t` and `message`."""
    return parse_rule({"id": id, "sql": sql, "description": description})


def _test(spec: dict[str, Any]) -> Callable[[Case], Outcome]:
    forms = [form for form in FORMS if form in spec]
    if len(forms) != 1:
        raise BadPolicy(f"Give exactly one of: {', '.join(FORMS)}.")
    form = forms[0]
    known(spec, (*_COMMON, form, *FORMS[form]), f"key beside `{form}`:")
    if missing := [key for key in FORMS[form] if key not in spec and key not in _OPTIONAL]:
        raise BadPolicy(f"`{form}` goes with `{missing[0]}`. Add it.")
    value, others = spec[form], [parse_selection(spec[key]) for key in FORMS[form] if key in spec]
    if form == "sql":
        if not isinstance(value, str):
            raise BadPolicy("`sql` is text. Put the query in quotes.")
        return partial(_sql, value, str(spec.get("description", "")))
    if form == "at_most":
        if type(value) is not int or value < 0:
            raise BadPolicy(f"`at_most` cannot be {value!r}. Give a whole number from 0.")
        return partial(_at_most, value, others[0])
    if form == "within":
        seconds = parse_clock(str(value))
        return partial(_within, seconds, others[0], others[1] if others[1:] else None)
    selection = parse_selection(value)
    if form == "always" and not selection.condition:
        raise BadPolicy('`always` needs a condition, such as "samples where health >= 10".')
    if form == "before":
        return partial(_before, others[0], selection)
    return partial(_at_most, 0, selection) if form == "never" else partial(_always, selection)


def _run(name: str, test: Callable[[Case], Outcome], case: Case) -> Outcome:
    try:
        return test(case)
    except BadQuery as error:
        raise BadPolicy(f"Rule {name}: {error}") from error


def _sql(sql: str, description: str, case: Case) -> Outcome:
    columns, rows = case.run.guarded(sql, CITED + 1)
    found = [dict(zip(columns, row, strict=True)) for row in rows]
    if not found:
        examined = examinable(case.run, tables_in(sql))
        return passed(examined, f"No violation in {counted(examined, 'row')}")
    found.sort(key=lambda row: (_number(row, "t") or 0, _number(row, "line") or 0, str(row)))
    rest = {key: value for key, value in found[0].items() if key not in ("run", "file", "line", "t")}
    shown = ", ".join(f"{key} = {plain(value, 40)}" for key, value in list(rest.items())[:4])
    words = rest.get("message") or description or shown or "The query returned a row"
    total = f"over {CITED}" if len(found) > CITED else len(found)
    journal = case.run.journals[0].name
    places = [
        Evidence(str(row.get("file") or journal), int(line), _number(row, "t"))
        for row in found
        if (line := _number(row, "line"))
    ]
    return failed(plain(words, 200) + (f" ({total} rows)" if len(found) > 1 else ""), *places)


def _number(row: dict[str, Any], key: str) -> float | None:
    value = row.get(key)
    return float(value) if isinstance(value, int | float) and abs(value) < 1e15 else None


def _at_most(limit: int, selection: Selection, case: Case) -> Outcome:
    total, places = selection.find(case.run, skip=limit)
    if total > limit:
        allowed = f"at most {limit:,}" if limit else "none"
        return failed(f"{counted(total, 'match', 'matches')} for {selection}; {allowed} allowed", *places)
    return passed(selection.examined(case.run), f"{counted(total, 'match', 'matches')} for {selection}")


def _always(selection: Selection, case: Case) -> Outcome:
    total, places = selection.opposite.find(case.run)
    if total:
        return failed(f"{selection.condition} is false in {total:,} of the {selection.table}", *places)
    examined = selection.examined(case.run)
    return passed(examined, f"{selection.condition} holds in {examined:,} of the {selection.table}")


def _before(first: Selection, second: Selection, case: Case) -> Outcome:
    early, late = first.first(case.run), second.first(case.run)
    if late is None:
        examined = second.examined(case.run)
        return skipped(f"The run never has {second}") if examined else unproven(f"Nothing tells of {second}")
    if early is None:
        verdict = failed if first.examined(case.run) else unproven
        return verdict(f"{second} comes at {clock(late.t)}, and {first} never does", late)
    if (early.t or 0, early.line or 0) >= (late.t or 0, late.line or 0):
        return failed(f"{second} at {clock(late.t)} is not after {first} at {clock(early.t)}", late, early)
    return passed(2, f"{first} at {clock(early.t)}, then {second} at {clock(late.t)}", early, late)


def _within(seconds: float, goal: Selection, start: Selection | None, case: Case) -> Outcome:
    if not case.run.timed:
        return unproven("The journal has no clock")
    began = start.first(case.run) if start else None
    if start and began is None:
        return (failed if start.examined(case.run) else unproven)(f"The run never has {start}")
    since = (began.t or 0.0) if began else 0.0
    reached = goal.first(case.run, since if began else None)
    reckoned = f"after {start}" if start else f"from the {case.run.origin}"
    if reached is None:
        return (failed if goal.examined(case.run) else unproven)(f"The run never reaches {goal} {reckoned}")
    taken = round((reached.t or 0.0) - since, 6)
    words = f"{goal} came {clock(taken)} {reckoned}; the limit is {clock(seconds)}"
    return failed(words, reached) if taken > seconds else passed(1, words, reached)
