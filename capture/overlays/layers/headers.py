"""Text across the top of the video: the banner, the strip and a caption."""

from collections.abc import Iterator
from dataclasses import dataclass

from enderproof.capture.overlays.layers.layer import Layer
from enderproof.capture.overlays.layers.wording import coordinates, joined, latency, stopwatch
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import CYAN, DIM, GOLD, GOOD, WHITE, Box, Panel, Shape, Text

_NAVY, _RULE = "#0e1520", "#253346"


def _model(now: Moment, role: str) -> str | None:
    call = now.call(role) if role in now.story.models else None
    return (call and call.model) or now.story.models.get(role)


@dataclass
class Banner(Layer):
    """The models, the objective and the action, on a translucent band over the game."""

    fill: str = "#08141ca3"

    def draw(self, now: Moment) -> Iterator[Panel]:
        models = " + ".join(dict.fromkeys(filter(None, (_model(now, role) for role in now.story.models))))
        shapes: list[Shape] = [
            Text(12, 8, models, 14, bold=True, width=now.width - (510 if now.won else 420))
        ]
        if now.won:
            shapes.append(Text(now.width - 400, 8, "COMPLETE", 14, GOOD, bold=True, align="right"))
        if objective := now.objective:
            shapes.append(Text(12, 33, f"Objective: {objective}", 12, "#e4edf5", width=now.width - 24))
        if action := now.action:
            shapes.append(Text(12, 55, f"Action: {action}", 12, GOLD, width=now.width - 24))
        yield Panel(0, 0, now.width, 78, shapes, self.fill)


@dataclass
class BannerClock(Layer):
    """Run time to the millisecond."""

    colour: str = WHITE

    def draw(self, now: Moment) -> Iterator[Panel]:
        whole, fraction = stopwatch(now.t, 3).split(".")
        yield Panel(now.width - 384, 8, 74, 18, (Text(73, 0, whole, 14, self.colour, True, "right"),), None)
        yield Panel(now.width - 312, 8, 38, 18, (Text(1, 0, f".{fraction}", 14, self.colour, True),), None)


@dataclass
class BannerPosition(Layer):
    """The coordinates, to a tenth of a block."""

    colour: str = WHITE

    def draw(self, now: Moment) -> Iterator[Panel]:
        if position := now.position:
            words = coordinates(position, 1)
            width = min(8 * len(words) + 16, 264)
            place = Text(width - 2, 0, words, 14, self.colour, True, "right")
            yield Panel(now.width - 10 - width, 8, width, 18, (place,), None)


@dataclass
class Strip(Layer):
    """The planner and the controller side by side, above the game, which stays uncovered."""

    fill: str = _NAVY
    band = 120

    def draw(self, now: Moment) -> Iterator[Panel]:
        middle, step = now.width / 2 - 2, now.step
        plan = now.call("planner")
        planner = joined(_model(now, "planner"), latency(plan and plan.latency_s))
        controller = joined(
            (step and step.model) or _model(now, "controller"),
            step and f"action {step.n}",
            latency(step and step.deciding_s),
        )
        shapes: list[Shape] = [Box(middle, 0, 1, 91, _RULE), Box(0, 91, now.width, 1, _RULE)]
        columns = (
            (16, middle - 32, "PLANNER", planner, CYAN, now.objective),
            (middle + 16, middle - 28, "CONTROLLER", controller, "#efc88b", now.action),
        )
        for x, width, role, heading, colour, body in columns:
            if heading or body:
                shapes.append(Text(x, 10, joined(role, heading), 12, colour, bold=True, width=width))
                shapes.append(Text(x, 30, body or "", 15, "#f0f3f7", width=width, lines=3))
        yield Panel(0, 0, now.width, 92, shapes, self.fill)
        footer = Text(16, 9, self._footer(now), 12, GOOD if now.won else DIM, bold=True, width=now.width - 32)
        yield Panel(0, 92, now.width, now.height - 92, (footer,), self.fill)

    def _footer(self, now: Moment) -> str:
        # Read at each half second only, so that the figures hold still long enough to be read.
        then = Moment(now.story, now.tick(0.5))
        claims, held, position = now.story.run.claims, then.inventory, then.position
        beds = sum(count or 0 for item, count in (held or {}).items() if item.endswith("_bed"))
        return joined(
            stopwatch(then.t),
            now.stage,
            " / ".join(filter(None, (claims.game_mode, claims.difficulty))),
            None if held is None else f"beds {beds} | obsidian {held.get('obsidian') or 0}",
            position and coordinates(position, 0),
            "COMPLETE" if now.won else None,
        )


@dataclass
class Caption(Layer):
    """Fixed words above the game, as on a clip or a tile of the contact sheet."""

    text: str
    colour: str = WHITE
    band = 30

    def draw(self, now: Moment) -> Iterator[Panel]:
        words = Text(10, 5, self.text, 15, self.colour, bold=True, width=now.width - 20)
        yield Panel(0, 0, now.width, now.height, (words,), _NAVY)
