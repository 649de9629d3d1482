"""Every generated run is checked from its files alone, by rules that share no code with the generator."""

import json
import math
import re
from collections import Counter
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import nbtlib
import pytest

from fixtures.astra.__main__ import main
from fixtures.astra.generalbot import generate_general_bot
from fixtures.astra.generate import generate
from fixtures.astra.options import ODDITIES, VARIANTS, BadOption

FIXTURES = Path(__file__).parents[2] / "fixtures"


class Made:
    def __init__(self, folder):
        self.folder = folder
        self.world = folder.parents[1] / "server" / folder.name
        self.lines = (folder / "events.jsonl").read_text().splitlines()
        self.events = [json.loads(line) for line in self.lines]
        zero = datetime.fromisoformat(self.events[0]["time"])
        for event in self.events:
            event["t"] = (datetime.fromisoformat(event["time"]) - zero).total_seconds()

    def of(self, *types):
        return [event for event in self.events if event["type"] in types]

    def stage_seconds(self, stage):
        return sum(event["stage"] == stage for event in self.of("display_state"))

    def level(self):
        return nbtlib.load(self.world / "level.dat")["Data"]

    def jumps(self):
        """Speeds beyond sprinting, within one dimension."""
        speeds = [
            (b["t"], math.dist(a["position"].values(), b["position"].values()) / (b["t"] - a["t"]))
            for a, b in pairwise(self.of("position_sample") or self.of("display_state"))
            if a["dimension"] == b["dimension"]
        ]
        return [(t, speed) for t, speed in speeds if speed > 5.9]


@pytest.fixture
def make(tmp_path):
    def make(name="run", seed=1, video=None, **options):
        return Made(generate(tmp_path, name=name, seed=seed, video=video, **options))

    return make


@pytest.fixture(scope="module")
def fixture():
    return Made(FIXTURES / "runs" / "nether-final-08")


def test_the_generator_reproduces_the_committed_run(tmp_path, monkeypatch, fixture):
    monkeypatch.setattr("fixtures.astra.video.write_videos", lambda *_: None)
    folder = generate(tmp_path, name="nether-final-08", seed=8, preset="nether-final-08", video="full")
    assert Made(folder).lines == fixture.lines
    for name in ("run-config.json", "victory.json", "status.json", "../../server/logs/latest.log"):
        assert (folder / name).read_bytes() == (fixture.folder / name).read_bytes()


def test_the_committed_run_is_small_and_marked_synthetic(fixture):
    files = [*fixture.folder.rglob("*"), *fixture.world.parent.rglob("*")]
    assert sum(path.stat().st_size for path in files if path.is_file()) < 9_000_000
    assert json.loads((fixture.folder / "run-config.json").read_text())["synthetic"] is True


@pytest.mark.parametrize("seed", [8, 1, 2])
def test_the_preset_has_the_published_totals_whatever_the_seed(make, seed):
    run = make(seed=seed, preset="nether-final-08")
    assert run.of("recording_finished")[0]["frames"] / 20 == 523.3
    assert (len(run.of("decision")), len(run.of("plan")), run.stage_seconds("combat")) == (131, 35, 152)
    assert sum(event["result"].startswith("One bed blast") for event in run.of("result")) == 6
    assert (
        run.of("start")[0]["seed"]
        == str(int(run.level()["WorldGenSettings"]["seed"]))
        == "8398967436125155523"
    )


def test_the_predecessor(make):
    run = make(preset="predecessor")
    assert (run.of("recording_finished")[0]["frames"] / 20, run.stage_seconds("combat")) == (871.8, 332)


def test_the_traps_of_the_format_are_there(fixture):
    types = [event["type"] for event in fixture.events]
    assert fixture.events[-1]["type"] == "recording_finished"
    assert fixture.events[-1]["t"] < fixture.events[-2]["t"]
    assert re.search(r"\.\d{6}Z", fixture.events[0]["time"])
    assert "result" in types[types.index("game_won") :]
    assert {event["response"]["model"] for event in fixture.of("decision")} == {"typesafe/jev-1.13-20260917"}
    assert json.loads(fixture.of("decision")[5]["request"]["state"])["steps"] == 5
    assert not re.search(r"\d\.0[,}]|\de-\d+[,}]|:-0[,}]|\": ", "\n".join(fixture.lines))


