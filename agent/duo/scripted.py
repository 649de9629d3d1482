"""Stand-ins for the two models. They answer from the request alone, as a model must."""

import json
from typing import Any

from enderproof.agent.models.endpoint import Endpoint


def _asked(request: dict[str, Any]) -> Any:
    return json.loads(request["messages"][-1]["content"])


def _plan(request: dict[str, Any]) -> dict[str, Any]:
    """The route's own words."""
    route = _asked(request)["route"]
    return {"objective": route["objective"], "targets": route["targets"], "waypoint": None}


def _choose(request: dict[str, Any]) -> dict[str, Any]:
    """Options come best first; one that has just failed twice gives way to the next."""
    asked = _asked(request)
    failed = [row["action"] for row in asked["state"]["recent"][-2:] if not row["ok"]]
    keys = list(asked["options"])
    return {"action": next((key for key in keys if failed.count(key) < 2), keys[0])}


PLANNER = Endpoint.scripted("route-planner", _plan)
CONTROLLER = Endpoint.scripted("first-option", _choose)
