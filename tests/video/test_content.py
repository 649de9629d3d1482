"""The picture as a witness, on rendered footage."""

import subprocess
import sys
from fractions import Fraction

import cv2
import numpy as np
import pytest

from enderproof.analysis.store.run import open_run
from enderproof.capture.sync.align import align
from enderproof.capture.video.footage import find_footage
from enderproof.verify.checks.catalogue import all_checks
from tests.conftest import ROOT
from tests.verify.failing import fails
from tests.video.studio import SECONDS, ZERO, Play, case, evenly, film, own_run, recording

FIXTURE = ROOT / "fixtures/runs/nether-final-08"


def outcomes(run, **options):
    opened = case(run, **options)
    return {id: one(opened) for id, one in all_checks().items() if one.group == "video-content"}


def objections(run, **options):
    found = outcomes(run, **options)
    return {id: outcome for id, outcome in found.items() if outcome.status not in ("pass", "skipped")}


def sluggish(play, shortest, longest):
    """A renderer that takes this long over each picture, and shows it only when done."""
    done = np.concatenate([[0, 0], np.cumsum(np.random.default_rng(3).uniform(shortest, longest, 999))])
    return lambda s: play.frame(done[np.searchsorted(done, s, "right") - 2] - 0.1)


@pytest.mark.parametrize("deep", [False, True])
def test_its_own_video_passes(rendered, deep):
    found = outcomes(rendered, deep=deep)
    assert {outcome.status for outcome in found.values()} == {"pass"}
    assert found["video-matches-turns"].details["missing"] == 0
    assert found["video-matches-turns"].details["not_judged"] == []
    assert (found["video-decodes"].examined == SECONDS * 20) == deep


