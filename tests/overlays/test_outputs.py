"""Containers, audio, subtitles, stills and clips."""

import re
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from enderproof.analysis.errors import UserError
from enderproof.capture.overlays.layers.headers import Caption
from enderproof.capture.overlays.rendering import overlay
from enderproof.capture.overlays.stills import key_moments
from enderproof.capture.overlays.story import Story
from enderproof.capture.recorder.viewer import NoChromium, find_chromium
from enderproof.capture.video.footage import find_footage
from enderproof.verify.publish.clips import clips
from tests.overlays.scenes import VIDEO, Stripes, at, bare, decoded, eventful, filmed, read, spelled, timings
from tests.video.studio import evenly, film, own_run, recording


def beeping(path, codec, beep_s, seconds=8, tracks=1):
    """A film that is silent until `beep_s`."""
    with av.open(str(path), "w") as output:
        picture = output.add_stream("libx264", 10, {"g": "10"}, width=128, height=72)
        sounds = [output.add_stream(codec, 48000, layout="mono") for _ in range(tracks)]
        for number in range(seconds * 10):
            output.mux(picture.encode(av.VideoFrame.from_ndarray(spelled(number / 10), format="rgb24")))
            t = number / 10 + np.arange(4800) / 48000
            for sound in sounds:
                tone = (0.5 * np.sin(t * 3000) * (t >= beep_s)).astype("f4")[None]
                frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
                frame.sample_rate, frame.pts, frame.time_base = 48000, number * 4800, Fraction(1, 48000)
                output.mux(sound.encode(frame))
        for stream in (picture, *sounds):
            output.mux(stream.encode())
    return path


def beep_in(path, track=0):
    """When the sound begins, from the first picture."""
    with av.open(str(path)) as container:
        for frame in container.decode(audio=track):
            if len(loud := np.flatnonzero(abs(frame.to_ndarray()[0]) > 0.1)):
                return frame.time + loud[0] / frame.sample_rate - decoded(path)[0].time
    return None


def payloads(path, kind):
    with av.open(str(path)) as container:
        return [bytes(packet) for packet in container.demux(**{kind: 0}) if packet.size]


def subtitles_of(path):
    with av.open(str(path)) as container:
        packets = [packet for packet in container.demux(subtitles=0) if packet.size > 2]
        return {
            float(p.pts * p.time_base): b"".join(one.dialogue for one in p.decode()).decode() for p in packets
        }


@pytest.mark.parametrize("subtitles", [False, True])
@pytest.mark.parametrize("start", [None, 3])
@pytest.mark.parametrize(("codec", "suffix"), [("aac", ".mp4"), ("pcm_s16le", ".mov"), ("libopus", ".mkv")])
def test_audio_is_kept_in_step(run, tmp_path, codec, suffix, start, subtitles):
    video = beeping(tmp_path / f"in{suffix}", codec, 5, tracks=2)
    out = overlay(run, tmp_path / "out.mp4", video=video, offset=0, start=start, subtitles=subtitles)
    first = read(decoded(out)[0], 52) if subtitles else start or 0
    assert [beep_in(out, 0), beep_in(out, 1)] == pytest.approx([5 - first] * 2, abs=0.03)
    if codec == "aac" and not start:
        assert payloads(out, "audio")[:300] == payloads(video, "audio")[:300]


def test_audio_of_a_later_segment_starts_with_it(tmp_path):
    captures = recording(0, 4, fps=10) + recording(30, 38, "second.mp4", "b", fps=10)
    folder = own_run(tmp_path / "run", bare(38) + captures)
    film(folder / VIDEO, evenly(spelled, 4, 10), 10)
    beeping(folder / "second.mp4", "aac", 2)
    assert beep_in(overlay(folder, tmp_path / "out.mp4")) == pytest.approx(6, abs=0.03)


