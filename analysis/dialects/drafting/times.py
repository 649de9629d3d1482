"""Which field of an unknown journal is its clock, and in what unit."""

import re
from datetime import UTC, datetime
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from enderproof.analysis.dialects.dialect import MICROSECONDS
from enderproof.analysis.dialects.drafting.survey import Survey, is_number, slot, word, words
from enderproof.analysis.dialects.fields import FieldPath, write_path

_PLAIN_NAME = re.compile(r"time|timestamp|ts|t|datetime|date|when|at|wall(time|clock)?")
_CLOCK_NAME = re.compile(
    r"(game|world|run|sim)?(t|ts|time|timestamp|clock|ticks?|elapsed|uptime|mono(tonic)?|age|at|since(start)?|offset)"
    r"(time)?(s|secs?|seconds|ms|millis|us|ns|ticks?|min)?|seconds|secs?"
)
_NOT_TIME = re.compile(r".*(id|seed|tokens|count|bytes|hash|size)")
_BEGINS, _ENDS = re.compile(r"start|began|begin"), re.compile(r"end|finish|stop|complete")
_ISO = re.compile(r"\s*\d{4}[-/]\d\d?[-/]\d\d?[T ]\d\d?:\d\d.*")
_CLOCK_WORDS = {
    "t", "ts", "time", "clock", "tick", "ticks", "elapsed", "uptime", "runtime", "since", "wall", "perf",
    "mono", "s", "sec", "secs", "seconds", "ms", "minutes",
}  # fmt: skip
_TIME_OF_DAY = r"(\d+:)?\d+:\d\d(\.\d+)?"
_CLUTTER = r"^\[|\[.+\]$|\]$| \(.*\)$| UTC$"
"""Brackets, and the names that JavaScript, Java and Go put after a zone's offset."""
_DAYS = (
    "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y-%m-%d",
    "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%b %d %Y", "%b %d, %Y", "%B %d, %Y", "%a %b %d %Y",
)  # fmt: skip
_HOURS = ("%H:%M:%S", "%H:%M:%S.%f", "%I:%M:%S %p", "%H:%M", "%H:%M:%S %z", "%H:%M:%S.%f %z")
_FORMATS = (
    *(f"{day}{between}{hour}" for day in _DAYS for between in (" ", ", ") for hour in _HOURS),
    "%a, %d %b %Y %H:%M:%S GMT", "%a, %d %b %Y %H:%M:%S %z", "%a %b %d %H:%M:%S %Y",
    "%Y%m%dT%H%M%SZ", "%Y%m%dT%H%M%S", "%Y%m%d_%H%M%S", "%Y-%m-%d_%H-%M-%S", "%Y%m%d%H%M%S",
    "%a %b %d %Y %H:%M:%S GMT%z", "%d/%b/%Y:%H:%M:%S %z", "%Y-%m-%dT%H-%M-%S",
)  # fmt: skip


class Candidate(NamedTuple):
    path: FieldPath
    absolute: bool
    unit: str
    """One of a dialect's time units, `day` for a time of day, or `format`."""
    seconds: dict[int, float]
    """By record."""
    formats: tuple[str, ...] = ()
    sql: str | None = None
    """How to read it, if not as it stands."""


class Clock(NamedTuple):
    chosen: list[Candidate]
    """More than one where some records use another field."""
    others: list[Candidate]
    end: Candidate | None = None
    doubt: str | None = None
    """Why no choice is safe."""


def unit_named(path: FieldPath) -> str | None:
    last = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(path[-1])).lower()
    units = {
        "ms": r"ms|millis\w*",
        "us": r"us|micros\w*",
        "ns": r"ns|nanos\w*",
        "ticks": r"\w*ticks?|age",
        "minutes": r"min\w*",
        "s": r"s|secs?|seconds",
    }
    return next((unit for unit, name in units.items() if re.fullmatch(rf"(.*[_ -])?({name})", last)), None)


def find_clock(survey: Survey) -> Clock:
    found = [c for path in list(survey.fields) if (c := _candidate(survey, path))]
    if not found:
        loose = (path for path in survey.fields if _CLOCK_WORDS & set(words(path[-1])))
        found = [c for path in loose if (c := _relative(survey, path))]
    common = max((len(c.seconds) for c in found), default=0)
    ranked = sorted(found, key=lambda c: (_rank(c, common), -len(c.seconds), write_path(c.path)))
    if not ranked or common < 0.2 * len(survey.records):
        return Clock([], ranked)
    best, *others = ranked
    chosen, covered = [best], set(best.seconds)
    for other in others:
        if (
            other.absolute
            and best.absolute
            and not (other.formats or other.sql)
            and not covered & set(other.seconds)
        ):
            chosen.append(other)
            covered |= set(other.seconds)
    others = [other for other in others if other not in chosen]
    begins = _BEGINS.search(word(best.path[-1])) or _PLAIN_NAME.fullmatch(word(best.path[-1]))
    end = next((c for c in others if begins and c.unit == best.unit and _ENDS.match(word(c.path[-1]))), None)
    rivals = [
        c for c in others if c is not end and _rank(c, common) == _rank(best, common) and not _agree(best, c)
    ]
    doubt = None
    if rivals:
        names = " or ".join(write_path(candidate.path) for candidate in (best, *rivals))
        doubt = f"The time field is ambiguous: it could be {names}."
    elif len(best.formats) > 1:
        example, forms = survey.values(best.path)[0], " or ".join(best.formats)
        doubt = f"The dates in {write_path(best.path)}, such as {example}, are ambiguous: {forms}."
    return Clock(chosen, others, end, doubt)


