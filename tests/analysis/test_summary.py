import json
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from statistics import mean

import pytest

from enderproof.analysis.errors import UserError
from enderproof.analysis.overview.frames import SCHEMAS
from enderproof.analysis.overview.moment import step
from enderproof.analysis.overview.totals import summary
from enderproof.analysis.store.run import as_run
from tests.analysis.events import act, busy

STAND_IN = Path(__file__).parents[2] / "fixtures/runs/nether-final-08"


@pytest.fixture(scope="module")
def result():
    return summary(STAND_IN)


@pytest.fixture(scope="module")
def records():
    lines = map(json.loads, (STAND_IN / "events.jsonl").read_text(encoding="utf-8").splitlines())
    by_type = {}
    for record in lines:
        by_type.setdefault(record["type"], []).append(
            record | {"s": datetime.fromisoformat(record["time"]).timestamp()}
        )
    return by_type


def test_the_stand_in_has_its_published_figures(result):
    assert (result["steps"], result["consultation"]["plans"], result["findings"]) == (131, 35, [])
    assert {row["role"]: row["calls"] for row in result["models"]} == {"controller": 131, "planner": 35}
    assert {row["name"]: row["seconds"] for row in result["stages"]}["combat"] == pytest.approx(152, abs=0.1)
    assert (result["efficiency"]["video_s"], result["efficiency"]["blasts"]) == (523.3, 6)
    assert result.time["seconds"].sum() == pytest.approx(result["elapsed_s"])


def test_efficiency_agrees_with_a_plain_reading_of_the_journal(result, records):
    figures, decisions, results = result["efficiency"], records["decision"], records["result"]
    latencies = sorted(decision["latencyMs"] / 1000 for decision in decisions)
    gaps = [decision["s"] - done["s"] for done, decision in zip(results, decisions[1:], strict=False)]
    expected = {"median_s": latencies[65], "p95_s": latencies[124], "max_s": latencies[-1]}
    assert figures["controller_latency"] == pytest.approx(expected)
    assert figures["controller_api_s"] == pytest.approx(sum(latencies))
    assert figures["planner_api_s"] == pytest.approx(
        sum(plan["latencyMs"] for plan in records["plan"]) / 1000
    )
    expected = {"total_s": sum(gaps), "average_s": mean(gaps), "max_s": max(gaps)}
    assert figures["between_actions"] == pytest.approx(expected, abs=1e-3)
    assert figures["camera_samples"] == len(records["camera_turn"])
    assert figures["nether_s"] == pytest.approx(
        records["nether_exited"][0]["s"] - records["nether_entered"][0]["s"]
    )
    starts = [json.loads(decision["request"]["state"])["position"] for decision in decisions]
    assert result.actions["unchanged"].sum() == sum(
        a == b["position"] for a, b in zip(starts, results, strict=True)
    )
    net = dict(result.inventory.select("item", "change").group_by("item").sum().rows())
    assert {item: count for item, count in net.items() if count} == results[-1]["inventory"]


def test_frames_have_their_columns_with_or_without_rows(result, journal):
    for own in (result, summary(journal((0, "heartbeat", {})))):
        for part, schema in SCHEMAS.items():
            frame = own.findings.frame if part == "findings" else getattr(own, part)
            assert frame.columns == list(schema)
    assert (result.calls.height, result.spans.columns) == (166, ["actor", "bucket", "t", "end_t"])


def test_the_command_prints_one_object_a_run_and_survives_a_missing_one(cli, result):
    done = cli("summary", STAND_IN, "no-such-run", STAND_IN, "--json")
    assert [json.loads(line) for line in done.stdout.splitlines()] == [result.to_dict()] * 2
    assert (done.returncode, "no-such-run" in done.stderr) == (2, True)


def test_the_origin_moves_times_but_not_durations(result):
    moved = summary(STAND_IN, origin="action")
    shift = step(result.run, 1).t
    assert moved["time"] == result["time"]
    assert moved["splits"][-1]["t"] == pytest.approx(result["splits"][-1]["t"] - shift)


def test_summary_imports_no_frame_library():
    code = "import sys, enderproof.cli.views.summary as v, enderproof.analysis.overview.totals as t\n"
    code += "t.summary(sys.argv[1]); print({'polars', 'pandera', 'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code, STAND_IN], text=True).strip() == "set()"


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("odd", [1e308, -1e308, 2**70, -5, "NaN", "Infinity", None, {}])
def test_absurd_figures_still_give_json(odd, journal):
    after = {"position": {"x": odd, "y": 0, "z": odd}, "inventory": {"coal": odd}}
    usage = dict.fromkeys(["latency_s", "input_tokens", "cached_tokens", "output_tokens", "cost_usd"], odd)
    events = busy(0, 3)
    for n in range(4, 12):
        events += act(5 * n, 1, n, "dig", ok=False, latency_s=odd, after=after)
        events += [(5 * n + 2, "model_reply", usage | {"role": "planner", "background": n % 2 == 0})]
        events += [(5 * n + 3, "death", after), (5 * n + 3, "dragon", {"health": odd})]
    data = json.loads(json.dumps(summary(journal(*events)).to_dict(), allow_nan=False))
    assert sum(row["seconds"] for row in data["time"]) == pytest.approx(data["elapsed_s"])


def test_journal_text_stays_text(cli, journal):
    name = "<img src=x>[red]\x1b[2J"
    folder = journal(
        *(event for n in range(1, 9) for event in act(3 * n, 2, n, name, ok=False, seen={name: name}))
    )
    for page in (summary(folder), summary(folder).findings, step(folder, 1)):
        assert "&lt;img src=x&gt;" in page._repr_html_()
        assert "<img" not in page._repr_html_()
    for command in (["summary"], ["step", "--step", 1]):
        printed = cli(*command, folder).stdout
        assert "<img src=x>[red]" in printed
        assert "\x1b" not in printed


def test_a_step_shows_what_was_seen_offered_chosen_and_got(result, records):
    decision, outcome = records["decision"][24], records["result"][24]
    shown = step(result.run, 25)
    assert shown.seen == json.loads(decision["request"]["state"])
    assert {o["key"]: o["description"] for o in shown.offered} == decision["request"]["questions"]["action"][
        "criteria"
    ]
    assert (shown.action, shown.outcome) == (decision["selected"], outcome["result"])
    before, after = records["result"][23]["inventory"], outcome["inventory"]
    assert shown.gained == {
        item: n - before.get(item, 0) for item, n in after.items() if n > before.get(item, 0)
    }
    assert step(result.run, at=shown.t + shown.seconds / 2) == shown


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({}, "either --step N or --at"),
        ({"step": 1, "at": 3}, "either --step N or --at"),
        ({"step": 1}, "one of: a, b"),
        ({"step": 1, "actor": "c"}, "c took no steps"),
        ({"step": 0, "actor": "a"}, "from 1 to 3"),
        ({"at": "9:00", "actor": "a"}, "No step at 9:00.0"),
        ({"at": "soon", "actor": "a"}, "is not a time"),
    ],
)
def test_a_step_that_is_not_there(options, complaint, journal):
    with pytest.raises(UserError, match=complaint):
        step(as_run(journal(*busy(0, 3, actor="a"), *busy(1, 3, actor="b"))), **options)
