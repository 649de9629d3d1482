"""One HTTP exchange with a deadline, and what its failure means."""

import json
import math
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from enderproof.agent.models.endpoint import Endpoint
from enderproof.agent.models.errors import Cancelled, ModelError, NoReply, OutOfCredit, Refused

REPLY_LIMIT = 4 * 2**20


@dataclass(frozen=True)
class Response:
    status: int
    document: Any
    """The body as JSON, or else how its text begins."""
    retry_after_s: float | None = None

    def failure(self, endpoint: Endpoint) -> ModelError | None:
        error = self._error()
        if self.status == 200 and not error:
            return None
        detail = error if isinstance(error, dict) else {"message": error or self.document}
        # Once a model has begun, OpenRouter reports its errors under status 200.
        code = detail.get("code")
        status = self.status if self.status != 200 else code if isinstance(code, int) else 502
        said = f"{endpoint.host} answered {status}: {detail.get('message') or 'no reason given'}".rstrip(".")
        # A 402 with Retry-After is OpenRouter's limit on calls in flight, not an empty account.
        if (status == 402 and self.retry_after_s is None) or code == "insufficient_quota":
            return OutOfCredit(f"{said}. Add credit, or raise the key's limit.")
        if status in (402, 408, 409, 425, 429) or status >= 500:
            return NoReply(said)
        if status in (401, 403):
            remedy = (
                "Check the key" if endpoint.key else "End the URL with #VARIABLE to send that variable's key"
            )
            return Refused(f"{said}. {remedy}.")
        return Refused(f"{said}. Check the model's name and URL.")

    def _error(self) -> Any:
        match self.document:
            case {"error": error} if error:
                return error
            case {"choices": [{"error": error}, *_]} if error:
                return error
            case {"choices": [{"finish_reason": "error"}, *_]}:
                return "the model failed while replying"
        return None


class Transport:
    def __init__(self, endpoint: Endpoint, timeout_s: float, stop: threading.Event) -> None:
        self._endpoint, self._timeout_s, self._stop = endpoint, timeout_s, stop
        # Redirects are not followed, and no proxy sees a call to this machine, so a key goes to one place.
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {},
            timeout=timeout_s + 1,
            trust_env=not endpoint.local,
        )

    def post(self, body: dict[str, Any]) -> Response:
        """The deadline covers the whole reply: gateways keep a slow one alive by sending spaces."""
        deadline = time.monotonic() + self._timeout_s
        reply: Future[Response] = Future()
        threading.Thread(target=self._exchange, args=(body, reply), daemon=True).start()
        try:
            while not wait([reply], timeout=0.05).done:
                if self._stop.is_set():
                    raise Cancelled("The run stopped before the reply came")
                if time.monotonic() > deadline:
                    raise NoReply(f"{self._endpoint.host} gave no reply in {self._timeout_s:g} s")
            return reply.result()
        finally:
            reply.cancel()

    def close(self) -> None:
        self._http.close()

    def _exchange(self, body: dict[str, Any], reply: Future[Response]) -> None:
        outcome: Response | Exception
        try:
            outcome = self._receive(body, reply)
        except httpx.HTTPError as error:
            outcome = NoReply(f"Cannot reach {self._endpoint.url}: {str(error) or type(error).__name__}")
        except Exception as error:
            outcome = error
        if reply.set_running_or_notify_cancel():
            if isinstance(outcome, Exception):
                reply.set_exception(outcome)
            else:
                reply.set_result(outcome)

    def _receive(self, body: dict[str, Any], reply: Future[Response]) -> Response:
        content, headers = bytearray(), {"Content-Type": "application/json"}
        with self._http.stream(
            "POST", self._endpoint.url, content=json.dumps(body), headers=headers
        ) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > REPLY_LIMIT or reply.cancelled():
                    raise NoReply(f"The reply is over the limit of {REPLY_LIMIT >> 20} MiB")
        try:
            document = json.loads(content)
        except (ValueError, RecursionError):
            document = content[:2000].decode(errors="replace").strip()
        return Response(response.status_code, document, _seconds(response.headers.get("Retry-After")))


def _seconds(retry_after: str | None) -> float | None:
    """The header holds either seconds or a date."""
    if retry_after is None:
        return None
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except ValueError:
            return None
    return None if math.isnan(seconds) else max(0.0, seconds)