def _rank(candidate: Candidate, common: int) -> tuple[bool, ...]:
    name = word(candidate.path[-1])
    return (
        len(candidate.seconds) < common / 2,
        len(set(candidate.seconds.values())) == 1,
        not candidate.absolute,
        len(candidate.path) > 1,
        not _PLAIN_NAME.fullmatch(name),
        candidate.unit == "ticks",
        not _BEGINS.search(name),
    )


def _agree(one: Candidate, other: Candidate) -> bool:
    """Whether both would give the same durations."""
    apart = [value - other.seconds[index] for index, value in one.seconds.items() if index in other.seconds]
    return not apart or max(apart) - min(apart) <= 1


def _candidate(survey: Survey, path: FieldPath) -> Candidate | None:
    values, name = survey.fields[path], word(path[-1])
    if _NOT_TIME.fullmatch(name):
        return None
    logged = {index: str(value) for index, value in values.items() if type(value) in (str, int)}
    first = next(iter(logged.values()), "")
    dated = len(logged) >= 0.8 * len(values) and len(first) < 90 and re.search(r"\d[:-]\d\d|\d{6}", first)
    if dated and (written := _written(survey, path, logged)):
        return written
    dates = {index: seconds for index, value in values.items() if (seconds := _absolute(value)) is not None}
    if len(dates) >= 0.8 * len(values):
        kinds = {type(value) is str and bool(_ISO.fullmatch(value)) for value in values.values()}
        return Candidate(path, True, "iso" if kinds == {True} else "auto", dates)
    return _relative(survey, path) if _CLOCK_NAME.fullmatch(name) or name in ("ms", "millis") else None


def _written(survey: Survey, path: FieldPath, logged: dict[int, str]) -> Candidate | None:
    """A date or a time of day in any form but plain ISO 8601 and epoch times."""
    texts = {index: re.sub(_CLUTTER, "", text[:90].replace("\u202f", " ")) for index, text in logged.items()}
    index, first = next(iter(texts.items()))
    sql = None
    if first != logged[index]:
        sql = f"regexp_replace(replace({slot(path)}, chr(8239), ' '), '{_CLUTTER}', '', 'g')"
    if re.fullmatch(rf"{_TIME_OF_DAY}( [AP]M)?", first) and _CLOCK_NAME.fullmatch(word(path[-1])):
        day = survey.find("date day", lambda value: re.fullmatch(r"[\d./-]{8,10}", str(value)))
        if not day:
            return Candidate(
                path,
                False,
                "day",
                dict.fromkeys(texts, 0.0) | {-1: 1.0},
                (),
                _of_day(first, sql or slot(path)),
            )
        sql = f"{slot(day)} || ' ' || {sql or slot(path)}"
        texts = {index: f"{survey.fields[day].get(index)} {text}" for index, text in texts.items()}
        first = texts[index]
    if _absolute(first) is not None and not re.search(r" [-+]\d+$", first):
        dates = {index: seconds for index, text in texts.items() if (seconds := _absolute(text)) is not None}
        return Candidate(path, True, "iso", dates, (), sql) if sql else None
    if first.isdigit() and not re.fullmatch(r"20\d{12}", first):
        return None
    readings = {form: _read_all(texts, form) for form in _FORMATS if _read(first, form) is not None}
    most = max(map(len, readings.values()), default=0)
    formats = tuple(form for form, read in readings.items() if len(read) == most >= 0.8 * len(texts))
    return Candidate(path, True, "format", readings[formats[0]], formats, sql) if formats else None


def _of_day(example: str, text: str) -> str:
    """SQL for the seconds in `H:MM:SS`, `M:SS` or `H:MM:SS PM`."""
    if example.endswith("M"):
        return f"epoch(try_strptime({text}, ['%I:%M:%S %p', '%I:%M %p'])::TIME)"
    parts = f"list_reverse(string_split({text}, ':'))"
    return f"list_sum([try_cast(part AS DOUBLE) * 60 ^ (i - 1) FOR part, i IN {parts}])"


def _relative(survey: Survey, path: FieldPath) -> Candidate | None:
    """A count from some start, told from a duration by how steadily it rises."""
    series = [number for value in survey.series(path) if (number := _number(value)) is not None]
    moves = [after - before for before, after in pairwise(series) if after != before]
    rises = [move for move in moves if move > 0]
    plain = _PLAIN_NAME.fullmatch(word(path[-1]))
    if not series or len(rises) < (0.6 if plain else 0.75) * len(moves) or not (rises or plain):
        return None
    coarse = rises and all(float(value).is_integer() for value in series) and median(rises) >= 200
    unit = unit_named(path) or ("ms" if coarse else "s")
    numbers = ((index, _number(value)) for index, value in survey.fields[path].items())
    scale = MICROSECONDS[unit] / 1e6
    return Candidate(path, False, unit, {index: n * scale for index, n in numbers if n is not None})


def _number(value: Any) -> float | None:
    numeric = is_number(value) or (isinstance(value, str) and re.fullmatch(r"-?\d{1,20}(\.\d+)?", value))
    return float(value) if numeric else None


def _absolute(value: Any) -> float | None:
    if (number := _number(value)) is not None:
        return next((number / scale for scale in (1, 1e3, 1e6, 1e9) if 9e8 < number / scale < 4e9), None)
    if not isinstance(value, str) or len(value) > 50 or not _ISO.fullmatch(value):
        return None
    try:
        return _seconds(datetime.fromisoformat(value.strip().replace("/", "-").replace(" UTC", "Z")))
    except ValueError:
        return None


def _read_all(texts: dict[int, str], form: str) -> dict[int, float]:
    return {index: seconds for index, text in texts.items() if (seconds := _read(text, form)) is not None}


def _read(text: str, form: str) -> float | None:
    try:
        return _seconds(datetime.strptime(text, form))
    except ValueError:
        return None


def _seconds(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
