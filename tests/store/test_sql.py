"""Users' queries, over one run and many."""

import json
import shutil

import pytest

from enderproof.analysis.campaign.runs import open_runs, sql
from enderproof.analysis.errors import BadQuery
from enderproof.analysis.store.run import as_run, open_run

FIXTURE = "fixtures/runs/nether-final-08"


@pytest.fixture(scope="module")
def run():
    return open_run(FIXTURE)


@pytest.mark.parametrize(
    "query",
    [
        "FROM read_text('LICENSE')",
        "FROM 'pyproject.toml'",
        "FROM glob('*')",
        "FROM read_csv('http://127.0.0.1:9/x.csv')",
        "COPY steps TO 'stolen.csv'",
        "INSTALL httpfs",
        "LOAD httpfs",
        "SET enable_external_access = true",
        "DROP TABLE scan",
        "SELECT 1; DELETE FROM scan",
        "FROM query('DELETE FROM scan')",
        "SELECT nonesuch FROM steps",
        "",
    ],
)
def test_a_query_can_only_read_the_tables(run, query):
    with pytest.raises(BadQuery):
        run.sql(query)
    assert run.sql("SELECT count(*) FROM steps").item() == 131


def test_an_endless_query_is_stopped(run):
    with pytest.raises(BadQuery, match="past its limit"):
        run.sql("SELECT sum(hash(range)) FROM range(1000000000000000)", seconds=0.2)


def test_a_second_question_does_not_read_the_journal(tmp_path):
    journal = shutil.copy(f"{FIXTURE}/events.jsonl", tmp_path)
    run = open_run(journal)
    (tmp_path / "events.jsonl").unlink()
    assert run.steps.height == run.sql("SELECT count(data ->> 'selected') FROM events").item() == 131


def test_a_lean_run_still_answers_about_whole_records():
    assert as_run(FIXTURE).sql("SELECT count(data ->> 'selected') FROM events").item() == 131


def test_runs_share_tables_and_keep_distinct_names():
    query = "SELECT run, count(*) FROM steps GROUP BY run ORDER BY run"
    expected = [("nether-final-08", 131), ("nether-final-08 (2)", 131)]
    runs = open_runs([FIXTURE, FIXTURE])
    assert runs.sql(query).rows() == sql(query, [FIXTURE, FIXTURE]).rows() == expected
    assert (runs.steps.height, runs["nether-final-08"].steps.height) == (262, 131)


def test_the_command_prints_text_as_text(cli):
    query = "SELECT '=1+1' || chr(27) || '[2J [red]x' AS a, -1 AS b, count(*) AS c FROM steps"
    table, rows, sheet = (cli("sql", query, FIXTURE, *flag).stdout for flag in ([], ["--json"], ["--csv"]))
    assert "[red]x" in table and "\x1b" not in table + rows + sheet
    assert json.loads(rows) == {"a": "=1+1\x1b[2J [red]x", "b": -1, "c": 131}
    assert sheet.splitlines()[1].startswith("'=1+1") and sheet.endswith(",-1,131\n")


def test_a_wrong_query_exits_2_without_a_traceback(cli):
    done = cli("sql", "SELECT nope FROM steps", FIXTURE)
    assert (done.returncode, "nope" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_query_that_cannot_spill_gets_more_memory(run):
    assert run.sql("SELECT len(list(range)) FROM range(30000000)").item() == 30_000_000


def test_rules_read_the_same_from_rows_set_aside(run, monkeypatch):
    monkeypatch.setattr("enderproof.analysis.store.scan._WORTH_MOVING", 10)
    moved = as_run(FIXTURE)
    assert moved.value("SELECT count(*) FROM rare") < 2000
    for table in ("steps", "samples", "marks", "recordings", "turns"):
        assert moved.table(table).equals(run.table(table))
    assert moved.sql("SELECT count(data) FROM events").item() == run.events.height


def test_columns_of_one_name_are_all_kept(run):
    query = "SELECT 1 AS a, 2 AS a"
    assert run.sql(query).to_dicts() == [{"a": 1, "a (2)": 2}]
    assert run.guarded(query) == (["a", "a (2)"], [(1, 2)])


def test_text_cannot_pass_for_a_ci_command(cli):
    text = "x ##[error]a ::error file=b::c ::add-mask::d std::sort"
    table, rows = (cli("sql", f"SELECT '{text}' AS a", FIXTURE, *flag).stdout for flag in ([], ["--json"]))
    assert [mark for mark in ("##[", "::error", "::add-mask", "std::sort") if mark in table] == ["std::sort"]
    assert "##[" not in rows and json.loads(rows) == {"a": text}