HONEST = {
    "rescaled": lambda play: lambda s: cv2.resize(play.frame(s), (426, 240)),
    "letterboxed": lambda play: lambda s: np.pad(play.frame(s), ((24, 12), (0, 0), (0, 0))),
    "dark": lambda play: lambda s: play.frame(s) // 12,
    "display lag": lambda play: lambda s: play.frame(s - 0.4 - 0.15 * np.sin(s / 3)),
    "4 fps": lambda play: sluggish(play, 0.1, 0.4),
    "1 fps": lambda play: sluggish(play, 0.5, 1.5),
    "stalls": lambda play: lambda s: play.frame(s // 15 * 15 if s % 15 < 5 else s),
}


@pytest.mark.parametrize("name", HONEST)
def test_poor_footage_of_the_same_play_never_fails(rendered, play, tmp_path, name):
    video = film(tmp_path / "v.mp4", evenly(HONEST[name](play)), crf="33")
    assert not objections(rendered, video=video)
    assert not objections(rendered, video=video, deep=True)


@fails("video-matches-turns")
@pytest.mark.parametrize("other", [Play(route=2), Play(route=1, pace=1)], ids=["other route", "same route"])
def test_another_runs_video_fails(rendered, tmp_path, other):
    outcome = objections(rendered, video=film(tmp_path / "v.mp4", evenly(other.frame)))["video-matches-turns"]
    assert outcome.status == "fail"
    assert (outcome.evidence[0].file, outcome.evidence[1].file) == ("v.mp4", "events.jsonl")


@fails("video-matches-turns")
def test_the_built_in_viewer_is_held_to_its_stamps(play, tmp_path):
    """Another run of the route is now ahead and now behind by less than a slow display can be."""
    events = recording(0, SECONDS)
    events[0][2]["source"] = "viewer"
    run = open_run(own_run(tmp_path / "run", play.events() + events))
    few = film(tmp_path / "few.mp4", evenly(lambda s: play.frame(s // 0.25 * 0.25)))
    assert not objections(run, video=few)
    other = film(tmp_path / "other.mp4", evenly(lambda s: play.frame(s + (0.35 if s // 10 % 2 else -0.35))))
    assert list(objections(run, video=other)) == ["video-matches-turns"]


@fails("video-matches-turns")
@pytest.mark.parametrize(("start", "end"), [(0, 18), (18, 38), (38, 60)])
def test_a_spliced_stage_fails_with_its_time(rendered, play, tmp_path, start, end):
    other = Play(route=3)
    video = film(tmp_path / "v.mp4", evenly(lambda s: (other if start <= s < end else play).frame(s)))
    assert start <= objections(rendered, video=video)["video-matches-turns"].evidence[0].video_s < end


@fails("video-not-frozen")
@pytest.mark.parametrize(("start", "end"), [(0, 60), (42, 60), (22, 37)])
def test_a_frozen_picture_fails_with_its_time(rendered, play, tmp_path, start, end):
    video = film(tmp_path / "v.mp4", evenly(lambda s: play.frame(start if start <= s < end else s)))
    outcome = objections(rendered, video=video)["video-not-frozen"]
    assert start - 1.5 <= outcome.evidence[0].video_s < end


@fails("video-not-frozen")
def test_a_black_video_fails(rendered, play, tmp_path):
    video = film(tmp_path / "v.mp4", evenly(lambda s: play.frame(0) * 0))
    assert "blank" in objections(rendered, video=video)["video-not-frozen"].message


@fails("video-matches-dimensions")
def test_a_scene_that_ignores_the_portals_fails(rendered, play, tmp_path):
    video = film(tmp_path / "v.mp4", evenly(lambda s: play.frame(s if s < 18 else 11 + s % 6)))
    outcome = outcomes(rendered, video=video)["video-matches-dimensions"]
    assert (
        outcome.message == "The scene does not change at 0:18.0 in v.mp4, going from overworld to the_nether"
    )


@fails("video-decodes")
@pytest.mark.parametrize("filler", [b"\0", b"\xa7"])
@pytest.mark.parametrize("share", [0.2, 0.55, 0.9])
def test_damage_anywhere_fails_with_its_time(rendered, tmp_path, share, filler):
    data = bytearray((rendered.folder / "full-playthrough.mp4").read_bytes())
    at = int(len(data) * share)
    data[at : at + 8000] = filler * 8000
    (tmp_path / "v.mp4").write_bytes(data)
    found = objections(rendered, video=tmp_path / "v.mp4")
    assert list(found) == ["video-decodes"]
    assert found["video-decodes"].evidence[0].video_s == pytest.approx(SECONDS * share, abs=12)


@fails("video-decodes")
def test_a_file_that_is_no_video_fails(rendered, tmp_path):
    (tmp_path / "v.mp4").write_text("a placeholder")
    assert objections(rendered, video=tmp_path / "v.mp4")["video-decodes"].status == "fail"


@fails("video-decodes")
def test_a_download_cut_short_fails(rendered, play, tmp_path):
    video = film(tmp_path / "v.mp4", evenly(play.frame), container={"movflags": "faststart"})
    video.write_bytes(video.read_bytes()[: video.stat().st_size * 19 // 20])
    assert "is cut off at 0:5" in objections(rendered, video=video)["video-decodes"].message


def test_a_journal_without_turns_is_said_so(rendered, play, tmp_path):
    folder = own_run(tmp_path / "run", play.events(turns=False) + recording(0, SECONDS))
    found = outcomes(folder, video=rendered.folder / "full-playthrough.mp4")
    assert [outcome.status for outcome in found.values()] == ["pass", "skipped", "skipped", "pass"]
    assert found["video-matches-turns"].message.startswith("Too little telemetry")


@pytest.mark.parametrize("seconds", [0.3, 2.5])
def test_a_very_short_recording_is_still_decoded(play, tmp_path, seconds):
    events = [event for event in play.events() if event[0] < seconds]
    folder = own_run(tmp_path / "run", events + recording(0, seconds))
    film(folder / "full-playthrough.mp4", evenly(play.frame, seconds))
    assert not objections(folder)


def test_darkness_is_said_so(rendered, play, tmp_path):
    hud = np.zeros_like(play.frame(0))
    hud[96:] = play.frame(0)[96:]
    found = outcomes(rendered, video=film(tmp_path / "v.mp4", evenly(lambda s: hud)))
    assert [outcome.status for outcome in found.values()] == ["pass", "skipped", "skipped", "skipped"]
    assert found["video-matches-turns"].message.startswith("Too little motion")


@pytest.mark.parametrize("shift", [2, -2])
@pytest.mark.parametrize("turns", [True, "sizes"])
def test_a_shift_is_recovered_within_two_frames(play, tmp_path, shift, turns):
    run = open_run(own_run(tmp_path / "run", play.events(turns) + recording(0, SECONDS)))
    video = film(tmp_path / "v.mp4", evenly(lambda s: play.frame(s - shift)))
    assert align(run, find_footage(run, video)).offset_s == pytest.approx(shift, abs=0.1)
    assert not objections(run, video=video)


def test_footage_recorded_elsewhere_is_placed_by_its_picture(play, tmp_path):
    """At 29.97 fps, after half a minute of other play, on a clock that runs 0.6% fast."""
    run = open_run(own_run(tmp_path / "run", play.events()))
    rate, other = Fraction(30000, 1001), Play(route=4)
    pictures = evenly(lambda s: play.frame((s - 31.4) / 1.006) if s >= 31.4 else other.frame(s), 95, rate)
    found = align(run, find_footage(run, film(tmp_path / "obs.mkv", pictures, rate)))
    assert found.footage.basis == "motion"
    for t in (1, 30, 59):
        assert found.footage.to_video(t + run.to_t(ZERO)) == pytest.approx(31.4 + t * 1.006, abs=0.07)


def test_footage_that_fits_or_cannot_be_measured_is_left_alone(rendered, tmp_path):
    own = find_footage(rendered)
    assert (align(rendered, own).footage, align(rendered, own).measured) == (own, True)
    other = find_footage(rendered, film(tmp_path / "v.mp4", evenly(Play(route=2).frame)))
    assert (align(rendered, other).footage, align(rendered, other).measured) == (other, False)


def test_each_segment_has_its_own_lag(play, tmp_path):
    folder = own_run(tmp_path / "run", play.events() + recording(0, 25) + recording(30, 60, "two.mp4", "b"))
    film(folder / "full-playthrough.mp4", evenly(play.frame, 25))
    film(folder / "two.mp4", evenly(lambda s: play.frame(s + 28.5), 30))
    run = open_run(folder)
    footage = align(run, find_footage(run)).footage
    assert [footage.to_video(10), footage.to_video(40)] == pytest.approx([10, 36.5], abs=0.1)
    assert not objections(run)


def test_the_fixture_passes_from_windows_in_every_stage():
    found = outcomes(FIXTURE)
    assert {outcome.status for outcome in found.values()} == {"pass"}
    assert found["video-decodes"].examined < 10466 / 8
    assert any(end > 491 and start < 506 for start, end in found["video-decodes"].details["windows"])
    assert set(found["video-matches-turns"].details["not_judged"]) <= {"stage exit", "stage complete"}


def test_the_stand_in_passes_with_its_own_video_only(shared):
    standin = open_run(shared / "standin/runs/nether-final-08")
    assert {outcome.status for outcome in outcomes(standin).values()} == {"pass"}
    assert objections(standin, video=FIXTURE / "full-playthrough.mp4")["video-matches-turns"].status == "fail"


def test_a_policy_that_skips_the_picture_never_loads_opencv(tmp_path):
    (tmp_path / "policy.toml").write_text('extends = "speedrun"\nskip = ["video-content"]\n')
    program = (
        "import sys; from enderproof.verify.verification import verify;"
        "print(verify(sys.argv[1], policy=sys.argv[2])['video-length'].status, 'cv2' in sys.modules)"
    )
    command = [sys.executable, "-c", program, FIXTURE, tmp_path / "policy.toml"]
    assert subprocess.run(command, capture_output=True, text=True).stdout.split() == ["pass", "False"]
