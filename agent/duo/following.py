"""The legal actions that a route's tasks give."""

from collections import Counter

from enderproof.agent.game.bot import Bot
from enderproof.agent.game.world import Action, Observation
from enderproof.agent.routes import portal
from enderproof.agent.routes.route import Route, Stage, Task

OFFERED_TASKS = 4
OPTIONAL_TRIES = 3
ERRANDS = ("loot", "mine")
"""These may be run in any order, unlike the tasks that depend on them."""


class Follower:
    """Knows which tasks are done."""

    def __init__(self, bot: Bot, route: Route) -> None:
        self._bot = bot
        self._stages = list(route.stages)
        self._done: set[Task] = set()
        self._failures: Counter[Task] = Counter()
        self._offered: dict[str, Task] = {}
        self._recipes = bot.ask("recipes")

    def stage(self, seen: Observation) -> Stage | None:
        """The stage to work on, or None once the route has led into the End."""
        while self._stages:
            stage, *later = self._stages
            self._done |= {
                task for task in stage.tasks if task.item and seen.inventory[task.item] >= task.count
            }
            crossed = stage.dimension != seen.dimension == (later[0].dimension if later else "the_end")
            if not crossed and not self._done.issuperset(stage.tasks):
                return stage
            self._stages = later
        return None

    def options(self, stage: Stage, seen: Observation) -> list[Action]:
        first, *rest = (task for task in stage.tasks if task not in self._done)
        tasks = [first, *(task for task in rest if first.do in ERRANDS and task.do in ERRANDS)]
        actions = {task: self._action(task, seen) for task in tasks[:OFFERED_TASKS]}
        self._offered = {action.key: task for task, action in actions.items()}
        return list(actions.values())

    def note(self, action: Action, ok: bool) -> None:
        if not (task := self._offered.pop(action.key, None)):
            return
        self._failures[task] += not ok
        if (ok and task.do in ("travel", *ERRANDS)) or (
            task.optional and self._failures[task] >= OPTIONAL_TRIES
        ):
            self._done.add(task)

    def gather(self, item: str, blocks: tuple[str, ...], count: int) -> Action:
        found = list(self._bot.find(blocks, min(count, 3)))
        return Action(f"gather_{item}", f"Mine the nearest {blocks[0]} for {item}", "mine", {"at": found}, 40)

    def craft(self, item: str, count: int) -> Action:
        recipes = self._recipes.get(item, [])
        times = -(-count // recipes[0]["makes"]) if recipes else 1
        tables = self._bot.find(["crafting_table"]) if all(recipe["table"] for recipe in recipes) else {}
        args = {"item": item, "times": times, "at": next(iter(tables), None)}
        return Action(f"craft_{item}", f"Craft {count} {item}", "craft", args)

    def towards(self, item: str, count: int, seen: Observation) -> Action | None:
        """An action that gains a planner's target, if one is possible here and now."""
        if any(Counter(recipe["needs"]) <= seen.inventory for recipe in self._recipes.get(item, [])):
            return self.craft(item, 1)
        action = self.gather(item, {"cobblestone": ("stone",)}.get(item, (item,)), count)
        return action if action.args["at"] else None

    def _action(self, task: Task, seen: Observation) -> Action:
        at, short = task.at, task.count - seen.inventory[task.item]
        seconds = 25 + round(at.distance(seen.position))
        match task.do:
            case "travel":
                return Action(f"travel_{at}", f"Travel to {at}", "travel", {"to": at, "range": 1.5}, seconds)
            case "loot":
                return Action(f"chest_{at}", f"Loot the chest at {at}", "loot", {"at": at}, seconds)
            case "mine":
                block = self._bot.blocks([at])[at]
                name = block.name if block else "block"
                return Action(
                    f"mine_{at}", f"Mine and collect the {name} at {at}", "mine", {"at": at}, seconds
                )
            case "gather":
                return self.gather(task.item, task.blocks, short)
            case "craft":
                return self.craft(task.item, short)
            case "portal":
                found = portal.ruin(self._bot.find(["obsidian"], 40, radius=6, near=at))
                planned = portal.Frame(at, task.axis)
                missing = portal.missing_obsidian
                frame = (
                    found if found and missing(self._bot, found) < missing(self._bot, planned) else planned
                )
                return portal.next_action(self._bot, seen, frame)
        return Action("enter_end", f"Enter the End portal at {at}", "enter", {"at": at}, seconds + 20)
