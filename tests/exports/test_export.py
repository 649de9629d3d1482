import json
import os
from collections import defaultdict
from itertools import pairwise

import atif
import duckdb
import polars as pl
import pytest

from enderproof.analysis.errors import UserError
from enderproof.analysis.exports.writing import FORMATS, export
from enderproof.analysis.overview.moment import step
from enderproof.analysis.store.run import open_run

FIXTURE = "fixtures/runs/nether-final-08"
KEY = "sk-or-v1-" + "0123456789abcdef" * 4
PRIVATE = (KEY, "/home/someone", "203.0.113.7")
IDENTIFYING = ("Marigold", "meet at the tower", "1234.5")


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """Two actors whose actions overlap, with text that must not be shared."""
    path = tmp_path_factory.mktemp("team") / "it's a team.jsonl"
    records = []
    for n in range(12):
        common = {"time": 1_790_000_000.5 + n, "agent": ("Marigold", "Juniper")[n % 2]}
        records.append(
            common
            | {"type": "act", "action": "dig", "seconds": 5.5, "ok": False, "position": [1234.5, 64, n]}
            | {"error": f"401 for {KEY} at 203.0.113.7:25565 in /home/someone/bot.js", "args": {"depth": n}}
        )
        records.append(common | {"type": "chat", "text": "meet at the tower"})
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def contents(files):
    return "".join(
        str(pl.read_parquet(file).to_dicts()) if file.suffix == ".parquet" else file.read_text()
        for file in files
    )


def test_parquet_is_partitioned_by_run(tmp_path, team, cli):
    assert cli("export", FIXTURE, team, "--format", "parquet", "-o", tmp_path).returncode == 0
    counts = duckdb.sql(f"SELECT run, count(*) FROM '{tmp_path}/steps/*/*.parquet' GROUP BY run ORDER BY run")
    assert counts.fetchall() == [("it's a team", 12), ("nether-final-08", 131)]
    steps = pl.scan_parquet(tmp_path / "steps").filter(run="nether-final-08").collect().sort("n")
    assert steps["outcome"].to_list() == open_run(FIXTURE).steps["outcome"].to_list()


def test_a_trace_keeps_overlapping_slices_on_separate_tracks(tmp_path, team):
    (trace,) = export([FIXTURE, team], "perfetto", tmp_path / "trace.json")
    events = json.loads(trace.read_text())["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    tracks = defaultdict(list)
    for event in (event for event in events if event["ph"] == "X"):
        tracks[event["pid"], event["tid"]].append((event["ts"], event["ts"] + event["dur"]))
    assert all(
        0 <= one[0] <= one[1] <= later[0] for track in tracks.values() for one, later in pairwise(track)
    )
    assert sum(len(track) for key, track in tracks.items() if names[key].startswith("Actions")) == 131 + 12
    assert {"Actions 3", "Stages", "Model: planner", "Time"} <= set(names.values())


def test_trajectories_are_valid_atif(tmp_path, team):
    alone, together = (
        atif.Trajectory.model_validate_json(file.read_text())
        for file in export([FIXTURE, team], "atif", tmp_path)
    )
    calls = open_run(FIXTURE).model_calls
    assert sum(bool(step.tool_calls) for step in alone.steps) == 131
    assert alone.final_metrics.total_prompt_tokens == calls["input_tokens"].sum()
    assert alone.final_metrics.total_cost_usd == pytest.approx(calls["cost_usd"].sum())
    assert [member.agent.name for member in together.subagent_trajectories] == ["Juniper", "Marigold"]
    acted = [step for step in together.subagent_trajectories[0].steps if step.tool_calls]
    assert acted[0].tool_calls[0].arguments == {"depth": 1}


@pytest.mark.parametrize("format", FORMATS)
def test_exports_are_safe_to_share(tmp_path, team, format):
    plain = contents(export(team, format, tmp_path / "plain"))
    redacted = contents(export(team, format, tmp_path / "redacted", redact=True))
    assert "401 for" in plain and "Marigold" in plain
    assert [text for text in PRIVATE if text in plain + redacted] == []
    assert [text for text in IDENTIFYING if text in redacted] == []


def test_a_broken_run_does_not_hold_up_the_others(tmp_path, team):
    (tmp_path / "empty").mkdir()
    with pytest.raises(UserError, match=r"empty: No journal.*\n.*other runs were exported"):
        export([tmp_path / "empty", team], "atif", tmp_path / "out", jobs=2)
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["it%27s a team.json"]


def test_evidence_is_never_overwritten(team):
    before = team.read_bytes()
    with pytest.raises(UserError, match="is evidence"):
        export(team, "perfetto", team)
    assert team.read_bytes() == before


@pytest.mark.parametrize("format", ["parquet", "atif"])
def test_a_folder_export_writes_nothing_beside_its_folder(format, team, tmp_path):
    """The folder above, such as /home, may be closed to the user."""
    (tmp_path / "out").mkdir()
    os.utime(tmp_path, (0, 0))
    assert export(team, format, tmp_path / "out")
    assert tmp_path.stat().st_mtime == 0


def test_a_number_too_large_for_a_float_is_unknown(tmp_path):
    path = tmp_path / "bot.jsonl"
    line = '{"time": 179000000%d, "action": "dig", "args": {"depth": 1e999}, "seen": {"far": 1e999}}\n'
    path.write_text("".join(line % n for n in range(3)))
    (written,) = export(path, "atif", tmp_path / "out.json")
    assert json.loads(written.read_text())["steps"][1]["tool_calls"][0]["arguments"] == {"depth": None}
    assert step(path, 1).seen == {"far": None}
