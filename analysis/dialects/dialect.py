"""A dialect file, read and checked."""

import difflib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from enderproof.analysis.dialects.fields import Field, check_expression, parse_field, parse_sql
from enderproof.analysis.errors import BadDialect
from enderproof.analysis.files import BadFile, StrPath, read_toml
from enderproof.analysis.store.tables import MARK_KINDS, TARGETS

FORMAT = 1
BUILTIN = Path(__file__).with_name("builtin")
MICROSECONDS = {"s": 1e6, "ms": 1e3, "us": 1.0, "ns": 1e-3, "ticks": 5e4, "minutes": 6e7}
UNITS = ("iso", "auto", *MICROSECONDS)
DOCUMENT = "$document"
"""The type of the extra record that holds a whole JSON document, for rules that ask for it."""

_HEAD = ("time", "type", "actor", "seq", "counter")
_SETTINGS: dict[str, type] = {
    "format": int,
    "name": str,
    "files": list,
    "logs": list,
    "include": list,
    "records": str,
    "drafted": bool,
    "detect": list,
    "claims": dict,
    "beside": dict,
    "time_unit": str,
    "time_format": str,
    "time_required": bool,
}
_FORMS = {int: "a whole number", str: "text in quotes", bool: "true or false", dict: "a section"}
_RULE_SETTINGS = ("on", "where", "frequent", "stamped")


class Rule(NamedTuple):
    """One row of `table` for each record that it applies to."""

    table: str
    fields: dict[str, Field]
    on: tuple[str, ...] = ()
    where: Field | None = None
    frequent: bool = False
    stamped_at_end: bool = False


class Dialect(NamedTuple):
    name: str
    head: dict[str, Field]
    rules: tuple[Rule, ...]
    files: tuple[str, ...] = ()
    logs: tuple[str, ...] = ()
    records: str | None = None
    time_unit: str = "auto"
    time_format: str | None = None
    time_required: bool = False
    drafted: bool = False
    detect: tuple[dict[str, str], ...] = ()
    claims: tuple[tuple[str, Any], ...] = ()
    beside: tuple[tuple[str, str], ...] = ()
    path: Path | None = None
    """The file, for a user's own dialect."""


def builtin_names() -> list[str]:
    return sorted(path.stem for path in BUILTIN.glob("*.toml"))


@cache
def builtin(name: str) -> Dialect:
    return parse_dialect(read_toml(BUILTIN / f"{name}.toml"), name)


def load_dialect(choice: StrPath | Dialect) -> Dialect:
    """A built-in dialect by name, or a user's by path."""
    if isinstance(choice, Dialect):
        return choice
    if choice in builtin_names():
        return builtin(str(choice))
    path = Path(choice)
    if not path.is_file():
        raise BadDialect(f"No dialect {choice}. Name a TOML file or one of: {', '.join(builtin_names())}.")
    try:
        dialect = parse_dialect(read_toml(path), path.stem)
        if not dialect.head and not dialect.rules:
            raise BadDialect("It maps nothing. Begin with the output of `enderproof dialect RUN`.")
        for rule in dialect.rules:
            for field in filter(None, (*rule.fields.values(), rule.where)):
                check_expression(field)
        for field in dialect.head.values():
            check_expression(field)
    except BadFile as error:
        raise BadDialect(str(error)) from error
    except BadDialect as error:
        raise BadDialect(f"{path.name}: {error}") from error
    return dialect._replace(path=path)


def parse_dialect(data: dict[str, Any], name: str) -> Dialect:
    _known(data, (*_SETTINGS, *_HEAD, *TARGETS), "key")
    settings = {key: value for key, value in data.items() if key in _SETTINGS}
    for key, value in settings.items():
        if _SETTINGS[key] is list:
            settings[key] = tuple(value if isinstance(value, list) else [value])
        elif not isinstance(value, _SETTINGS[key]):
            raise BadDialect(f"`{key}` cannot be {value!r}. Give {_FORMS[_SETTINGS[key]]}.")
    if settings.pop("format", FORMAT) != FORMAT:
        raise BadDialect(f"This release reads dialect format {FORMAT}. Upgrade enderproof.")
    _known([settings.get("time_unit", "auto")], UNITS, "time_unit")
    beside = settings.get("beside", {})
    settings["beside"] = tuple(beside.items())
    for pattern in (*settings.get("files", ()), *settings.get("logs", ()), *beside.values()):
        if not isinstance(pattern, str) or not pattern or Path(pattern).anchor or ".." in Path(pattern).parts:
            raise BadDialect(
                f"The pattern {pattern!r} is not inside the run. Make it relative to its folder."
            )
    settings["claims"] = tuple(settings.get("claims", {}).items())
    rules = [
        _rule(table, spec)
        for table in TARGETS
        for spec in (
            data[table] if isinstance(data.get(table), list) else [data[table]] if table in data else []
        )
    ]
    head = {key: parse_field(data[key]) for key in _HEAD if key in data}
    if "type" not in head and any(set(rule.on) - {DOCUMENT} for rule in rules):
        raise BadDialect("A rule has `on`, but records have no `type`. Name the type field at the top.")
    for included in settings.pop("include", ()):
        _known([included], builtin_names(), "dialect to include")
        rules += builtin(included).rules
    return Dialect(**{"name": name, **settings}, head=head, rules=tuple(rules))


def _rule(table: str, spec: Any) -> Rule:
    if not isinstance(spec, dict):
        raise BadDialect(f"`{table}` is a section. Write [[{table}]] on a line of its own, then its fields.")
    columns = [column.name for column in TARGETS[table].own if column.mapped]
    extras = ["actor", "time", *["position"] * ("x" in columns), *["probabilities"] * ("offered" in columns)]
    _known(spec, (*columns, *extras, *_RULE_SETTINGS), f"key of [[{table}]]")
    _known([spec.get("stamped", "start")], ("start", "end"), "`stamped`")
    if table == "marks" and isinstance(spec.get("kind"), dict) and "value" in spec["kind"]:
        _known([spec["kind"]["value"]], MARK_KINDS, "mark kind")
    on = spec.get("on", [])
    rule = Rule(
        table,
        {key: parse_field(value) for key, value in spec.items() if key not in _RULE_SETTINGS},
        on=tuple(map(str, on if isinstance(on, list) else [on])),
        where=parse_sql(str(spec["where"])) if "where" in spec else None,
        frequent=bool(spec.get("frequent")),
        stamped_at_end=spec.get("stamped") == "end",
    )
    simple = all(field.plain or not field.paths for field in rule.fields.values())
    if rule.frequent and not (simple and rule.on and not rule.where and table in ("samples", "turns")):
        raise BadDialect("`frequent` is for samples and turns with `on` and plain paths only. Remove it.")
    return rule


def _known(keys: Collection[Any], allowed: Collection[str], what: str) -> None:
    for key in keys:
        if not isinstance(key, str) or key not in allowed:
            near = difflib.get_close_matches(str(key), allowed, 1)
            remedy = f"Did you mean {near[0]}?" if near else f"Use one of: {', '.join(allowed)}."
            raise BadDialect(f"Unknown {what} {key!r}. {remedy}")
