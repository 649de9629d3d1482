"""The game's English death messages, from 1.12 to 26.x."""

import re

# What follows the victim's name, and the cause where the phrase names no killer.
_CAUSES = {
    "blew up": "explosion",
    "burned to death": "fire",
    "died from dehydration": "dehydration",
    "discovered floor was lava": "magma",
    "discovered the floor was lava": "magma",
    "drowned": "drowning",
    "experienced kinetic energy": "collision",
    "fell from a high place": "fall",
    "fell off a ladder": "fall",
    "fell off scaffolding": "fall",
    "fell off some twisting vines": "fall",
    "fell off some vines": "fall",
    "fell off some weeping vines": "fall",
    "fell out of the water": "fall",
    "fell out of the world": "void",
    "fell while climbing": "fall",
    "froze to death": "freezing",
    "hit the ground too hard": "fall",
    "left the confines of this world": "world border",
    "starved to death": "starvation",
    "suffocated in a wall": "suffocation",
    "tried to swim in lava": "lava",
    "walked into a cactus": "cactus",
    "walked into danger zone": "magma",
    "walked into the danger zone": "magma",
    "walked into fire": "fire",
    "was burned to a crisp": "fire",
    "was burnt to a crisp": "fire",
    "was doomed to fall": "fall",
    "was impaled on a stalagmite": "stalagmite",
    "was killed by even more magic": "magic",
    "was killed by magic": "magic",
    "was killed by [Intentional Game Design]": "bed explosion",
    "was killed by Intentional Game Design": "bed explosion",
    "was killed trying to hurt": "thorns",
    "was killed while trying to hurt": "thorns",
    "was obliterated by a sonically-charged shriek": "Warden",
    "was poked to death by a sweet berry bush": "berry bush",
    "was pricked to death": "cactus",
    "was roasted in dragon breath": "dragon breath",
    "was roasted in dragon's breath": "dragon breath",
    "was skewered by a falling stalactite": "stalactite",
    "was squashed by a falling anvil": "falling block",
    "was squashed by a falling block": "falling block",
    "was squished too much": "cramming",
    "was struck by lightning": "lightning",
    "was stung to death": "Bee",
    "went off with a bang": "firework",
    "went up in flames": "fire",
    "withered away": "wither",
}
_NATURAL = re.compile(
    f"({'|'.join(map(re.escape, _CAUSES))})"
    r"(?: (?:whil(?:e|st) (?:fighting|trying to escape)|to escape|due to|by) .+|(?<=hurt) .+)?"
)
_THORNS = re.compile(r"was killed by .+ trying to hurt .+")
_KILLER = re.compile(
    r"(?:was (?:slain|shot|blown up|fireballed|pummeled|impaled|smashed|speared|squashed|killed"
    r"|frozen to death) by(?: a skull from| a(?= .+'s skull$))?"
    r"|fell too far and was finished by|died because of|didn't want to live in the same world as)"
    r" (.+?)(?:'s skull| (?:using|with) .+)?"
)
_KILLED = re.compile(r"was killed(?: whil(?:e|st) fighting .+)?")


def death_cause(phrase: str) -> str | None:
    """The cause in a death message without its victim: a killer's name as written, or a lower-case word."""
    if match := _NATURAL.fullmatch(phrase):
        return _CAUSES[match[1]]
    if _THORNS.fullmatch(phrase):
        return "thorns"
    if match := _KILLER.fullmatch(phrase):
        return match[1]
    if _KILLED.fullmatch(phrase):
        return "kill command"
    return "unknown" if phrase == "died" else None
