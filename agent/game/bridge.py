"""The Node process behind the `javascript` package, and the one thread that talks to it."""

import itertools
import json
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from enderproof.agent.node import runtime
from enderproof.analysis.errors import UserError

FACADE = Path(__file__).parent / "facade" / "index.js"
POLL_S = 0.025
SILENCE_S = 120

Listener = Callable[[str, str, float, dict[str, Any]], None]
"""Takes an event's type, actor, time and keys."""


class BridgeDied(UserError):
    """Node ended or stopped answering."""


class FacadeError(Exception):
    """The facade refused a request."""


class Bridge:
    """Requests may come from any thread. `listener` hears every event before the reply that follows it.

    A call through `javascript` cannot be interrupted and blocks for good if Node dies, so only a
    daemon thread makes one, and those who wait for it watch the process.
    """

    def __init__(self, listener: Listener) -> None:
        runtime.prepare_bridge()
        colour = os.environ.get("FORCE_COLOR")
        import javascript

        # The import sets this variable, which makes later consoles take any pipe for a terminal.
        os.environ.pop("FORCE_COLOR", None)
        os.environ.update({"FORCE_COLOR": colour} if colour else {})
        javascript.init()
        self._javascript, self._process = javascript, javascript.connection.proc
        self._listener = listener
        self._ids = itertools.count()
        self._requests: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._waiting: dict[int, Future[Any]] = {}
        self._wake, self._closing = threading.Event(), threading.Event()
        self._delivering = threading.Lock()
        self._heard = time.monotonic()
        self._failure: Exception | None = None
        threading.Thread(target=self._pump, name="bridge", daemon=True).start()

    def send(self, method: str, actor: str | None = None, **args: Any) -> Future[Any]:
        number = next(self._ids)
        reply = self._waiting[number] = Future()
        self._requests.put({"id": number, "method": method, "actor": actor, "args": args})
        self._wake.set()
        return reply

    def wait(self, reply: Future[Any], check: Callable[[], None] = lambda: None) -> Any:
        """`check` is called while waiting, and may raise."""
        while True:
            try:
                return reply.result(0.1)
            except TimeoutError:
                self._require_alive()
                check()

    def close(self) -> None:
        try:
            self.wait(self.send("leave"))
        except UserError:
            pass
        finally:
            with self._delivering:
                self._closing.set()
            self._javascript.terminate()
            self._process.kill()
            self._process.wait()
            self._javascript.connection.com_thread.join()

    def _require_alive(self) -> None:
        if self._failure:
            raise self._failure
        if self._process.poll() is not None or time.monotonic() - self._heard > SILENCE_S:
            raise BridgeDied(
                "The Node process behind the bot died or hung. Check free memory, and play again."
            )

    def _pump(self) -> None:
        try:
            exchange = self._javascript.require(str(FACADE)).exchange
            while not self._closing.is_set():
                self._wake.clear()
                requests = [self._requests.get() for _ in range(self._requests.qsize())]
                messages = json.loads(exchange(json.dumps(requests)))
                self._heard = time.monotonic()
                with self._delivering:
                    for message in () if self._closing.is_set() else messages:
                        self._deliver(message)
                self._wake.wait(POLL_S)
        except Exception as error:
            self._failure = error

    def _deliver(self, message: dict[str, Any]) -> None:
        if "event" in message:
            self._listener(message["event"], message["actor"], message["when"], message["keys"])
        elif "error" in message:
            self._waiting.pop(message["id"]).set_exception(FacadeError(message["error"]))
        else:
            self._waiting.pop(message["id"]).set_result(message.get("value"))
