"""The fight."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from enderproof.capture.overlays.layers.layer import Layer, anchored
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import DARK, GLASS, GOLD, GOOD, TRACK, Box, Panel, Shape, Text
from enderproof.capture.overlays.story import NOTICE_S

_FULL = 200
_FRESH_S = 1.5
_HEIGHT = 40


@dataclass
class DragonHealth(Layer):
    """The dragon's health while the actor is in the End, with a segment for each hit and the last blast."""

    y: float = 40
    width: float = 300
    colour: str = "#d96bf0"
    fill: str = GLASS

    def draw(self, now: Moment) -> Iterator[Panel]:
        readings, blasts = now.story.dragon, now.story.blasts
        seen = now.count(readings.times)
        if not seen or now.dimension not in (None, "the_end"):
            return
        health, since = readings.items[seen - 1], readings.times[seen - 1]
        if health == 0 and now.past(since + 2 * NOTICE_S):
            return
        pace = (self.width - 20) / _FULL
        shapes: list[Shape] = [
            Text(10, 4, "Ender Dragon", 12, bold=True),
            Text(
                self.width - 10,
                4,
                f"{math.ceil(health)} / {_FULL}",
                12,
                GOOD if health == 0 else GOLD,
                True,
                "right",
            ),
            Box(10, 23, _FULL * pace, 11, TRACK),
            Box(10, 23, health * pace, 11, self.colour),
        ]
        fresh = not now.past(since + _FRESH_S)
        # Newest first. Damage that has since healed lies under the bar, or under a later hit.
        reached = health
        for high, low in reversed(list(pairwise(readings.items[:seen]))):
            if high > low >= reached:
                x, length, reached = 10 + low * pace, (high - low) * pace, high
                shapes += [Box(x, 23, length * fresh, 11, GOLD), Box(x, 23, 1, 11, DARK)]
                if length > 26:
                    colour = DARK if fresh else GOLD
                    shapes.append(
                        Text(x + length / 2, 21.5, f"−{high - low:.0f}", 10, colour, align="center")
                    )
            fresh = False
        if count := now.count(blasts.times):
            damage = blasts.items[count - 1]
            words = f"Blast {count}" + ("" if damage is None else f": −{damage:.0f}")
            shapes.append(Text(self.width / 2 + 10, 4, words, 12, align="center"))
        y = anchored(self.y, _HEIGHT, now.height)
        yield Panel((now.width - self.width) / 2, y, self.width, _HEIGHT, shapes, self.fill)
