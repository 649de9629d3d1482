"""What comes and goes: inventory changes, and the alert for a loop, a stall or a death."""

from collections.abc import Iterator
from dataclasses import dataclass

from enderproof.analysis.text import clock
from enderproof.capture.overlays.layers.layer import Layer, anchored
from enderproof.capture.overlays.layers.wording import lines
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import BAD, DARK, GLASS, GOLD, GOOD, Box, Panel, Shape, Text
from enderproof.capture.overlays.story import NOTICE_S

_CHANGES = """SELECT t + coalesce(seconds, 0) AS t, line, gained, lost FROM steps
    WHERE actor = $actor AND (cardinality(gained) > 0 OR cardinality(lost) > 0)"""
_ROW = 17


@dataclass
class InventoryChanges(Layer):
    """Items gained and lost in the last `seconds`, newest first."""

    x: float = -8
    y: float = 186
    width: float = 140
    rows: int = 5
    seconds: float = NOTICE_S
    fill: str = GLASS

    def draw(self, now: Moment) -> Iterator[Panel]:
        totals: dict[tuple[str, str], int] = {}
        for step in reversed(now.recent(_CHANGES, self.seconds)):
            for sign, items in (("+", step.gained), ("−", step.lost)):
                for item, count in (items or {}).items():
                    totals[sign, item] = totals.get((sign, item), 0) + (count or 0)
        changes = [(sign, count, item) for (sign, item), count in totals.items() if count]
        shown = changes if len(changes) <= self.rows else changes[: self.rows - 1]
        shapes: list[Shape] = []
        for row, (sign, count, item) in enumerate(shown):
            shapes.append(
                Text(34, 3 + row * _ROW, f"{sign}{count}", 12, GOOD if sign == "+" else BAD, align="right")
            )
            shapes.append(Text(40, 3 + row * _ROW, now.story.spoken(item), 12, width=self.width - 44))
        if more := len(changes) - len(shown):
            shapes.append(Text(40, 3 + len(shown) * _ROW, f"and {more} more", 12))
        if shapes:
            height = min(len(changes), self.rows) * _ROW + 6
            x, y = anchored(self.x, self.width, now.width), anchored(self.y, height, now.height)
            yield Panel(x, y, self.width, height, shapes, self.fill)


@dataclass
class Alert(Layer):
    """A loop or a stall while it lasts, with the time lost so far. A death or another finding, briefly."""

    y: float = 84
    width: float = 360
    fill: str = GLASS

    def draw(self, now: Moment) -> Iterator[Panel]:
        if not (episode := now.episode):
            return
        count = lines(episode.message, 12, self.width - 20)
        height = 31 + 14 * count if episode.message else 24
        shapes: list[Shape] = [
            Box(0, 0, self.width + 2, 24, episode.colour),
            Text(10, 3, now.story.spoken(episode.kind).upper(), 13, DARK, bold=True, width=self.width - 150),
            Text(10, 26, episode.message, 12, GOLD, width=self.width - 20, lines=count),
        ]
        if episode.lost_s:
            # An episode's time lost leaves out any time offline within it.
            lost = min(max(now.tick(1) - episode.start, 0), episode.lost_s)
            words = f"{clock(lost, 0)} of {clock(episode.lost_s, 0)} lost"
            shapes.append(Text(self.width - 10, 3, words, 13, DARK, bold=True, align="right"))
        y = anchored(self.y, height, now.height)
        yield Panel((now.width - self.width) / 2, y, self.width, height, shapes, self.fill)
