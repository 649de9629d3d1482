"""Built-in dialects on real journals, drafts of unknown ones, and users' own files."""

import json

import pytest

from enderproof.analysis.dialects.describe import dialect
from enderproof.analysis.errors import AssumptionWarning, BadDialect
from enderproof.analysis.store import run as run_module
from enderproof.analysis.store.run import open_run
from enderproof.analysis.store.tables import TABLES

NOON = 1_790_000_000


@pytest.mark.parametrize(
    ("path", "name", "span", "counts"),
    [
        ("mcp-tool-calls", "drafted", 80011.368, {"events": 2211, "steps WHERE NOT ok": 102}),
        ("mcp-tool-calls-damaged/merge-conflict.jsonl", "drafted", 80011.368, {"events": 689, "rejected": 6}),
        ("mcp-tool-calls-damaged", "drafted", 80011.368, {"events": 689, "rejected": 1670}),
        ("mcp-loop-results", "drafted", 267252.584, {"steps WHERE ok": 543, "sessions": 158, "deaths": 0}),
        ("voyager-questllama", "voyager", 1537686, {"events": 1570, "steps": 161, "marks": 53}),
        (
            "team-two-agents",
            "team",
            3623.097,
            {"deaths": 17, "chat WHERE channel = 'chat'": 29, "milestones": 5},
        ),
        ("team-five-days", "team", 441240.522, {"events": 229, "deaths": 38}),
        ("mindcraft-histories", "mindcraft", None, {"events": 349, "deaths": 0}),
        ("../server-logs/paper-1.18.2/2022-11-27-7.log.gz", "server-log", 4995, {"deaths": 7}),
    ],
)
def test_real_journals_give_their_true_values(shared, path, name, span, counts):
    run = open_run(shared / "corpus/journals" / path)
    assert run.dialect.name == name
    assert (run.end_s - run.start_s if run.timed else None) == pytest.approx(span)
    assert {rows: run.value(f"SELECT count(*) FROM {rows}") for rows in counts} == counts
    for table in TABLES:
        assert run.table(table).height == run.value(f"SELECT count(*) FROM {table}")


def test_running_totals_become_calls(shared):
    calls = open_run(shared / "corpus/journals/team-five-days").model_calls
    assert (calls["output_tokens"].sum(), calls["cached_tokens"].sum()) == (453_915, 131_353_022)
    assert calls["input_tokens"].sum() == 3_344_324 + 131_353_022


def test_steps_join_decisions_to_results():
    steps = open_run("fixtures/runs/nether-final-08").steps
    assert steps["n"].to_list() == list(range(1, 132))
    assert (steps["result_line"] > steps["line"]).all() and (steps["seconds"] >= 0).all()
    held = {}
    for step in steps.iter_rows(named=True):
        for sign, change in ((1, "gained"), (-1, "lost")):
            for item, count in dict(step[change]).items():
                held[item] = held.get(item, 0) + sign * count
        assert {item: count for item, count in held.items() if count} == dict(step["inventory"])
        assert step["choice"] in [option["key"] for option in step["offered"]]


SPELLINGS = {
    "flat": lambda n: {
        "ts": NOON + 5 * n, "bot": "ann", "skill": "mine", "success": n != 3, "duration_ms": 2000,
        "pos": [n, 64, 1], "inv": {"dirt": n},
    },
    "nested": lambda n: {
        "meta": {"when": f"2026-09-21T14:13:{20 + 5 * n}+00:00", "agent": {"name": "ann"}},
        "action": {"name": "mine", "args": {"position": {"x": 9, "y": 9, "z": 9}}},
        "result": {"status": "failed" if n == 3 else "ok", "seconds": 2.0},
        "state": {"location": {"x": n, "y": 64, "z": 1}, "items": [{"name": "dirt", "count": 1}] * n},
    },
    "start and end": lambda n: {
        "startedAt": (NOON + 5 * n) * 1000, "endedAt": (NOON + 5 * n + 2) * 1000, "player": "ann",
        "command": "mine", "error": "No path" if n == 3 else None, "x": n, "y": 64, "z": 1,
        "inventory": {"minecraft:dirt": n},
    },
    "day first": lambda n: {
        "date": f"21/09/2026 14:13:{20 + 5 * n}", "actor": "ann", "event": "mine", "took": 2,
        "outcome": "FAILED no path" if n == 3 else "done", "position": f"({n}, 64, 1)",
        "inventory": {"dirt": n},
    },
}  # fmt: skip


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("shape", ["lines", "list", "object"])
def test_a_draft_finds_the_fields(journal, spelling, shape):
    records = [SPELLINGS[spelling](n) for n in range(1, 8)]
    document = json.dumps({"version": 1, "history": records} if shape == "object" else records, indent=1)
    with pytest.warns(AssumptionWarning, match="Assumed: .*time = "):
        run = open_run(journal(records) if shape == "lines" else journal(document.encode(), "log.json"))
    steps = run.rows("SELECT actor, t, action, ok, seconds, x, inventory FROM steps ORDER BY n")
    assert steps == [("ann", 5 * (n - 1), "mine", n != 3, 2, n, {"dirt": n}) for n in range(1, 8)]
    assert run.dialect.drafted


