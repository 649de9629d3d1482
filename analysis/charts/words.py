"""Our own names for things, as a reader would say them."""

_SPOKEN = {
    "overworld": "Overworld",
    "the_nether": "Nether",
    "the_end": "End",
    "obtain_iron_ingot": "Iron ingot",
    "obtain_iron_pickaxe": "Iron pickaxe",
    "obtain_lava_bucket": "Lava bucket",
    "obtain_obsidian": "Obsidian",
    "obtain_blaze_rod": "Blaze rod",
    "enter_nether": "Entered the Nether",
    "enter_bastion": "Entered a bastion",
    "enter_fortress": "Entered a fortress",
    "first_portal": "Left the Nether",
    "second_portal": "Left the Nether again",
    "enter_stronghold": "Entered the stronghold",
    "enter_end": "Entered the End",
    "kill_dragon": "Killed the dragon",
    "idle_death": "Death while idle",
}


def dollars(usd: float) -> str:
    return f"${usd:,.{4 if 0 < usd < 0.01 else 0 if usd >= 100 else 2}f}"


def rounded(count: float) -> str:
    """`1350000000` as `1.35B`."""
    size, unit = next((pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if count >= pair[0]), (1, ""))
    return f"{float(f'{count / size:.3g}'):,g}{unit}"


def spoken(name: str) -> str:
    """A split, a dimension, a bucket or a kind of finding."""
    return _SPOKEN.get(name) or name[:1].upper() + name[1:].replace("_", " ")
