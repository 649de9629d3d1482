"""Asking a chat model what to work towards."""

from dataclasses import dataclass, field
from typing import Any

from enderproof.agent.models.chat import briefing, complete, json_object
from enderproof.agent.models.client import Answer, Client
from enderproof.agent.models.errors import InvalidReply

FORM = (
    'Reply with one JSON object: {"objective": a sentence, "targets": {item name: count}, '
    '"waypoint": {"x", "y", "z"} or null, "notes": text}.'
)
WORLD_EDGE = 3e7


@dataclass(frozen=True)
class Plan:
    objective: str
    targets: dict[str, int] = field(default_factory=dict)
    waypoint: dict[str, float] | None = None
    notes: str | None = None


def plan(client: Client, instructions: str, state: Any, **context: Any) -> Answer[Plan]:
    messages = briefing(f"{instructions}\n{FORM}", state)
    context = {"role": "planner"} | context
    return complete(
        client, messages, _read, max_tokens=1800, response_format={"type": "json_object"}, **context
    )


def _read(text: str) -> Plan:
    reply = json_object(text)
    objective, targets, waypoint = reply.get("objective"), reply.get("targets") or {}, reply.get("waypoint")
    if not isinstance(objective, str) or not objective.strip():
        raise InvalidReply("The plan has no objective")
    if not isinstance(targets, dict) or not all(_bounded(count) and count >= 0 for count in targets.values()):
        raise InvalidReply("The plan's targets are not item counts")
    if waypoint and not (isinstance(waypoint, dict) and all(_bounded(waypoint.get(axis)) for axis in "xyz")):
        raise InvalidReply("The plan's waypoint is not a position")
    return Plan(
        objective.strip(),
        {item.removeprefix("minecraft:"): int(count) for item, count in targets.items()},
        {axis: waypoint[axis] for axis in "xyz"} if waypoint else None,
        str(reply["notes"]) if reply.get("notes") else None,
    )


def _bounded(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= WORLD_EDGE
