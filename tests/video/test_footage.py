"""Finding a video, and the mapping. Each frame spells the run time that it shows."""

import json
import os
import socket
from fractions import Fraction

import numpy as np
import pytest

from enderproof.analysis.errors import OutsideRun, UserError
from enderproof.analysis.store.run import open_run
from enderproof.capture.video.footage import find_footage
from enderproof.capture.video.frames import Reader, read_frames
from enderproof.capture.video.media import BadVideo, NoVideo, open_media, probe
from tests.video.studio import (
    astra_run,
    clocked,
    film,
    legacy_run,
    native,
    number_in,
    numbered,
    own_run,
    recording,
    steps,
)

FRAGMENTED = {"movflags": "frag_keyframe+empty_moov+default_base_moof"}


def assert_on_its_frame(footage, times, frame_s=0.1):
    for t in times:
        video_s = footage.to_video(t)
        assert -0.011 <= t - number_in(footage.frame_at(video_s)) / 100 <= frame_s + 0.011
        assert footage.to_run(video_s) == pytest.approx(t)


@pytest.mark.parametrize(
    "logged",
    [
        "/home/user/runs/x/full-playthrough.mp4",
        "C:\\Users\\user\\runs\\x\\full-playthrough.mp4",
        "../../etc/passwd",
        "http://127.0.0.1:9/other.mp4",
        "x" * 5000,
        "nul\0.mp4",
    ],
    ids=range(6),
)
def test_a_logged_path_only_ever_means_a_file_in_the_run(tmp_path, logged):
    folder = astra_run(tmp_path / "run [é] 100%d?", native(0, 30, 300, file=logged))
    clocked(folder / "full-playthrough.mp4", 30)
    footage = find_footage(open_run(folder))
    assert [media.path for media in footage.files] == [folder / "full-playthrough.mp4"]
    assert_on_its_frame(footage, [0, 7.33, 29.95])


def test_a_link_out_of_the_run_is_refused(tmp_path):
    folder = astra_run(tmp_path / "run", native(0, 30, 300))
    (folder / "full-playthrough.mp4").symlink_to(clocked(tmp_path / "elsewhere.mp4", 1))
    with pytest.raises(OutsideRun):
        find_footage(open_run(folder))


def test_a_missing_video_names_the_flag(tmp_path):
    run = open_run(astra_run(tmp_path / "run", native(0, 30, 300)))
    for video in (None, tmp_path / "absent.mp4", tmp_path):
        with pytest.raises(NoVideo, match="--video"):
            find_footage(run, video)


@pytest.mark.parametrize("suffix", ["mp4", "m3u8", "ffconcat"])
def test_a_playlist_opens_no_other_file_and_no_address(tmp_path, suffix):
    clocked(tmp_path / "real.ts", 2)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/real.ts"
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n"
        for text in (
            "ffconcat version 1.0\nfile real.ts\n",
            playlist.format("real.ts"),
            playlist.format(address),
        ):
            (tmp_path / f"video.{suffix}").write_text(text)
            with pytest.raises(BadVideo, match="not a video"):
                probe(tmp_path / f"video.{suffix}")
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("content", [b"", b"not a video", np.random.default_rng(1).bytes(9000)], ids=range(3))
def test_a_corrupt_file_is_a_clear_error(tmp_path, content):
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(BadVideo, match=r"a\.mp4 cannot be decoded.*Restore it"):
        probe(tmp_path / "a.mp4")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Named pipes are POSIX")
def test_a_pipe_is_never_opened(tmp_path):
    os.mkfifo(tmp_path / "a.mp4")
    with pytest.raises(NoVideo):
        probe(tmp_path / "a.mp4")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("a.mp4", {"container": FRAGMENTED}),
        ("a.mkv", {}),
        ("a.ts", {}),
        ("a.flv", {}),
        ("a.webm", {"codec": "libvpx", "container": {"live": "1"}, "g": "50"}),
    ],
)
def test_seeking_lands_on_the_frame_at_29_97_fps(tmp_path, name, options):
    rate = Fraction(30000, 1001)
    media = probe(film(tmp_path / name, ((n / rate, numbered(n)) for n in range(900)), rate, **options))
    assert media.seconds == pytest.approx(900 / rate, abs=0.002)
    for number in (899, 0, 1, 49, 50, 51, 333, 700):
        found = [
            number_in(frame) for _, frame in read_frames(media, number / rate + 0.01, (number + 3) / rate)
        ]
        assert found == list(range(number, min(number + 3, 900)))
    assert [number_in(frame) for _, frame in read_frames(media)] == list(range(900))
    with open_media(media.path) as opened:
        reader = Reader(media, *opened)
        assert [number_in(next(reader.frames(s))[1]) for s in (20, 0, 29, 0.01)] == [599, 0, 869, 0]


def test_a_variable_rate_is_placed_by_timestamps(tmp_path):
    times = np.concatenate([[0], np.cumsum(np.random.default_rng(2).choice([0.02, 0.05, 0.4, 3.0], 100))])
    folder = own_run(tmp_path / "run", recording(0, times[-1], frames=101) + steps([1]))
    film(folder / "full-playthrough.mp4", ((s, numbered(round(s * 100))) for s in times))
    footage = find_footage(open_run(folder))
    for t in np.linspace(0.005, times[-1], 40)[:-1]:
        assert number_in(footage.frame_at(footage.to_video(t))) == round(times[times <= t + 6e-4][-1] * 100)


