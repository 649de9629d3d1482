"""A small rendered run: a player walks and turns in textured rooms, one for each dimension.

The picture has true perspective, parallax, a HUD, inventory screens and a dark stretch.
"""

import json
import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from functools import cached_property

import av
import cv2
import numpy as np

from enderproof.analysis.store.run import open_run
from enderproof.verify.case import Case, Options
from enderproof.verify.policies.policy import Policy

ZERO = datetime(2026, 9, 20, 10, tzinfo=UTC)
FPS, TICK = 20, 0.02
SIZE = (192, 108)
SECONDS = 60
STAGES = [(0, "prepare", "overworld"), (18, "nether", "the_nether"), (38, "combat", "the_end")]
TINTS = {"overworld": (0.5, 1.0, 0.45), "the_nether": (0.4, 0.1, 0.08), "the_end": (0.95, 0.95, 0.7)}
SCREENS = [(8.0, 10.0)]
ROOM = np.array([[-14, -1.6, -14], [14, 7, 14]], np.float32)


def wall(t):
    return (ZERO + timedelta(seconds=t)).isoformat().replace("+00:00", "Z")


def stage_at(t):
    return next(stage for stage in reversed(STAGES) if stage[0] <= max(t, 0))


@dataclass
class Play:
    """The route seeds the turns; `pace` seeds how long the player waits between them."""

    route: int
    pace: int = 0
    rendered: dict = field(default_factory=dict)

    @cached_property
    def track(self):
        """Yaw, pitch, x and z at every tick."""
        route, pace = np.random.default_rng(self.route), np.random.default_rng([self.route, self.pace])
        rows = [np.zeros(4)]
        while len(rows) < SECONDS / TICK + 1:
            turn = route.choice([-1, 1]) * route.uniform(0.3, 2.2), route.uniform(-1.1, 0.3) - rows[-1][1]
            ticks = round((0.3 + math.hypot(*turn) / 3) / TICK)
            eased = np.diff((1 - np.cos(np.linspace(0, math.pi, ticks + 1))) / 2)
            speed = route.choice([0, 4.3]) * TICK
            for share in [*np.zeros(round(pace.uniform(0.3, 1.6) / TICK)), *eased]:
                yaw, pitch, x, z = rows[-1] + [turn[0] * share, turn[1] * share, 0, 0]
                place = np.clip([x - math.sin(yaw) * speed, z - math.cos(yaw) * speed], -11, 11)
                rows.append(np.array([yaw, pitch, *place]))
        return np.array(rows[: round(SECONDS / TICK) + 1])

    def frame(self, t):
        """The picture at this run time, to the nearest frame."""
        number = round(min(max(t, 0), SECONDS) * FPS)
        if number not in self.rendered:
            self.rendered[number] = render(*self.track[int(number / FPS / TICK + 1e-6)], number / FPS)
        return self.rendered[number]

    def events(self, turns=True):
        found = [(0.1, "start", {"format": "enderproof/1", "steps": 0})]
        for tick, (yaw, pitch, x, z) in enumerate(self.track):
            t = tick * TICK
            degrees = math.degrees(math.hypot(*(self.track[tick, :2] - self.track[max(0, tick - 1), :2])))
            if degrees and turns:
                view = {"yaw": yaw % math.tau, "pitch": pitch} if turns != "sizes" else {}
                found.append((t, "turn", {"degrees": degrees, "dt_ms": 20, **view}))
            if tick and tick % 10 == 0:
                _, stage, dimension = stage_at(t)
                place = {"position": {"x": x, "y": 64, "z": z}, "dimension": dimension, "stage": stage}
                found.append((t, "sample", place))
        for opened, closed in SCREENS:
            found.append((opened, "screen", {"kind": "chest", "state": "open"}))
            found.append((closed, "screen", {"kind": "chest", "state": "close"}))
        return found + steps(range(1, SECONDS - 4, 4))


