"""The timer and the splits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from enderproof.analysis.text import clock
from enderproof.capture.overlays.layers.layer import Layer, anchored
from enderproof.capture.overlays.layers.wording import stopwatch
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import BAD, DIM, GLASS, GOOD, WHITE, Box, Panel, Shape, Text

_ROW = 18


@dataclass
class Timer(Layer):
    """The run's name, its stage and its clock, which stops in green at the credits."""

    x: float = 8
    y: float = 26
    width: float = 196
    fill: str = GLASS

    def draw(self, now: Moment) -> Iterator[Panel]:
        story, stage = now.story, now.stage
        x, y = anchored(self.x, self.width, now.width), anchored(self.y, 56, now.height)
        name = story.run.name if len(story.run.actors) < 2 else f"{story.run.name}: {story.actor}"
        shapes: list[Shape] = [Text(10, 4, name, 11, DIM, width=self.width - (94 if stage else 18))]
        if stage:
            shapes.append(Box(0, 0, 3, 56, story.colours[stage]))
            shapes.append(Text(self.width - 8, 4, story.spoken(stage), 11, WHITE, True, "right", 72))
        yield Panel(x, y, self.width, 56, shapes, self.fill)
        t, colour = (story.won_s or 0, GOOD) if now.won else (now.tick(0.1), WHITE)
        # Only the tenths change often, so they are a panel of their own.
        whole, tenths = (clock(t).zfill(7) if now.won else stopwatch(t, 1)).split(".")
        right = x + self.width - 28
        yield Panel(
            x + 6,
            y + 18,
            right - x - 6,
            36,
            (Text(right - x - 7, -2, whole, 30, colour, True, "right"),),
            None,
        )
        yield Panel(right, y + 28, 24, 24, (Text(1, -1, f".{tenths}", 19, colour, True),), None)


@dataclass
class Splits(Layer):
    """Each split once reached. Against another run, also the time gained or lost, and the split to beat."""

    x: float = 8
    y: float = 84
    width: float = 196
    rows: int = 6
    fill: str = GLASS

    def draw(self, now: Moment) -> Iterator[Panel]:
        story, rival = now.story, now.story.rival_splits
        done = now.count(story.splits.times)
        table = [
            (split.name, clock(t), t - rival[split.name] if split.name in rival else None, WHITE)
            for t, split in list(story.splits)[:done]
        ]
        reached = max((rival[name] for name, *_ in table if name in rival), default=-math.inf)
        if coming := next((name for name, t in rival.items() if t > reached), None):
            behind = now.tick(0.1) - rival[coming] if now.past(rival[coming]) else None
            table.append((coming, clock(rival[coming]), behind if behind is None else max(behind, 0), DIM))
        if not table:
            return
        shapes: list[Shape] = []
        top, times = 4, 56 if (story.run.end_s or 0) >= 3600 else 42
        if story.against:
            provenance = story.against.claims.provenance
            against = f"vs {story.against.name}" + ("" if provenance == "recorded" else f" ({provenance})")
            shapes.append(Text(10, top, against, 11, DIM, width=self.width - 18))
            top += _ROW - 2
        for name, time, delta, colour in table[-self.rows :]:
            room = self.width - 20 - times - (0 if delta is None else 42)
            shapes.append(
                Text(10, top, name.removeprefix("obtain_").replace("_", " ").title(), 12, colour, width=room)
            )
            shapes.append(Text(self.width - 8, top, time, 12, colour, align="right"))
            if delta is not None:
                shapes.append(Text(self.width - 12 - times, top, *_gap(delta), align="right"))
            top += _ROW
        x, y = anchored(self.x, self.width, now.width), anchored(self.y, top + 2, now.height)
        yield Panel(x, y, self.width, top + 2, shapes, self.fill)


def _gap(delta: float) -> tuple[str, float, str]:
    size = abs(round(delta, 1))
    if not size:
        return "0.0", 12, DIM
    return (
        ("+" if delta > 0 else "−") + (f"{size:.1f}" if size < 60 else clock(size, 0)),
        12,
        BAD if delta > 0 else GOOD,
    )
