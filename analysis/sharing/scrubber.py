"""A run's text and tables without what must not be shared."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from enderproof.analysis.charts.palette import BUCKETS, DIMENSIONS, FINDINGS, STATUSES, VERDICTS
from enderproof.analysis.sharing.patterns import ALWAYS, REDACTING, Rule, escaped, exactly, word
from enderproof.analysis.sharing.secrets import REDACTED, SECRET_FIELD, environment_secrets
from enderproof.analysis.store.queries import literal, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.store.tables import ITEMS, MARK_KINDS, OPTIONS, TABLES, Column
from enderproof.analysis.timing.splits import NAMES

_ROLES = {"agent", "bot", "server", "observer", "recorder", "system", "unknown", "user", "assistant", "chat"}
_SECRET_NAME = re.compile(f"(?:{SECRET_FIELD})$", re.I)
_IDENTIFIER = re.compile("[a-z]{1,14}(?:_[a-z0-9]{1,14}){0,6}")
# A player called Dragon must not turn `kill_dragon` into something else.
_OURS = {*NAMES, *MARK_KINDS, *BUCKETS, *DIMENSIONS, *FINDINGS, *STATUSES, *VERDICTS, "leave_nether"}
_PRIVATE_KEYS = re.compile(r"[xyz]|seed|chat|quote|(?:\w+_)?(?:position|waypoint|pos|[xz])")
# Free text in which chat and coordinates can take any form. Columns of JSON go with them.
_UNVETTED = {
    "chat.text",
    "model_calls.text",
    "programs.code",
    "programs.output",
    "rejected.text",
    "steps.arguments",
}
_FEW_LABELS = 200
_QUOTABLE = """SELECT DISTINCT text FROM chat WHERE channel IS DISTINCT FROM 'server'
    AND length(text) BETWEEN 12 AND 256 AND contains(text, ' ') ORDER BY text LIMIT 1000"""


class Scrubber:
    """Takes out keys, home folders and addresses; with `redact`, also chat, names, coordinates and the seed.

    Each player becomes `player1`, `player2` and so on. `names` adds players whom only a witness names.
    """

    def __init__(self, run: Run | None = None, redact: bool = False, names: Iterable[str] = ()) -> None:
        self.run, self.redact = run, redact
        self.aliases = _aliases(run, names) if redact else {}
        self._kept = _OURS - set(self.aliases)
        self.rules = [*exactly(environment_secrets(), REDACTED), *_own_home()]
        if redact and run:
            self.rules += exactly((row.text for row in run.rows(_QUOTABLE)), "[chat]")
            seeds = [run.claims.seed, *(row.name for row in run.rows("FROM marks WHERE kind = 'start'"))]
            self.rules += exactly((seed for seed in seeds if seed and len(seed) > 4), "[seed]")
        self.rules += [*ALWAYS, *(REDACTING if redact else ())]
        self.rules += [word(name, self.aliases[name]) for name in sorted(self.aliases, key=len, reverse=True)]
        self._compiled = [
            (re.compile(rule.hint, re.ASCII).search, re.compile(rule.pattern, re.ASCII).sub, rule.replacement)
            for rule in self.rules
        ]
        self.text = lru_cache(2**16)(self._text)
        self._key = lru_cache(2**12)(self._judge_key)

    def value(self, value: Any) -> Any:
        """A copy of JSON-like data. With `redact`, a position, a seed or a quotation is None."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return self._fields(value)
        return [self.value(item) for item in value] if isinstance(value, list | tuple) else value

    def select(self, table: str, rows: str | None = None) -> str:
        """The SELECT of a table as it is safe to share, with the same columns. Run it on `run`.

        `rows` names a relation with some of the table's rows, to be read in its place.
        """
        clean = self._clean_columns(table)
        columns = ", ".join(self._column(table, one, one.name in clean) for one in TABLES[table].columns)
        return f"SELECT {columns} FROM {rows or table}"

    def sql(self, expression: str) -> str:
        """`text` as an SQL expression, for queries on `run`."""
        return f"{self._macro}({expression})"

    def _text(self, text: str) -> str:
        if text in self._kept:
            return text
        for hinted, replace, replacement in self._compiled:
            if hinted(text):
                text = replace(replacement, text)
        return text

    def _fields(self, record: dict[Any, Any]) -> dict[Any, Any]:
        safe = {}
        for key, item in record.items():
            name, secret, private = self._key(key)
            safe[name] = (
                REDACTED if secret and isinstance(item, str) else None if private else self.value(item)
            )
        return safe

    def _judge_key(self, key: Any) -> tuple[Any, bool, bool]:
        """The key as it is shared, whether it names a secret, and whether `redact` drops its value."""
        # The name of a field or an item stays, even if a player's name is a part of it.
        plain = key not in self.aliases and _IDENTIFIER.fullmatch(str(key))
        private = self.redact and bool(_PRIVATE_KEYS.fullmatch(str(key)))
        return key if plain else self.value(key), bool(_SECRET_NAME.search(str(key))), private

    def _clean_columns(self, table: str) -> set[str]:
        """Those that are empty or hold a few harmless labels. The rules take long to compile and to run."""
        columns = TABLES[table].columns
        counts = (
            f'{"approx_count_distinct" if c.type == "VARCHAR" else "count"}("{c.name}")' for c in columns
        )
        sizes = dict(zip(columns, self._run.one(f"SELECT {', '.join(counts)} FROM {table}"), strict=True))
        few = [c.name for c, size in sizes.items() if c.type == "VARCHAR" and 0 < size < _FEW_LABELS]
        lists = ", ".join(f'list(DISTINCT "{name}")' for name in few)
        labels = dict(zip(few, self._run.one(f"SELECT {lists} FROM {table}"), strict=True)) if few else {}
        harmless = {name for name, texts in labels.items() if self.value(texts) == texts}
        return harmless | {column.name for column, size in sizes.items() if not size}

    def _column(self, table: str, column: Column, clean: bool) -> str:
        name = safe = f'"{column.name}"'
        private = column.name in ("x", "y", "z") or column.type == "JSON"
        if self.redact and (private or f"{table}.{column.name}" in _UNVETTED):
            safe = f"NULL::{column.type}"
        elif self.redact and (table, column.name) == ("marks", "name"):
            safe = f"CASE WHEN kind <> 'start' THEN {self.sql(name)} END"
        elif clean:
            pass
        elif column.type == "VARCHAR":
            safe = self.sql(name)
        elif column.type == "JSON":
            safe = f"try_cast({self.sql(f'{name}::VARCHAR')} AS JSON)"
        elif column.type == ITEMS:
            plain = f"regexp_full_match(e.key, {literal(_IDENTIFIER.pattern)})"
            kept = f"[e FOR e IN map_entries({name}) IF {plain} OR {self.sql('e.key')} = e.key]"
            odd = f"NOT list_bool_and([{plain} FOR e IN map_entries({name})])"
            safe = f"CASE WHEN {odd} THEN map_from_entries({kept}) ELSE {name} END"
        elif column.type == OPTIONS:
            fields = f"key: {self.sql('o.key')}, description: {self.sql('o.description')}"
            safe = f"[{{{fields}, probability: o.probability}} FOR o IN {name}]"
        return f"{safe} AS {name}"

    @property
    def _run(self) -> Run:
        if self.run is None:
            raise ValueError("Only the scrubber of a run gives SQL.")
        return self.run

    @cached_property
    def _macro(self) -> str:
        name, scrubbed = f"scrubbed_{id(self)}", "v"
        for rule in self.rules:
            scrubbed = (
                f"regexp_replace({scrubbed}, {literal(rule.pattern)}, {literal(rule.replacement)}, 'g')"
            )
        hints = list(dict.fromkeys(rule.hint for rule in self.rules))
        groups = ["|".join(hint for hint in hints if len(hint) < 200), *(h for h in hints if len(h) >= 200)]
        hinted = " OR ".join(f"regexp_matches(v, {literal(group)})" for group in groups)
        hinted = f"({hinted}) AND NOT list_contains({literal(sorted(self._kept))}, v)"
        self._run.database.execute(
            f"CREATE OR REPLACE MACRO {name}(v) AS CASE WHEN {hinted} THEN {scrubbed} ELSE v END"
        )
        return name


def _own_home() -> list[Rule]:
    """This user's home folder, which need not be under /home."""
    home = Path("~").expanduser()
    return [Rule(escaped(str(home)), rf"{escaped(str(home))}\b", "~")] if len(home.parts) > 2 else []


def _aliases(run: Run | None, names: Iterable[str]) -> dict[str, str]:
    players = (run and run.claims.players) or {}
    known = [*run.actors, *(row.name for row in run.rows(query(__file__, "people")))] if run else []
    numbers: dict[str, int] = {}
    aliases = {}
    actor_of = {player: actor for actor, player in players.items() if actor.lower() not in _ROLES}
    for name in (*known, *players.values(), *sorted(names)):
        if name and name.lower() not in _ROLES:
            number = numbers.setdefault(actor_of.get(name, name).lower(), len(numbers) + 1)
            aliases[name] = f"player{number}"
    # Names are replaced one after another, so an alias must not be anyone's name.
    taken = {name.lower() for name in aliases} & set(aliases.values())
    return {name: alias.replace("player", "someone") if taken else alias for name, alias in aliases.items()}
