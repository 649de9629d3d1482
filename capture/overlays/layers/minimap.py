"""Where the actor has been."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from enderproof.analysis.charts import palette
from enderproof.capture.overlays.layers.layer import Layer, anchored
from enderproof.capture.overlays.layers.wording import coordinates
from enderproof.capture.overlays.moment import POSITIONS, Moment
from enderproof.capture.overlays.shapes import CYAN, DIM, GLASS, WHITE, Box, Dot, Line, Panel, Shape, Text

_TRAIL = f"""WITH placed AS ({POSITIONS})
    SELECT t, any_value(session) AS session, min(x) AS x, arg_min(z, x) AS z FROM placed
    WHERE t IN (SELECT min(t) FROM placed GROUP BY floor(t)) GROUP BY t"""
_HEAD, _FOOT = 20, 20
_SMALLEST_SPAN = 32
# Nothing in the game walks, rows or falls sideways this fast, so the trail breaks there.
_BLOCKS_PER_S = 40


@dataclass
class Minimap(Layer):
    """The last `seconds` of the trail in this dimension, north up, with a scale and the coordinates."""

    x: float = -8
    y: float = 26
    size: float = 140
    seconds: float = 120
    colour: str = CYAN
    fill: str = GLASS

    def draw(self, now: Moment) -> Iterator[Panel]:
        story, size = now.story, self.size
        then = Moment(story, now.tick(0.25))
        if not (here := then.position):
            return
        entries = then.count(story.dimensions.times)
        entered = story.dimensions.times[entries - 1] if entries > 1 else -math.inf
        trail = [row for row in then.recent(_TRAIL, self.seconds) if row.t >= entered]
        view = size - _HEAD - _FOOT + 16
        span, east, south = _frame([*trail, here])

        def placed(row: Any) -> tuple[float, float]:
            zoom = (view - 12) / span
            return size / 2 + (row.x - east) * zoom, _HEAD + view / 2 + (row.z - south) * zoom

        height = _HEAD + view + _FOOT
        x, y = anchored(self.x, size, now.width), anchored(self.y, height, now.height)
        shapes: list[Shape] = [Box(0, _HEAD, size, view, "#00000040")]
        if dimension := then.dimension:
            shapes.append(Box(0, 0, 3, _HEAD, palette.DIMENSIONS.get(dimension, palette.GREY)))
            shapes.append(Text(9, 3, story.spoken(dimension), 11, bold=True, width=size - 64))
        shapes += [Text(size - 6, 3, f"{span // 4} m", 11, DIM, align="right")]
        shapes += [Box(size - 6 - (view - 12) / 4, _HEAD - 2, (view - 12) / 4, 1, DIM)]
        shapes += [Line(tuple(map(placed, part)), self.colour, 1.4) for part in _parts(trail)]
        yield Panel(x, y, size, height, shapes, self.fill)
        across, down = map(round, placed(here))
        yield Panel(x + across - 6, y + down - 6, 12, 12, (Dot(6, 6, 3, WHITE),), None)
        place = Text(size / 2, 2, coordinates(here, 0), 11, align="center")
        yield Panel(x, y + height - _FOOT, size, _FOOT, (place,), None)


def _frame(rows: list[Any]) -> tuple[int, float, float]:
    """The blocks across and the centre. Both move in large steps, so that the map mostly holds still."""
    xs, zs = [row.x for row in rows], [row.z for row in rows]
    extent = max(max(xs) - min(xs), max(zs) - min(zs)) * 8 / 7
    span = 2 ** math.ceil(math.log2(max(extent, _SMALLEST_SPAN)))
    east, south = (round((max(axis) + min(axis)) * 4 / span) * span / 8 for axis in (xs, zs))
    return span, east, south


def _parts(trail: list[Any]) -> Iterator[list[Any]]:
    """Unbroken stretches: a restart, a respawn or a teleport is not drawn as a walk."""
    first = 0
    for i in range(1, len(trail)):
        a, b = trail[i - 1], trail[i]
        if a.session != b.session or math.hypot(b.x - a.x, b.z - a.z) > _BLOCKS_PER_S * max(b.t - a.t, 1):
            yield trail[first:i]
            first = i
    yield trail[first:]
