"""The OpenAI-compatible chat protocol."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from enderproof.agent.models.client import Answer, Client
from enderproof.agent.models.errors import InvalidReply, Refused
from enderproof.capture.journal.encoding import encode

T = TypeVar("T")
Message = dict[str, str]


def briefing(instructions: str, state: Any) -> list[Message]:
    return [{"role": "system", "content": instructions}, {"role": "user", "content": encode(state)}]


def complete(
    client: Client,
    messages: list[Message],
    read: Callable[[str], T],
    *,
    max_tokens: int,
    response_format: dict[str, Any] | None = None,
    logged_from: int = 0,
    **context: Any,
) -> Answer[T]:
    """`read` turns the reply's text into a value. The journal gets the messages from `logged_from` on."""
    if client.endpoint.decides:
        raise Refused(f"{client.endpoint.model} only chooses among options. Name a chat model for this role.")
    # OpenAI's own reasoning models reject the older name, which every other server knows.
    limit = "max_completion_tokens" if client.endpoint.host == "api.openai.com" else "max_tokens"
    body: dict[str, Any] = {"messages": messages, limit: max_tokens}
    if response_format:
        body["response_format"] = response_format
    if client.endpoint.host == "openrouter.ai":
        body["reasoning"] = {"effort": "low"}
    tail = (
        body | {"messages": messages[logged_from:], "earlier_messages": logged_from} if logged_from else None
    )
    return client.call(body, lambda reply: read(_text(reply)), logged=tail, **context)


def json_object(text: str) -> dict[str, Any]:
    """Models that ignore the response format still tend to give the object, inside a code fence."""
    try:
        value = json.loads(re.sub(r"\A```(?:json)?|```\Z", "", text.strip()))
    except (ValueError, RecursionError) as error:
        raise InvalidReply("The reply is not JSON") from error
    if not isinstance(value, dict):
        raise InvalidReply("The reply is not a JSON object")
    return value


def _text(reply: Any) -> str:
    match reply:
        case {"choices": [{"message": {"content": str(text)}}, *_]} if text.strip():
            return text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise InvalidReply("The model reached its token limit before it answered")
    raise InvalidReply("The reply holds no message")
