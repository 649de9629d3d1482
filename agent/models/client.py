"""Calling one model: the cap, the retries, and a journal line for every request and every reply."""

import json
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from enderproof.agent.models.budget import Budget, Usage
from enderproof.agent.models.endpoint import Endpoint
from enderproof.agent.models.errors import Cancelled, InvalidReply, ModelError, ModelStop, NoReply
from enderproof.agent.models.transport import Response, Transport
from enderproof.analysis.text import plain
from enderproof.capture.journal.writer import Journal

T = TypeVar("T")

LONGEST_WAIT_S = 300


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T
    call: str
    model: str
    """The model that answered, which is often a dated form of the one asked for."""
    latency_s: float
    usage: Usage


class Client:
    """`attempts` bounds the requests of one call. Setting `stop` ends any wait with `Cancelled`."""

    def __init__(
        self,
        journal: Journal,
        endpoint: Endpoint,
        budget: Budget | None = None,
        *,
        stop: threading.Event | None = None,
        timeout_s: float = 60,
        attempts: int = 3,
        backoff_s: float = 1,
    ) -> None:
        self.endpoint = endpoint
        self._journal, self._budget = journal, budget or Budget(journal)
        self._stop = stop or threading.Event()
        self._attempts, self._backoff_s = attempts, backoff_s
        self._source = endpoint.script or Transport(endpoint, timeout_s, self._stop)
        self._not_before = 0.0
        if endpoint.key:
            journal.secrets.add(endpoint.key)

    def call(
        self, body: dict[str, Any], read: Callable[[Any], T], *, logged: Any = None, **context: Any
    ) -> Answer[T]:
        """Posts `body` until `read` accepts the reply; it rejects one by raising `InvalidReply`.

        `context` goes into both journal lines: `role`, and any of `actor`, `trigger`, `stage`, `step`,
        `tier`, `attempt` and `background`. `logged` is journalled for a body that repeats earlier ones.
        """
        body = {"model": self.endpoint.model, **body}
        retry = 0
        while True:
            self._await_turn()
            try:
                return self._once(body, read, logged or body, context | {"retry": retry or None})
            except (NoReply, InvalidReply) as error:
                retry += 1
                if retry >= self._attempts:
                    raise
                if isinstance(error, NoReply):
                    self._hold(self._backoff_s * 2 ** (retry - 1))

    def close(self) -> None:
        if isinstance(self._source, Transport):
            self._source.close()

    def _hold(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _await_turn(self) -> None:
        wait_s = self._not_before - time.monotonic()
        if wait_s > LONGEST_WAIT_S:
            raise ModelStop(f"{self.endpoint.host} asks for a wait of {wait_s:.0f} s. Play again after that.")
        if self._stop.wait(max(0.0, wait_s)):
            raise Cancelled("The run stopped before the request was sent")
        self._budget.require_room(paid=self.endpoint.key is not None)

    def _once(
        self, body: dict[str, Any], read: Callable[[Any], T], logged: Any, context: dict[str, Any]
    ) -> Answer[T]:
        call, model = uuid.uuid4().hex[:12], self.endpoint.model
        self._journal.write("model_request", call=call, model=model, request=logged, **context)
        began, document, usage, problem = time.monotonic(), None, Usage(), "interrupted"
        try:
            response = self._send(body)
            document, usage = response.document, Usage.of(response.document)
            if isinstance(document, dict) and isinstance(document.get("model"), str):
                model = document["model"] or model
            failure = response.failure(self.endpoint)
            self._budget.charge(model, usage, paid=bool(self.endpoint.key and not failure))
            if failure:
                self._hold(response.retry_after_s or 0)
                raise failure
            answer = Answer(read(document), call, model, round(time.monotonic() - began, 3), usage)
            problem = ""
            return answer
        except ModelError as error:
            # Endpoints quote a rejected key back, and this message reaches the terminal.
            problem = plain(self._journal.secrets.redact(str(error)), 500)
            error.call, error.args = call, (problem,)
            raise
        finally:
            outcome = {"ok": not problem, "error": problem or None, "reply": document, **asdict(usage)}
            latency_s = round(time.monotonic() - began, 3)
            self._journal.write(
                "model_reply", call=call, model=model, latency_s=latency_s, **outcome, **context
            )

    def _send(self, body: dict[str, Any]) -> Response:
        if isinstance(self._source, Transport):
            return self._source.post(body)
        content = self._source(body)
        text = content if isinstance(content, str) else json.dumps(content)
        return Response(200, {"choices": [{"message": {"role": "assistant", "content": text}}]})
