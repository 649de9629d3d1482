"""One sitting at a server: its bots, its recording, and the step that every action goes through."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from enderproof.agent.game.bot import Bot
from enderproof.agent.game.bridge import Bridge, FacadeError
from enderproof.agent.game.world import Action, Observation, Outcome
from enderproof.agent.models.budget import Budget
from enderproof.analysis.errors import UserError
from enderproof.analysis.models.prices import Prices
from enderproof.capture.journal.writer import Journal
from enderproof.capture.recorder.session import VIEW_JS, Recorder
from enderproof.capture.recorder.viewer import Viewer
from enderproof.capture.recorder.window import Window

CAMERA_RATE = 240
CAMERA_ACCELERATION = 960

Screen = Callable[[str, dict[str, Any]], bool]
"""Hears the type and keys of each of a bot's events, and says whether the journal gets it."""


class Disconnected(UserError):
    """The server refused a bot, kicked it or went away."""


class TimeUp(Exception):
    """The run has lasted as long as it may."""


class Dismissed(Exception):
    """This thread may no longer play."""


class Server(NamedTuple):
    host: str
    port: int
    version: str


@dataclass(frozen=True)
class Recording:
    source: str
    window: str | None = None


class Session:
    """What a strategy plays with. `stop` is set when the run is ending, for threads to heed."""

    def __init__(
        self,
        journal: Journal,
        server: Server,
        *,
        recording: Recording | None = None,
        max_cost: float | None = None,
        prices: Prices | None = None,
        minutes: float | None = None,
        say: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.journal, self.server, self.say = journal, server, say
        self.budget = Budget(journal, max_cost, prices)
        self.stop = threading.Event()
        self.dismissed: set[threading.Thread] = set()
        self.bots: dict[str, Bot] = {}
        self._recording, self._minutes = recording, minutes
        self._deadline = math.inf
        self._bridge: Bridge | None = None
        self._recorder: Recorder | None = None
        self._playing: dict[str, Screen] = {}
        self._lost: str | None = None
        self._open = ExitStack()

    def join(self, username: str, actor: str = "agent", screen: Screen = lambda *_: True) -> Bot:
        """Puts a bot in the game and writes its `start`. The first bot is the one recorded."""
        if not self._bridge:
            self._bridge = Bridge(self._hear)
            self._open.callback(self._bridge.close)
        recording = None if self.bots else self._recording
        view = recording and {"module": str(VIEW_JS), "source": recording.source}
        camera = {"rate": CAMERA_RATE, "acceleration": CAMERA_ACCELERATION}
        bot = self.bots[actor] = Bot(self._bridge, actor, self.check)
        try:
            address = bot.request(
                "join", **self.server._asdict(), username=username, camera=camera, view=view
            )
        except FacadeError as error:
            raise Disconnected(
                f"{username} could not join {self.server.host}:{self.server.port} ({error}). "
                f"The server must run Minecraft {self.server.version} with online-mode=false."
            ) from error
        if recording:
            self._record(recording, address, actor)
        self.journal.start(actor=actor, **bot.ask("game"), **bot.observe().state())
        self._playing[actor] = screen
        self.start_clock()
        return bot

    def start_clock(self) -> None:
        """The time limit runs from the first call, which `join` makes."""
        if self._minutes and self._deadline == math.inf:
            self._deadline = time.monotonic() + self._minutes * 60

    def check(self) -> None:
        """Raises if the run cannot go on. Waiting for a bot calls this."""
        if threading.current_thread() in self.dismissed:
            raise Dismissed
        if self._lost:
            raise Disconnected(f"{self._lost}. Check the server's log, and play again.")
        if self._recorder:
            self._recorder.check()
        if time.monotonic() > self._deadline:
            raise TimeUp

    def step(
        self, bot: Bot, action: Action, offered: Iterable[Mapping[str, Any]], seen: Observation, **keys: Any
    ) -> Outcome:
        """Journals the decision, acts, and journals the result. `keys` go on the decision."""
        self.check()
        keys |= {"actor": bot.actor, "description": action.description, "stage": bot.stage}
        self.journal.decision(action.key, offered=offered, seen=seen.state(), **keys)
        try:
            outcome = bot.act(action)
            after = bot.observe()
        except BaseException:
            with suppress(UserError):
                self.journal.result(False, "Interrupted", actor=bot.actor)
            raise
        self.journal.result(*outcome, actor=bot.actor, **after.state())
        self.say(outcome.text if outcome.ok else f"Failed: {action.description}: {outcome.text}")
        return outcome

    def close(self) -> None:
        """Stops the bots, ends the recording, and then takes them out of the game."""
        self.stop.set()
        if self._bridge:
            for actor in self._playing:
                self._bridge.send("cancel", actor)
        self._open.close()

    def _record(self, recording: Recording, address: str, actor: str) -> None:
        native = recording.source == "native"
        self.say(
            f"Join {address} with Minecraft {self.server.version}" if native else "Starting the recorder"
        )
        source = Window(recording.window, mirror=address) if native else Viewer(address)
        self._recorder = self._open.enter_context(Recorder(self.journal, source, actor=actor))

    def _hear(self, type: str, actor: str, when: float, keys: dict[str, Any]) -> None:
        bot = self.bots[actor]
        if type == "disconnected":
            self._lost = f"{actor} lost the server: {keys['reason']}"
        elif actor in self._playing and self._playing[actor](type, keys):
            staged = {"stage": bot.stage} if type == "sample" and "health" in keys else {}
            self.journal.write(type, actor=actor, when=when, **keys, **staged)
        if flag := {"death": bot.died, "game_won": bot.won, "dragon_killed": bot.dragon_killed}.get(type):
            flag.set()
