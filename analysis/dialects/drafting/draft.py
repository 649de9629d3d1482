"""A whole dialect for an unknown journal, as the text of a file that its user can edit."""

import json
import re
import tomllib
from collections import defaultdict
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from enderproof.analysis.dialects.dialect import FORMAT, Dialect, parse_dialect
from enderproof.analysis.dialects.drafting.kinds import Kinds, Section, written
from enderproof.analysis.dialects.drafting.ladder import tier_field
from enderproof.analysis.dialects.drafting.sections import sections
from enderproof.analysis.dialects.drafting.survey import MOST_FILES, Survey, is_text
from enderproof.analysis.dialects.drafting.times import Clock, find_clock
from enderproof.analysis.dialects.fields import FieldPath, parse_sql, write_path

_ACTORS = "actor|agent|bot|player|worker|user"
_MOST_ACTORS = 200


class Draft(NamedTuple):
    text: str
    dialect: Dialect
    journals: list[Path]
    notice: str
    doubt: str | None


def draft(folder: Path, journals: list[Path]) -> Draft:
    survey = Survey(journals)
    clock = find_clock(survey)
    tier = tier_field(survey)
    kinds = Kinds(survey, [candidate.path for candidate in clock.chosen], ladder=bool(tier))
    actor = _actor_field(survey)
    kinds.taken += [actor] if actor else []
    rules = sections(kinds, clock, tier)
    head: Section = {"format": FORMAT, "drafted": True, "records": survey.within, **_time(clock)}
    head |= {"type": written(kinds.path), "actor": written(actor) or _actor_by_file(survey, clock, folder)}
    head["counter"] = None if any(table == "results" for table, _ in rules) else _counter(survey, clock)
    head = {key: value for key, value in head.items() if value is not None}
    others = ", ".join(write_path(candidate.path) for candidate in clock.others[:5])
    notes = {"drafted": "Delete this line once you have checked the rest", "time": others and f"Or: {others}"}
    if clock.chosen and clock.chosen[0].formats[1:]:
        notes["time_format"] = f"Or: {', '.join(clock.chosen[0].formats[1:])}"
    lines = [_line(key, value, notes.get(key)) for key, value in head.items()]
    for table, rule in rules:
        lines += ["", f"[[{table}]]", *(_line(key, value) for key, value in rule.items())]
    text = "\n".join(lines) + "\n"
    dialect = parse_dialect(tomllib.loads(text), "drafted")
    return Draft(
        text, dialect, _with_clock(survey, clock, journals), _notice(head, rules, others), clock.doubt
    )


def _time(clock: Clock) -> Section:
    if not clock.chosen:
        return {}
    first, paths = clock.chosen[0], [write_path(candidate.path) for candidate in clock.chosen]
    if first.unit == "day":
        return {"time": {"sql": first.sql}, "time_unit": "s"}
    if first.formats or first.sql:
        time = {"sql": first.sql} if first.sql else paths[0]
        return {"time": time, "time_format": next(iter(first.formats), None)}
    return {"time": paths if paths[1:] else paths[0], "time_unit": "auto" if first.absolute else first.unit}


def _actor_field(survey: Survey) -> FieldPath | None:
    names = rf"({_ACTORS})(name)? ({_ACTORS}|status|self)\.name ({_ACTORS})\.?id who"
    path = survey.find(names, lambda value: type(value) in (str, int))
    # A bare `name` is the actor's if every record has one, and it is spelt as players' names are.
    if not path and len(survey.fields.get(("name",), ())) == len(survey.records):
        handles = all(
            re.fullmatch(r"[A-Z]\w+|(bot|agent)\w*", str(name)) for name in survey.values(("name",))
        )
        path = ("name",) if handles and survey.find("action tool command skill", is_text) else None
    return path if path and len(set(map(str, survey.values(path)))) <= _MOST_ACTORS else None


