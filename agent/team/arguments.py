"""A program's arguments, checked before anything acts on them."""

import math
import re
from collections.abc import Callable
from typing import Any

from enderproof.agent.game.world import Point
from enderproof.agent.team.sandbox.process import CallFailed

WORLD_EDGE = 3e7
LIST_LIMIT = 64


def number(low: float, high: float, *, whole: bool = False) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if type(value) not in (int, float) or not low <= value <= high or (whole and value % 1):
            raise CallFailed(f"expected a {'whole ' * whole}number from {low:g} to {high:g}")
        return int(value) if whole else value

    return read


count = number(1, 2304, whole=True)


def position(value: Any) -> Point:
    if not isinstance(value, dict) or not {"x", "y", "z"} <= value.keys():
        raise CallFailed("expected a position {x, y, z}")
    return Point(*(math.floor(number(-WORLD_EDGE, WORLD_EDGE)(value[axis])) for axis in "xyz"))


def name(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"(minecraft:)?[a-z][a-z0-9_]{0,63}", value):
        raise CallFailed("expected a name such as oak_log")
    return value.removeprefix("minecraft:")


def text(limit: int) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if not isinstance(value, str) or not 0 < len(value.strip()) <= limit:
            raise CallFailed(f"expected text of 1 to {limit} characters")
        return value

    return read


def several(read: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    """One value stands for a list of one."""

    def read_all(value: Any) -> list[Any]:
        values = value if isinstance(value, list) else [value]
        if not 0 < len(values) <= LIST_LIMIT:
            raise CallFailed(f"expected a list of 1 to {LIST_LIMIT}")
        return [read(item) for item in values]

    return read_all


def items(value: Any) -> dict[str, int]:
    if not isinstance(value, dict) or len(value) > LIST_LIMIT:
        raise CallFailed("expected item counts such as {oak_log: 4}")
    return {name(item): count(amount) for item, amount in value.items()}
