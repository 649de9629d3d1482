"""Pages in a real Chromium."""

import os
import signal
import subprocess
import sys
import threading
import time
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import httpx
import numpy as np
import psutil
import pytest

from enderproof.capture.journal.seal import compare
from enderproof.capture.journal.writer import Journal
from enderproof.capture.recorder.session import Recorder
from enderproof.capture.recorder.source import CaptureFailed
from enderproof.capture.recorder.standalone import record
from enderproof.capture.recorder.viewer import NoChromium, Viewer, find_chromium
from tests.journal.schema import events
from tests.recorder.rig import pictures, rig

pytestmark = pytest.mark.realtime


@pytest.fixture(scope="module", autouse=True)
def chromium():
    try:
        find_chromium()
    except NoChromium as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """A bot looks at the sky and back, then visits the Nether and the End."""
    folder, moments = tmp_path_factory.mktemp("tour"), {}
    with rig("viewer") as ask, Journal(folder) as journal, Recorder(journal, Viewer(ask.address)) as recorder:
        time.sleep(1)
        moments["up"] = ask("look", 0, 1.4)
        time.sleep(1)
        ask("look", 0, 0)
        for name, command in {
            "overworld": ("heard",),
            "the_nether": ("travel", "the_nether"),
            "the_end": ("travel", "the_end"),
            "dragon": ("summon", "ender_dragon", 9, -7, 8, -14, 64),
            "home": ("travel", "overworld"),
        }.items():
            ask(*command)
            time.sleep(2)
            moments[name] = time.time()
            time.sleep(0.2)
        stranger = httpx.get(ask.address, headers={"Host": "other.example"}, trust_env=False)
        recorder.check()
    began = datetime.fromisoformat(events(folder)[0]["at"]).timestamp()
    at = {name: round((moment - began) * 20) for name, moment in moments.items()}
    return SimpleNamespace(frames=pictures(recorder.path), at=at, stranger=stranger)


def test_a_turn_shows_on_the_frame_of_its_time(tour):
    ground = [frame[100:, :, 2].mean() < 150 for frame in tour.frames]
    assert ground[0]
    # A starved machine skips pictures, so the turn may show late, but never early.
    assert -1 <= ground.index(False) - tour.at["up"] <= 3


@pytest.mark.parametrize(
    ("dimension", "sky", "ground"),
    [
        ("overworld", (143, 184, 245), (88, 115, 56)),
        ("the_nether", (58, 13, 11), (97, 38, 38)),
        ("the_end", (74, 60, 102), (219, 222, 158)),
    ],
)
def test_each_dimension_has_its_sky_and_its_ground(tour, dimension, sky, ground):
    frame = tour.frames[tour.at[dimension]]
    assert frame[10:50].mean(axis=(0, 1)) == pytest.approx(sky, abs=12)
    assert frame[105:].mean(axis=(0, 1)) == pytest.approx(ground, abs=20)


def test_the_dragon_shows_and_stays_in_the_end(tour):
    black = {name: np.sum(tour.frames[at][8:60].max(axis=2) < 50) for name, at in tour.at.items()}
    assert black["dragon"] > 300
    assert black["the_end"] == black["home"] == 0


def test_the_viewer_answers_only_to_its_own_name(tour):
    assert tour.stranger.status_code == 403


@pytest.fixture
def page(tmp_path):
    (tmp_path / "index.html").write_text("<body style='background: #00c000'>")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_recording_another_page_into_an_agents_run_ends_with_the_run(tmp_path, page):
    journal = Journal(tmp_path / "run")
    journal.start()
    video = record(journal.folder, viewer=page, on_start=lambda _: journal.close())
    assert pictures(video)[-1].mean(axis=(0, 1)) == pytest.approx((0, 192, 0), abs=12)
    assert events(journal.folder, "recording_started")[0]["source"] == "page"
    found = compare(journal.folder)
    assert (found.changed, found.added, video.name in found.sealed) == ([], [], True)
    assert events(journal.folder)[-1]["type"] == "recording_finished"


def test_a_wrong_address_leaves_the_name_free(tmp_path, page):
    with pytest.raises(CaptureFailed, match="No viewer answers"):
        record(tmp_path / "run", viewer=page + "absent")
    assert not list((tmp_path / "run").iterdir())


def test_ctrl_c_closes_the_video_and_leaves_no_process(tmp_path, page):
    command = [Path(sys.executable).with_name("enderproof"), "record", tmp_path / "run", "--viewer", page]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        assert process.stdout.readline().startswith("Recording to")
        children = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 0
    alive = psutil.wait_procs(children, timeout=10)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert len(pictures(tmp_path / "run/full-playthrough.mp4")) == events(tmp_path / "run")[-1]["frames"]
