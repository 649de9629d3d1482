"""The planner, which is asked in the background so that play never waits for it."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from enderproof.agent.models.client import Answer, Client
from enderproof.agent.models.errors import InvalidReply, NoReply
from enderproof.agent.models.planner import Plan, plan
from enderproof.capture.journal.writer import Journal

INSTRUCTIONS = (
    "You plan for a Minecraft bot that must kill the ender dragon with beds and leave the End. "
    "The state names the route's stage and what is left of it. Set the next objective, the item counts "
    "to hold, and a waypoint if travelling would help."
)
EVERY_S = 15


class Planner:
    def __init__(self, journal: Journal, client: Client) -> None:
        self.current: Plan | None = None
        self._journal, self._client = journal, client
        self._thread = ThreadPoolExecutor(1, "planner")
        self._pending: Future[Answer[Plan]] | None = None
        self._stage: str | None = None
        self._asked = 0.0

    def update(self, stage: str, state: dict[str, Any], failing: bool) -> None:
        """Takes a plan that has arrived, and asks for the next when it is due.

        Only the first is waited for, so that a planner that cannot work stops the run at its start.
        """
        if self._stage is None:
            self._stage, self._asked = stage, time.monotonic()
            self._adopt(
                plan(self._client, INSTRUCTIONS, state, stage=stage, trigger="start", background=False)
            )
        if stage != self._stage:
            self.current = None
        if self._pending and self._pending.done():
            self._receive(self._pending, stage)
            self._pending = None
        due = {
            "stage": stage != self._stage,
            "failures": failing,
            "interval": time.monotonic() - self._asked > EVERY_S,
        }
        if not self._pending and (trigger := next((name for name in due if due[name]), None)):
            self._stage, self._asked = stage, time.monotonic()
            context = {"stage": stage, "trigger": trigger, "background": True}
            self._pending = self._thread.submit(plan, self._client, INSTRUCTIONS, state, **context)

    def close(self) -> None:
        """Set the client's stop first, or this waits for the reply."""
        self._thread.shutdown()

    def _receive(self, reply: Future[Answer[Plan]], stage: str) -> None:
        try:
            answer = reply.result()
        except (NoReply, InvalidReply) as error:
            self._journal.write("error", error=f"No new plan: {error}", fatal=False)
            return
        if stage == self._stage:
            self._adopt(answer)
        else:
            self._journal.write(
                "plan_discarded", reason="The stage changed", call=answer.call, stage=self._stage
            )

    def _adopt(self, answer: Answer[Plan]) -> None:
        self.current = answer.value
        self._journal.write("plan", call=answer.call, stage=self._stage, **vars(answer.value))
