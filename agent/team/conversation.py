"""One agent's conversation with its model, compacted into a memory when it grows long."""

import re
from collections.abc import Callable
from pathlib import Path
from string import Template
from typing import Any

from enderproof.agent.models.chat import Message, complete
from enderproof.agent.models.client import Answer, Client
from enderproof.agent.models.errors import InvalidReply
from enderproof.agent.team.calls import reference
from enderproof.agent.team.goal import Goal
from enderproof.agent.team.notes import Shelf
from enderproof.capture.journal.encoding import encode

CONTEXT_LIMIT = 60_000
"""Characters of programs and reports, past which they are compacted."""
MEMORY_LIMIT = 6000
PROGRAM_S = 120
COMPACT = (
    "This conversation is about to be cleared. Write your memory in plain text, with no program: your job, "
    "places, what is done, what you learnt, and what comes next. It replaces your earlier memory."
)


def instructions(agent: str, agents: list[str], goal: Goal) -> str:
    template = Template(Path(__file__).with_name("instructions.txt").read_text("utf-8"))
    return template.substitute(
        agent=agent, agents=", ".join(agents), goal=goal.words, seconds=PROGRAM_S, calls=reference()
    )


class Conversation:
    def __init__(self, client: Client, agent: str, instructions: str, shelf: Shelf) -> None:
        self._client, self._agent, self._instructions, self._shelf = client, agent, instructions, shelf
        self._begin()

    def next_program(self, report: dict[str, Any]) -> Answer[str]:
        """Tells the model what came of its last program, and returns the source of the next."""
        if sum(len(message["content"]) for message in self._messages[1:]) > CONTEXT_LIMIT:
            self._shelf.remember(self._ask(COMPACT, str.strip, "memory").value[:MEMORY_LIMIT])
            self._begin()
        return self._ask(encode(report), _program, "programmer")

    def _begin(self) -> None:
        memory = f"\nYour memory:\n{self._shelf.memory}" if self._shelf.memory else ""
        self._messages: list[Message] = [{"role": "system", "content": self._instructions + memory}]
        self._logged = 0

    def _ask(self, question: str, read: Callable[[str], str], role: str) -> Answer[str]:
        asked = [*self._messages, {"role": "user", "content": question}]
        said: list[str] = []

        def note(text: str) -> str:
            said.append(text)
            return read(text)

        context: dict[str, Any] = {"role": role, "actor": self._agent}
        answer = complete(self._client, asked, note, max_tokens=6000, logged_from=self._logged, **context)
        self._messages = [*asked, {"role": "assistant", "content": said[-1]}]
        self._logged = len(self._messages)
        return answer


def _program(text: str) -> str:
    blocks = re.findall(r"^ *```(\w*)[ \t\r]*\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)
    code = [
        source
        for language, source in blocks
        if language.lower() in ("", "js", "javascript") and source.strip()
    ]
    if not code:
        raise InvalidReply("The reply holds no ```js block")
    return str(code[-1].strip())