def test_a_draft_pairs_decisions_with_results(journal):
    records = [{"t": 0, "type": "start"}]
    for n in range(1, 6):
        records += [
            {"t": 10 * n, "type": "act", "action": "dig"},
            {"t": 10 * n + 4, "type": "result", "ok": n > 1},
        ]
    run = open_run(journal([*records, {"t": 60, "type": "heartbeat"}, {"t": 70, "type": "died"}]))
    assert run.rows("SELECT seconds, ok FROM steps ORDER BY n") == [(4, False)] + [(4, True)] * 4
    assert (run.deaths.height, run.marks["kind"].to_list()) == (1, ["start", "heartbeat"])


def test_files_written_side_by_side_are_actors(journal):
    for offset, name in enumerate(("ann", "bob")):
        path = journal([{"time": NOON + 2 * n + offset, "action": "dig"} for n in range(9)], f"{name}.jsonl")
    assert open_run(path.parent).actors == ["ann", "bob"]


@pytest.mark.parametrize(
    ("record", "named"),
    [
        (lambda n: {"sent": NOON + n, "stored": NOON + 9 * n, "action": "a"}, "sent or stored"),
        (lambda n: {"time": f"0{n + 1}/02/2026 10:00:00", "action": "a"}, "%d/%m/%Y .* or %m/%d/%Y"),
    ],
)
def test_an_ambiguous_time_names_the_candidates(journal, record, named):
    path = journal(map(record, range(6)))
    with pytest.raises(BadDialect, match=named):
        open_run(path)
    assert "# Or: " in dialect(path)


def test_a_printed_draft_reads_the_journal_as_the_draft_did(journal, cli):
    path = journal([SPELLINGS["nested"](n) for n in range(1, 8)])
    printed = cli("dialect", path).stdout
    saved = open_run(path, journal(b"\xef\xbb\xbf" + printed.replace("\n", "\r\n").encode(), "mine.toml"))
    assert saved.steps.equals(open_run(path).steps)
    assert saved.dialect.drafted and len(printed.splitlines()) < 20


def test_keys_of_a_journal_never_become_sql(journal):
    key = "a'); DROP TABLE scan; --}"
    run = open_run(journal([{"t": n, key: {"action": "x"}, "o'k": 1, "tool": key} for n in range(4)]))
    assert run.steps["action"].to_list() == [key] * 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('tiem = "t"', "Did you mean time"),
        ('[[steps]]\nactoin = "a"', "Did you mean action"),
        ('time = "t"\ntime_unit = "hours"', "Unknown time_unit"),
        ("time = ", "not valid TOML"),
        ("", "maps nothing"),
        ("format = 2", "Upgrade enderproof"),
        ('files = ["../*.jsonl"]', "not inside the run"),
        ("time = 3", "is not a field"),
        ("""time.sql = "(SELECT content FROM read_text('d.toml'))" """, "no subquery"),
        ('time.sql = "1); DROP TABLE scan; SELECT (1"', "no subquery"),
        ('time.sql = "nonesuch(1)"', "does not fit this run"),
    ],
)
def test_a_broken_dialect_names_the_cause(journal, text, message):
    with pytest.raises(BadDialect, match=message):
        open_run(journal([{"t": 1}]), journal(text.encode(), "d.toml"))


def test_a_path_that_no_record_has_is_named(journal):
    with pytest.warns(AssumptionWarning, match="reads time from TS"):
        open_run(journal([{"ts": 1}]), journal(b'time = "TS"', "d.toml"))


def test_a_dialect_cannot_run_for_ever(journal, monkeypatch):
    monkeypatch.setattr(run_module, "QUERY_LIMIT_S", 0.3)
    slow = (
        'time.sql = "list_sum([list_sum([hash(a, b) % 2 FOR a IN range(9999)]) FOR b IN range(${t}::INT)])"'
    )
    with pytest.raises(Exception, match=r"past its limit|out of memory"):
        open_run(journal([{"t": 9999}] * 5000), journal(slow.encode(), "d.toml"))
