"""Runs a scheduler in a thread, and replaces it if it stops giving signs of life."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait

from enderproof.agent.game.bot import Bot
from enderproof.agent.loop.options import Ending
from enderproof.agent.loop.session import Session

PATIENCE_S = 30.0
UNWIND_S = 2.0
RECOVERIES = 3
"""In a row, with no step between them."""

Work = Callable[[Callable[[float], None]], Ending]
"""Takes the function by which it says "I am alive, and the next thing may take so many seconds"."""


def supervise(session: Session, bot: Bot, work: Work) -> Ending:
    stalls = steps = 0
    while stalls <= RECOVERIES:
        watched = _Watched(work)
        try:
            while not wait([watched.ending], 0.1).done and time.monotonic() < watched.due:
                session.check()
            if watched.ending.done():
                return watched.ending.result()
        finally:
            # A thread cannot be killed. A dismissed one fails at its next word to the bot or the journal.
            session.dismissed.add(watched.thread)
            watched.thread.join(UNWIND_S)
        bot.cancel()
        stalled_s = round(time.monotonic() - watched.heard, 1)
        session.journal.write("recovery", reason="The scheduler gave no sign of life", stalled_s=stalled_s)
        session.say(f"The scheduler stalled for {stalled_s:.0f} s, and starts again")
        taken = len(session.journal.history("decision"))
        stalls, steps = (stalls + 1 if taken == steps else 1), taken
    return Ending(False, "the scheduler keeps stalling")


class _Watched:
    def __init__(self, work: Work) -> None:
        self.ending: Future[Ending] = Future()
        self._alive(0)
        self.thread = threading.Thread(target=self._run, args=[work], name="scheduler", daemon=True)
        self.thread.start()

    def _alive(self, seconds: float) -> None:
        self.heard = time.monotonic()
        self.due = self.heard + seconds + PATIENCE_S

    def _run(self, work: Work) -> None:
        try:
            self.ending.set_result(work(self._alive))
        except Exception as error:
            self.ending.set_exception(error)
