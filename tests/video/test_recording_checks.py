"""The checks that set the recorder's word against the journal and the file."""

import json

import pytest

from enderproof.verify.checks import recording as coverage
from enderproof.verify.checks import video_file
from enderproof.verify.checks.catalogue import all_checks
from tests.verify.failing import fails
from tests.video.studio import astra_run, case, clocked, legacy_run, native, own_run, recording, steps, wall

PLACE = {"position": {"x": 0, "y": 64, "z": 0}}
WON = {"packet": {"reason": 4}, "dragonKilled": True}


def statuses(folder, **options):
    opened = case(folder, **options)
    return {id: one(opened).status for id, one in all_checks().items() if one.group == "video"}


def objections(folder, **options):
    return {
        id: status for id, status in statuses(folder, **options).items() if status in ("fail", "unproven")
    }


def filmed(tmp_path, events=None, seconds=30, **options):
    folder = astra_run(tmp_path / "run", native(0, 30, 300) if events is None else events, **options)
    clocked(folder / "full-playthrough.mp4", seconds)
    return folder


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


def test_an_honest_recording_passes(tmp_path):
    story = [(5, "nether_entered", PLACE), (9, "nether_exited", PLACE), (23, "game_won", WON)]
    found = statuses(filmed(tmp_path, native(0, 30, 300) + story, requiresNether=True))
    assert {id for id, status in found.items() if status != "pass"} == {
        "deaths-recorded",
        "video-manifest",
        "video-sidecars",
    }
    assert set(found.values()) == {"pass", "skipped"}


def test_a_slow_encoder_shutdown_is_honest(tmp_path):
    assert not objections(filmed(tmp_path, native(0, 95, 300)))


def test_a_crashed_capture_followed_by_another_is_honest(tmp_path):
    events = recording(0, None, fps=10) + recording(30, 50, "two.mp4", "b", fps=10) + steps([2, 10, 35])
    folder = own_run(tmp_path / "run", events)
    clocked(folder / "full-playthrough.mp4", 12)
    clocked(folder / "two.mp4", 20)
    assert not objections(folder)


def test_without_a_video_nothing_fails(tmp_path):
    folder = astra_run(tmp_path / "run", [])
    assert set(objections(folder).values()) == {"unproven"}
    assert set(statuses(folder, required=False).values()) == {"skipped"}


def test_footage_from_elsewhere_needs_only_its_offset(tmp_path):
    folder = own_run(tmp_path / "run", steps([0, 10, 20]))
    video = clocked(tmp_path / "obs.mp4", 70)
    assert "--offset" in coverage.actions_recorded(case(folder, video=video)).message
    assert set(objections(folder, video=video).values()) == {"unproven"}
    assert not objections(folder, video=video, offset=40.0)
    assert objections(folder, video=video, offset=60.0)["actions-recorded"] == "fail"


@fails("recording-starts-first")
def test_a_late_start_fails(tmp_path):
    found = objections(filmed(tmp_path, native(2.5, 32.5, 300)))
    assert found == {"recording-starts-first": "fail"}


@fails("recording-finished")
def test_an_encoder_error_fails(tmp_path):
    assert objections(filmed(tmp_path, native(0, 30, 300, exit_code=1))) == {"recording-finished": "fail"}


def test_a_journal_cut_anywhere_is_unproven_and_never_fails(tmp_path):
    story = [(5, "nether_entered", PLACE), (9, "nether_exited", PLACE)]
    journal = filmed(tmp_path, native(0, 30, 300) + story, requiresNether=True) / "events.jsonl"
    text = journal.read_bytes()
    for end in (len(text) - 30, text.rindex(b"\n", 0, -1) + 1, text.index(b"nether_entered")):
        journal.write_bytes(text[:end])
        assert set(objections(journal.parent).values()) == {"unproven"}


@fails("no-capture-failure")
def test_a_capture_failure_fails(tmp_path):
    folder = filmed(tmp_path, [*native(0, 30, 300), (7, "capture_failure", {"reason": "No frames"})])
    outcome = coverage.no_capture_failure(case(folder))
    assert (outcome.message, outcome.evidence[0].t) == ("The recorder failed at 0:07.0: No frames", 7)


@fails("actions-recorded")
def test_a_decision_after_the_finish_fails_with_its_line(tmp_path):
    folder = filmed(tmp_path, decisions=(2, 30.9, 34))
    outcome = coverage.actions_recorded(case(folder))
    assert outcome.message == "The decision at 0:34.0 is not in the video"
    line = (folder / "events.jsonl").read_text().splitlines()[outcome.evidence[0].line - 1]
    assert json.loads(line)["time"] == wall(34)


