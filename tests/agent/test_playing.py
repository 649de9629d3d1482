"""Whole runs, and every way in which one can be cut short."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import psutil
import pytest

from enderproof.agent.loop.playing import play
from enderproof.agent.models.errors import OverBudget
from enderproof.agent.practice.server import arena
from enderproof.analysis.overview.totals import summary
from enderproof.analysis.store.run import open_run
from enderproof.capture.journal.layout import RunExists
from enderproof.verify.verification import verify
from tests.journal.schema import events
from tests.models.mock import chat, error, mock, reply

FIXTURES = Path(__file__).parents[2] / "fixtures/runs"


def faults(folder, **options):
    verdict = verify(folder, **options).to_dict()
    assert verdict["provenance"] == "practice"
    return [
        (check["id"], check["message"])
        for check in verdict["checks"]
        if check["status"] in ("fail", "unproven")
    ]


@contextmanager
def playing(runs, *options, until):
    """The command, in a process group of its own, once its journal has the text `until`."""
    command = [Path(sys.executable).with_name("enderproof"), "play", "demo", "--runs", runs, *options]
    journal = runs / "demo/events.jsonl"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        process.family = []
        try:
            while not (journal.exists() and until in journal.read_text(encoding="utf-8")):
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.2)
            process.family = psutil.Process(process.pid).children(recursive=True)
            yield process
            process.wait(60)
            psutil.wait_procs(process.family, 20)
            assert [child for child in process.family if running(child)] == []
        finally:
            for member in [process, *process.family]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()


def running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(("name", "policy"), [("arena-duo", "speedrun"), ("arena-ladder", "ladder")])
def test_the_committed_runs_verify(name, policy):
    assert faults(FIXTURES / name, policy=policy) == []
    assert events(FIXTURES / name, "stop")[-1]["reason"] in ("won", "reached netherite armour")


@pytest.mark.realtime
def test_the_demo_wins_and_verifies(tmp_path, cli):
    done = cli("play", "demo", "--arena", "--record", "--minutes", 6, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "runs/demo"
    assert faults(folder) == []
    kinds = {event["kind"] for event in events(folder, "screen")}
    assert kinds >= {"craft", "inventory", "chest"}
    assert len([event for event in events(folder) if event["type"] == "blast"]) >= 4


@pytest.mark.realtime
def test_both_protocols_steer_the_bot_until_the_spending_cap(tmp_path, monkeypatch):
    monkeypatch.setenv("MOCK_KEY", "sk-mock-0123456789abcdef")
    waypoint = {"x": 12, "y": 7, "z": 5}

    def decide(request):
        offered = request["questions"]["action"]["criteria"]
        choice = next((label for label, text in offered.items() if "waypoint" in text), "a0")
        return reply(
            {"model": "jev-1-20260917", "answers": {"action": {"choice": choice}}, "usage": {"cost": 0.4}}
        )

    with (
        mock(
            chat("not a plan", cost=0), chat({"objective": "Look around", "waypoint": waypoint}, cost=0)
        ) as planner,
        mock(error(429, Retry_After=0), decide) as controller,
        pytest.raises(OverBudget),
    ):
        models = {"planner": f"mock@{planner.url}#MOCK_KEY", "controller": f"jev-1@{controller.url}#MOCK_KEY"}
        play("demo", arena=True, runs=tmp_path, max_cost=0.5, **models)
    folder = tmp_path / "demo"
    assert [(step["action"], step["ok"]) for step in events(folder, "result")] == [
        ("waypoint", True),
        ("chest_(6, 7, -5)", True),
    ]
    assert "cap" in events(folder, "error")[-1]["error"]
    assert (folder / "manifest.json").exists()
    assert b"sk-mock" not in (folder / "events.jsonl").read_bytes()


@pytest.mark.realtime
def test_ctrl_c_closes_the_journal_and_the_video(tmp_path):
    with playing(tmp_path, "--arena", "--record", until='"type":"result"') as process:
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert [event.get("reason") for event in events(tmp_path / "demo", "recording_finished", "stop")] == [
        None,
        "interrupted",
    ]
    assert verify(tmp_path / "demo")["seal-intact"].status.value == "pass"
    with av.open(tmp_path / "demo/full-playthrough.mp4") as video:
        assert sum(1 for _ in video.decode()) == events(tmp_path / "demo", "recording_finished")[0]["frames"]


@pytest.mark.realtime
def test_a_dead_bridge_ends_the_run_in_order(tmp_path):
    with playing(tmp_path, "--arena", until='"type":"decision"') as process:
        next(child for child in process.family if "bridge.js" in child.cmdline()[-1]).kill()
        assert "Node process" in process.communicate()[1].splitlines()[-1]
    assert process.returncode == 2
    assert [event["type"] for event in events(tmp_path / "demo")[-2:]] == ["error", "stop"]
    assert (tmp_path / "demo/manifest.json").exists()


@pytest.mark.realtime
def test_a_kick_from_an_arena_started_apart_ends_the_run_in_order(tmp_path):
    with arena(tmp_path / "own", port=0) as own:
        address = f"{own.host}:{own.port}"
        with playing(tmp_path, "--server", address, until='"type":"result"') as process:
            own.close()
            assert "Kicked: Server closed" in process.communicate()[1]
    assert process.returncode == 2
    assert events(tmp_path / "demo")[-1]["type"] == "stop"
    claims = json.loads((tmp_path / "demo/run-config.json").read_text())
    assert (claims["practice"], claims["seed"], claims["route"]) == (True, own.seed, "arena")


@pytest.mark.realtime
def test_a_killed_ladder_resumes_and_wakes_the_model_three_times_for_withheld_iron(tmp_path):
    options = {"arena": True, "strategy": "ladder", "withhold": ["iron_ore"], "runs": tmp_path, "minutes": 6}
    flags = ["--arena", "--strategy", "ladder", "--withhold", "iron_ore"]
    with playing(tmp_path, *flags, until='"action":"mine_stone"') as process:
        with pytest.raises(RunExists, match="being played now"):
            play("demo", **options)
        process.kill()
    played = play("demo", **options)

    assert played.reason == "blocked at iron: no iron_ore within reach"
    assert faults(played.folder, policy="ladder") == []
    assert summary(played.folder).to_dict()["restarts"] == 1
    assert open_run(played.folder).value("SELECT min(seconds) FROM steps") >= 0
    assert [event["name"] for event in events(played.folder, "tier") if event["state"] == "completed"] == [
        "wood",
        "stone",
    ]
    story = events(played.folder, "blocked", "model_request", "plan_resumed", "decision")
    story = story[[event["type"] for event in story].index("blocked") :]
    attempt = [("model_request", True), ("decision", True)]
    assert [(event["type"], "call" in event) for event in story[:9]] == [
        ("blocked", False), *attempt * 3, ("plan_resumed", False), ("decision", False)
    ]  # fmt: skip
