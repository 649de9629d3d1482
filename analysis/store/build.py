"""Builds each table from the scan, when a query first names it."""

import json
import re

from enderproof.analysis.dialects.dialect import Rule
from enderproof.analysis.store import bookkeeping
from enderproof.analysis.store.clock import Clock
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.rules import Rules
from enderproof.analysis.store.tables import COMMON, OUTCOME, TABLES, TARGETS, Table

_NAMED = re.compile(rf"\b({'|'.join(TABLES)})\b", re.I)
_SHARED_BY = {"chat": "speaker, channel, text", "deaths": "actor", "milestones": "actor, name"}
_ANNOUNCED = {
    "deaths": "cause, text AS message FROM told WHERE type = 'death'",
    "milestones": "coalesce(split, name) AS name FROM told WHERE type = 'advancement'",
    "marks": "'command' AS kind, player AS name, command AS text FROM told WHERE type = 'command'",
}


def tables_in(sql: str) -> list[str]:
    """The tables that a query may read. A question about the catalogue concerns them all."""
    if re.search(r"\b(show\s+(all\s+)?tables|information_schema|duckdb_(tables|columns|views))\b", sql, re.I):
        return list(TABLES)
    code = re.sub(r"'[^']*'|--.*", " ", sql)
    return sorted({name.lower() for name in _NAMED.findall(code)})