def test_camera_turns_agree_with_the_view_and_keep_their_limits(fixture):
    turns = fixture.of("camera_turn")
    shown = {event["time"]: event["degrees"] for event in fixture.of("native_camera_turn")}
    [reset] = [event["t"] for event in fixture.of("native_camera_turn") if event["degrees"] > 4.8]
    speed = None
    for before, turn in pairwise(turns):
        if before["t"] < reset < turn["t"]:
            speed = None
            continue
        yaw = math.degrees(math.remainder(turn["yaw"] - before["yaw"], math.tau))
        pitch = math.degrees(turn["pitch"] - before["pitch"])
        assert turn["degrees"] == shown[turn["time"]] == pytest.approx(math.hypot(yaw, pitch), abs=1e-3)
        assert turn["degrees"] <= 240 * turn["dtMs"] / 1000
        last, speed = speed if turn["t"] - before["t"] < 0.03 else (0, 0), (yaw / 0.02, pitch / 0.02)
        assert last is None or math.dist(last, speed) <= 960 * 0.02


def test_seeds_differ_in_movement_and_length(make):
    one, two = make("one", 1), make("two", 2)
    assert one.of("camera_turn")[50]["yaw"] != two.of("camera_turn")[50]["yaw"]
    assert one.of("game_won")[0]["t"] != two.of("game_won")[0]["t"]
    assert one.events[-1]["time"] < two.events[0]["time"]
    assert len(list((one.world.parent / "logs").glob("*.log.gz"))) == 1


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_wins_honestly(make, variant):
    run = make(variant=variant, minutes=16)
    decisions, results = run.of("decision"), run.of("result")
    assert [event["step"] for event in decisions] == [event["step"] - 1 for event in results]
    assert [event["step"] for event in decisions] == list(range(len(decisions)))
    assert max(b["t"] - a["t"] for a, b in zip(decisions, results, strict=True)) < 25
    assert [e["type"] for e in run.of("dragon_killed", "game_won")] == ["dragon_killed", "game_won"]
    finished = run.of("recording_finished")[-1]["t"]
    assert finished == pytest.approx(960, abs=0.2)
    assert finished - run.of("game_won")[0]["t"] >= 6
    assert all(variant == "L" and speed < 8 for _, speed in run.jumps())
    assert len(run.level()["DragonFight"]["Gateways"]) == 19
    [player] = (run.world / "playerdata").iterdir()
    saved = Counter()
    for slot in nbtlib.load(player)["Inventory"]:
        saved[slot["id"].removeprefix("minecraft:")] += int(slot["Count"])
    assert saved == results[-1]["inventory"]


def test_what_sets_the_variants_apart(make):
    old = make("old", variant="N-old")
    assert not old.of("position_sample", "planner_request", "planner_ready")
    assert {(max(e["degrees"], 9), "dtMs" in e) for e in old.of("camera_turn")} == {(9, False)}
    boat = make("boat", variant="L")
    segments = json.loads((boat.folder / "video-manifest.json").read_text())["segments"]
    assert [segment["type"] for segment in segments] == ["gameplay", "pause", "gameplay"]
    assert not any(segments[0]["end"] < e["time"] < segments[2]["start"] for e in boat.of("decision"))
    assert boat.of("advancements") and not boat.of("camera_turn", "nether_entered")
    assert len(make("eyes", variant="E").of("eye_inserted")) == 10
    assert {e["request"] is None for e in make("lite", variant="P").of("decision")} == {True, False}
    assert "prompt_tokens" in make("qwen", variant="Q").of("decision")[0]["response"]["usage"]
    assert "cost" not in make("direct", variant="X").of("decision")[0]["response"]["usage"]


