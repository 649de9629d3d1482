"""The reference page of the tables. `python -m enderproof.analysis.store.reference` prints it."""

from collections.abc import Iterable

from enderproof.analysis.store.tables import COMMON, MARK_KINDS, OPTIONS, TABLES, Column

_INTRODUCTION = """\
# Tables

`enderproof sql QUERY RUN...` runs one DuckDB `SELECT` over these tables, and takes `--json` or `--csv`. \
In Python each is a polars frame, checked against its pandera schema. \
Null means that the journal does not say.

```python
from enderproof.analysis import open_run

run = open_run("fixtures/runs/nether-final-08")
assert run.steps.height == 131
slowest = run.sql("SELECT family, sum(seconds) AS s FROM steps GROUP BY family ORDER BY s DESC LIMIT 3")
```

Rows come in no set order unless a query sorts them. Every table begins with these columns:
"""


def page() -> str:
    parts = [_INTRODUCTION, _columns(COMMON)]
    for table in TABLES.values():
        parts += [f"## {table.name}\n\n{table.doc}.\n", _columns(table.own)]
        if table.name == "marks":
            kinds = "".join(f"| `{kind}` | {meaning} |\n" for kind, meaning in MARK_KINDS.items())
            parts.append(f"| Kind | Meaning |\n|---|---|\n{kinds}")
    return "\n".join(parts)


def _columns(columns: Iterable[Column]) -> str:
    names = {OPTIONS: "list of key, description, probability"}
    rows = (f"| `{one.name}` | {names.get(one.type, one.type.lower())} | {one.doc} |\n" for one in columns)
    return "| Column | Type | Meaning |\n|---|---|---|\n" + "".join(rows)


if __name__ == "__main__":
    print(page(), end="")