def _actor_by_file(survey: Survey, clock: Clock, folder: Path) -> Any:
    if not _side_by_side(survey, clock):
        return None
    by_folder = len({file.parent for file, _ in survey.records} - {folder}) > 1
    return {"sql": f"regexp_extract(file, '{'([^/]+)/[^/]+$' if by_folder else '([^/.]+)[^/]*$'}', 1)"}


def _side_by_side(survey: Survey, clock: Clock) -> bool:
    """Whether two files tell the same hours in one form with no record in common, as two agents would."""
    stamps = clock.chosen[0].seconds if clock.chosen and clock.chosen[0].absolute else {}
    files: dict[Path, dict[str, float]] = defaultdict(dict)
    keys: dict[Path, set[Any]] = defaultdict(set)
    for index, (file, record) in enumerate(survey.records[: survey.in_order]):
        if index in stamps and isinstance(record, dict):
            files[file][json.dumps(record)] = stamps[index]
            keys[file] |= set(record)
    return any(
        len(keys[one] & keys[other]) > 0.7 * len(keys[one] | keys[other])
        and max(min(files[one].values()), min(files[other].values()))
        < min(max(files[one].values()), max(files[other].values()))
        and not files[one].keys() & files[other].keys()
        for one, other in combinations(files, 2)
    )


def _counter(survey: Survey, clock: Clock) -> str | None:
    """A number that rises by one with each record, and so shows a restart when it does not."""
    path: FieldPath | None = survey.find(
        "(loop|turn|iteration|iter|step|cycle)(number|no|num|index|count)? seq",
        lambda value: type(value) is int,
        skip=tuple(candidate.path for candidate in clock.chosen),
    )
    pairs = list(pairwise(value for value in survey.series(path) if type(value) is int)) if path else []
    rising = sum(after == before + 1 for before, after in pairs)
    return write_path(path) if path and rising > 0.6 * len(pairs) else None


def _with_clock(survey: Survey, clock: Clock, journals: list[Path]) -> list[Path]:
    """Leaves out JSON documents with no time in them, such as settings, when others have it."""
    timed = {survey.records[index][0] for candidate in clock.chosen for index in candidate.seconds}
    if not timed or len(journals) > MOST_FILES:
        return journals
    return [file for file in journals if file in timed or file.suffix != ".json"]


def _notice(head: Section, rules: list[tuple[str, Section]], other_times: str) -> str:
    quiet = ("format", "drafted", "where", "on", "kind")
    assumed: Section = {}
    for rule in (head, *(rule for table, rule in rules if table != "marks")):
        assumed |= {key: value for key, value in rule.items() if key not in assumed and key not in quiet}
    parts = (f"{key} = {_in_brief(value)}" for key, value in assumed.items() if value != "")
    return (
        f"No dialect fits this journal, so one was drafted. Assumed: {', '.join(parts) or 'nothing'}."
        + ("" if "time" in head else " No time field was found.")
        + (f" Other time fields: {other_times}." if other_times else "")
        + "\nTo correct it, save the output of `enderproof dialect RUN`, edit it, and pass it with --dialect."
    )


def _in_brief(value: Any) -> str:
    """SQL is shown as the fields that it reads."""
    if isinstance(value, list):
        return " or ".join(dict.fromkeys(map(_in_brief, value)))
    if isinstance(value, dict) and "sql" in value:
        return (
            ", ".join(dict.fromkeys(_toml(write_path(path)) for path in parse_sql(value["sql"]).paths))
            or "type"
        )
    return _toml(value)


def _line(key: str, value: Any, note: str | None = None) -> str:
    return f"{key} = {_toml(value)}" + (f"  # {note}" if note else "")


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, str):
        escaped = (
            c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}"
            for c in value.encode(errors="replace").decode()
        )
        return '"' + "".join(escaped).replace("\\U00000022", '\\"').replace("\\U0000005c", "\\\\") + '"'
    return json.dumps(value)
