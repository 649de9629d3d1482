"""Every line is a record, a rejected line or a blank one, and keeps its number."""

import gzip
import json

import pandera.errors
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enderproof.analysis.errors import NoRun, OutsideRun, OverLimit
from enderproof.analysis.store import sources
from enderproof.analysis.store.contracts import validate
from enderproof.analysis.store.run import as_run, open_run
from enderproof.analysis.store.tables import TABLES


def line(n, **more):
    record = {"time": f"2026-09-20T10:{n // 60:02}:{n % 60:02}.250Z", "type": "position_sample"}
    return json.dumps(record | {"position": {"x": n, "y": 64, "z": 0}} | more, ensure_ascii=False).encode()


LINES = [line(n, note="é한") for n in range(1, 21)]
CLEAN = b"\n".join(LINES) + b"\n"


def lines_of(run, table):
    return [row.line for row in run.rows(f"SELECT line FROM {table} ORDER BY line")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("events.jsonl", CLEAN),
        ("events.jsonl", CLEAN.rstrip()),
        ("events.jsonl", CLEAN.replace(b"\n", b"\r\n")),
        ("events.jsonl", CLEAN.replace(b"\n", b"\r\n", 7)),
        ("events.jsonl", CLEAN.replace(b"\n", b"\r")),
        ("events.jsonl", b"\xef\xbb\xbf" + CLEAN),
        ("events.jsonl", b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\n\xef\xbb\xbf", 3)),
        ("events.jsonl", CLEAN.decode().encode("utf-16")),
        ("events.jsonl", CLEAN.replace(b"\n", b" \n\t") + b"\n\n"),
        ("events.jsonl", CLEAN.replace(b"T10", b"T12").replace(b"Z", b"+02:00")),
        ("events.jsonl", CLEAN.replace("é".encode(), b"\\ud83d")),
        ("events.jsonl.gz", gzip.compress(CLEAN)),
        ("it's [a] {run} é/events.jsonl", CLEAN),
        ("x=1/events.jsonl", CLEAN),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ordinary_variants_give_the_clean_result(journal, name, content):
    run = open_run(journal(content, name).parent)
    assert run.rows("SELECT line, t, x FROM samples ORDER BY line") == [(n, n - 1, n) for n in range(1, 21)]
    assert run.origin_wall.isoformat() == "2026-09-20T10:00:01.250000+00:00"
    assert lines_of(run, "rejected") == []


@given(st.integers(len(LINES[0]), len(CLEAN)))
def test_a_cut_at_any_byte_keeps_whole_lines_and_cites_the_rest(tmp_path_factory, size):
    path = tmp_path_factory.mktemp("cut") / "events.jsonl"
    path.write_bytes(CLEAN[:size])
    parts = CLEAN[:size].split(b"\n")
    run = as_run(path)
    assert lines_of(run, "events") == [n for n, part in enumerate(parts, 1) if part in LINES]
    assert lines_of(run, "rejected") == [n for n, part in enumerate(parts, 1) if part and part not in LINES]


@given(st.lists(st.tuples(st.integers(300, len(CLEAN) - 1), st.binary(max_size=6)), min_size=1, max_size=6))
def test_lines_read_are_events_rejected_and_blank(tmp_path_factory, edits):
    content = CLEAN
    for at, junk in edits:
        content = content[:at] + junk + content[at + 3 :]
    path = tmp_path_factory.mktemp("fuzz") / "events.jsonl"
    path.write_bytes(content)
    run = as_run(path)
    parts = list(enumerate(content.split(b"\n"), 1))
    counted = lines_of(run, "events") + lines_of(run, "rejected") + lines_of(run, "duplicates")
    assert sorted(counted) == [n for n, part in parts if part.strip(b" \t\r\f")]
    assert set(lines_of(run, "events")) >= {n for n, part in parts if part in LINES}


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (LINES[4][:40] + LINES[5], "not JSON"),
        (b"\0" * 4096, "not JSON: NUL bytes"),
        (b"<<<<<<< HEAD", "not JSON: merge-conflict marker"),
        (LINES[4].replace("é".encode(), b"\xe9"), "not JSON: bytes that are not UTF-8"),
        (LINES[4] + b"\x01more", "not JSON"),
        (b"42", "not a JSON object"),
        (b'{"type": "start", "time": "soon"}', "no valid time"),
        (LINES[4][:-1] + b', "a": ' + b'{"a": [' * 6000 + b"]}" * 6000 + b"}", "nested over 10000 deep"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_cited_and_later_ones_survive(journal, bad, reason):
    run = open_run(journal(b"\n".join([*LINES[:4], b"", bad, *LINES[6:]]), "events.jsonl"))
    assert run.rows("SELECT file, line, t, reason FROM rejected") == [("events.jsonl", 6, 3, reason)]
    assert lines_of(run, "events") == [1, 2, 3, 4, *range(7, 21)]
    assert run.record("events.jsonl", 7).encode() == LINES[6]


def test_a_cut_gzip_keeps_what_it_holds(journal):
    packed = gzip.compress(b"\n".join(line(n) for n in range(3000)))
    run = open_run(journal(packed[: len(packed) // 2], "events.jsonl.gz"))
    assert run.value("SELECT count(*) FROM events") > 1000
    assert run.value("SELECT arg_max(reason, line) FROM rejected") == "the compressed file is cut or corrupt"


def test_unicode_line_separators_stay_inside_their_event(journal):
    run = open_run(journal(CLEAN + line(30, type="game_message", message="a\u2028b\x85c"), "events.jsonl"))
    assert run.rows("SELECT line, text FROM chat") == [(21, "a\u2028b\x85c")]


def test_a_key_that_first_appears_late_is_read(journal):
    records = [{"t": n, "action": "mine"} for n in range(50_000)]
    run = open_run(journal([*records, {"t": 50_000, "action": "ask", "usage": {"output_tokens": 7}}]))
    assert run.rows("SELECT line, output_tokens FROM model_calls") == [(50_001, 7)]
    assert run.value("SELECT max(data ->> '$.usage.output_tokens') FROM events") == "7"


def test_a_field_may_change_its_type(journal):
    changing = [
        line(30 + n, type="result", step=1, result=value) for n, value in enumerate([3, "done", {"a": 1}])
    ]
    run = open_run(journal(CLEAN + b"\n".join([*changing, line(40, position="here")]), "events.jsonl"))
    assert run.results["outcome"].to_list() == ["3", "done", '{"a":1}']
    assert run.value("SELECT count(*) FROM events") == 24


@pytest.mark.parametrize("seed", [8398967436125155523, "8398967436125155523", -4530634556500121041])
def test_seeds_are_exact(journal, seed):
    journal([{"seed": seed}], "run-config.json")
    run = open_run(journal(CLEAN + line(30, type="start", seed=seed), "events.jsonl"))
    assert run.claims.seed == run.value("SELECT name FROM marks") == str(seed)


def test_a_line_of_several_megabytes_loads(journal):
    run = open_run(journal(CLEAN + line(30, type="game_message", message="x" * 9_000_000), "events.jsonl"))
    assert run.value("SELECT length(text) FROM chat") == 9_000_000


def test_a_line_past_the_limit_is_rejected_alone(journal):
    run = open_run(journal(CLEAN + b"x" * (sources.LINE_LIMIT + 1) + b"\n" + line(30), "events.jsonl"))
    assert run.rows("SELECT line, reason FROM rejected") == [(21, "longer than 32 MiB")]
    assert lines_of(run, "events")[-1] == 22


def test_a_gzip_bomb_is_refused(journal, monkeypatch):
    monkeypatch.setattr(sources, "DOCUMENT_LIMIT", 2**20)
    with pytest.raises(OverLimit, match="Unpack it first"):
        open_run(journal(gzip.compress(CLEAN + b"\0" * 2**25), "events.jsonl.gz"))


def test_a_cut_json_document_keeps_its_whole_entries(journal):
    text = json.dumps([{"t": n, "action": "mine"} for n in range(10)], indent=1)
    run = open_run(journal(text[:-15].encode(), "log.json"))
    assert (lines_of(run, "steps"), lines_of(run, "rejected")) == (list(range(1, 10)), [10])


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_list_under_the_name_of_a_journal_opens(journal, indent):
    text = json.dumps([json.loads(line) for line in LINES], indent=indent)
    assert lines_of(open_run(journal(text.encode(), "events.jsonl")), "samples") == list(range(1, 21))


def test_a_link_out_of_the_run_is_refused(journal, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "events.jsonl").symlink_to(journal(CLEAN))
    with pytest.raises(OutsideRun):
        open_run(tmp_path / "run")


@pytest.mark.parametrize("name", ["missing", "."])
def test_no_journal_names_the_remedy(tmp_path, name):
    with pytest.raises(NoRun, match="Name a"):
        open_run(tmp_path / name)


@pytest.mark.parametrize("content", [b"", b"\n\n", b"\xff\xfe\xfd", b"nothing here"])
def test_a_journal_with_no_record_opens_empty(journal, content):
    run = open_run(journal(content, "events.jsonl"))
    assert [run.table(name).height for name in TABLES if name != "rejected"] == [0] * (len(TABLES) - 1)


def test_a_bad_value_in_a_lazy_frame_is_caught(journal):
    samples = open_run(journal(CLEAN, "events.jsonl")).samples
    with pytest.raises(pandera.errors.SchemaError):
        validate("samples", samples.lazy().with_columns(line=pl.col("line") - 5))
