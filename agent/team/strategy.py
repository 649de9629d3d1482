"""The team: each agent plays in a thread of its own, and the main thread decides when it is over."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

from enderproof.agent.loop.options import BadOption, Ending, Options
from enderproof.agent.loop.session import Session, TimeUp
from enderproof.agent.models.client import Client
from enderproof.agent.models.endpoint import Endpoint
from enderproof.agent.models.errors import OverBudget
from enderproof.agent.team.conversation import Conversation, instructions
from enderproof.agent.team.goal import DEFAULT_GOAL, Goal
from enderproof.agent.team.member import Member
from enderproof.agent.team.notes import Notes, Shelf
from enderproof.agent.team.observer import Observer
from enderproof.agent.team.scripted import stand_in
from enderproof.analysis.errors import UserError

NAMES = ("Alder", "Birch", "Cedar", "Dogwood", "Fig", "Ginkgo", "Hazel", "Juniper")
DEFAULT_AGENTS = 4
SETTLE_S = 2
"""Time for a last chat line to come back from the server, and for a last program to finish."""


class Team:
    resumable = True

    def __init__(self, options: Options) -> None:
        if not options.allow_code:
            raise BadOption("The team runs programs that a model writes. Pass --allow-code to allow that.")
        size = DEFAULT_AGENTS if options.agents is None else options.agents
        if not 1 <= size <= len(NAMES):
            raise BadOption(f"A team cannot have {size} agents. Pass --agents from 1 to {len(NAMES)}.")
        numbered = [f"{options.username[:15]}{n}" for n in range(1, size + 1)] if options.username else None
        self._agents = numbered or list(NAMES[:size])
        self._goal = Goal.parse(DEFAULT_GOAL if options.goal is None else options.goal)
        self._model = Endpoint.parse(options.model) if options.model else stand_in(self._goal)
        if self._model.decides:
            raise BadOption(f"{self._model.model} cannot write programs. Pass a chat model as --model.")
        self.sources: dict[str, Path] = {}
        self.claims = {
            "controller": self._model.model,
            "goal": self._goal.words,
            "players": {agent: agent for agent in self._agents},
        }

    def run(self, session: Session) -> Ending:
        journal, agents = session.journal, self._agents
        observer, notes = Observer(journal, self._goal, agents), Notes(journal)
        bots = [session.join(agent, agent, screen=partial(observer.screen, agent)) for agent in agents]
        playing: dict[Member, Future[None]] = {}
        with ExitStack() as clients, ThreadPoolExecutor(len(bots)) as pool:
            try:
                for bot in bots:
                    client = clients.enter_context(
                        closing(
                            Client(journal, self._model, session.budget, stop=session.stop, timeout_s=180)
                        )
                    )
                    shelf = Shelf(journal, bot.actor)
                    member = Member(session, bot, agents, observer, notes, shelf)
                    talk = Conversation(client, bot.actor, instructions(bot.actor, agents, self._goal), shelf)
                    playing[member] = pool.submit(member.play, talk)
                ending = self._watch(session, observer, playing)
            finally:
                session.stop.set()
                while wait(playing.values(), timeout=0.1).not_done:
                    for bot in bots:
                        with suppress(UserError, TimeUp):
                            bot.cancel()
        if any(bot.won.is_set() for bot in bots):
            journal.victory()
        return ending

    def _watch(self, session: Session, observer: Observer, playing: dict[Member, Future[None]]) -> Ending:
        busy = time.monotonic()
        while not observer.reached.wait(0.1):
            session.check()
            try:
                for thread in filter(Future.done, playing.values()):
                    thread.result()
            except OverBudget as error:
                session.say(str(error))
                session.journal.write("error", actor=self._agents[0], error=str(error), fatal=True)
                return Ending(False, "spending cap")
            if not all(member.idle for member in playing):
                busy = time.monotonic()
            elif time.monotonic() - busy > SETTLE_S:
                if self._goal.items:
                    return Ending(False, "every agent stopped short of the goal")
                return Ending(True, "reached the goal, by every agent's own word")
        time.sleep(SETTLE_S)
        return Ending(True, "reached the goal")


def prepare(options: Options) -> Team:
    return Team(options)
