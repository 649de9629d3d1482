"""Small runs in our own format, with whatever text a test wants in them."""

import json
from datetime import UTC, datetime, timedelta

import av
import numpy as np

START = datetime(2026, 3, 1, 12, tzinfo=UTC)
MARKUP = '</script><img src=x onerror="window.broken=1"><b>bold</b> $\\frac{a}{$ 挖掘钻石 <!--'
SEED = "-4172144997902289642"
PRIVATE = {
    "key": "sk-or-v1-9f8e7d6c5b4a39281706f5e4d3c2b1a0",
    "home": "/home/margit",
    "windows": "C:\\Users\\Margit Olsen\\bot",
    "ip": "203.0.113.7:25565",
    "host": "play.margit.example:25570",
    "mail": "margit@example.org",
}
TELLTALES = ("9f8e7d6c", "margit", "203.0.113")


def stamp(t):
    return (START + timedelta(seconds=t)).isoformat()


def write_run(folder, events, actor="agent", **config):
    folder.mkdir(parents=True, exist_ok=True)
    config = {"format": "enderproof/1", "run": folder.name, "synthetic": True} | config
    (folder / "run-config.json").write_text(json.dumps(config))
    opening = (
        0,
        "start",
        {"format": "enderproof/1", "steps": 0, "resumed": False, "seed": config.get("seed")},
    )
    lines = (
        json.dumps({"seq": seq, "time": stamp(t), "mono": t, "actor": actor, "type": type} | fields)
        for seq, (t, type, fields) in enumerate(sorted([opening, *events], key=lambda event: event[0]), 1)
    )
    (folder / "events.jsonl").write_text("\n".join(lines) + "\n")
    return folder


def step(n, t, action, ok=True, outcome="done", x=None, seconds=1.5, stage="mining", item="dirt"):
    place = {
        "position": {"x": 7000.5 + (n * 9 if x is None else x), "y": 64, "z": -3141.5},
        "dimension": "overworld",
    }
    offered = [{"key": action, "probability": 0.8}, {"key": "rest", "description": f"Rest before step {n}"}]
    seen = place | {"sky": f"weather {n}", "heard": outcome}
    inventory = {item: n if x is None else 1}
    return [
        (t, "decision", {"step": n, "action": action, "offered": offered, "seen": seen, "stage": stage}),
        (
            t + seconds,
            "result",
            {"step": n, "action": action, "ok": ok, "outcome": outcome, "inventory": inventory} | place,
        ),
    ]


def write_video(path, seconds, fps=5):
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", fps, width=64, height=48, pix_fmt="yuv420p")
        for i in range(seconds * fps):
            picture = np.full((48, 64, 3), i % 256, np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())


def filmed_run(folder):
    """Filmed from 0 to 20 s and from 30 to 80 s. It loops from 43 s, and enters the Nether off camera."""
    events = [(25, "milestone", {"name": "enter_nether"}), (10, "milestone", {"name": "obtain_obsidian"})]
    for n in range(1, 39):
        stuck = (
            {"action": "dig", "ok": False, "outcome": "No path", "x": 500}
            if 21 <= n <= 34
            else {"action": f"walk {n}"}
        )
        events += step(n, 2 * n - 1, **stuck)
    folder.mkdir(parents=True)
    for name, start, end in (("full-playthrough.mp4", 0, 20), ("part #2.mp4", 30, 80)):
        write_video(folder / name, end - start)
        capture = {"capture": name, "file": name, "fps": 5}
        events.append((start, "recording_started", capture | {"at": stamp(start), "width": 64, "height": 48}))
        events.append((end, "recording_finished", capture | {"at": stamp(end), "frames": 5 * (end - start)}))
    return write_run(folder, events)


def saying(folder, text, actor="agent", **config):
    """A run with `text` in every field that a report may show."""
    events = [
        (1, "chat", {"speaker": actor, "text": text, "channel": "chat"}),
        (1, "plan", {"objective": text, "stage": text}),
        (
            2,
            "model_reply",
            {
                "call": "1",
                "role": "planner",
                "model": text,
                "ok": True,
                "latency_s": 1,
                "input_tokens": 9,
                "trigger": text,
            },
        ),
        (30, "milestone", {"name": text}),
        (50, "death", {"cause": text, "message": text, "position": {"x": 7000.5, "y": 64, "z": -3141.5}}),
        (51, "error", {"error": text}),
    ]
    for n in range(1, 21):
        events += step(
            n,
            2 * n,
            text if n > 4 else "walk",
            n <= 4,
            text,
            None if n <= 4 else 500,
            stage=text if n > 2 else "first",
            item=text,
        )
    return write_run(folder, events, actor, **config)
