"""What outlives a program, and a restart: shared notes, and each agent's helpers, state and memory."""

import json
import threading

from enderproof.agent.team.sandbox.process import CallFailed, Kept
from enderproof.capture.journal.encoding import encode
from enderproof.capture.journal.writer import Journal

NOTE_LIMIT = 100


class Notes:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._turn = journal, threading.Lock()
        earlier = {event["name"]: event["text"] for event in journal.history("chat") if "name" in event}
        self._texts = {name: text.removeprefix(f"{name}:").strip() for name, text in earlier.items()}

    def read(self) -> dict[str, str]:
        with self._turn:
            return {name: text for name, text in self._texts.items() if text}

    def write(self, agent: str, name: str, text: str = "") -> None:
        if text and len(self.read().keys() - {name}) >= NOTE_LIMIT:
            raise CallFailed(f"there are {NOTE_LIMIT} notes already; erase one")
        with self._turn:
            self._journal.write(
                "chat", actor=agent, speaker=agent, channel="note", name=name, text=f"{name}: {text}"
            )
            self._texts[name] = text.strip()


class Shelf:
    """One agent's. Each change is a `kept` event; one with neither code nor text is a removal."""

    def __init__(self, journal: Journal, agent: str) -> None:
        self._journal, self._agent = journal, agent
        own = (event for event in journal.history("kept") if event["actor"] == agent)
        self._texts = {(event["kind"], event["name"]): event.get("code", event.get("text")) for event in own}

    @property
    def kept(self) -> Kept:
        return Kept(self._of("helper"), {name: json.loads(text) for name, text in self._of("state").items()})

    @property
    def memory(self) -> str | None:
        return self._of("memory").get("memory")

    def keep(self, kept: Kept) -> None:
        self._replace("helper", kept.helpers)
        self._replace("state", {name: encode(value) for name, value in kept.state.items()})

    def remember(self, memory: str) -> None:
        self._replace("memory", {"memory": memory})

    def _of(self, kind: str) -> dict[str, str]:
        return {name: text for (its, name), text in self._texts.items() if its == kind and text is not None}

    def _replace(self, kind: str, texts: dict[str, str]) -> None:
        before = self._of(kind)
        for name in before | texts:
            if (text := texts.get(name)) != before.get(name):
                code, plain = (text, None) if kind == "helper" else (None, text)
                self._journal.write("kept", actor=self._agent, name=name, kind=kind, code=code, text=plain)
                self._texts[kind, name] = text
