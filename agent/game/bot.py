"""One player in the game, as Python sees it."""

import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from enderproof.agent.game.bridge import Bridge
from enderproof.agent.game.world import Action, Block, Observation, Outcome, Point

SIGHT = 64


class Bot:
    """`check` is called while the bot is waited for, and raises when the run must end."""

    def __init__(self, bridge: Bridge, actor: str, check: Callable[[], None]) -> None:
        self.actor = actor
        self.stage: str | None = None
        """Written on the bot's samples."""
        self.died, self.won, self.dragon_killed = threading.Event(), threading.Event(), threading.Event()
        self._bridge, self._check = bridge, check

    def observe(self) -> Observation:
        return Observation.of(self.ask("observe"))

    def blocks(self, at: Iterable[Point]) -> dict[Point, Block | None]:
        """None stands for a block that is too far away to be known."""
        places = list(at)
        found = self.ask("blocks", at=places)
        return {place: block and Block(**block) for place, block in zip(places, found, strict=True)}

    def find(
        self, names: Iterable[str], count: int = 1, radius: float = SIGHT, near: Point | None = None
    ) -> dict[Point, str]:
        """The nearest blocks of these names with a face in the open, nearest first."""
        found = self.ask("find", names=list(names), count=count, radius=radius, near=near)
        return {Point.of(block["position"]): block["name"] for block in found}

    def ask(self, question: str, **args: Any) -> Any:
        return self.request("ask", question=question, args=_plain(args))

    def act(self, action: Action) -> Outcome:
        """Ends when the action has, and no longer controls the bot."""
        done = self.request("act", action=action.do, args=_plain(action.args), seconds=action.seconds)
        return Outcome(done["ok"], done["outcome"])

    def cancel(self) -> None:
        self.request("cancel")

    def request(self, method: str, **args: Any) -> Any:
        self._check()
        return self._bridge.wait(self._bridge.send(method, self.actor, **args), self._check)


def _plain(value: Any) -> Any:
    if isinstance(value, Point):
        return value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
