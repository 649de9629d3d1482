"""Waking the model on a proven block: three attempts among legal actions, and then the plan again."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from enderproof.agent.game.world import Action, Observation, Point
from enderproof.agent.ladder.tiers import Tier
from enderproof.agent.models.client import Client
from enderproof.agent.models.controller import choose
from enderproof.agent.models.endpoint import Endpoint
from enderproof.agent.models.errors import InvalidReply, NoReply

ATTEMPTS = 3
LEG = 20
COMPASS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
INSTRUCTIONS = (
    "A Minecraft bot's plan is blocked. Choose the action most likely to free it, and not one already tried."
)


@dataclass(frozen=True)
class Block:
    tier: Tier
    reason: str
    lacking: str | None = None
    """The item that cannot be found, where that is the reason."""
    failed: Action | None = None
    """The action that kept failing, where that is the reason."""


def exploring(direction: str, origin: Point, blocks: int = LEG) -> Action:
    x, z = COMPASS[direction]
    args = {"to": {"x": round(origin.x) + x * blocks, "z": round(origin.z) + z * blocks}, "range": 3}
    return Action(
        f"explore_{direction}", f"Search {blocks} blocks to the {direction}", "travel", args, 20 + blocks
    )


def legal(block: Block, seen: Observation) -> list[Action]:
    below = seen.position.block().offset(3, -3, 0)
    return [
        *(exploring(direction, seen.position) for direction in COMPASS),
        Action("dig_down", "Dig stairs three blocks down", "travel", {"to": below, "range": 0}, 40),
        *([Action("collect", "Pick up the drops nearby", "collect", {"radius": 16})] if seen.drops else []),
        *([block.failed] if block.failed else []),
    ]


def escalate(
    block: Block,
    client: Client,
    observe: Callable[[], Observation],
    resolves: Callable[..., bool],
    write: Callable[..., None],
) -> bool:
    """`resolves(action, offered, seen, **keys)` takes the action and says whether the block is gone."""
    tier, tried = block.tier.number, list[str]()
    write("blocked", tier=tier, reason=block.reason)
    for attempt in range(1, ATTEMPTS + 1):
        seen = observe()
        options = {action.key: action for action in legal(block, seen)}
        state = {"tier": block.tier.name, "blocked": block.reason, "tried": tried, **seen.state()}
        described = {key: action.description for key, action in options.items()}
        about = {"tier": tier, "attempt": attempt}
        try:
            answer = choose(
                client, INSTRUCTIONS, state, described, role="advisor", trigger="blocked", **about
            )
        except (InvalidReply, NoReply) as error:
            outcome = "invalid" if isinstance(error, InvalidReply) else "failed"
            write("escalation", **about, outcome=outcome, call=error.call)
            continue
        tried.append(answer.value.key)
        made = {"model": answer.model, "call": answer.call, "latency_s": answer.latency_s}
        resolved = resolves(options[answer.value.key], answer.value.offered, seen, **made)
        write(
            "escalation",
            **about,
            outcome="resolved" if resolved else "failed",
            call=answer.call,
            action=tried[-1],
        )
        if resolved:
            return True
    write("plan_resumed", tier=tier)
    return False


def _first_untried(request: dict[str, Any]) -> dict[str, str]:
    asked = json.loads(request["messages"][-1]["content"])
    return {"action": next(key for key in asked["options"] if key not in asked["state"]["tried"])}


SCRIPTED = Endpoint.scripted("first-untried", _first_untried)
