"""Asking a model to pick one of the legal actions, by the decisions protocol or by chat."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from enderproof.agent.models.chat import briefing, complete, json_object
from enderproof.agent.models.client import Answer, Client
from enderproof.agent.models.errors import InvalidReply
from enderproof.capture.journal.encoding import encode

Options = Mapping[str, str]


@dataclass(frozen=True)
class Choice:
    key: str
    offered: list[dict[str, Any]]
    """The options as `Journal.decision` takes them, with probabilities where the model gave them."""


def choose(client: Client, instructions: str, state: Any, options: Options, **context: Any) -> Answer[Choice]:
    """`options` maps each legal action's key to its description. The answer is always one of them."""
    if not options:
        raise ValueError("There is no option to choose.")
    ask = _by_decision if client.endpoint.decides else _by_chat
    return ask(client, instructions, state, options, {"role": "controller"} | context)


def _by_decision(
    client: Client, instructions: str, state: Any, options: Options, context: dict[str, Any]
) -> Answer[Choice]:
    labels = {f"a{index}": key for index, key in enumerate(options)}
    criteria = {label: options[key] for label, key in labels.items()}
    question = {"type": "choice", "instructions": instructions, "criteria": criteria}

    def read(reply: Any) -> Choice:
        match reply:
            case {"answers": {"action": {"choice": str(label)} as answer}} if label in labels:
                given = answer.get("probabilities")
                odds = (
                    {key: given.get(name) for name, key in labels.items()} if isinstance(given, dict) else {}
                )
                return _choice(labels[label], options, odds)
        raise InvalidReply("The reply chooses none of the options")

    return client.call({"state": encode(state), "questions": {"action": question}}, read, **context)


def _by_chat(
    client: Client, instructions: str, state: Any, options: Options, context: dict[str, Any]
) -> Answer[Choice]:
    schema = {
        "type": "object",
        "properties": {"action": {"type": "string", "enum": list(options)}},
        "required": ["action"],
        "additionalProperties": False,
    }
    held = {"type": "json_schema", "json_schema": {"name": "choice", "strict": True, "schema": schema}}
    form = 'Reply with JSON: {"action": the key of one option}.'
    messages = briefing(f"{instructions}\n{form}", {"state": state, "options": options})

    def read(text: str) -> Choice:
        key = json_object(text).get("action")
        if not isinstance(key, str) or key not in options:
            raise InvalidReply("The reply chooses none of the options")
        return _choice(key, options, {})

    # A reasoning model's thoughts count against the limit.
    return complete(client, messages, read, max_tokens=1024, response_format=held, **context)


def _choice(chosen: str, options: Options, odds: dict[str, Any]) -> Choice:
    known = {key: {"probability": p} for key, p in odds.items() if type(p) in (int, float) and 0 <= p <= 1}
    return Choice(
        chosen, [{"key": key, "description": text, **known.get(key, {})} for key, text in options.items()]
    )
