"""One frame, and the contact sheet of key moments."""

import math
from collections.abc import Iterator, Sequence

from av.video.reformatter import Colorspace
from PIL import Image

from enderproof.analysis.text import clock
from enderproof.capture.overlays.compositor import Compositor
from enderproof.capture.overlays.layers.headers import Caption
from enderproof.capture.overlays.layers.layer import Layer
from enderproof.capture.overlays.layers.wording import joined
from enderproof.capture.overlays.story import Story
from enderproof.capture.video.timeline import Footage

TILES, _COLUMNS = 12, 3
_TILE_WIDTH, _GUTTER = 640, 6
# Moments closer than this look alike.
_APART_S = 2.0


def still(
    story: Story,
    footage: Footage,
    layers: Sequence[Layer],
    video_s: float,
    size: tuple[int, int] | None = None,
) -> Image.Image:
    frame = footage.frame_at(video_s)
    compositor = Compositor(story, layers, frame, size)
    painted = compositor.paint(frame, footage.to_run(video_s))
    matrix = Colorspace.ITU709 if compositor.bt709 else Colorspace.ITU601
    return Image.fromarray(painted.to_ndarray(format="rgb24", src_colorspace=matrix))


def contact_sheet(
    story: Story, footage: Footage, layers: Sequence[Layer], start: float, end: float
) -> Image.Image:
    media = footage.locate(start)[0]
    size = _TILE_WIDTH, max(2, round(_TILE_WIDTH * media.height / media.width))
    tiles = [
        still(story, footage, [Caption(words), *layers], video_s, size)
        for video_s, words in key_moments(story, footage, start, end)
    ]
    columns, (width, height) = min(_COLUMNS, len(tiles)), (side + _GUTTER for side in tiles[0].size)
    sheet = Image.new("RGB", (columns * width - _GUTTER, math.ceil(len(tiles) / columns) * height - _GUTTER))
    for number, tile in enumerate(tiles):
        sheet.paste(tile, (number % columns * width, number // columns * height))
    return sheet


def key_moments(story: Story, footage: Footage, start: float, end: float) -> list[tuple[float, str]]:
    """Video times and captions, in order. Where the journal marks too few, even steps fill the sheet."""
    chosen: dict[float, str] = {}
    marked = ((footage.to_video(t), words) for t, words in _ranked(story))
    even = (start + (end - start) * (i * 5 % TILES + 0.5) / TILES for i in range(TILES))
    for video_s, words in (*marked, *((video_s, "") for video_s in even)):
        if video_s is None or not start <= video_s <= end or len(chosen) == TILES:
            continue
        if all(abs(video_s - other) >= _APART_S for other in chosen):
            t = footage.to_run(video_s)
            chosen[video_s] = joined("Pause" if t is None else clock(t), words)
    return sorted(chosen.items())


def _ranked(story: Story) -> Iterator[tuple[float, str]]:
    splits = [(t, story.spoken(split.name), split.name) for t, split in story.splits]
    worst = sorted(
        story.episodes.items, key=lambda episode: (-(episode.lost_s or 0), episode.kind != "death")
    )
    episodes = [
        (one.start + (one.lost_s or 0) / 2, joined(story.spoken(one.kind), one.message)) for one in worst
    ]
    yield from ((t, words) for t, words, name in reversed(splits) if not name.startswith("obtain_"))
    yield from episodes[:4]
    yield from ((t, "First blast") for t in story.blasts.times[:1])
    yield from ((t, f"Stage: {story.spoken(name)}") for t, name in story.stages)
    yield from ((t, words) for t, words, _ in splits)
    yield from episodes[4:]
