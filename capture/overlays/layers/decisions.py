"""What the models said: the choice with its alternatives, and the calls."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from enderproof.capture.overlays.layers.layer import Layer, anchored
from enderproof.capture.overlays.layers.wording import joined, latency, lines
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import (
    BAD,
    CYAN,
    DIM,
    GLASS,
    GOLD,
    GOOD,
    TRACK,
    WHITE,
    Box,
    Dot,
    Panel,
    Shape,
    Text,
)

_ROW, _LINE = 19, 14
_LIT_S = 0.8
# A quick agent begins its next step at once, so a failure stays up for a while under the next ones.
_FAILURES = """SELECT t + coalesce(seconds, 0) AS t, line, n, outcome FROM steps
    WHERE actor = $actor AND ok = false"""
_FAILURE_S = 3


@dataclass
class Choice(Layer):
    """The action chosen and the likeliest alternatives, with their probabilities, and any failure."""

    x: float = 8
    y: float = -8
    width: float = 278
    options: int = 4
    fill: str = GLASS

    def draw(self, now: Moment) -> Iterator[Panel]:
        if not (step := now.step) or not now.action:
            return
        chosen, others = _ranked(step)
        ended = step.seconds is not None and now.past(step.t + step.seconds)
        status, colour = {True: ("done", GOOD), False: ("failed", BAD), None: ("", DIM)}[
            step.ok if ended else None
        ]
        offered = f"{len(others) + 1} options" if len(others) >= self.options else None
        shapes: list[Shape] = [
            Text(10, 4, joined(f"ACTION {step.n}", offered), 11, GOLD, bold=True),
            Text(self.width - 8, 4, status, 11, colour, bold=True, align="right"),
        ]
        top = 21
        for number, (words, probability) in enumerate([chosen, *others][: self.options]):
            colour, room = DIM if number else WHITE, self.width - (18 if probability is None else 54)
            count = 1 if number else lines(words, 12, room)
            height = _ROW + (count - 1) * _LINE
            if probability is not None:
                bar = "#ffffff24" if number else "#ffc94d55"
                shapes.append(Box(6, top, (self.width - 10) * min(probability, 1), height - 2, bar))
                shapes.append(Text(self.width - 8, top, f"{probability:.0%}", 12, colour, align="right"))
            shapes.append(Text(10, top, words, 12, colour, width=room, lines=count))
            top += height
        for failure in now.recent(_FAILURES, _FAILURE_S)[-1:]:
            words = f"Action {failure.n} failed" + (f": {failure.outcome}" if failure.outcome else "")
            shapes.append(Text(10, top, words.replace(": FAILED ", ": ", 1), 12, BAD, width=self.width - 18))
            top += _ROW
        x, y = anchored(self.x, self.width, now.width), anchored(self.y, top + 3, now.height)
        yield Panel(x, y, self.width, top + 3, [Box(0, 0, 3, top + 4, GOLD), *shapes], self.fill)


def _ranked(step: Any) -> tuple[tuple[str, float | None], list[tuple[str, float | None]]]:
    """The words and the probability of the choice, and of the others, likeliest first."""
    chosen, others = None, []
    for option in filter(None, step.offered or ()):
        probability = option["probability"]
        probability = probability if probability is not None and math.isfinite(probability) else None
        if option["key"] == (step.choice or step.action):
            chosen = probability
        else:
            others.append((option["description"] or option["key"] or "", probability))
    return (step.description or step.action or "", chosen), sorted(others, key=lambda one: -(one[1] or 0))


@dataclass
class ModelCalls(Layer):
    """The planner's objective, and each role's model and latency, with a lamp that lights at each reply."""

    x: float = -8
    y: float = -26
    width: float = 278
    roles: int = 3
    fill: str = GLASS

    def draw(self, now: Moment) -> Iterator[Panel]:
        shapes: list[Shape] = []
        lamps, top = [], 4
        if objective := now.objective:
            shapes.append(Text(10, top, "OBJECTIVE", 11, CYAN, bold=True))
            count = lines(objective, 12, self.width - 18)
            shapes.append(Text(10, top + 16, objective, 12, width=self.width - 18, lines=count))
            top += 21 + count * _LINE
        for role in list(now.story.models)[: self.roles]:
            if not (call := now.call(role)) or (call.model is None and call.latency_s is None):
                continue
            words = f"{role}: {call.model}" if call.model else role
            figure = "failed" if call.ok is False else latency(call.latency_s) or ""
            shapes += [Dot(14, top + 8, 3, TRACK), Text(23, top, words, 11, DIM, width=self.width - 76)]
            shapes.append(
                Text(self.width - 8, top, figure, 11, BAD if call.ok is False else DIM, align="right")
            )
            if not now.past(call.t + _LIT_S):
                lamps.append((top, BAD if call.ok is False else GOLD if role == "controller" else CYAN))
            top += 16
        if shapes:
            x, y = anchored(self.x, self.width, now.width), anchored(self.y, top + 4, now.height)
            yield Panel(x, y, self.width, top + 4, [Box(0, 0, 3, top + 5, CYAN), *shapes], self.fill)
            for row, colour in lamps:
                yield Panel(x + 8, y + row + 2, 12, 12, (Dot(6, 6, 3.5, colour),), None)
