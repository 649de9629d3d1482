"""What a bot sees and what it can be told to do."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self


class Point(NamedTuple):
    x: float
    y: float
    z: float

    @classmethod
    def of(cls, position: Mapping[str, float]) -> Self:
        return cls(position["x"], position["y"], position["z"])

    def __str__(self) -> str:
        return f"({self.x:.10g}, {self.y:.10g}, {self.z:.10g})"

    def offset(self, x: float = 0, y: float = 0, z: float = 0) -> "Point":
        return Point(self.x + x, self.y + y, self.z + z)

    def block(self) -> "Point":
        return Point(*map(math.floor, self))

    def distance(self, other: "Point") -> float:
        return math.dist(self, other)


class Block(NamedTuple):
    name: str
    solid: bool


class Entity(NamedTuple):
    id: int
    name: str
    position: Point


class Dragon(NamedTuple):
    health: float
    phase: int
    head: Point


@dataclass(frozen=True)
class Observation:
    position: Point
    dimension: str
    health: float = 20
    food: int = 20
    inventory: Counter[str] = field(default_factory=Counter)
    worn: tuple[str, ...] = ()
    edible: tuple[str, ...] = ()
    night: bool = False
    drops: tuple[Entity, ...] = ()
    hostiles: tuple[Entity, ...] = ()
    clouds: tuple[tuple[Point, float], ...] = ()
    """The centre and radius of each cloud of dragon's breath."""
    dragon: Dragon | None = None

    @classmethod
    def of(cls, seen: dict[str, Any]) -> Self:
        def entities(key: str) -> tuple[Entity, ...]:
            return tuple(
                Entity(one["id"], one.get("name", ""), Point.of(one["position"])) for one in seen[key]
            )

        dragon = seen["dragon"]
        return cls(
            **{key: seen[key] for key in ("dimension", "health", "food", "night")},
            position=Point.of(seen["position"]),
            inventory=Counter(seen["inventory"]),
            worn=tuple(seen["worn"]),
            edible=tuple(seen["edible"]),
            drops=entities("drops"),
            hostiles=entities("hostiles"),
            clouds=tuple((Point.of(cloud["position"]), cloud["radius"]) for cloud in seen["clouds"]),
            dragon=dragon and Dragon(dragon["health"], dragon["phase"], Point.of(dragon["head"])),
        )

    def state(self) -> dict[str, Any]:
        """The keys that a journal's `decision.seen` and `result` share."""
        return {
            "position": self.position._asdict(),
            "dimension": self.dimension,
            "health": self.health,
            "inventory": dict(self.inventory),
        }

    def in_breath(self, place: Point) -> bool:
        return any(centre.distance(place) < radius + 0.5 for centre, radius in self.clouds)

    def carrying(self, suffix: str) -> list[str]:
        return [name for name in self.inventory if name.endswith(suffix)]


@dataclass(frozen=True)
class Action:
    """One legal action: `do` names it in the facade, which ends it after `seconds` at the latest."""

    key: str
    description: str
    do: str
    args: Mapping[str, Any] = field(default_factory=dict)
    seconds: float = 25


class Outcome(NamedTuple):
    ok: bool
    text: str
