"""The items whose loss sets a run back."""

from collections import Counter
from collections.abc import Mapping

from enderproof.analysis.text import counted, plain

VALUABLE = frozenset((
    "ender_eye", "ender_pearl", "blaze_rod", "blaze_powder", "diamond", "obsidian", "ancient_debris",
    "netherite_scrap", "netherite_ingot", "elytra", "totem_of_undying",
))  # fmt: skip


def valuables(items: Counter[str]) -> Counter[str]:
    return Counter({item: count for item, count in items.items() if item in VALUABLE})


def listed(items: Mapping[str, int], most: int = 4) -> str:
    """`12 ender_eye, 64 dirt and 3 more kinds`, valuables first."""
    ranked = sorted(items, key=lambda item: (item not in VALUABLE, -items[item], item))
    rest = len(ranked) - most
    more = f" and {counted(rest, 'more kind')}" if rest > 0 else ""
    return ", ".join(f"{items[item]:,} {plain(item, 40)}" for item in ranked[:most]) + more
