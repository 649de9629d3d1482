"""What a team is asked to do."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from enderproof.agent.loop.options import BadOption

DEFAULT_GOAL = "cobblestone=8,coal=4,oak_log=4"
GOAL_LIMIT = 2000
_ITEM = r"\s*(?:minecraft:)?([a-z_]+)\s*=\s*([1-9]\d{0,3})\s*"


@dataclass(frozen=True)
class Goal:
    words: str
    items: dict[str, int] = field(default_factory=dict)
    """What one chest must hold. Empty for a goal in words, which no program can judge."""

    @classmethod
    def parse(cls, text: str) -> Self:
        if not 0 < len(text.strip()) <= GOAL_LIMIT:
            raise BadOption(f"A goal has 1 to {GOAL_LIMIT} characters. Pass one such as {DEFAULT_GOAL}.")
        if not re.fullmatch(rf"{_ITEM}(,{_ITEM})*", text):
            return cls(text.strip())
        items = {item: int(count) for item, count in re.findall(_ITEM, text)}
        return cls(
            "Put in one chest: " + ", ".join(f"{count} {item}" for item, count in items.items()), items
        )

    def met_by(self, chest: Mapping[str, int]) -> bool:
        return bool(self.items) and all(chest.get(item, 0) >= count for item, count in self.items.items())
