"""A dialect's rules as queries over the `scan` table."""

from enderproof.analysis.dialects.dialect import DOCUMENT, Rule
from enderproof.analysis.store.layout import RECORD
from enderproof.analysis.store.queries import literal
from enderproof.analysis.store.scan import Scan
from enderproof.analysis.store.tables import ITEMS, OPTIONS, TARGETS, Column

_READERS = {ITEMS: "as_items", OPTIONS: "as_options", "JSON": "as_json"}
_ABSURD = {"DOUBLE": 10**8, "BIGINT": 10**13}
"""A duration, a cost or a count past this is nonsense, and would overflow sums."""
_AXES = {"x": 1, "y": 2, "z": 3}


class Rules:
    """`origin_us`, `session` and `repaired` are set once the clock is settled."""

    def __init__(self, scan: Scan, run: str) -> None:
        self.scan, self.run = scan, run
        self.origin_us = 0
        self.session = "0"
        self.repaired = False

    def of(self, table: str) -> list[Rule]:
        """The table's rules that some record may meet."""
        return [rule for rule in self.scan.layout.dialect.rules if rule.table == table and self._shapes(rule)]

    def filled(self, table: str) -> set[str]:
        """The columns that those rules fill."""
        names = {name for rule in self.of(table) for name in rule.fields}
        return names | set(_AXES) if "position" in names else names

    def common(self, actor: str | None = None, us: str = "us", line: str | None = None) -> str:
        """The columns that every table begins with."""
        scan = self.scan
        return (
            f"{literal(self.run)} AS run, ({actor or scan.actor})::VARCHAR AS actor, "
            f"({us} - {self.origin_us}) / 1e6 AS t, {scan.file} AS file, {line or scan.line} AS line, "
            f"{self.session}::BIGINT AS session"
        )

    def select(self, rule: Rule, only: tuple[str, ...] = (), as_text: str | None = None) -> str:
        """The rule's rows: `id`, the common columns, and those of its table's that it fills."""
        scan, shapes = self.scan, self._shapes(rule)
        values = {
            name: f"({field.sql(lambda path: scan.layout.read(rule, shapes, path))})"
            for name, field in (*rule.fields.items(), ("where", rule.where))
            if field
        }
        if rule.table == "marks":
            values["data"] = scan.layout.read(rule, shapes, RECORD)
        if "position" in values:
            position = f"as_position({values['position']}::VARCHAR)"
            values = {axis: f"{position}[{index}]" for axis, index in _AXES.items()} | values
        columns = {
            column.name: f"{values[as_text]}::VARCHAR"
            if column.name == as_text
            else _typed(values[column.name], column)
            for column in TARGETS[rule.table].own
            if column.name in values
        }
        if "probabilities" in values and "offered" in columns:
            columns["offered"] = (
                f"with_probabilities({columns['offered']}, {values['probabilities']}::VARCHAR)"
            )
        us, joined = "us", ""
        if "time" in values:
            own = scan.layout.microseconds(f"{values['time']}::VARCHAR")
            if self.repaired:
                joined = "LEFT JOIN repairs ON repairs.id = scan.rowid"
                own = f"{own} + coalesce(shift, 0)"
            us = f"coalesce({own}, us)"
        if rule.stamped_at_end and "seconds" in columns:
            us = f"{us} - coalesce({columns['seconds']} * 1e6, 0)"
        actor = f"coalesce({values['actor']}::VARCHAR, {scan.actor})" if "actor" in values else None
        common = self.common(actor, us, "1::BIGINT" if DOCUMENT in rule.on else None)
        reads_texts = not rule.frequent and set(shapes) <= set(scan.layout.shapes_with_texts())
        rows = scan.holding_texts if reads_texts else "rowid, * FROM scan"
        own_columns = "".join(
            f", {sql} AS {name}" for name, sql in columns.items() if not only or name in only
        )
        return (
            f"SELECT {'' if 'id' in columns else 'scan.rowid AS id, '}{common}{own_columns} "
            f"FROM (SELECT {scan.file} AS file, {scan.type} AS type, {rows} "
            f"WHERE shape IN ({literal(shapes)[1:-1]})) AS scan {joined} WHERE {values.get('where', 'true')}"
        )

    def marks(self, *kinds: str, only: tuple[str, ...] = ()) -> str | None:
        """The marks of these kinds, with `only` these details."""
        wanted = {literal(kind) for kind in kinds}
        rules = [
            rule
            for rule in self.of("marks")
            if (kind := rule.fields.get("kind"))
            and (
                set(rule.on) & set(kinds)
                if kind.plain == ("type",)
                else kind.paths or kind.pieces[0] in wanted
            )
        ]
        return self.union(rules, ("kind", *only), f"kind IN ({', '.join(sorted(wanted))})")

    def union(self, rules: list[Rule], only: tuple[str, ...], where: str = "true") -> str | None:
        selects = " UNION ALL BY NAME ".join(self.select(rule, only) for rule in rules)
        return f"FROM ({selects}) WHERE {where}" if rules else None

    def _shapes(self, rule: Rule) -> list[int]:
        present = {group.shape for group in self.scan.events}
        return [shape for shape in self.scan.layout.shapes(rule) if shape in present]


def _typed(value: str, column: Column) -> str:
    if column.name in ("dimension", "ok"):
        return f"as_{column.name}({value}::VARCHAR)"
    if column.name == "data":
        return f"{value}::JSON"
    if column.type == "DOUBLE":
        typed = f"as_number({value})"
    elif column.type in _READERS:
        typed = f"{_READERS[column.type]}({value}::VARCHAR)"
    else:
        typed = f"try_cast({value} AS {column.type})"
    if column.minimum is None:
        return typed
    return f"CASE WHEN {typed} BETWEEN {column.minimum} AND {_ABSURD[column.type]} THEN {typed} END"
