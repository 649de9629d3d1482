"""The ladder's turns: finish the lowest open tier, and prove a block before the model is woken."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from enderproof.agent.game.bot import Bot
from enderproof.agent.game.world import Action, Observation
from enderproof.agent.ladder.escalation import COMPASS, LEG, Block, escalate, exploring
from enderproof.agent.ladder.intention import Intention
from enderproof.agent.ladder.survey import Survey
from enderproof.agent.ladder.tiers import MINED, TIERS, Tier
from enderproof.agent.loop.options import Ending
from enderproof.agent.loop.session import Session
from enderproof.agent.models.client import Client
from enderproof.agent.routes.portal import Frame

PROOF = 3
"""Fruitless searches, or failures of one action, that prove a block. As many again end the run."""
MODEL_S = 120


class Scheduler:
    """All its progress is in the journal, so a new one goes on where a killed or stalled one stopped.

    `alive(seconds)` tells the watchdog when to expect the next sign of life.
    """

    def __init__(self, session: Session, bot: Bot, model: Client, alive: Callable[[float], None]) -> None:
        self._session, self._bot, self._model, self._alive = session, bot, model, alive
        self._recipes = bot.ask("recipes")
        self._intention = Intention(self._write)
        self._site: Frame | None = None
        self._setbacks: Counter[str] = Counter()
        self._woken: set[str] = set()

    def run(self) -> Ending:
        history = self._session.journal.history
        for last in history("blocked", "escalation", "plan_resumed")[-1:]:
            if last["type"] != "plan_resumed" and last.get("outcome") != "resolved":
                self._write("plan_resumed", tier=last["tier"])
        done = {event["tier"] for event in history("tier") if event["state"] == "completed"}
        for tier in (tier for tier in TIERS if tier.number not in done):
            self._bot.stage = tier.name
            self._write("tier", tier=tier.number, name=tier.name, state="started")
            while not tier.met(seen := self._bot.observe()):
                if block := self._turn(tier, seen):
                    return Ending(False, f"blocked at {tier.name}: {block.reason}")
            self._intention.review(None, seen.position)
            self._write("tier", tier=tier.number, name=tier.name, state="completed")
            self._session.say(f"Tier {tier.number} of {len(TIERS)} is complete: {tier.name}")
        return Ending(True, "reached netherite armour")

    def _turn(self, tier: Tier, seen: Observation) -> Block | None:
        """Returns a block that neither the model nor the plan could lift."""
        self._alive(0)
        if self._bot.died.is_set():
            self._bot.died.clear()
            self._intention.drop(seen.position)
            self._step(tier, Action("wait_respawn", "Wait to respawn", "wait", {"seconds": 3}), seen)
            return None
        survey = self._survey(tier, seen)
        self._intention.review(survey.left_of(self._intention.held), seen.position)
        targets = survey.targets()
        if target := self._intention.choose(targets, seen.position):
            rivals = [survey.mining(other) for other in targets if other.item != target.item]
            self._step(tier, survey.mining(target), seen, rivals)
            after = self._bot.observe()
            nearer = target.distance(after.position) < target.distance(seen.position) - 1
            self._intention.note(nearer or after.inventory[target.item] > seen.inventory[target.item])
            if after.inventory[target.item] > seen.inventory[target.item]:
                self._lift(_lacking(tier, target.item))
            return None

        if survey.to_mine:
            block = _lacking(tier, next(iter(survey.to_mine)))
            legs = self._setbacks[block.reason] + PROOF * (block.reason in self._woken)
            action = exploring(list(COMPASS)[legs % len(COMPASS)], seen.position, LEG + 4 * legs)
        else:
            action = survey.making()
            block = Block(tier, f"{action.key} keeps failing", failed=action)
            self._site = survey.site
        if self._step(tier, action, seen) and block.failed:
            self._lift(block)
            return None
        self._setbacks[block.reason] += 1
        if self._setbacks[block.reason] < PROOF or self._in_sight(block):
            return None
        if block.reason in self._woken:
            return block
        self._woken.add(block.reason)
        del self._setbacks[block.reason]
        self._escalate(block)
        return None

    def _lift(self, block: Block) -> None:
        del self._setbacks[block.reason]
        self._woken.discard(block.reason)

    def _escalate(self, block: Block) -> None:
        def observe() -> Observation:
            self._alive(MODEL_S)
            return self._bot.observe()

        def resolves(action: Action, offered: list[dict[str, Any]], seen: Observation, **made: Any) -> bool:
            self._alive(action.seconds)
            ok = self._session.step(self._bot, action, offered, seen, tier=block.tier.number, **made).ok
            return (ok and action is block.failed) or self._in_sight(block)

        self._session.say(f"Blocked: {block.reason}")
        if escalate(block, self._model, observe, resolves, self._write) and block.failed:
            self._lift(block)

    def _in_sight(self, block: Block) -> bool:
        targets = self._survey(block.tier, self._bot.observe()).targets()
        return any(target.item == block.lacking for target in targets)

    def _survey(self, tier: Tier, seen: Observation) -> Survey:
        site = self._site if seen.dimension == "overworld" else None
        return Survey(self._bot, self._recipes, tier, seen, site, self._intention.shuns)

    def _step(
        self, tier: Tier, action: Action, seen: Observation, rivals: list[Action] | None = None
    ) -> bool:
        offered = [{"key": one.key, "description": one.description} for one in (action, *(rivals or ()))]
        self._alive(action.seconds)
        return self._session.step(self._bot, action, offered, seen, tier=tier.number).ok

    def _write(self, type: str, **keys: Any) -> None:
        self._session.check()
        self._session.journal.write(type, **keys)


def _lacking(tier: Tier, item: str) -> Block:
    return Block(tier, f"no {MINED[item].block} within reach", lacking=item)
