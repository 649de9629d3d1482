"""The legal actions in the End, and those that any stage may need."""

from collections.abc import Iterator

from enderproof.agent.game.bot import Bot
from enderproof.agent.game.world import Action, Observation, Point
from enderproof.agent.routes.route import Fight

COMING = (2, 3, 5, 6, 7)
"""Phases from the approach to the perch."""
PERCHED = (5, 6, 7)
DYING = 9
HEAD_RANGE = 3.4
HUNGRY = 17
"""Below 18 food, health no longer comes back."""
THREAT = 5


def urgent(seen: Observation) -> Iterator[Action]:
    if seen.in_breath(seen.position):
        yield Action("escape", "Run out of the dragon's breath", "escape", seconds=8)
    for mob in seen.hostiles[:1]:
        if mob.position.distance(seen.position) < THREAT:
            yield Action(f"attack_{mob.id}", f"Attack the {mob.name}", "attack", {"id": mob.id}, 12)
    if seen.food <= HUNGRY and seen.edible and not (seen.dragon and seen.dragon.phase in COMING):
        yield Action("eat", f"Eat {seen.edible[0]}", "eat", {"item": seen.edible[0]}, 8)


def optional(bot: Bot, seen: Observation) -> Iterator[Action]:
    if seen.drops:
        yield Action("collect", f"Pick up the {seen.drops[0].name} nearby", "collect", {"radius": 16})
    if seen.night and seen.dimension == "overworld":
        for at in bot.find(["_bed"], radius=24):
            yield Action("sleep", f"Sleep in the bed at {at}", "sleep", {"at": at}, 40)


def fighting(bot: Bot, seen: Observation, fight: Fight) -> Iterator[Action]:
    """Best first."""
    dragon = seen.dragon
    if not dragon:
        yield _go("approach_fountain", "Approach the fountain", fight.wait, fight, 2, seen)
        return
    coming, beds = dragon.phase in COMING, seen.carrying("_bed")
    block = bot.blocks([fight.bed])[fight.bed]
    armed = bool(block and block.name.endswith("_bed"))
    covered = seen.position.block() == fight.cover
    if dragon.phase != DYING and ((beds and not armed) or (armed and coming)):
        if not covered and not seen.in_breath(fight.cover):
            yield _go("take_cover", "Take cover at the fountain", fight.cover, fight, 0, seen)
        elif covered and not armed:
            yield Action(
                "place_bed",
                f"Place {beds[0]} on the fountain",
                "place",
                {"item": beds[0], "at": fight.bed},
                8,
            )
        elif covered:
            args = {"at": fight.bed, "range": HEAD_RANGE, "phases": COMING}
            yield Action("timed_bed", "Set off the bed when the dragon's head is near it", "blast", args)
    elif (armed or dragon.phase == DYING) and covered and not seen.in_breath(fight.wait):
        yield _go("wait_position", "Step back from the fountain", fight.wait, fight, 2, seen)
    if dragon.phase in PERCHED:
        yield Action("attack_dragon", "Strike the perched dragon's head", "attack", seconds=15)
    awaited = () if coming else COMING
    yield Action(
        "wait_dragon",
        "Wait and watch the dragon",
        "watch",
        {"phases": awaited, "seconds": 1 if coming else 6},
    )


def leaving(bot: Bot, seen: Observation, fight: Fight) -> Iterator[Action]:
    for at in bot.find(["end_portal"]):
        yield Action("exit_portal", "Enter the exit portal", "enter", {"at": at}, 60)
        return
    if seen.dragon and seen.position.block() == fight.cover:
        yield _go("step_back", "Step back from the fountain", fight.wait, fight, 2, seen)
    do = "watch" if seen.dragon else "wait"
    yield Action(
        "wait_death", "Wait for the exit portal to open", do, {"seconds": 15 if seen.dragon else 0.5}
    )


def _go(key: str, description: str, to: Point, fight: Fight, range: float, seen: Observation) -> Action:
    args = {"to": to, "range": range, "gaze": fight.bed}
    return Action(key, description, "travel", args, 25 + round(to.distance(seen.position)))
