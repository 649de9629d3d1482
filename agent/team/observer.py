"""The observer: it hears what every bot hears, and logs. It has no body and no way to act."""

import threading
from collections import defaultdict, deque
from typing import Any

from enderproof.agent.team.goal import Goal
from enderproof.capture.journal.writer import Journal

OBSERVER = "observer"
NEWS_LIMIT = 50


class Observer:
    """The first of `agents` is the one whose ears are used for chat, and the one that is recorded."""

    def __init__(self, journal: Journal, goal: Goal, agents: list[str]) -> None:
        self.reached = threading.Event()
        self.called = {agent: threading.Event() for agent in agents}
        """Set when another speaker says the agent's name."""
        self._journal, self._goal, self._agents = journal, goal, agents
        self._chat: deque[dict[str, str]] = deque(maxlen=NEWS_LIMIT)
        self._news: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=NEWS_LIMIT))
        self._turn = threading.Lock()

    def screen(self, agent: str, type: str, keys: dict[str, Any]) -> bool:
        """Takes one event of one bot, and says whether the journal should get it as that bot's."""
        first = agent == self._agents[0]
        if type == "chat":
            if first:
                self._journal.write("chat", actor=OBSERVER, **keys)
                self._spread(keys["speaker"], keys["text"])
            return False
        if type == "container" and not self.reached.is_set() and self._goal.met_by(keys["items"]):
            self._journal.write("container", actor=agent, **keys)
            self._journal.write("milestone", actor=agent, name="goal", position=keys["position"])
            self.reached.set()
            return False
        if type == "death":
            with self._turn:
                self._news[agent].append(f"You died at {keys['position']}, and dropped {keys['inventory']}")
        # A team plays for hours: one sample a second is kept, and camera turns only where there is a video.
        if type == "sample":
            return "health" in keys
        return type != "turn" or (first and "recorder" in self._journal.config)

    def heard(self) -> list[dict[str, str]]:
        with self._turn:
            return list(self._chat)

    def news(self, agent: str) -> list[str]:
        """What happened since this agent last asked."""
        with self._turn:
            return list(self._news.pop(agent, ()))

    def _spread(self, speaker: str, text: str) -> None:
        with self._turn:
            self._chat.append({"speaker": speaker, "text": text})
            for agent in set(self._agents) - {speaker}:
                self._news[agent].append(f"<{speaker}> {text}")
                if speaker != "server" and agent.lower() in text.lower():
                    self.called[agent].set()
