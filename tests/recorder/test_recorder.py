"""The recorder, on sources made of plain colours."""

import signal
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import av
import numpy as np
import pytest

from enderproof.analysis.errors import UserError
from enderproof.capture.journal.writer import Journal
from enderproof.capture.recorder.session import Recorder
from enderproof.capture.recorder.source import CaptureFailed, Shot
from enderproof.capture.recorder.standalone import record
from tests.journal.schema import events
from tests.recorder.rig import pictures


class Greys:
    """Gives a grey at each `(seconds, level)`, and then does `ending`."""

    name, patience_s = "viewer", 30

    def __init__(self, moments, ending=lambda stop: None):
        self.moments, self.ending, self.began = moments, ending, time.time() - 100

    def shots(self, stop):
        for seconds, level in self.moments:
            grey = level and av.VideoFrame.from_ndarray(np.full((90, 160, 3), level, np.uint8))
            yield Shot(self.began + seconds, grey)
        self.ending(stop)


def run_out(journal, source, **options):
    with Recorder(journal, source, **options) as recorder:
        while recorder.recording:
            time.sleep(0.01)
    return recorder


def test_each_picture_lands_on_the_frame_of_its_moment(tmp_path):
    source = Greys([(0, 40), (0.06, 80), (0.5, 120), (0.51, 160), (0.6, None), (5.2, 200)])
    with Journal(tmp_path) as journal:
        recorder = run_out(journal, source)
    levels = [round(picture.mean() / 40) for picture in pictures(recorder.path)]
    assert levels == [1] + [2] * 9 + [3] + [4] * 93 + [5]
    started, beat, finished = events(tmp_path)
    at = [datetime.fromisoformat(event["at"]).timestamp() - source.began for event in (started, finished)]
    assert at == pytest.approx([0, 5.25], abs=0.002)
    assert (beat["type"], finished["frames"]) == ("recording_heartbeat", 105)
    with av.open(recorder.path) as video:
        stream = video.streams.video[0]
        assert (stream.name, stream.width, stream.height, stream.average_rate) == ("h264", 960, 540, 20)
        keys = [packet.pts * packet.time_base for packet in video.demux() if packet.is_keyframe]
    assert keys[0] == 0
    assert max(np.diff([*keys, 5.25])) <= 2


@pytest.mark.parametrize(
    ("moments", "ending", "says"),
    [
        ([(0, 40)], lambda stop: stop.wait(), "No picture came"),
        ([(0, 40)], lambda stop: 1 / 0, "division"),
        ([(0, 40), (60, 40)], lambda stop: None, "clock jumped"),
    ],
)
def test_a_failing_source_is_logged_and_leaves_a_video(tmp_path, moments, ending, says):
    with Journal(tmp_path) as journal:
        recorder = run_out(journal, Greys(moments, ending), stall_s=0.3)
    with pytest.raises(CaptureFailed, match=says):
        recorder.check()
    assert says in events(tmp_path, "capture_failure")[0]["reason"]
    assert len(pictures(recorder.path)) == 1


def test_play_cannot_begin_without_a_picture(tmp_path):
    with Journal(tmp_path) as journal, pytest.raises(CaptureFailed), Recorder(journal, Greys([])):
        pytest.fail("Play began")


def test_a_second_capture_gets_a_file_of_its_own(tmp_path):
    with Journal(tmp_path) as journal:
        names = [run_out(journal, Greys([(0, 40)])).path.name for _ in range(2)]
    assert names == [event["file"] for event in events(tmp_path, "recording_started")]
    assert names == ["full-playthrough.mp4", "full-playthrough-2.mp4"]


def test_the_file_plays_after_a_kill(tmp_path):
    code = """
import os, sys, time
from tests.recorder.test_recorder import Greys, Journal, Recorder
recorder = Recorder(Journal(sys.argv[1]), Greys([(0, 40), (4, 80)], lambda stop: stop.wait()))
recorder.start()
while recorder.frames <= 80: time.sleep(0.01)
os.kill(os.getpid(), 9)
"""
    killed = subprocess.run([sys.executable, "-c", code, tmp_path], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL
    assert 60 <= len(pictures(tmp_path / "full-playthrough.mp4")) <= 81


@pytest.mark.parametrize(
    ("options", "environment", "says"),
    [
        ({}, {}, "Name one source"),
        ({"viewer": "a", "window": "b"}, {}, "Name one source"),
        ({"viewer": "a", "seconds": 0}, {}, "above zero"),
        ({"viewer": "file:///a"}, {}, "not a viewer's address"),
        ({"viewer": "a"}, {"ENDERPROOF_CHROMIUM": "no-such-browser"}, "Set it to Chromium's path"),
        ({"viewer": "a"}, {"ENDERPROOF_CHROMIUM": "", "PATH": ""}, "Install it"),
        ({"window": "a"}, {"DISPLAY": ""}, "DISPLAY is not set"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, monkeypatch, options, environment, says):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=says):
        record(tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()
