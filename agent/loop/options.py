"""The options of `play`, and what a strategy must provide."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from enderproof.analysis.errors import UserError

if TYPE_CHECKING:
    from enderproof.agent.loop.session import Session


class BadOption(UserError):
    """The options do not describe a run that can be played."""


@dataclass(frozen=True)
class Options:
    """What a strategy may read. None means that the user left the choice to it."""

    arena: bool = False
    username: str | None = None
    route: str | None = None
    planner: str | None = None
    controller: str | None = None
    model: str | None = None
    goal: str | None = None
    agents: int | None = None
    allow_code: bool = False


class Ending(NamedTuple):
    reached: bool
    """Whether the strategy reached its goal."""
    reason: str


class Strategy(Protocol):
    """Made by `prepare(options)` in `agent/<name>/strategy.py`, which refuses bad options."""

    claims: Mapping[str, Any]
    """Added to the run's configuration."""
    sources: Mapping[str, Path]
    """Files outside the strategy's package to freeze with the run."""
    resumable: bool
    """Whether playing the run's name again goes on with it, unless it stopped with a reason "reached …"."""

    def run(self, session: "Session") -> Ending: ...