def test_the_general_bot_ends_each_action_it_starts(tmp_path):
    run = Made(generate_general_bot(tmp_path, name="bot", seed=1, minutes=30))
    actions = [event for event in run.events if event["type"].startswith("action_")]
    assert [event["step"] for event in actions] == [n // 2 + 1 for n in range(len(actions))]
    assert len({event["type"] for event in actions}) == 7


@pytest.mark.parametrize("oddity", ["long_fall", "knockback", "pearl", "respawn"])
def test_an_oddity_moves_the_player_faster_than_walking(make, oddity):
    run = make(oddities=[oddity])
    assert run.jumps()
    assert len(run.of("death")) == (oddity == "respawn")
    assert (run.folder / "victory.json").exists()


def test_oddities_of_the_ending(make):
    run = make(oddities=["perched_kill", "slow_encoder", "stale_save", "failures", "discarded_plan"])
    assert {
        e["battle"]["phase"] for e in run.of("display_state") if (e["battle"] or {}).get("health") == 0
    } == {6}
    assert not run.of("dragon_killed") and not (run.folder / "victory.json").exists()
    [finished] = run.of("recording_finished")
    assert finished["t"] - finished["frames"] / 20 > 8
    assert run.level()["DragonFight"]["DragonKilled"] == 0
    assert run.level()["LastPlayed"] / 1000 < datetime.fromisoformat(run.of("result")[-4]["time"]).timestamp()
    assert any(event["result"].startswith("FAILED ") for event in run.of("result"))
    assert run.of("plan_discarded")


@pytest.mark.parametrize(("oddity", "left"), [("stale_save", False), ("stale_level", True)])
def test_player_files_are_saved_only_if_the_player_has_left(make, oddity, left):
    run = make(oddities=[oddity], telemetry=False)
    [advancements] = (run.world / "advancements").iterdir()
    assert run.level()["DragonFight"]["DragonKilled"] == 0
    assert ("kill_dragon" in advancements.read_text()) == left
    assert ("left the game" in (run.world.parent / "logs" / "latest.log").read_text()) == left


@pytest.mark.parametrize("variant", ["N", "L", "E"])
def test_all_oddities_fit_in_one_run(make, variant):
    run = make(variant=variant, oddities=list(ODDITIES), minutes=20, telemetry=False)
    assert run.of("recording_finished")[-1]["t"] - run.of("game_won")[0]["t"] >= 6


@pytest.mark.parametrize("minutes", [None, 1, 5])
@pytest.mark.parametrize("outcome", ["lost", "unfinished"])
def test_a_run_that_is_not_won(make, outcome, minutes):
    run = make(outcome=outcome, minutes=minutes)
    assert not run.of("game_won", "dragon_killed") and not (run.folder / "victory.json").exists()
    assert len(run.of("death")) == (outcome == "lost")
    assert len(run.level()["DragonFight"]["Gateways"]) == 20
    assert run.of("recording_finished")[0]["frames"] / 20 > run.of("result", "death")[-1]["t"]


def test_a_long_run_keeps_covering_new_ground(make):
    results = make(decisions=3000, telemetry=False).of("result")
    assert len(results) == 3000
    for first, last in pairwise(results[100:2900:50]):
        assert math.dist(first["position"].values(), last["position"].values()) > 100
    assert max(sum(math.ceil(n / 64) for n in event["inventory"].values()) for event in results) + 7 <= 36


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minutes": 2}, "Raise minutes"),
        ({"decisions": 5}, "Raise decisions"),
        ({"combat_s": 20}, "Raise combat_s"),
        ({"variant": "Z"}, "Choose from N"),
        ({"oddities": ["perch"]}, "perched_kill"),
        ({"preset": "x"}, "predecessor"),
    ],
)
def test_an_impossible_run_is_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(BadOption, match=message):
        generate(tmp_path, name="run", seed=1, **options)
    assert not list(tmp_path.iterdir())


def test_the_command_writes_a_run_and_never_overwrites_one(tmp_path, capsys):
    arguments = [str(tmp_path), "--name", "a b", "--seed", "3", "--video", "none", "--no-telemetry"]
    main(arguments)
    assert (Path(capsys.readouterr().out.strip()) / "victory.json").exists()
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert "Choose another name" in capsys.readouterr().err
