"""What the layers say, and how it looks."""

import json
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from enderproof.analysis.store.run import open_run
from enderproof.capture.overlays.compositor import Compositor
from enderproof.capture.overlays.layers.dragon import DragonHealth
from enderproof.capture.overlays.layers.headers import Caption
from enderproof.capture.overlays.layers.layer import Layer
from enderproof.capture.overlays.layers.notices import Alert
from enderproof.capture.overlays.layers.timing import Splits
from enderproof.capture.overlays.layouts import layout
from enderproof.capture.overlays.lettering import lettered, measure, wrapped
from enderproof.capture.overlays.rendering import overlay
from enderproof.capture.overlays.shapes import Box, Dot, Line, Panel, Text
from enderproof.capture.overlays.story import Story
from tests.overlays.scenes import at, bare, decoded, eventful, filmed, step, words
from tests.video.studio import evenly, film, own_run

STAND_IN = Path(__file__).parents[2] / "fixtures/runs/nether-final-08"


def grey(width=960, height=540):
    frame = av.VideoFrame.from_ndarray(np.full((height, width, 3), 128, np.uint8), format="rgb24")
    return frame.reformat(format="yuv420p")


def painted(run, t, layers, size=(960, 540)):
    frame = grey(*size)
    return (
        Compositor(Story(run), layout(layers), frame).paint(frame, t).to_ndarray(format="rgb24").astype(int)
    )


class Fixed(Layer):
    def __init__(self, *panels):
        self.panels = panels

    def draw(self, now):
        return self.panels


@pytest.mark.parametrize(
    ("name", "t", "expected"),
    [
        (
            "banner",
            3.25,
            {"big/model", "00:03", ".250", "XYZ 6.0 / 64.0 / 0.0", "Objective: Find the portal"},
        ),
        ("banner", 18, {"COMPLETE", "Action: Climb"}),
        ("strip", 4.7, {"PLANNER | big/model | 1.5 s", "Find the portal", "Open the chest"}),
        ("strip", 4.7, {"00:04 | walk | beds 2 | obsidian 6 | XYZ 9 / 64 / 0"}),
        ("analysis", 4.5, {"Open the chest", "70%", "Wait", "30%", "done", "+6", "Obsidian", "Overworld"}),
        ("analysis", 8.5, {"Action 2 failed: No path", "DEATH", "agent fell from a high place"}),
        ("analysis", 12.1, {"160 / 200", "Blast 1: −40", "Enter End", "0:10.0"}),
        ("analysis", 19.5, {"00:18", "Credits", "0 / 200"}),
    ],
)
def test_what_is_shown(run, name, t, expected):
    assert expected <= set(words(run, t, name))


def test_nothing_is_shown_before_it_happens(run):
    assert not {"done", "+6", "COMPLETE", "Ender Dragon", "Enter End"} & set(words(run, 3.9))
    assert "Find the portal" not in words(run, 1.9)
    assert "200 / 200" in words(run, 11.9, [DragonHealth()])


def test_panels_without_data_are_left_out(tmp_path):
    assert words(own_run(tmp_path / "empty", bare()), 5) == ["empty", "00:05", ".0"]


def test_splits_ahead_and_behind(run, tmp_path):
    marks = [(12, "milestone", {"name": "enter_end"}), (13, "dragon_killed", {}), (19, "game_won", {})]
    rival = open_run(own_run(tmp_path / "rival", bare() + marks))
    assert words(run, 11, [Splits()], rival)[-5:] == ["Enter End", "0:10.0", "−2.0", "Kill Dragon", "0:13.0"]
    assert words(run, 14, [Splits()], rival)[-1] == "+1.0"
    assert {"vs rival (synthetic)", "+2.0", "−1.0"} <= set(words(run, 19, [Splits()], rival))


def test_a_loop_shows_the_time_lost(tmp_path):
    stuck = [
        e for n in range(1, 41) for e in step(n, n * 3, "Climb", 2.9, False, **at(1, 64, 1), inventory={})
    ]
    stuck = [(t, kind, keys | {"action": "climb"}) for t, kind, keys in stuck]
    kind, _, lost = words(own_run(tmp_path / "stuck", bare(123) + stuck), 63.5, [Alert()])
    assert kind in ("LOOP", "STALL")
    assert lost == "1:00 of 2:00 lost"


