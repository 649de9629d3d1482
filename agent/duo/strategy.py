"""The duo's loop: observe, list the legal actions, let the controller choose, act."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Any

from enderproof.agent.duo import fight, scripted
from enderproof.agent.duo.following import Follower
from enderproof.agent.duo.planning import Planner
from enderproof.agent.game.bot import Bot
from enderproof.agent.game.world import Action, Observation, Point
from enderproof.agent.loop.options import BadOption, Ending, Options
from enderproof.agent.loop.session import Session
from enderproof.agent.models.client import Client
from enderproof.agent.models.controller import choose
from enderproof.agent.models.endpoint import Endpoint
from enderproof.agent.models.planner import Plan
from enderproof.agent.routes.route import HERE, Stage, load_route

INSTRUCTIONS = (
    "Choose the Minecraft bot's next action, to serve the plan. Do not repeat an action that keeps failing."
)
COMBAT = Stage("combat", "the_end", "Kill the dragon with beds set off from cover", ())
EXIT = Stage("exit", "the_end", "Leave through the exit portal", ())
STUCK = 12
"""Failures, among the last twice as many steps, that end the run."""
LAST_FRAMES_S = 2


class Duo:
    resumable = False

    def __init__(self, options: Options) -> None:
        self.route = load_route(options.route or ("arena" if options.arena else "nether-shortcut"))
        if options.arena and "seed" in self.route.claims:
            raise BadOption(
                f"{self.route.path.name} is for a vanilla world, not the arena. Leave out --route."
            )
        self._planner = Endpoint.parse(options.planner) if options.planner else scripted.PLANNER
        self._controller = Endpoint.parse(options.controller) if options.controller else scripted.CONTROLLER
        if self._planner.decides:
            raise BadOption(
                f"{self._planner.model} only chooses among options. Pass a chat model as --planner."
            )
        self._username = options.username or "Duo"
        self.sources = {} if self.route.path.parent == HERE else {"route.toml": self.route.path}
        self.claims = self.route.claims | {
            "planner": self._planner.model,
            "controller": self._controller.model,
            "route": self.route.path.stem,
            "requires_nether": any(stage.dimension == "the_nether" for stage in self.route.stages),
            "players": {"agent": self._username},
        }

    def run(self, session: Session) -> Ending:
        bot = session.join(self._username)
        with ExitStack() as stack:
            planning, controlling = (
                stack.enter_context(
                    closing(Client(session.journal, endpoint, session.budget, stop=session.stop))
                )
                for endpoint in (self._planner, self._controller)
            )
            planner = stack.enter_context(closing(Planner(session.journal, planning)))
            stack.callback(session.stop.set)
            ending = self._play(session, bot, planner, controlling)
        if bot.won.is_set():
            session.journal.victory()
            time.sleep(LAST_FRAMES_S)
        return ending

    def _play(self, session: Session, bot: Bot, planner: Planner, controller: Client) -> Ending:
        follower = Follower(bot, self.route)
        recent: deque[dict[str, Any]] = deque(maxlen=2 * STUCK)
        while True:
            seen = bot.observe()
            if bot.won.is_set():
                return (
                    Ending(True, "won")
                    if bot.dragon_killed.is_set()
                    else Ending(False, "left the End with no kill seen")
                )
            if bot.died.is_set():
                return Ending(False, "died")
            stage = follower.stage(seen) or (EXIT if bot.dragon_killed.is_set() else COMBAT)
            failures = [row for row in recent if not row["ok"]]
            if len(failures) >= STUCK:
                return Ending(False, f"stuck: {failures[-1]['outcome']}")
            if stage.dimension != seen.dimension:
                return Ending(False, f"off the route: in {seen.dimension} at the stage {stage.name}")
            bot.stage = stage.name
            state = _state(stage, seen, list(recent)[-5:])
            planner.update(stage.name, state, failing=[row["ok"] for row in recent][-2:] == [False, False])

            legal = [*fight.urgent(seen), *self._onward(bot, follower, stage, seen)]
            legal += [*_planned(planner.current, follower, seen), *fight.optional(bot, seen)]
            options = {action.key: action for action in reversed(legal)}
            described = {action.key: options[action.key].description for action in legal}
            state = state | {"plan": planner.current and vars(planner.current)}
            answer = choose(controller, INSTRUCTIONS, state, described, stage=stage.name)
            action = options[answer.value.key]
            made = {"model": answer.model, "call": answer.call, "latency_s": answer.latency_s}
            outcome = session.step(bot, action, answer.value.offered, seen, **made)
            follower.note(action, outcome.ok)
            recent.append({"action": action.key, "ok": outcome.ok, "outcome": outcome.text})

    def _onward(self, bot: Bot, follower: Follower, stage: Stage, seen: Observation) -> Iterator[Action]:
        if stage is COMBAT:
            return fight.fighting(bot, seen, self.route.fight)
        return (
            fight.leaving(bot, seen, self.route.fight)
            if stage is EXIT
            else iter(follower.options(stage, seen))
        )


def _state(stage: Stage, seen: Observation, recent: list[dict[str, Any]]) -> dict[str, Any]:
    route = {
        "objective": stage.objective,
        "targets": {task.item: task.count for task in stage.tasks if task.item},
    }
    dragon = seen.dragon and {"health": seen.dragon.health, "phase": seen.dragon.phase}
    return {
        "stage": stage.name,
        "route": route,
        **seen.state(),
        "food": seen.food,
        "dragon": dragon,
        "recent": recent,
    }


def _planned(plan: Plan | None, follower: Follower, seen: Observation) -> Iterator[Action]:
    """What the planner's targets and waypoint add to the route's actions."""
    if not plan:
        return
    short = [
        (item, count - seen.inventory[item])
        for item, count in plan.targets.items()
        if count > seen.inventory[item]
    ]
    yield from filter(None, (follower.towards(item, count, seen) for item, count in short[:3]))
    if plan.waypoint and (to := Point.of(plan.waypoint).block()).distance(seen.position) > 3:
        yield Action(
            "waypoint", f"Travel towards the planner's waypoint {to}", "travel", {"to": to, "range": 2}
        )


def prepare(options: Options) -> Duo:
    return Duo(options)