def steps(times):
    found = []
    for step, t in enumerate(times, 1):
        found.append((t, "decision", {"step": step, "action": "walk", "offered": [{"key": "walk"}]}))
        found.append((t + 0.9, "result", {"step": step, "action": "walk", "ok": True, "outcome": "done"}))
    return found


def _texture():
    noise = np.random.default_rng(0)
    blocks = np.kron(noise.uniform(70, 210, (64, 64)), np.ones((4, 4)))
    return np.clip(blocks + noise.normal(0, 14, blocks.shape), 0, 255).astype(np.float32)


TEXTURE = _texture()
_X, _Y = np.meshgrid(np.arange(SIZE[0]) - SIZE[0] / 2, SIZE[1] / 2 - np.arange(SIZE[1]))
RAYS = np.stack([_X, _Y, np.full(_X.shape, -SIZE[1] / 2 / math.tan(math.radians(35)))]).reshape(3, -1)


def render(yaw, pitch, x, z, t):
    turned = cv2.Rodrigues(np.array([0, yaw, 0.0]))[0] @ cv2.Rodrigues(np.array([pitch, 0, 0.0]))[0]
    rays = (turned @ RAYS + 1e-6).astype(np.float32)
    eye = np.array([[x], [0], [z]], np.float32)
    reach = (np.where(rays > 0, ROOM[1, :, None], ROOM[0, :, None]) - eye) / rays
    hit = eye + rays * reach.min(axis=0)
    level = reach[1] <= np.minimum(reach[0], reach[2])
    u, v = np.where(level, hit[0], hit[0] + hit[2]), np.where(level, hit[2], hit[1] + 20)
    maps = (side.reshape(SIZE[::-1]) * 4 for side in (u, v))
    grey = cv2.remap(TEXTURE, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    picture = cv2.merge([cv2.convertScaleAbs(grey, alpha=tint) for tint in TINTS[stage_at(t)[2]]])
    if any(opened <= t < closed for opened, closed in SCREENS):
        picture //= 4
        picture[15:95, 50:142] = 198
        picture[25:90:8, 54:138] = picture[25:90, 54:140:8] = 60
    picture[96:106, 56:136] = 40
    picture[98:104, 58:136:8] = picture[54, 93:100] = picture[51:58, 96] = 255
    picture[75:, 150:175] = (150, 110, 80)
    return picture


def film(path, pictures, rate=FPS, codec="libx264", container=None, sound=False, **options):
    """Writes `(seconds, picture)` pairs with those presentation times."""
    tick = Fraction(1, 60000)
    with av.open(str(path), "w", options=container or {}) as output:
        quality = {"preset": "ultrafast", "crf": "28", "g": "50", "bf": "2"} if codec == "libx264" else {}
        stream = output.add_stream(codec, rate=rate, options=quality | options, time_base=tick)
        audio = output.add_stream("aac", rate=8000, layout="mono") if sound else None
        for number, (seconds, picture) in enumerate(pictures):
            if not number:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts, frame.time_base = round(seconds / tick), tick
            for packet in stream.encode(frame):
                packet.duration = round(1 / (rate * packet.time_base))
                output.mux(packet)
        for packet in stream.encode():
            packet.duration = round(1 / (rate * packet.time_base))
            output.mux(packet)
        if audio:
            silence = av.AudioFrame.from_ndarray(
                np.zeros((1, int((seconds + 3) * 8000)), "f4"), "fltp", "mono"
            )
            silence.sample_rate, silence.pts = 8000, 0
            output.mux([*audio.encode(silence), *audio.encode()])
    return path


def evenly(picture_at, seconds=SECONDS, rate=FPS):
    return ((float(n / rate), picture_at(float(n / rate))) for n in range(round(seconds * rate)))


def numbered(number):
    """A picture that spells a number in sixteen stripes."""
    bits = (int(number) >> np.arange(16) & 1) * 255
    return np.ascontiguousarray(np.broadcast_to(np.repeat(bits, 4)[None, :, None], (16, 64, 3)), np.uint8)


def number_in(frame):
    return int((frame.to_ndarray(format="gray")[8, 2::4] > 127) @ (1 << np.arange(16)))


def clocked(path, seconds, t_at=lambda s: s, rate=10, **options):
    """A video whose every frame spells the run time that it shows, in hundredths of a second."""
    return film(path, evenly(lambda s: numbered(round(t_at(s) * 100)), seconds, rate), rate, **options)


def recording(start, end, file="full-playthrough.mp4", capture="a", fps=FPS, frames=None):
    """The recorder's events in our own format. With no end, it crashed."""
    both = {"capture": capture, "file": file, "fps": fps}
    found = [(start, "recording_started", {**both, "at": wall(start)})]
    if end is not None:
        frames = round((end - start) * fps) if frames is None else frames
        found.append((end, "recording_finished", {**both, "frames": frames, "at": wall(end)}))
    return found


def own_run(folder, events):
    folder.mkdir(exist_ok=True)
    (folder / "run-config.json").write_text(json.dumps({"format": "enderproof/1", "synthetic": True}))
    records = (
        {"seq": seq, "time": wall(t), "mono": t, "actor": "agent", "type": kind, **keys}
        for seq, (t, kind, keys) in enumerate(sorted(events, key=lambda event: event[0]), 1)
    )
    (folder / "events.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return folder


def astra_run(folder, events, decisions=(2, 10, 20), **config):
    """A bare Astra/JEV journal around these events."""
    folder.mkdir(exist_ok=True)
    (folder / "run-config.json").write_text(json.dumps({"run": folder.name, "synthetic": True, **config}))
    events = [*events, (min(decisions) - 0.5, "start", {"seed": "1", "state": {"steps": 0, "inventory": {}}})]
    for step, t in enumerate(decisions):
        asked = {"request": {}, "response": {"model": "typesafe/jev-1"}, "latencyMs": 100}
        events.append((t, "decision", {"step": step, "selected": "walk", **asked}))
        events.append((t + 2, "result", {"step": step + 1, "action": "Walk", "result": "done"}))
    records = (
        {"time": wall(t), "type": kind, **keys} for t, kind, keys in sorted(events, key=lambda e: e[0])
    )
    (folder / "events.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return folder


def native(start, end, frames, file="/home/user/runs/x/full-playthrough.mp4", exit_code=0):
    both = {"captureId": "native", "file": file, "fps": 10}
    finished = (end, "recording_finished", {**both, "frames": frames, "exitCode": exit_code})
    return [(start, "recording_started", {**both, "width": 64, "height": 16}), finished]


def legacy_run(folder):
    """Two browser captures, of which the first never finished, joined around a three-second pause card."""
    events = [
        (0, "recording_started", {"captureId": 11}),
        (40, "recording_started", {"captureId": 12}),
        (60, "recording_finished", {"captureId": 12}),
    ]
    astra_run(folder, events, decisions=(2, 10, 45, 52))
    clocked(folder / "full-playthrough.mp4", 38, lambda s: s if s < 15 else 0 if s < 18 else s + 22)
    clocked(folder / "segment-01.mp4", 15)
    clocked(folder / "segment-02.mp4", 20, lambda s: s + 40)
    play = {"type": "gameplay"}
    segments = [
        {
            **play,
            "captureId": 11,
            "file": "segment-01.mp4",
            "start": wall(0),
            "end": wall(40),
            "duration": 15,
        },
        {"type": "pause", "file": "pause-card.mp4", "duration": 3},
        {
            **play,
            "captureId": 12,
            "file": "segment-02.mp4",
            "start": wall(40),
            "end": wall(60),
            "duration": 20,
        },
    ]
    (folder / "video-manifest.json").write_text(json.dumps({"segments": segments}))
    return folder


def case(run, required=True, **options):
    policy = Policy(require=frozenset({"video"} if required else ()))
    return Case(run if hasattr(run, "rows") else open_run(run), policy, Options(**options))