@pytest.mark.parametrize("name", ["analysis", "banner", "strip"])
def test_cached_drawing_equals_fresh_drawing(run, name):
    story = Story(run, against=run)
    kept = Compositor(story, layout(name), grey(640, 360))
    for number in range(400):
        frame = kept.paint(grey(640, 360), number / 20)
        if number % 7 == 0:
            fresh = Compositor(story, layout(name), grey(640, 360)).paint(grey(640, 360), number / 20)
            assert np.array_equal(frame.to_ndarray(), fresh.to_ndarray()), number


def test_a_layer_is_asked_only_when_its_facts_change(run):
    class Counting(Layer):
        calls = 0

        def draw(self, now):
            self.calls += 1
            yield Panel(0, 0, 99, 20, [Text(0, 0, now.action or "")])

    layer = Counting()
    compositor = Compositor(Story(run), [layer], grey(64, 36))
    for number in range(200):
        compositor.paint(grey(64, 36), number / 10)
    assert layer.calls == 3


def test_the_banner_and_the_strip_have_the_published_geometry(run):
    banner, strip = painted(run, 5, "banner"), painted(run, 5, "strip")
    assert banner[76, 700] == pytest.approx(np.array([8, 20, 28]) * 0.64 + 128 * 0.36, abs=3)
    assert (abs(banner[80:515] - 128) <= 2).all()
    assert strip.shape == (660, 960, 3)
    assert strip[80, 300] == pytest.approx([0x0E, 0x15, 0x20], abs=3)
    assert (abs(strip[122:635] - 128) <= 2).all()


