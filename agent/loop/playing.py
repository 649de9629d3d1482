"""`play`: check everything, then open the journal, the arena and the session, and close them in reverse."""

import math
import re
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, fields
from importlib import import_module
from pathlib import Path
from typing import Any

from enderproof.agent.loop.address import reach
from enderproof.agent.loop.options import BadOption, Ending, Options, Strategy
from enderproof.agent.loop.restarts import require_unfinished
from enderproof.agent.loop.session import (
    CAMERA_ACCELERATION,
    CAMERA_RATE,
    Recording,
    Server,
    Session,
    TimeUp,
)
from enderproof.agent.loop.snapshot import snapshot
from enderproof.agent.node import runtime
from enderproof.agent.practice.server import DIFFICULTY, VERSION, Arena, whole_seed
from enderproof.analysis.files import StrPath
from enderproof.analysis.models.prices import as_prices
from enderproof.capture.journal.layout import RunExists
from enderproof.capture.journal.writer import Journal, holds_run
from enderproof.capture.recorder.viewer import find_chromium
from enderproof.capture.recorder.window import Window

STRATEGIES = {
    "duo": {"route", "planner", "controller"},
    "ladder": {"model"},
    "team": {"model", "goal", "agents", "allow_code"},
}
"""Each strategy's own options. Its package is `agent/<name>`."""


@dataclass(frozen=True)
class Played:
    folder: Path
    reached: bool
    """Whether the strategy reached its goal."""
    reason: str
    seconds: float


def play(
    name: str,
    *,
    arena: bool = False,
    server: str | None = None,
    strategy: str = "duo",
    record: bool = False,
    recorder: str | None = None,
    window: str | None = None,
    runs: StrPath = "runs",
    username: str | None = None,
    route: StrPath | None = None,
    planner: str | None = None,
    controller: str | None = None,
    model: str | None = None,
    goal: str | None = None,
    agents: int | None = None,
    allow_code: bool = False,
    max_cost: float | None = None,
    prices: StrPath | None = None,
    minutes: float | None = None,
    seed: int | str | None = None,
    dragon: str | None = None,
    withhold: Iterable[str] = (),
    progress: Callable[[str], None] = lambda _: None,
) -> Played:
    """Plays on the practice arena or on `server`, and writes the run into `runs/name`."""
    runtime.require_live()
    began = time.monotonic()
    if arena == bool(server):
        raise BadOption("Say where to play. Pass either --arena or --server HOST:PORT.")
    if not arena and (dragon or withhold):
        raise BadOption("--dragon and --withhold shape the arena. Leave them out, or pass --arena.")
    _require_limits(max_cost, minutes)
    priced = as_prices(prices)
    folder = _folder(Path(runs), name)
    named = None if route is None else str(route)
    address = reach(server) if server else None
    arena_seed = address.arena_seed if address else None
    options = Options(
        arena or bool(arena_seed), username, named, planner, controller, model, goal, agents, allow_code
    )
    player = _strategy(strategy, options)
    if holds_run(folder) and player.resumable:
        require_unfinished(folder)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RunExists(f"{folder} already exists. Choose another name.")
    recording = _recording(recorder, window) if record or recorder or window else None
    practice = Arena(folder / "server", seed=seed, dragon=dragon, withhold=withhold) if arena else None
    world = _world(practice.seed if practice else arena_seed, seed, player)
    runtime.packages()

    claims = _claims(strategy, recording) | dict(player.claims) | world
    claims |= {"withheld": practice.withhold} if practice else {}
    packages = ["game", "loop", "models", "routes", strategy, *["practice"] * arena]
    with snapshot(packages) as code:
        journal = Journal(folder, claims, {code.name: code, **player.sources}, resume=player.resumable)
    with journal:
        with ExitStack() as stack:
            host, port = address[:2] if address else ("", 0)
            if practice:
                host, port = practice.host, stack.enter_context(practice).port
            where = Server(host, port, claims["version"])
            session = Session(
                journal,
                where,
                recording=recording,
                max_cost=max_cost,
                prices=priced,
                minutes=minutes,
                say=progress,
            )
            stack.callback(session.close)
            try:
                ending = player.run(session)
            except TimeUp:
                ending = Ending(False, "time limit")
        journal.close(ending.reason)
    return Played(folder, ending.reached, ending.reason, round(time.monotonic() - began, 1))


def _folder(runs: Path, name: str) -> Path:
    if not name.strip(". ") or re.search(r'[\x00-\x1f/\\:*?"<>|]', name) or len(name.encode()) > 200:
        raise BadOption(f"{name!r} cannot name a run's folder. Pass a plain name, and its parent as --runs.")
    return runs / name


def _require_limits(max_cost: float | None, minutes: float | None) -> None:
    if max_cost is not None and not 0 <= max_cost < math.inf:
        raise BadOption(f"The spending cap cannot be {max_cost}. Pass --max-cost in US dollars, 0 or more.")
    if minutes is not None and not minutes > 0:
        raise BadOption(f"The time limit cannot be {minutes}. Pass --minutes above 0.")


def _strategy(name: str, options: Options) -> Strategy:
    if name not in STRATEGIES:
        raise BadOption(f"No strategy is called {name}. Pass one of {', '.join(STRATEGIES)}.")
    for option in fields(options):
        given = getattr(options, option.name) is not option.default
        if given and option.name not in {"arena", "username", *STRATEGIES[name]}:
            flag = option.name.replace("_", "-")
            raise BadOption(
                f"The {name} strategy has no use for --{flag}. Leave it out, or change --strategy."
            )
    if options.username is not None and not re.fullmatch(r"\w{3,16}", options.username, re.ASCII):
        raise BadOption("A player's name has 3 to 16 letters, digits and underscores. Change --username.")
    prepared: Strategy = import_module(f"enderproof.agent.{name}.strategy").prepare(options)
    return prepared


def _recording(source: str | None, window: str | None) -> Recording:
    source = source or ("native" if window else "viewer")
    if source == "native":
        Window(window)
    elif source == "viewer" and not window:
        find_chromium()
    else:
        raise BadOption("Pass --recorder viewer, or --recorder native with or without --window.")
    return Recording(source, window)


def _claims(strategy: str, recording: Recording | None) -> dict[str, Any]:
    camera = {
        "rate_degrees_per_second": CAMERA_RATE,
        "acceleration_degrees_per_second_squared": CAMERA_ACCELERATION,
    }
    claims = {"strategy": strategy, "version": VERSION, "game_mode": "survival", "camera": camera}
    return claims | ({"recorder": recording.source} if recording else {})


def _world(arena_seed: str | None, seed: int | str | None, player: Strategy) -> dict[str, Any]:
    """A client cannot see a vanilla server's seed, so there it is the route's claim or the user's."""
    known = arena_seed or player.claims.get("seed")
    if seed is not None and known not in (None, whole_seed(seed)):
        raise BadOption(
            f"This {'arena has' if arena_seed else 'route is for'} the seed {known}. Leave out --seed."
        )
    if arena_seed:
        return {"practice": True, "seed": arena_seed, "version": VERSION, "difficulty": DIFFICULTY}
    return {} if seed is None else {"seed": whole_seed(seed)}
