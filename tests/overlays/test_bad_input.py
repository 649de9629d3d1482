"""A clear error, and nothing lost."""

import os

import pytest

from enderproof.analysis.errors import AssumptionWarning, UserError
from enderproof.capture.overlays.rendering import overlay
from enderproof.capture.video.media import BadVideo, NoVideo
from enderproof.verify.publish.clips import clips
from tests.overlays.scenes import VIDEO, bare, decoded, filmed, spelled
from tests.video.studio import evenly, film, own_run


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.gif", {}, "End its name in"),
        ("out.mp4", {"layout": "fancy"}, "analysis, banner, strip"),
        ("out.mp4", {"at": 1}, "--at takes one frame"),
        ("out.png", {"subtitles": True}, "no subtitle track"),
        ("out.png", {"at": "9:00"}, "0:00.0 to 0:20.0"),
        ("out.png", {"at": float("nan")}, "not a time"),
        ("out.mp4", {"start": 30}, "does not show"),
        ("out.mp4", {"start": 5, "end": 5}, "not after"),
        ("out.mp4", {"start": "soon"}, "not a time"),
        ("out.mp4", {"crf": 0}, "--crf"),
        ("out.mp4", {"actor": "nobody"}, "Pass one of: agent"),
        ("out.mp4", {"against": "no/such/run"}, "no/such/run"),
    ],
)
def test_refusals(run, tmp_path, name, options, message):
    with pytest.raises(UserError, match=message):
        overlay(run, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_missing_or_corrupt_video(tmp_path):
    folder = own_run(tmp_path / "run", bare())
    with pytest.raises(NoVideo, match="--video"):
        overlay(folder, tmp_path / "out.mp4")
    (folder / VIDEO).write_bytes(b"not a video" * 99)
    with pytest.raises(BadVideo, match="cannot be decoded"):
        clips(folder, tmp_path / "clips")


def test_damage_in_the_middle_names_its_time_and_leaves_nothing(tmp_path):
    video = filmed(tmp_path / "run") / VIDEO
    data = bytearray(video.read_bytes())
    middle = data.index(b"moov") // 2
    data[middle : middle + 900] = bytes(900)
    video.write_bytes(data)
    with pytest.raises(BadVideo, match=r"cannot be decoded at 0:\d\d"):
        overlay(video.parent, tmp_path / "out" / "out.mp4")
    assert not list(tmp_path.glob("out/*"))


def test_a_video_cut_off_is_used_as_far_as_it_goes(tmp_path):
    video = filmed(tmp_path / "run", container={"movflags": "+faststart"}) / VIDEO
    video.write_bytes(video.read_bytes()[: video.stat().st_size * 2 // 3])
    with pytest.warns(AssumptionWarning, match="cut off"):
        assert 50 < len(decoded(overlay(video.parent, tmp_path / "out.mp4"))) < 170


@pytest.mark.parametrize("subtitles", [False, True])
def test_an_interrupted_render_keeps_the_old_output(run, tmp_path, subtitles):
    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    target = tmp_path / "out.mp4"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        overlay(run, target, subtitles=subtitles, progress=interrupt)
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


def test_the_source_is_never_overwritten(tmp_path):
    own = filmed(tmp_path / "run", seconds=2) / VIDEO
    other, link, twin = tmp_path / "other.mp4", tmp_path / "link.mp4", tmp_path / "twin.mp4"
    film(other, evenly(spelled, 1, 10), 10)
    link.symlink_to(other)
    os.link(own, twin)
    before = own.read_bytes(), other.read_bytes()
    for target, video in (
        (own, None),
        (own, other),
        (other, other),
        (link, other),
        (other, link),
        (twin, None),
    ):
        with pytest.raises(UserError, match="Choose another"):
            overlay(own.parent, target, video=video, offset=0)
    assert (own.read_bytes(), other.read_bytes()) == before


def test_outputs_that_cannot_be_written(run, tmp_path):
    (tmp_path / "folder.mp4").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="is a folder"):
        overlay(run, tmp_path / "folder.mp4")
    with pytest.raises(UserError, match="Cannot write"):
        overlay(run, tmp_path / "file" / "out.mp4")
    with pytest.raises(UserError, match="is a file"):
        clips(run, tmp_path / "file")


def test_a_codec_that_mp4_cannot_hold(run, tmp_path):
    video = tmp_path / "in.webm"
    film(video, evenly(spelled, 2, 10), 10, "libvpx")
    with pytest.raises(UserError, match=r"Write a \.mkv"):
        overlay(run, tmp_path / "out.mov", video=video, offset=0, subtitles=True)
    assert len(decoded(overlay(run, tmp_path / "out.mkv", video=video, offset=0, subtitles=True))) == 20
