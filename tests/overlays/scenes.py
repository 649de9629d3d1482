"""Small runs, films whose frames spell their own time, and a layer that spells the time it was given."""

from dataclasses import dataclass

import av
import numpy as np

from enderproof.analysis.store.run import open_run
from enderproof.capture.overlays.layers.layer import Layer
from enderproof.capture.overlays.layouts import layout
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import Box, Panel, Text
from enderproof.capture.overlays.story import Story
from tests.video.studio import evenly, film, own_run, recording

SIZE = (128, 72)
SECONDS = 20
VIDEO = "full-playthrough.mp4"


def at(x, y, z):
    return {"position": {"x": x, "y": y, "z": z}, "dimension": "overworld"}


def step(n, t, words, seconds=1.0, ok=True, offered=(), **result):
    chosen = {"step": n, "action": f"act{n}"}
    options = [{"key": f"act{n}", "description": words, "probability": 0.7}, *offered]
    return [
        (t, "decision", {**chosen, "offered": options, "seen": {}}),
        (t + seconds, "result", {**chosen, "ok": ok, "outcome": "done" if ok else "No path", **result}),
    ]


def bare(seconds=SECONDS):
    return [(0.0, "start", {"format": "enderproof/1", "steps": 0}), (seconds, "stop", {"reason": "done"})]


def eventful(objective="Find the portal"):
    other = [{"key": "wait", "description": "Wait", "probability": 0.3}]
    held = {"obsidian": 6, "red_bed": 2}
    reply = {"call": "c", "role": "planner", "model": "big/model", "latency_s": 1.5, "ok": True}
    return [
        *bare(),
        *[(t / 2, "sample", {**at(t, 64, 0), "stage": "walk"}) for t in range(20)],
        *[(t / 2, "sample", {**at(t, 64, 0), "dimension": "the_end"}) for t in range(20, 40)],
        (2.0, "model_reply", reply),
        (2.0, "plan", {"objective": objective}),
        *step(1, 3.0, "Open the chest", offered=other, gained={"obsidian": 6}, inventory=held),
        *step(2, 6.0, "Climb", ok=False),
        (8.0, "death", {**at(16, 64, 0), "message": "agent fell from a high place"}),
        (10.0, "dragon", {"health": 200}),
        (12.0, "blast", {"before": 200, "after": 160}),
        (12.0, "dragon", {"health": 160}),
        (15.0, "dragon", {"health": 0}),
        (15.0, "dragon_killed", {"health": 0, "phase": 9}),
        (18.0, "game_won", {"reason": 4}),
    ]


def spelled(t):
    """Grey, with the time in hundredths as sixteen stripes along the bottom."""
    picture = np.full((SIZE[1], SIZE[0], 3), 128, np.uint8)
    picture[40:64] = np.repeat((round(t * 100) >> np.arange(16) & 1) * 255, SIZE[0] // 16)[None, :, None]
    return picture


def read(frame, row):
    stripes = frame.to_ndarray(format="gray")[row, frame.width // 32 :: frame.width // 16]
    return int((stripes > 127) @ (1 << np.arange(16))) / 100


class Stripes(Layer):
    def draw(self, now):
        bits, width = round(now.t * 100), now.width / 16
        lit = [Box(i * width, 0, width, now.height, "#ffffff") for i in range(16) if bits >> i & 1]
        yield Panel(0, 0, now.width, now.height / 3, lit, "#000000")


@dataclass
class Lamp(Layer):
    """Spells the number of the current step, in hundredths."""

    def draw(self, now):
        if now.step:
            yield from Stripes().draw(Moment(now.story, now.step.n / 100, now.width, now.height))


def decoded(path):
    with av.open(str(path)) as container:
        return list(container.decode(video=0))


def timings(path):
    """For each frame: its presentation time, the time in the picture, and the time in the overlay."""
    return np.array([(frame.time, read(frame, 52), read(frame, 8)) for frame in decoded(path)])


def filmed(folder, events=None, seconds=SECONDS, **options):
    own_run(folder, (events or eventful()) + recording(0, seconds, fps=10))
    film(folder / VIDEO, evenly(spelled, seconds, 10), 10, **options)
    return folder


def words(run, t, layers="analysis", against=None):
    """Every text that the layers give at this time."""
    story = Story(run if hasattr(run, "claims") else open_run(run), against=against)
    panels = [panel for layer in layout(layers) for panel in layer.draw(Moment(story, t))]
    return [
        shape.text for panel in panels for shape in panel.shapes if isinstance(shape, Text) and shape.text
    ]