def test_chromium_plays_each_kind_of_output(run, tmp_path):
    try:
        chromium = find_chromium()
    except NoChromium as error:
        pytest.skip(str(error))
    video = beeping(tmp_path / "in.mp4", "aac", 0)
    burnt = overlay(run, tmp_path / "burnt.mp4", video=video, offset=0, start=1.25)
    overlay(run, tmp_path / "copied.mp4", video=video, offset=0, subtitles=True)
    track = overlay(run, tmp_path / "cues.vtt").read_text(encoding="utf-8")
    data = burnt.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(str(burnt)) as container:
        assert (container.streams.video[0].name, container.streams.video[0].pix_fmt) == ("h264", "yuv420p")
    (tmp_path / "page.html").write_text("<video></video>")
    play = """async ([name, cues]) => {
        const video = document.querySelector("video"), track = document.createElement("track");
        Object.assign(video, {src: name, muted: true});
        track.src = URL.createObjectURL(new Blob([cues], {type: "text/vtt"}));
        video.replaceChildren(track);
        track.track.mode = "showing";
        await new Promise((resolve, reject) => { track.onload = resolve; track.onerror = reject; });
        await video.play();
        while (video.currentTime < 0.3 && !video.error) await new Promise(done => setTimeout(done, 20));
        const heard = video.webkitAudioDecodedByteCount > 0;
        return [video.error, video.videoWidth, heard, track.track.cues.length];
    }"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto((tmp_path / "page.html").as_uri())
        for name in ("burnt.mp4", "copied.mp4"):
            assert page.evaluate(play, [name, track]) == [None, 128, True, track.count("-->")]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_subtitles_copy_the_picture(run, tmp_path, suffix):
    out = overlay(run, tmp_path / f"out{suffix}", subtitles=True)
    assert payloads(out, "video") == payloads(run.folder / VIDEO, "video")
    cues = subtitles_of(out)
    assert cues[3.0] == "synthetic run | Walk | Find the portal\nAction 1: Open the chest"
    assert "fell from a high place" in cues[8.0]
    assert "Blast 1: 40 damage" in cues[12.0]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_a_copied_span_begins_at_a_keyframe_with_its_cues_in_place(run, tmp_path, suffix):
    film(video := tmp_path / f"in{suffix}", evenly(spelled, 12, 10), 10, g="20")
    out = overlay(run, tmp_path / "out.mp4", subtitles=True, start=5.5, end=9, video=video, offset=0)
    when, picture, _ = timings(out).T
    assert picture[0] <= 5.5 and 8.9 <= picture[-1] < 9.5
    assert picture - when == pytest.approx(picture[0])
    climb = min(t for t, text in subtitles_of(out).items() if "Climb" in text)
    assert climb + picture[0] == pytest.approx(6)


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv", "out.vtt", "out.srt"])
def test_journal_text_cannot_inject_markup_or_leak_a_key(tmp_path, name):
    hostile = "<b>용</b>{\\an8}&lt;\n\n9\n00:00:01,000 --> 00:00:02,000 sk-or-v1-" + "a1" * 32
    out = overlay(filmed(tmp_path / "run", eventful(hostile), 4), tmp_path / name, subtitles=True)
    if name.endswith("t"):
        timing = r"(?m)^[\d:.,]{12} --> [\d:.,]{12}$"
        text = re.sub(timing, "", out.read_text(encoding="utf-8"))
    else:
        text = "".join(subtitles_of(out).values())
    assert "‹b›용‹/b›" in text
    assert not re.search(r"[<>{}\\&]|a1a1", text)


def test_one_frame(run, tmp_path):
    image = Image.open(overlay(run, tmp_path / "new folder" / "frame.PNG", [Stripes()], at="0:12.3"))
    frame = av.VideoFrame.from_image(image)
    assert (image.format, read(frame, 52), read(frame, 8)) == ("PNG", 12.3, 12.3)


def test_the_contact_sheet_holds_the_key_moments(run, tmp_path):
    moments = dict(key_moments(Story(run), find_footage(run), 0, 20))
    assert moments[15] == "0:15.0 | Killed the dragon"
    assert moments[8].startswith("0:08.0 | Death")
    sheet = Image.open(overlay(run, tmp_path / "sheet.jpg"))
    assert sheet.size == (3 * 646 - 6, -(-len(moments) // 3) * 390 - 6)


def test_clips_of_a_death_a_failed_check_and_the_kill(tmp_path):
    events = [*eventful(), (4.25, "sample", at(5000, 64, 0)), (40, "death", at(0, 0, 0))]
    found = clips(filmed(tmp_path / "run", events), tmp_path / "clips", [], before=1, after=2)
    made = {clip.kind: clip for clip in found if clip.path}
    assert {"death", "kill", "check-no-teleport"} <= set(made)
    assert sorted((tmp_path / "clips").iterdir()) == [clip.path for clip in found if clip.path]
    for kind, t in (("death", 8), ("kill", 15)):
        frames = decoded(made[kind].path)
        assert [read(frame, -20) for frame in (frames[0], frames[-1])] == pytest.approx([t - 1, t + 1.9])
    assert [clip.missing for clip in found if (clip.kind, clip.t) == ("death", 40)] == [
        "The video does not show it"
    ]


def test_the_commands(cli, run, tmp_path):
    done = cli(
        "overlay", run.folder, "-o", tmp_path / "a:b.mp4", "--from", "0:02", "--to", "3", "--layout", "strip"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert len(decoded(tmp_path / "a:b.mp4")) == 10
    done = cli("clips", run.folder, "-o", tmp_path / "clips", "--before", "0", "--after", "1")
    assert done.returncode == 0 and "kill-0m15s.mp4" in done.stdout
    done = cli("overlay", run.folder, "-o", tmp_path / "x.mp4", "--video", tmp_path / "none.mp4")
    assert done.returncode == 2 and "No video at" in done.stderr and "Traceback" not in done.stderr


def test_the_progress_bar_shows_at_a_terminal(cli, run, tmp_path):
    done = cli("overlay", run.folder, "-o", tmp_path / "a.mp4", env={"TTY_COMPATIBLE": "1", "TERM": "xterm"})
    assert "Rendering" in done.stderr and "100%" in done.stderr


def test_a_layer_must_be_an_instance(run, tmp_path):
    with pytest.raises(UserError, match="not a layer"):
        overlay(run, tmp_path / "out.mp4", [Caption])