class Builder:
    def __init__(self, rules: Rules, clock: Clock) -> None:
        self.rules, self.clock, self.scan, self.database = rules, clock, rules.scan, rules.scan.database
        self.built: set[str] = set()

    def provide(self, sql: str) -> None:
        for name in tables_in(sql):
            self._build(name)

    def _build(self, name: str) -> None:
        with self.database.lock(name):
            if name not in self.built:
                self._create(name)
                self.built.add(name)

    def _create(self, name: str) -> None:
        table = TABLES[name]
        rules = self.rules.of(name)
        live = [self._live(rule) for rule in rules if rule.frequent]
        if name == "events":
            live, stored = [bookkeeping.events(self.rules, self.clock)], None
        elif name in TARGETS:
            stored = self._mapped(table, [rule for rule in rules if not rule.frequent or _holds(rule)])
        else:
            stored = bookkeeping.STORED[name](self.rules, self.clock)
        if stored:
            held = f"stored_{name}" if live else name
            self.database.execute(f"CREATE OR REPLACE TABLE {held} AS {_conform(table, [stored])}")
        if live or not stored:
            parts = [*live, *([f"FROM stored_{name}"] if stored else [])]
            self.database.execute(f"CREATE OR REPLACE VIEW {name} AS {_conform(table, parts)}")

    def _mapped(self, table: Table, rules: list[Rule]) -> str | None:
        selects = [self._stored(rule) for rule in rules]
        if table.name in _ANNOUNCED and self.rules.of("announcements"):
            with self.database.lock("told"):
                self._classify_announcements()
            selects.append(
                f"SELECT id, run, player AS actor, t, file, line, session, {_ANNOUNCED[table.name]}"
            )
        if not selects:
            return None
        told = [f"SELECT *, {index} AS teller FROM ({select})" for index, select in enumerate(selects)]
        logged = _conform(table, told, "id", "teller")
        if table.name == "steps":
            return self._steps(logged)
        if table.name == "model_calls":
            asked = [self.rules.select(rule) for rule in self.rules.of("model_requests")]
            if asked or any("running" in rule.fields for rule in rules):
                requests = _conform(TARGETS["model_requests"], asked, "id")
                return query(__file__, "sql/model_calls").format(logged=logged, requests=requests)
        if table.name in _SHARED_BY and self._has_several_tellers(table, rules):
            logged = self._merged(table, logged)
        if self.rules.session != "0" and (
            len(selects) > len(rules) or any("actor" in r.fields for r in rules)
        ):
            self._build("sessions")
            return f"""SELECT logged.* REPLACE (coalesce(sessions.session, 0) AS session)
                       FROM ({logged}) AS logged ASOF LEFT JOIN sessions USING (actor, t)"""
        return logged

    def _live(self, rule: Rule) -> str:
        """A frequent rule's rows stay in the scan, but for those whose inventory has to be parsed."""
        if not _holds(rule):
            return self.rules.select(rule)
        logged = self.rules.select(rule, as_text="inventory")
        return f"SELECT * EXCLUDE (inventory) FROM ({logged}) WHERE inventory IS NULL"

    def _stored(self, rule: Rule) -> str:
        if not _holds(rule):
            return self.rules.select(rule)
        return query(__file__, "sql/samples").format(
            logged=self.rules.select(rule, as_text="inventory"),
            wanted="inventory IS NOT NULL" if rule.frequent else "true",
        )

    def _has_several_tellers(self, table: Table, rules: list[Rule]) -> bool:
        names = [rule.fields.get("name") for rule in rules]
        distinct = (
            table.name == "milestones"
            and len(set(names)) == len(names)
            and all(n and not n.paths for n in names)
        )
        many = (
            len(self.scan.sources) > 1
            or (len(rules) > 1 and not distinct)
            or bool(self.rules.of("announcements"))
        )
        return self.clock.timed and many

    def _merged(self, table: Table, logged: str) -> str:
        key = _SHARED_BY[table.name]
        columns = (
            name if name in key.split(", ") else f"any_value({name} ORDER BY teller, t, id) AS {name}"
            for name in (column.name for column in table.columns)
        )
        return query(__file__, "sql/merged").format(logged=logged, key=key, columns=", ".join(columns))

    def _steps(self, logged: str) -> str:
        """Only the columns that some rule fills are carried through the joins."""
        self._build("results")
        asked, answered = (self.rules.filled(table) for table in ("steps", "results"))
        columns = []
        for column in TABLES["steps"].columns:
            sources = [f"results.{column.name}"] * (column in OUTCOME and column.name in answered)
            sources += [f"decided.{column.name}"] * (column in COMMON or column.name in asked)
            sources += ["results.description"] * (column.name == "description" and column.name in answered)
            columns.append(f"coalesce({', '.join(sources) or 'NULL'})::{column.type} AS {column.name}")
        changes = {
            name: f"coalesce(joined.{name}, changes.{name})"
            if name in asked | answered
            else f"changes.{name}"
            for name in ("gained", "lost")
        }
        starts = self.rules.marks("start", only=("items",))
        return query(__file__, "sql/steps").format(
            logged=logged,
            results="results" if answered else "(SELECT 0 AS rowid, * FROM results)",
            columns=", ".join(columns),
            openings=_conform(TABLES["marks"], [starts] if starts else [], "id"),
            **changes,
        )

    def _classify_announcements(self) -> None:
        """Makes `told`: the server messages in the journal, with what each says."""
        announced = self.rules.union(self.rules.of("announcements"), ("text",))
        if announced and "told" not in self.built:
            from enderproof.analysis.serverlog.messages import classify

            texts = self.database.rows(f"SELECT DISTINCT text FROM ({announced}) WHERE text IS NOT NULL")
            self.database.execute(
                query(__file__, "sql/told").format(announced=announced),
                messages=json.dumps([classify(row.text).to_dict() | {"text": row.text} for row in texts]),
            )
            self.built.add("told")


def _holds(rule: Rule) -> bool:
    return rule.table == "samples" and "inventory" in rule.fields


def _conform(table: Table, selects: list[str], *extra: str) -> str:
    """The selects as one, with exactly the table's columns and types."""
    types = dict.fromkeys(extra, "BIGINT") | {column.name: column.type for column in table.columns}
    nothing = f"SELECT {', '.join(f'NULL::{kind} AS {name}' for name, kind in types.items())} WHERE false"
    united = " UNION ALL BY NAME ".join(f"({select})" for select in (nothing, *selects))
    return f"SELECT {', '.join(f'{name}::{kind} AS {name}' for name, kind in types.items())} FROM ({united})"