@pytest.mark.parametrize("size", [(640, 360), (960, 540), (1920, 1080), (800, 600)])
def test_the_game_stays_readable(size):
    run = open_run(STAND_IN)
    covered = abs(painted(run, 497.2, "analysis", size) - 128).max(2) > 4
    width, height = size
    assert 0.1 < covered.mean() < 0.4
    assert not covered[height // 4 :, width * 3 // 8 : width * 5 // 8].any()


@pytest.mark.parametrize(
    ("size", "options", "expected"),
    [
        ((321, 181), {"codec": "ffv1"}, (322, 182)),
        ((90, 160), {"codec": "libvpx"}, (90, 160)),
        ((16, 16), {}, (16, 16)),
    ],
)
def test_odd_sizes(run, tmp_path, size, options, expected):
    film(tmp_path / "odd.mkv", evenly(lambda _: np.full((*size[::-1], 3), 128, np.uint8), 5, 2), 2, **options)
    frames = decoded(overlay(run, tmp_path / "out.mp4", video=tmp_path / "odd.mkv", offset=0))
    assert [(frame.width, frame.height) for frame in frames] == [expected] * 10
    assert frames[0].to_ndarray(format="gray")[-1, expected[0] // 2] == pytest.approx(128, abs=20)


@pytest.mark.parametrize(
    ("format", "matrix", "range"), [("yuv420p", 1, 1), ("yuv444p", 6, 2), ("yuv420p10le", 1, 1)]
)
def test_colours_survive_each_pixel_format(run, tmp_path, format, matrix, range):
    frame = av.VideoFrame.from_ndarray(np.full((180, 320, 3), (200, 40, 60), np.uint8), format="rgb24")
    frame = frame.reformat(
        format=format, dst_colorspace="ITU709" if matrix == 1 else "ITU601", dst_color_range=range
    )
    with av.open(str(tmp_path / "in.mkv"), "w") as output:
        stream = output.add_stream(
            "ffv1", 1, width=320, height=180, pix_fmt=format, colorspace=matrix, color_range=range
        )
        output.mux([*stream.encode(frame), *stream.encode()])
    layers = [Fixed(Panel(0, 0, 200, 200, fill="#20c040"))]
    still = overlay(run, tmp_path / "out.png", layers, video=tmp_path / "in.mkv", offset=0, at=0)
    (moving,) = decoded(overlay(run, tmp_path / "out.mp4", layers, video=tmp_path / "in.mkv", offset=0))
    by_tag = moving.to_ndarray(
        format="rgb24", src_colorspace="ITU709" if moving.colorspace == 1 else "ITU601"
    )
    for pixels in (np.asarray(Image.open(still)), by_tag):
        assert pixels[100, 200] == pytest.approx([200, 40, 60], abs=5)
        assert pixels[20, 20] == pytest.approx([0x20, 0xC0, 0x40], abs=5)


def test_shapes_off_the_picture_are_clipped(run):
    far = [
        Box(-50, -50, 1e6, 60, "#ffffff"),
        Line(((-1e9, 0), (1e9, 5)), "red"),
        Dot(900, 9, 3, "red"),
        Text(-900, 0, "x"),
    ]
    pixels = painted(run, 1, [Fixed(Panel(-10, 0, 50, 50, far), Panel(2000, 0, 9, 9))])
    assert pixels[8, 20].min() > 240
    assert (abs(pixels[:500, 44:] - 128) <= 2).all()


@pytest.mark.parametrize("text", ["엔더드래곤처치", "击败末影龙", "擊敗終界龍", "éèçœÀ«»", "łğř"])
def test_each_letter_has_a_glyph_of_its_own(text):
    masks = [lettered(letter, 15, False)[0] for letter in text + "\U0010fffd"]
    assert all(mask.any() for mask in masks[:-1])
    assert len({mask.tobytes() for mask in masks}) == len(masks)


@pytest.mark.parametrize("label", ["엔더 드래곤", "击败末影龙", "Récupérer l'œil"])
def test_glyphs_reach_the_decoded_video(tmp_path, label):
    folder = filmed(tmp_path / "run", eventful(label), 4)
    film(tmp_path / "grey.mp4", evenly(lambda _: np.zeros((540, 960, 3), np.uint8), 1, 2), 2)
    frame = decoded(overlay(folder, tmp_path / "out.mp4", "strip", video=tmp_path / "grey.mp4", offset=-3))[0]
    mask, overhang, _ = lettered(label, 15, False)
    seen = frame.to_ndarray(format="gray")[30:, 16 - overhang :][: len(mask), : mask.shape[1]]
    assert np.corrcoef(seen.ravel(), mask.ravel())[0, 1] > 0.97


@pytest.mark.parametrize("text", ["word " * 500, "龙" * 500, "x" * 10**6])
def test_long_text_is_wrapped_and_cut(text):
    lines = wrapped(text, 12, False, 200, 3)
    assert [measure(line, 12) <= 200 for line in lines] == [True] * 3
    assert lines[-1].endswith("...")


def test_keys_and_home_folders_never_reach_the_picture(run):
    def drawn(key, user):
        return painted(run, 1, [Caption(f"See /home/{user}/notes with sk-or-v1-{key * 64}")])

    assert np.array_equal(drawn("a", "alice"), drawn("b", "bob"))
    assert not np.array_equal(drawn("a", "alice"), painted(run, 1, [Caption("See")]))


def test_provenance_is_shown_unless_recorded(tmp_path):
    folder = own_run(tmp_path / "run", bare())
    assert (abs(painted(open_run(folder), 1, []) - 128) > 50).any()
    (folder / "run-config.json").write_text(json.dumps({"format": "enderproof/1"}))
    assert (abs(painted(open_run(folder), 1, []) - 128) <= 2).all()


@pytest.mark.parametrize("name", ["analysis", "banner", "strip"])
@pytest.mark.parametrize("clip", ["build_pillar/build_pillar_0.mp4", "combat_spider/combat_spider_7.mp4"])
def test_real_clips(run, shared, tmp_path, name, clip):
    video = shared / "corpus/video/minestudio" / clip
    frames = decoded(overlay(run, tmp_path / "out.mp4", name, video=video, offset=0, end=1))
    with av.open(str(video)) as source:
        before = next(source.decode(video=0)).to_ndarray(format="gray").astype(int)
    after = frames[0].to_ndarray(format="gray")
    assert len(frames) == 30
    assert abs(after[-360:][120:240, 240:400] - before[120:240, 240:400]).mean() < 4
    assert abs(after[:12] - before[:12]).mean() > 4
