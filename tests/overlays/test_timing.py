"""Each event on its right frame, judged by decoding the output."""

import json
from fractions import Fraction

import numpy as np
import pytest

from enderproof.analysis.errors import AssumptionWarning
from enderproof.capture.overlays.rendering import overlay
from tests.overlays.scenes import SECONDS, VIDEO, Lamp, Stripes, bare, decoded, read, spelled, step, timings
from tests.video.studio import Play, evenly, film, own_run, recording

NTSC = Fraction(30000, 1001)


def test_ntsc_keeps_its_rate_and_its_time(tmp_path):
    folder = own_run(tmp_path / "run", bare(60) + recording(0, 60.06, fps=float(NTSC), frames=1800))
    film(folder / VIDEO, evenly(spelled, 60.06, NTSC), NTSC)
    when, picture, drawn = timings(overlay(folder, tmp_path / "out.mp4", [Stripes()])).T
    assert when == pytest.approx(np.arange(1800) / float(NTSC), abs=1e-4)
    assert drawn == pytest.approx(picture, abs=0.011)


def test_a_variable_rate_keeps_each_frames_time(tmp_path):
    times = np.cumsum([0, *np.random.default_rng(1).choice([0.02, 0.05, 0.1, 0.7], 80)])
    folder = own_run(tmp_path / "run", bare() + recording(0, None))
    film(folder / VIDEO, ((t, spelled(t)) for t in times), bf="0")
    when, picture, drawn = timings(overlay(folder, tmp_path / "out.mp4", [Stripes()])).T
    assert when[: len(times)] == pytest.approx(times, abs=1e-3)
    assert drawn == pytest.approx(picture, abs=0.011)


def test_a_step_appears_on_its_own_frame(run, tmp_path):
    frames = decoded(overlay(run, tmp_path / "out.mp4", [Lamp()]))
    numbers = {round(frame.time, 1): round(read(frame, 8) * 100) for frame in frames}
    assert [numbers[t] for t in (3.0, 5.9, 6.0, 19.9)] == [1, 1, 2, 2]
    assert abs(int(frames[29].to_ndarray(format="gray")[8, 20]) - 128) < 6


def test_a_lead_in(run, tmp_path):
    video = tmp_path / "elsewhere.mkv"
    film(video, evenly(lambda s: spelled(max(s - 3, 0)), 12, 10), 10)
    when, picture, drawn = timings(overlay(run, tmp_path / "out.mp4", [Stripes()], video=video, offset=3)).T
    assert len(when) == 120
    assert drawn[30:] == pytest.approx(picture[30:], abs=0.011)


def test_two_segments_with_a_pause(tmp_path):
    captures = recording(0, 5, fps=10) + recording(30, 35, "second.mp4", "b", fps=10)
    folder = own_run(tmp_path / "run", bare(35) + captures)
    film(folder / VIDEO, evenly(spelled, 5, 10), 10)
    film(folder / "second.mp4", evenly(lambda s: spelled(30 + s), 5, 10), 10)
    when, picture, drawn = timings(overlay(folder, tmp_path / "out.mp4", [Stripes()])).T
    assert when == pytest.approx(np.arange(100) / 10)
    assert drawn == pytest.approx(picture, abs=0.011)
    copied = timings(overlay(folder, tmp_path / "copy.mp4", subtitles=True))
    assert copied[:, :2] == pytest.approx(np.c_[when, picture])


def test_a_pause_card_is_left_bare(tmp_path):
    folder = own_run(tmp_path / "run", bare(35) + recording(0, 5) + recording(30, 35, capture="b"))
    parts = [{"type": "gameplay", "captureId": name, "duration": 5} for name in "ab"]
    parts.insert(1, {"type": "pause", "duration": 2})
    (folder / "video-manifest.json").write_text(json.dumps({"segments": parts}))
    film(folder / VIDEO, evenly(lambda s: spelled(s if s < 7 else s + 23), 12, 10), 10)
    out = overlay(folder, tmp_path / "out.mp4", [Stripes()])
    _, picture, drawn = np.delete(timings(out), np.s_[50:70], 0).T
    assert drawn == pytest.approx(picture, abs=0.011)
    assert all(abs(frame.to_ndarray(format="gray")[:24] - 128.0).max() < 12 for frame in decoded(out)[50:70])


def test_slow_drift(tmp_path):
    folder = own_run(tmp_path / "run", bare(100.5) + recording(0, 100.5, fps=10, frames=1000))
    film(folder / VIDEO, evenly(lambda s: spelled(s * 1.005), 100, 10), 10)
    _, picture, drawn = timings(overlay(folder, tmp_path / "out.mp4", [Stripes()], start=90)).T
    assert drawn == pytest.approx(picture, abs=0.1)
    assert drawn[-1] == pytest.approx(100.4, abs=0.02)


def test_a_shift_is_found_from_the_picture(tmp_path):
    play = Play(route=1)
    folder = own_run(tmp_path / "run", play.events() + recording(0, 60))
    film(folder / VIDEO, evenly(lambda s: play.frame(s - 2), 60))
    first = decoded(overlay(folder, tmp_path / "out.mp4", [Stripes()], end=10))[100]
    assert read(first, 8) == pytest.approx(first.time - 2, abs=0.1)


def test_from_and_to_are_run_times(run, tmp_path):
    when, picture, drawn = timings(overlay(run, tmp_path / "out.mp4", [Stripes()], start="0:07", end=9.5)).T
    assert when == pytest.approx(np.arange(25) / 10)
    assert picture == pytest.approx(7 + when)
    assert drawn == pytest.approx(picture)
    assert len(decoded(overlay(run, tmp_path / "out.mp4", start=19, end=500))) == 10


def test_more_steps_than_one_page_of_rows(tmp_path):
    steps = [event for n in range(1, 2001) for event in step(n, (n - 1) / 100, "Go", 0.005)]
    folder = own_run(tmp_path / "run", bare() + steps + recording(0, SECONDS, fps=10))
    film(folder / VIDEO, evenly(spelled, SECONDS, 10), 10)
    when, _, drawn = timings(overlay(folder, tmp_path / "out.mp4", [Lamp()])).T
    assert drawn == pytest.approx(when + 0.01, abs=1e-3)


def test_footage_that_nothing_places_is_said_to_be_assumed(run, tmp_path):
    with pytest.warns(AssumptionWarning, match="--offset"):
        overlay(run, tmp_path / "out.png", at=1, video=run.folder / VIDEO)
