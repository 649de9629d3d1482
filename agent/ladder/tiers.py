"""The ladder's data."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from enderproof.agent.game.world import Observation
from enderproof.analysis.files import read_toml

PICKAXES = ("wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "diamond_pickaxe", "netherite_pickaxe")


@dataclass(frozen=True)
class Tier:
    number: int
    name: str
    items: dict[str, int]
    wear: bool = False
    dimension: str | None = None

    def unworn(self, seen: Observation) -> list[str]:
        return [item for item in self.items if self.wear and item not in seen.worn]

    def met(self, seen: Observation) -> bool:
        there = self.dimension in (None, seen.dimension)
        return there and Counter(self.items) <= seen.inventory and not self.unworn(seen)


@dataclass(frozen=True)
class Source:
    block: str
    importance: int
    tool: str | None = None
    dimension: str = "overworld"
    turn: int = 4

    def harvestable(self, inventory: Counter[str]) -> bool:
        return not self.tool or any(inventory[tool] for tool in PICKAXES[PICKAXES.index(self.tool) :])


_DATA = read_toml(Path(__file__).with_name("tiers.toml"))
TIERS = [Tier(number, **tier) for number, tier in enumerate(_DATA["tiers"], 1)]
MINED = {item: Source(**source) for item, source in _DATA["mined"].items()}
SMELTED: dict[str, str] = _DATA["smelted"]
SMITHED: dict[str, str] = _DATA["smithed"]
