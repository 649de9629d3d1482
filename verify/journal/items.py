"""Where items come from in survival Minecraft, and how many at a time."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple


class Supply(NamedTuple):
    """The most that turns up by each way, with room for luck."""

    stray: int = 0
    """With no action to show for it: in one minute, or for a common block at once."""
    gathered: int = 0
    """By a short action that names it."""
    looted: int = 0
    """From one generated chest."""
    named: str = ""
    """Words for what drops it, besides its own last word."""
    dimension: str | None = None
    """The only place where it lies about."""
    tool: str | None = None
    """What it takes to mine it."""
    scarce: bool = True


GEAR = "(sword|pickaxe|axe|shovel|hoe|helmet|chestplate|leggings|boots)"
COMMON = Supply(stray=24, looted=192, scarce=False)
ORDINARY = Supply(stray=8, gathered=16, looted=64, scarce=False)
_COMMON_ITEMS = (
    "(coarse_|rooted_)?dirt|grass_block|mud|(mossy_)?cobblestone|(cobbled_)?deepslate|(black)?stone|tuff"
    "|calcite|andesite|diorite|granite|gravel|(red_)?sand(stone)?|basalt|soul_(sand|soil)|magma_block"
    "|.*terracotta|clay_ball|snowball|.*_(log|stem|planks|leaves|seeds|sapling|bricks|vines|roots)|stick"
    "|kelp|bamboo|sugar_cane|coal|redstone|lapis_lazuli|quartz|glowstone_dust|gold_nugget|raw_copper"
    "|nether_wart|melon_slice"
)
UNOBTAINABLE = re.compile(
    r"bedrock|barrier|light|end_portal_frame|spawner|jigsaw|structure_(block|void)|debug_stick|knowledge_book"
    r"|.*command_block.*|.*_spawn_egg|reinforced_deepslate|budding_amethyst"
)
_SUPPLIES = {
    "ender_pearl": Supply(2, 4, 8, "enderman endermen"),
    "blaze_rod": Supply(2, 4, 0, "blaze blazes", "the_nether"),
    "ender_eye|blaze_powder|end_crystal|beacon|ender_chest|respawn_anchor|netherite_block": Supply(),
    f"netherite_{GEAR}": Supply(),
    "(crying_)?obsidian": Supply(0, 2, 40, tool="(diamond|netherite)_pickaxe"),
    ".*_bed": Supply(1, 2, 0, dimension="overworld"),
    "diamond(_ore)?": Supply(0, 12, 16, "ore diamond diamonds", tool="(iron|diamond|netherite)_pickaxe"),
    "emerald": Supply(2, 9, 32, "ore"),
    "iron_ingot": Supply(2, 6, 48, "golem"),
    "gold_ingot": Supply(2, 18, 48, "gold piglin"),
    "gold_block": Supply(2, 9, 12, "gold"),
    "iron_block": Supply(0, 2, 10, "iron"),
    "(diamond|emerald)_block": Supply(0, 1, 2, "diamond emerald"),
    "ancient_debris": Supply(0, 6, 6, dimension="the_nether", tool="(diamond|netherite)_pickaxe"),
    "netherite_(ingot|scrap)": Supply(looted=4),
    "elytra|totem_of_undying|nether_star|dragon_egg|trident|.*shulker.*": Supply(
        0, 2, 0, "totem evoker wither"
    ),
    "(enchanted_)?golden_apple": Supply(looted=6),
    "tnt": Supply(0, 9, 12),
    "golden_(sword|axe)|(cross)?bow|(leather|golden|chainmail)_(helmet|chestplate|leggings|boots)": Supply(
        1, 2, 6
    ),
    f"diamond_{GEAR}": Supply(looted=3),
    f".*_{GEAR}|.*bucket|flint_and_steel|shield|shears|.*_boat|.*potion|enchanted_book": Supply(looted=6),
    "bread|golden_carrot|fire_charge|firework_rocket|spectral_arrow|experience_bottle": Supply(looted=64),
    "cooked_.*": Supply(3, 8, 24, "cow pig sheep chicken hoglin"),
    # A bed blast leaves its crater's blocks in merged stacks.
    "end_stone|netherrack": COMMON._replace(stray=64),
    _COMMON_ITEMS: COMMON,
}

_BARTER = {"ender_pearl": 8, "obsidian": 1, "crying_obsidian": 3, "fire_charge": 5, "spectral_arrow": 12}
_RECIPES: list[tuple[str, Mapping[str, float]]] = [
    ("ender_eye", {"ender_pearl": 1, "blaze_powder": 1}),
    ("blaze_powder", {"blaze_rod": 1 / 2}),
    (".*_bed", {"wool": 3}),
    (".*_bed", {"bed": 1}),
    ("flint_and_steel|shield|shears|bucket|crossbow", {"iron_ingot": 1}),
    (".+_bucket", {"bucket": 1}),
    (".*bucket", {"filled_bucket": 1}),
    (f"iron_{GEAR}", {"iron_ingot": 1}),
    (f"golden_{GEAR}", {"gold_ingot": 1}),
    (f"diamond_{GEAR}", {"diamond": 1}),
    (f"netherite_{GEAR}|netherite_block", {"netherite_ingot": 1}),
    ("netherite_ingot", {"netherite_scrap": 4}),
    ("netherite_scrap", {"ancient_debris": 1}),
    ("golden_apple", {"gold_ingot": 8}),
    ("tnt", {"gunpowder": 5}),
    ("end_crystal|ender_chest", {"ender_eye": 1}),
    ("respawn_anchor", {"crying_obsidian": 6}),
    ("beacon", {"nether_star": 1}),
    (".*shulker_box", {"shulker_shell": 2}),
    (".*potion", {"glass_bottle": 1}),
    (".*potion", {"potion": 1}),
    *((f"{metal}_ingot", {source: each}) for metal in ("iron", "gold") for source, each in (
        (f"{metal}_ore", 1), (f"raw_{metal}", 1), (f"{metal}_nugget", 9), (f"{metal}_block", 1 / 9))),
    *((f"{metal}_block", {f"{metal}_ingot": 9}) for metal in ("iron", "gold")),
    *((gem, {source: each}) for gem in ("diamond", "emerald") for source, each in (
        (f"{gem}_ore", 1), (f"{gem}_block", 1 / 9))),
    *((f"{gem}_block", {gem: 9}) for gem in ("diamond", "emerald")),
    *((item, {"gold_ingot": 1 / most}) for item, most in _BARTER.items()),
    ("iron_boots|.*potion|enchanted_book", {"gold_ingot": 1}),
    ("iron_nugget|string|leather|nether_brick|magma_cream", {"gold_ingot": 1 / 36}),
    (f"(iron|diamond|chainmail)_{GEAR}|shield|shears", {"emerald": 1}),
    ("ender_pearl|.*_bed|enchanted_book|experience_bottle", {"emerald": 1}),
]  # fmt: skip
_HOMEMADE = re.compile(
    f"(wooden|stone|leather)_{GEAR}|bow|.*_boat|bread|cooked_.*|golden_carrot|fire_charge|firework_rocket"
    "|spectral_arrow|enchanted_book"
)
_KINDS = {"wool": ".*_wool", "bed": ".*_bed", "filled_bucket": ".+_bucket"}


@cache
def supply(item: str) -> Supply:
    return next((found for pattern, found in _SUPPLIES.items() if re.fullmatch(pattern, item)), ORDINARY)


@cache
def recipes(item: str) -> list[Mapping[str, float]]:
    """For each way to craft, smelt, barter or buy it: the scarce ingredients that one takes at least."""
    return [needs for pattern, needs in _RECIPES if re.fullmatch(pattern, item)]


def homemade(item: str) -> bool:
    """Whether it can be made from common things alone."""
    return not supply(item).scarce or bool(_HOMEMADE.fullmatch(item))


@cache
def ingredient(item: str) -> str:
    """The name under which recipes ask for it."""
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, item)), item)


@cache
def names(item: str) -> frozenset[str]:
    last = item.rsplit("_", 1)[-1]
    own = () if last == "block" else (last, f"{last}s")
    return frozenset((*own, *supply(item).named.split()))