def test_sound_that_outlasts_the_picture_adds_no_length(tmp_path):
    media = probe(clocked(tmp_path / "a.mp4", 5, sound=True))
    assert (media.audio, media.seconds) == (True, pytest.approx(5))


def test_an_offset_places_a_lead_in(tmp_path):
    run = open_run(own_run(tmp_path / "run", steps([0, 10])))
    video = clocked(tmp_path / "obs.mkv", 30, lambda s: max(0, s - 12.5))
    footage = find_footage(run, video, offset=12.5)
    assert_on_its_frame(footage, [0, 3.21, 17.4])
    assert (footage.to_run(2.5), footage.to_video(18), footage.nearest_video(18)) == (-10, None, 30)
    assert find_footage(run, video).basis == "assumed"
    with pytest.raises(UserError, match="--offset"):
        find_footage(run, video, offset=float("nan"))
    with pytest.raises(UserError, match="ends at 0:30"):
        footage.frame_at(31)


def test_drift_is_taken_from_the_last_frames_stamp(tmp_path):
    folder = own_run(tmp_path / "run", recording(0, 201, fps=10, frames=2000) + steps([1]))
    clocked(folder / "full-playthrough.mp4", 200, lambda s: s * 1.005)
    assert_on_its_frame(find_footage(open_run(folder)), [1, 100, 200.5])


def test_a_slow_shutdown_is_not_drift(tmp_path):
    folder = astra_run(tmp_path / "run", native(0, 201, 2000))
    clocked(folder / "full-playthrough.mp4", 200)
    assert_on_its_frame(find_footage(open_run(folder)), [1, 100, 199.5])


def test_several_files_play_one_after_another(tmp_path):
    events = recording(0, None, fps=10) + recording(25, None, "dead.mp4", "b") + steps([1])
    folder = own_run(tmp_path / "run", events + recording(30, 50, "video/two.mp4", "c", fps=10))
    clocked(folder / "full-playthrough.mp4", 12)
    (folder / "dead.mp4").touch()
    (folder / "video").mkdir()
    clocked(folder / "video/two.mp4", 20, lambda s: s + 30)
    footage = find_footage(open_run(folder))
    assert_on_its_frame(footage, [0, 11.9, 30, 49])
    assert (footage.seconds, footage.to_video(20), footage.to_video(31)) == (32, None, 13)
    assert (footage.cite(13).file, footage.cite(13).video_s, footage.cite(13).t) == ("video/two.mp4", 1, 31)
    assert [number_in(frame) for _, frame in footage.frames(11.8, 12.2)] == [1180, 1190, 3000, 3010]


@pytest.mark.parametrize(
    ("seconds", "t_at", "shown"),
    [
        (20, lambda s: s + 40, [41]),
        (30, lambda s: s + 30 * (s >= 10), [5, 41]),
        (60, lambda s: s, [5, 25, 41]),
    ],
    ids=["overwritten", "joined", "unbroken"],
)
def test_captures_that_share_a_file_are_told_by_its_length(tmp_path, seconds, t_at, shown):
    folder = astra_run(tmp_path / "run", native(0, 10, 100) + native(40, 60, 200))
    clocked(folder / "full-playthrough.mp4", seconds, t_at)
    footage = find_footage(open_run(folder))
    assert [t for t in (5, 25, 41) if footage.to_video(t) is not None] == shown
    assert_on_its_frame(footage, shown)


def test_a_manifest_places_segments_around_a_pause(tmp_path):
    folder = legacy_run(tmp_path / "run")
    footage = find_footage(open_run(folder))
    assert_on_its_frame(footage, [0, 14.9, 40, 59.9])
    assert (footage.to_run(16), footage.to_video(30), footage.to_video(40)) == (None, None, 18)
    (folder / "full-playthrough.mp4").unlink()
    assert_on_its_frame(find_footage(open_run(folder)), [0, 14.9, 40, 59.9])


@pytest.mark.parametrize("segments", [[], "x", [1], [{"duration": "soon"}], [{"duration": -1}]])
def test_a_broken_manifest_is_a_clear_error(tmp_path, segments):
    folder = legacy_run(tmp_path / "run")
    (folder / "video-manifest.json").write_text(json.dumps({"segments": segments}))
    with pytest.raises(UserError, match=r"video-manifest\.json"):
        find_footage(open_run(folder))


@pytest.mark.parametrize(
    "container", [FRAGMENTED, {"movflags": "faststart"}], ids=["fragmented", "faststart"]
)
@pytest.mark.parametrize("kept", [0.5, 0.63, 0.71, 0.9])
def test_a_file_cut_off_ends_at_its_last_frame(tmp_path, container, kept):
    path = clocked(tmp_path / "a.mp4", 60, container=container)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    media = probe(path)
    last_s, last = list(read_frames(media))[-1]
    assert 10 < media.seconds < 60 * kept + 1
    assert media.seconds == pytest.approx(last_s + 0.1)
    assert number_in(last) == round(last_s * 100)
