"""A stand-in for a model. It hands out fixed programs, each of which names the next in `state.next`."""

import json
from pathlib import Path
from string import Template
from typing import Any

from enderproof.agent.loop.options import BadOption
from enderproof.agent.models.endpoint import Endpoint
from enderproof.agent.team.conversation import COMPACT
from enderproof.agent.team.goal import DEFAULT_GOAL, Goal

PROGRAMS = Path(__file__).parent / "programs"
SOURCES = {"oak_log": "oak_log", "cobblestone": "stone", "coal": "coal_ore"}
"""The items that it can gather, and the block that drops each."""
TRIES = 3


def stand_in(goal: Goal) -> Endpoint:
    if not goal.items or not goal.items.keys() <= SOURCES.keys():
        raise BadOption(
            f"The scripted team only gathers, as in {DEFAULT_GOAL}. Pass --model for another goal."
        )
    wanted = [{"item": item, "block": SOURCES[item], "count": count} for item, count in goal.items.items()]

    def reply(request: dict[str, Any]) -> str:
        asked = [message["content"] for message in request["messages"] if message["role"] == "user"]
        if asked[-1] == COMPACT:
            return "My jobs and my next program are in `state`."
        reports = [json.loads(report) for report in asked[-TRIES:]]
        stuck = len(reports) == TRIES and all("error" in one or "timed_out" in one for one in reports)
        name = "give_up" if stuck else reports[-1]["state"].get("next", "share_out")
        source = Template((PROGRAMS / f"{name}.js").read_text("utf-8"))
        return f"```js\n{source.safe_substitute(WANTED=json.dumps(wanted))}```"

    return Endpoint.scripted("team", reply)
