"""What one turn can do towards a tier, from what the bot holds and sees."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from enderproof.agent.game.bot import SIGHT, Bot
from enderproof.agent.game.world import Action, Observation, Point
from enderproof.agent.ladder.bill import FUEL, Bill, Job, Recipes, fuel_for
from enderproof.agent.ladder.intention import Target
from enderproof.agent.ladder.tiers import MINED, SMELTED, SMITHED, Tier
from enderproof.agent.routes import portal

STATION_RANGE = 40
BLOCKS_SEEN = 64
WALK_FIRST = 12
"""A target further than this takes a turn of its own to reach."""
SMELT_S = 10


class Survey:
    """`site` is where an earlier turn began a portal, and `shuns` names blocks that are not to be mined."""

    def __init__(
        self,
        bot: Bot,
        recipes: Recipes,
        tier: Tier,
        seen: Observation,
        site: portal.Frame | None,
        shuns: Callable[[Point], bool],
    ) -> None:
        self.seen, self.site = seen, site
        self._bot, self._tier, self._shuns = bot, tier, shuns
        self._find = cache(self._look)
        bill = Bill(recipes, seen.inventory, lambda name: bool(self._find(name)))
        bill.want(tier.items)
        places = {tier.dimension, *(MINED[job.item].dimension for job in bill.jobs if job.do == "mine")}
        if places - {None, seen.dimension} and not self._find("nether_portal"):
            self.site = site or portal.ruin(bot.find(["obsidian"], BLOCKS_SEEN))
            missing = portal.missing_obsidian(bot, self.site) if self.site else len(portal.OBSIDIAN)
            corners = len(portal.SUPPORTS) if missing > 3 else 0
            bill.want({"obsidian": missing, "flint_and_steel": 1, "cobblestone": corners})
        self._jobs = bill.jobs
        self.to_mine = {
            job.item: count
            for job, count in bill.jobs.items()
            if job.do == "mine"
            and MINED[job.item].dimension == seen.dimension
            and MINED[job.item].harvestable(seen.inventory)
        }

    def targets(self) -> list[Target]:
        """The nearest vein of each item that is needed."""
        found = []
        for item, count in self.to_mine.items():
            source, vein = MINED[item], list[Point]()
            kept = self.site.obsidian if self.site else []
            for block in self._find(source.block):
                usable = block not in kept and not self._shuns(block) and self._within_reach(block)
                if usable and (not vein or any(block.distance(other) < 2 for other in vein)):
                    vein.append(block)
            if vein:
                found.append(
                    Target(f"{source.block} at {vein[0]}", item, source.importance, tuple(vein[:count]))
                )
        return found

    def left_of(self, target: Target | None) -> Target | None:
        if not target or target.item not in self.to_mine:
            return None
        blocks = self._bot.blocks(target.blocks)
        there = [at for at, block in blocks.items() if not block or block.name == MINED[target.item].block]
        there = sorted(there, key=self.seen.position.distance)[: self.to_mine[target.item]]
        return replace(target, blocks=tuple(there)) if there else None

    def mining(self, target: Target) -> Action:
        source, nearest = MINED[target.item], target.blocks[0]
        if target.distance(self.seen.position) > WALK_FIRST:
            args = {"to": nearest, "range": WALK_FIRST / 2, "gaze": nearest}
            return Action(f"travel_{source.block}", f"Walk to the {target.id}", "travel", args, 45)
        at = target.blocks[: source.turn]
        return Action(f"mine_{source.block}", f"Mine {len(at)} of the {target.id}", "mine", {"at": at}, 60)

    def making(self) -> Action:
        """The next action once nothing is left to mine here."""
        for item in self._tier.unworn(self.seen):
            if self.seen.inventory[item]:
                return Action(f"equip_{item}", f"Put on {item}", "equip", {"item": item})
        for job, count in self._jobs.items():
            if job.do == "mine":
                break
            return self._work(job, count)
        for at in self._find("nether_portal"):
            lowest = min(other for other in self._find("nether_portal") if (other.x, other.z) == (at.x, at.z))
            return Action("portal_enter", "Enter the Nether portal", "enter", {"at": lowest}, 60)
        self.site = self.site or portal.Frame(self.seen.position.block().offset(2, 1, 0), "z")
        return portal.next_action(self._bot, self.seen, self.site)

    def _work(self, job: Job, count: int) -> Action:
        item, at = job.item, self._find(job.station)[0] if job.station else None
        key = f"{job.do}_{item}"
        if job.do == "place":
            at = self._free_spot()
            return Action(key, f"Place {item} at {at}", "place", {"item": item, "at": at})
        if job.do == "craft":
            return Action(
                key, f"Craft {item}, {count} times", "craft", {"item": item, "times": count, "at": at}, 60
            )
        if job.do == "smith":
            args = {"at": at, "base": SMITHED[item], "addition": "netherite_ingot"}
            return Action(key, f"Smith {item}", "smith", args, 60)
        load = {"at": at, "item": SMELTED[item], "count": count, "fuel": FUEL, "fuelCount": fuel_for(count)}
        return Action(key, f"Smelt {count} {SMELTED[item]} into {item}", "smelt", load, 45 + SMELT_S * count)

    def _look(self, name: str) -> list[Point]:
        station = name.endswith(("_table", "furnace"))
        return list(
            self._bot.find([name], 1 if station else BLOCKS_SEEN, STATION_RANGE if station else SIGHT)
        )

    def _within_reach(self, block: Point) -> bool:
        """The bot builds no towers, so the top of a trunk whose foot it has cut is left."""
        return block.y - self.seen.position.y < 4.5 or block.distance(self.seen.position) > WALK_FIRST

    def _free_spot(self) -> Point:
        here = self.seen.position.block()
        ring = [(x, z) for x in range(-3, 4) for z in range(-3, 4) if max(abs(x), abs(z)) >= 2]
        spots = sorted((here.offset(x, y, z) for x, z in ring for y in (0, -1, 1)), key=here.distance)
        blocks = self._bot.blocks(spot.offset(y=y) for spot in spots for y in (-1, 0))
        for spot in spots:
            floor, space = blocks[spot.offset(y=-1)], blocks[spot]
            if floor and floor.solid and space and space.name.endswith("air"):
                return spot
        return spots[0]
