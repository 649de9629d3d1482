"""The ladder as a strategy of `play`."""

from contextlib import closing
from pathlib import Path

from enderproof.agent.ladder.escalation import SCRIPTED
from enderproof.agent.ladder.scheduler import MODEL_S, Scheduler
from enderproof.agent.ladder.tiers import TIERS
from enderproof.agent.ladder.watchdog import supervise
from enderproof.agent.loop.options import Ending, Options
from enderproof.agent.loop.session import Session
from enderproof.agent.models.client import Client
from enderproof.agent.models.endpoint import Endpoint


class Ladder:
    resumable = True

    def __init__(self, options: Options) -> None:
        self._endpoint = Endpoint.parse(options.model) if options.model else SCRIPTED
        self._username = options.username or "Ladder"
        self.sources: dict[str, Path] = {}
        self.claims = {
            "advisor": self._endpoint.model,
            "tiers": [tier.name for tier in TIERS],
            "players": {"agent": self._username},
        }

    def run(self, session: Session) -> Ending:
        bot = session.join(self._username)
        model = Client(
            session.journal, self._endpoint, session.budget, stop=session.stop, timeout_s=MODEL_S, attempts=1
        )
        with closing(model):
            return supervise(session, bot, lambda alive: Scheduler(session, bot, model, alive).run())


def prepare(options: Options) -> Ladder:
    return Ladder(options)
