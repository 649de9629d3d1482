import gzip
import json
import math
from datetime import UTC, datetime, timedelta

import av
import cv2
import nbtlib
import numpy as np
import pytest

from fixtures.astra.generate import generate
from fixtures.astra.save import write_save, write_server
from fixtures.astra.serverlog import write_log


def duration(path):
    with av.open(str(path)) as video:
        return video.duration / av.time_base, video.streams.video[0].frames


def test_the_picture_moves_against_the_camera(tmp_path):
    folder = generate(tmp_path, name="run", seed=4, minutes=1, outcome="unfinished", video="small")
    events = [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]
    zero = datetime.fromisoformat(events[0]["time"])
    turns = [event for event in events if event["type"] == "camera_turn"]
    times = [(datetime.fromisoformat(turn["time"]) - zero).total_seconds() for turn in turns]
    with av.open(str(folder / "full-playthrough.mp4")) as video:
        frames = [frame.to_ndarray(format="gray").astype(np.float32) for frame in video.decode(video=0)]
    assert len(frames) == 1200
    window = cv2.createHanningWindow(frames[0].shape[::-1], cv2.CV_32F)
    seen = np.array([cv2.phaseCorrelate(frames[i], frames[i + 1], window)[0] for i in range(40, 1199)])
    for axis, key in enumerate(("yaw", "pitch")):
        angles = np.interp(np.arange(40, 1200) / 20, times, np.unwrap([turn[key] for turn in turns]))
        expected = np.diff(angles) * 108 / math.radians(70)
        assert np.corrcoef(expected, seen[:, axis])[0, 1] > 0.8


def test_a_blank_video_has_the_right_length(tmp_path):
    folder = generate(tmp_path, name="run", seed=1, minutes=30, video="blank", telemetry=False)
    assert duration(folder / "full-playthrough.mp4") == (1800, 36_000)
    with av.open(str(folder / "full-playthrough.mp4")) as video:
        video.seek(1795 * av.time_base)
        assert [frame.time for frame in video.decode(video=0)][-1] == pytest.approx(1799.95)


@pytest.mark.parametrize("video", ["small", "blank"])
def test_browser_segments_last_as_long_as_the_manifest_says(tmp_path, video):
    folder = generate(tmp_path, name="run", seed=1, variant="L", video=video)
    segments = json.loads((folder / "video-manifest.json").read_text())["segments"]
    for segment in segments:
        assert duration(folder / segment["file"])[0] == pytest.approx(segment["duration"], abs=0.01)
    total = sum(segment["duration"] for segment in segments)
    assert duration(folder / "full-playthrough.mp4")[0] == pytest.approx(total, abs=0.01)


@pytest.mark.parametrize(
    ("dragon", "flag", "gateways", "portal"),
    [("killed", 1, 19, True), ("alive", 0, 20, True), ("unvisited", 1, 20, False)],
)
def test_the_save_writer_alone(tmp_path, dragon, flag, gateways, portal):
    write_save(tmp_path / "w", dragon=dragon, seed=-5, mode="creative", rules={"keepInventory": "true"})
    level = nbtlib.load(tmp_path / "w" / "level.dat")["Data"]
    fight = level["DragonFight"]
    assert (fight["DragonKilled"], len(fight["Gateways"])) == (flag, gateways)
    assert ("ExitPortalLocation" in fight) == portal
    assert (level["WorldGenSettings"]["seed"], level["GameType"]) == (-5, 1)
    assert level["GameRules"]["keepInventory"] == "true"


def test_the_server_files_alone(tmp_path):
    write_server(tmp_path, world="w", operators=["Notch"], properties={"hardcore": "true"})
    [operator] = json.loads((tmp_path / "ops.json").read_text())
    assert operator["uuid"] == "b50ad385-829d-3141-a216-7e7d7539ba7f"
    assert "\nhardcore=true\n" in (tmp_path / "server.properties").read_text()


def test_the_log_rolls_over_at_local_midnight(tmp_path):
    start = datetime(2026, 9, 20, 21, 55, tzinfo=UTC)
    lines = [(start + timedelta(minutes=6), "Set the time to 1000")]
    latest = write_log(tmp_path, world="w", start=start, end=start + timedelta(minutes=9), lines=lines)
    assert latest.read_text().startswith("[00:01:00] [Server thread/INFO]: Set the time to 1000\n")
    earlier = gzip.decompress((tmp_path / "logs" / "2026-09-20-1.log.gz").read_bytes()).decode()
    assert earlier.endswith("[23:54:54] [Server thread/INFO]: SyntheticBot joined the game\n")
