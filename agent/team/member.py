"""One agent: it asks its model for a program, runs it on its bot, and reports back."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from enderproof.agent.game.bot import SIGHT, Bot
from enderproof.agent.game.bridge import FacadeError
from enderproof.agent.game.world import Action
from enderproof.agent.loop.session import Session
from enderproof.agent.models.errors import InvalidReply, NoReply
from enderproof.agent.team import conversation
from enderproof.agent.team.calls import ACTIONS, CALLS, QUESTIONS
from enderproof.agent.team.notes import Notes, Shelf
from enderproof.agent.team.observer import Observer
from enderproof.agent.team.sandbox.process import CallFailed, Ran, run_program
from enderproof.analysis.text import plain

FAILED_CALLS = 3
"""Calls to the model in a row, each with its retries, that may fail before the run ends."""
WRITES_PER_PROGRAM = 20
# A vanilla server kicks a player who keeps up more than one line a second.
CHAT_GAP_S = 1.1


class Member:
    def __init__(
        self, session: Session, bot: Bot, agents: list[str], observer: Observer, notes: Notes, shelf: Shelf
    ) -> None:
        self.name = bot.actor
        self.resting = False
        self._session, self._bot, self._agents = session, bot, agents
        self._observer, self._notes, self._shelf = observer, notes, shelf
        self._programs = sum(event["actor"] == self.name for event in session.journal.history("program"))
        self._made: Counter[str] = Counter()
        self._spoke = 0.0

    @property
    def idle(self) -> bool:
        return self.resting and not self._observer.called[self.name].is_set()

    def play(self, talk: conversation.Conversation) -> None:
        """Until the run stops, or the goal is reached."""
        last: dict[str, Any] = {}
        failures = 0
        while not (self._session.stop.is_set() or self._observer.reached.is_set()):
            if self.idle:
                self._session.stop.wait(0.1)
                continue
            self.resting = False
            self._observer.called[self.name].clear()
            last["news"] = last.get("news", []) + self._observer.news(self.name)
            try:
                answer = talk.next_program(last | self._report())
            except (InvalidReply, NoReply) as error:
                if (failures := failures + 1) >= FAILED_CALLS:
                    raise
                last["problem"] = str(error)
                continue
            last, failures = self.run(answer.value, call=answer.call, model=answer.model), 0

    def run(self, code: str, **keys: Any) -> dict[str, Any]:
        """Runs and journals one program. When this returns, nothing of it controls the bot."""
        self._programs += 1
        self._made.clear()
        limit, began = conversation.PROGRAM_S, time.monotonic()
        ran, after = Ran(error="The run stopped"), {}
        try:
            given = {"me": self.name, "agents": self._agents}
            ran = run_program(code, self._shelf.kept, limit, CALLS, self._serve, self._session.stop, given)
            after = self._bot.observe().state()
        finally:
            outcome: dict[str, Any] = {
                "timed_out": ran.timed_out,
                "output": ran.output,
                "result": ran.result,
                "error": ran.error,
            }
            keys |= {"id": self._programs, "code": code, "seconds": round(time.monotonic() - began, 3)}
            self._session.journal.write(
                "program", actor=self.name, timeout_s=limit, **keys, **outcome, **after
            )
        if ran.kept:
            self._shelf.keep(ran.kept)
        self.resting = bool(self._made["team.done"])
        said = "timed out" if ran.timed_out else ran.error or ran.result or "done"
        self._session.say(f"{self.name}, program {self._programs}: {plain(said, 200)}")
        return {key: value for key, value in outcome.items() if value}

    def _report(self) -> dict[str, Any]:
        seen, kept = self._bot.observe(), self._shelf.kept
        own = {"food": seen.food, "helpers": list(kept.helpers), "state": kept.state}
        return {"me": self.name, **seen.state(), **own, "notes": self._notes.read()}

    def _serve(self, name: str, args: list[Any], seconds: float) -> Any:
        if name not in CALLS:
            raise CallFailed("there is no such call")
        bound = CALLS[name].bind(args)
        self._made[name] += 1
        method = name.partition(".")[2]
        if name in ACTIONS:
            return self._act(method, bound, seconds)
        if name in QUESTIONS:
            try:
                return self._bot.ask(method, **{"count": 1, "radius": SIGHT} | bound)
            except FacadeError as error:
                raise CallFailed(str(error)) from error
        if method in ("chat", "note") and self._made[name] > WRITES_PER_PROGRAM:
            raise CallFailed(f"at most {WRITES_PER_PROGRAM} in one program")
        shared: dict[str, Callable[[], Any]] = {
            "chat": lambda: self._chat(bound, seconds),
            "heard": self._observer.heard,
            "note": lambda: self._notes.write(self.name, **bound),
            "notes": self._notes.read,
            "done": lambda: None,
        }
        return shared[method]()

    def _act(self, action: str, args: dict[str, Any], seconds: float) -> str:
        """The facade ends the action when the program's time is up, and answers once it has let go."""
        outcome = self._bot.act(Action(action, action, action, args, round(seconds, 3)))
        if not outcome.ok:
            raise CallFailed(outcome.text)
        return outcome.text

    def _chat(self, line: dict[str, Any], seconds: float) -> str:
        pause = max(0.0, self._spoke + CHAT_GAP_S - time.monotonic())
        if self._session.stop.wait(min(pause, seconds)) or pause >= seconds:
            raise CallFailed("the program's time is up")
        self._spoke = time.monotonic()
        return self._act("say", line, seconds - pause)