@fails("results-recorded")
@pytest.mark.parametrize(("decisions", "won"), [((2, 29.5), 33), ((2, 10), 33)], ids=["result", "exit"])
def test_play_up_to_the_victory_must_be_in_the_video(tmp_path, decisions, won):
    folder = filmed(tmp_path, [*native(0, 36, 300), (won, "game_won", WON)], decisions=decisions)
    assert objections(folder) == {"results-recorded": "fail"}


def test_a_result_after_the_victory_need_not_be(tmp_path):
    folder = filmed(tmp_path, [*native(0, 30, 300), (29.8, "game_won", WON)], decisions=(2, 29.5))
    assert not objections(folder)


@fails("deaths-recorded")
def test_a_death_off_camera_fails(tmp_path):
    deaths = [(t, "death", {"state": PLACE}) for t in (15, 50)]
    outcome = coverage.deaths_recorded(case(filmed(tmp_path, native(0, 30, 300) + deaths)))
    assert outcome.message == "The death at 0:50.0 is not in the video"


@fails("nether-recorded")
def test_a_claimed_nether_must_be_in_the_video(tmp_path):
    story = [(5, "nether_entered", PLACE), (30.5, "nether_exited", PLACE)]
    found = objections(filmed(tmp_path, native(0, 30, 300) + story, requiresNether=True))
    assert found == {"nether-recorded": "fail"}


@fails("video-length")
@pytest.mark.parametrize(
    ("events", "seconds"),
    [(native(0, 30, 300), 39), (native(0, 60, 600), 30), (native(0, 30, 400), 40), (native(0, 30, 100), 10)],
    ids=["padded", "cut", "count raised", "count lowered"],
)
def test_a_video_of_another_length_fails(tmp_path, events, seconds):
    assert objections(filmed(tmp_path, events, seconds))["video-length"] == "fail"


@fails("video-format")
def test_another_size_than_claimed_fails_unless_given(tmp_path):
    events = native(0, 30, 300)
    events[0][2]["width"] = 960
    folder = filmed(tmp_path, events)
    assert video_file.video_format(case(folder)).message.endswith("has width 64; the run claims 960")
    assert not objections(folder, video=folder / "full-playthrough.mp4")


def with_sidecars(folder, **changes):
    finished = {"time": wall(30), "frames": 300, "fps": 10, "exitCode": 0} | changes
    (folder / "full-playthrough.mp4.started.json").write_text(json.dumps({"time": wall(0), "fps": 10}))
    (folder / "full-playthrough.mp4.finished.json").write_text(json.dumps(finished), encoding="utf-8-sig")
    return folder


def test_sidecars_that_agree_pass(tmp_path):
    assert video_file.video_sidecars(case(with_sidecars(filmed(tmp_path)))).examined == 2


@fails("video-sidecars")
@pytest.mark.parametrize("change", [{"time": wall(3000)}, {"frames": 301}, {"exitCode": 1}, {"fps": [1]}])
def test_sidecars_of_another_recording_fail(tmp_path, change):
    assert objections(with_sidecars(filmed(tmp_path), **change)) == {"video-sidecars": "fail"}


def test_an_honest_manifest_passes(tmp_path):
    folder = legacy_run(tmp_path / "run")
    assert not objections(folder)
    assert statuses(folder)["video-manifest"] == "pass"


@fails("video-manifest")
@pytest.mark.parametrize(
    "change",
    [
        {"start": wall(20)},
        {"end": wall(90)},
        {"end": None},
        {"captureId": 99},
        {"captureId": 11, "start": wall(0), "end": wall(40)},
        {"duration": 35},
        {"duration": 9},
    ],
)
def test_a_manifest_is_not_taken_on_trust(tmp_path, change):
    folder = legacy_run(tmp_path / "run")
    edit(folder / "video-manifest.json", lambda manifest: manifest["segments"][2].update(change))
    assert objections(folder)["video-manifest"] == "fail"


def test_a_missing_part_is_unproven(tmp_path):
    folder = legacy_run(tmp_path / "run")
    (folder / "segment-01.mp4").unlink()
    assert objections(folder) == {"video-manifest": "unproven"}


def test_play_inside_a_claimed_interval_but_beyond_its_frames_fails(tmp_path):
    folder = legacy_run(tmp_path / "run")
    journal = folder / "events.jsonl"
    journal.write_text(journal.read_text().replace(wall(10), wall(30)).replace(wall(12), wall(32)))
    assert objections(folder) == {"actions-recorded": "fail", "results-recorded": "fail"}
