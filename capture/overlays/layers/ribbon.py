"""The whole run on one line."""

from collections.abc import Iterator
from dataclasses import dataclass

from enderproof.analysis.charts import palette
from enderproof.capture.overlays.layers.layer import Layer, anchored
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import CYAN, DARK, GOLD, WHITE, Box, Panel, Shape, Text
from enderproof.capture.overlays.story import Episode, Story

_HEIGHT, _STAGES = 18, 13
_CALLS = """SELECT DISTINCT floor((t - $start) * $pace) AS x, role IS DISTINCT FROM 'controller' AS planning
    FROM model_calls WHERE actor = $actor AND t IS NOT NULL ORDER BY planning, x"""


@dataclass
class Ribbon(Layer):
    """Stages, with findings and deaths over them, a tick for each model call, and the playhead."""

    y: float = 0

    def draw(self, now: Moment) -> Iterator[Panel]:
        start, pace = _span(now.story, now.width)
        y = anchored(self.y, _HEIGHT, now.height)
        yield _ribbon(now.story, now.width, y)
        x = min(max((now.tick(1 / pace) - start) * pace, 1), now.width - 1)
        yield Panel(
            x - 4,
            y,
            8,
            _HEIGHT + 4,
            (Box(2, 0, 4, _HEIGHT + 4, DARK), Box(3, 0, 2, _HEIGHT + 3, WHITE)),
            None,
        )


def _span(story: Story, width: float) -> tuple[float, float]:
    """The run time at the left edge, and units to a second."""
    start = min(story.run.start_s or 0, 0)
    return start, width / max((story.run.end_s or 0) - start, 1)


def _ribbon(story: Story, width: float, y: float) -> Panel:
    key = Ribbon, story.actor, width, y
    if key not in story.run.memory:
        story.run.memory[key] = Panel(0, y, width, _HEIGHT, tuple(_shapes(story, width)), DARK)
    panel: Panel = story.run.memory[key]
    return panel


def _shapes(story: Story, width: float) -> Iterator[Shape]:
    start, pace = _span(story, width)
    stays = story.stages or story.dimensions
    colours = story.colours or palette.DIMENSIONS
    edges = [*(round((t - start) * pace) for t in stays.times), width]
    bands = [(name, edges[i], edges[i + 1] - edges[i]) for i, name in enumerate(stays.items)]
    for name, x, length in bands:
        if length:
            yield Box(x, 0, max(length - 1, 1), _STAGES, colours.get(name, palette.SLATE) + "a0")
    for x, planning in story.run.rows(_CALLS, start=start, pace=pace, actor=story.actor):
        yield Box(x, _STAGES + 1, 2, 4, CYAN) if planning else Box(x, _STAGES + 3, 1, 2, GOLD)
    marks = (
        _mark(one, (one.start - start) * pace, (one.end - one.start) * pace) for one in story.episodes.items
    )
    yield from dict.fromkeys(marks)
    for name, x, length in bands:
        if length > 30:
            yield Text(x + 4, -1, story.spoken(name), 10, width=length - 6)


def _mark(episode: Episode, x: float, length: float) -> Box:
    if episode.lost_s:
        return Box(round(x), _STAGES - 3, max(round(length), 3), 4, "#ff4d4d")
    return Box(round(x), 0, 3, _HEIGHT, "#ff4d4d" if episode.kind == "death" else episode.colour)
