"""Small journals written by hand."""

import json
from datetime import UTC, datetime, timedelta

from enderproof.analysis.store.run import open_run

BEGAN = datetime(2026, 10, 5, 8, tzinfo=UTC)


def stamp(seconds):
    return (BEGAN + timedelta(seconds=seconds)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def at(x, z=0, y=64):
    return {"x": x, "y": y, "z": z}


def ladder_run(folder, *events):
    """Events are a second apart. A number waits that long, a text is a raw line, and a list is spliced in."""
    records, now, steps = [], 0, 0
    opening = {"type": "start", "format": "enderproof/1", "steps": 0, "resumed": False}
    for event in (opening, *(one for part in events for one in (part if isinstance(part, list) else [part]))):
        if isinstance(event, int | float):
            now += event
        elif isinstance(event, str):
            records.append(event)
        else:
            now, steps = now + 1, steps + (event["type"] == "decision")
            number = {"step": steps} if event["type"] in ("decision", "result") else {}
            head = {"seq": len(records) + 1, "time": stamp(now), "mono": now, "actor": "agent"}
            records.append(head | number | event)
    write(folder / "events.jsonl", records)
    return open_run(folder)


class Team:
    """A folder for each agent, as public replications keep them."""

    def __init__(self, folder, agents=("ann", "bob")):
        self.folder, self.agents, self.files = folder, agents, {}
        for agent in agents:
            self.note(0, agent, "spawned at (0.0, 64.0, 0.0)")

    def _add(self, t, agent, file, record):
        self.files.setdefault(f"{agent}/{file}.jsonl", []).append((t, record))

    def note(self, t, agent, text):
        self._add(t, agent, "events", {"text": text})

    def log(self, t, agent, type, **keys):
        self._add(t, agent, "events", {"type": type, **keys})

    def heard(self, t, text, source="server"):
        for delay, agent in enumerate(self.agents):
            self._add(t + delay / 100, agent, "chat", {"i": 1, "from": source, "text": text})

    def say(self, t, agent, text):
        self.heard(t, f"<{agent}> {text}", "chat")

    def die(self, t, agent, how="was slain by Zombie", x=0):
        self.note(t, agent, f"died at ({x}, 64.0, 0.0)")
        self.note(t + 0.01, agent, "respawned")
        self.heard(t, f"{agent} {how}")

    def restart(self, t, seconds=30):
        for agent in self.agents:
            self.note(t, agent, "disconnected (socketClosed); reconnecting in 5s")
            self.note(t + seconds, agent, "spawned at (0.0, 64.0, 0.0)")

    def use(self, t, agent, tokens):
        usage = {"input_tokens": tokens, "output_tokens": tokens // 10}
        self._add(t, agent, "usage", {"conversation_id": agent, "usage": usage})

    def ran(
        self, end, agent, inventory=None, x=0, seconds=10, code="await work()", dimension="overworld", **keys
    ):
        status = {"name": agent, "position": f"({x}, 64.0, 0.0)", "dimension": dimension, "health": 20}
        number = len(self.files.get(f"{agent}/programs.jsonl", ())) + 1
        record = {"id": number, "timeout": 60, "seconds": seconds, "code": code, "late": []}
        self._add(end, agent, "programs", record | {"status": status | {"inventory": inventory or {}}} | keys)

    def open(self):
        for name, lines in self.files.items():
            write(
                self.folder / name,
                ({"t": stamp(t)} | one for t, one in sorted(lines, key=lambda line: line[0])),
            )
        return open_run(self.folder)
