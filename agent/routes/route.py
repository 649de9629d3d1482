"""Reading a route file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from enderproof.agent.game.world import Point
from enderproof.analysis.errors import UserError
from enderproof.analysis.files import read_toml

HERE = Path(__file__).parent
DIMENSIONS = ("overworld", "the_nether", "the_end")
DIFFICULTIES = ("peaceful", "easy", "normal", "hard")
TASKS = {
    "travel": ("at",),
    "loot": ("at",),
    "mine": ("at",),
    "gather": ("item", "count", "blocks"),
    "craft": ("item", "count"),
    "portal": ("at", "axis"),
    "enter": ("at",),
}
"""What each kind of task must state."""


class BadRoute(UserError):
    """A route file is missing or cannot be followed."""


@dataclass(frozen=True, eq=False)
class Task:
    do: str
    at: Point = Point(0, 0, 0)  # noqa: RUF009
    item: str = ""
    count: int = 0
    blocks: tuple[str, ...] = ()
    axis: str = "x"
    optional: bool = False
    """Given up after three failures."""


@dataclass(frozen=True)
class Stage:
    name: str
    dimension: str
    objective: str
    tasks: tuple[Task, ...]


@dataclass(frozen=True)
class Fight:
    fountain: Point
    """The foot of the bedrock pillar."""
    cover: Point
    wait: Point

    @property
    def bed(self) -> Point:
        return self.fountain.offset(y=4)


@dataclass(frozen=True)
class Route:
    path: Path
    claims: dict[str, str]
    """The seed, version and difficulty that the route is for, where it states them."""
    stages: tuple[Stage, ...]
    fight: Fight


def load_route(name: str) -> Route:
    """`name` is that of a shipped route, or a file's path."""
    shipped = {path.stem: path for path in sorted(HERE.glob("*.toml"))}
    path = shipped.get(name, Path(name))
    if not path.is_file():
        raise BadRoute(f"No route is called {name}. Pass {', '.join(shipped)} or a TOML file.")
    try:
        top = _table(read_toml(path), "the file", ("stages", "fight"), ("seed", "version", "difficulty"))
        stages = tuple(map(_stage, top.pop("stages")))
        fight = Fight(**_table(top.pop("fight"), "[fight]", ("fountain", "cover", "wait")))
    except ValueError as error:
        raise BadRoute(
            f"{path.name} is not a route: {error}. Mend it after the example {shipped['arena']}."
        ) from error
    return Route(path, top, stages, fight)


def _stage(given: Any) -> Stage:
    stage = _table(given, "a stage", ("name", "dimension", "objective", "tasks"))
    tasks = []
    for number, task in enumerate(stage.pop("tasks"), 1):
        where = f"task {number} of {stage['name']}"
        kind = task.get("do") if isinstance(task, dict) else None
        if not isinstance(kind, str) or kind not in TASKS:
            raise ValueError(f"{where} must do one of {', '.join(TASKS)}")
        tasks.append(Task(**_table(task, where, ("do", *TASKS[kind]), ("optional",))))
    return Stage(**stage, tasks=tuple(tasks))


def _table(
    given: Any, where: str, required: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError(f"{where} is not a table")
    if unknown := sorted(given.keys() - {*required, *optional}):
        raise ValueError(f"{where} has the unknown key {unknown[0]}")
    if missing := [key for key in required if key not in given]:
        raise ValueError(f"{where} lacks {missing[0]}")
    return {key: _value(key, value, where) for key, value in given.items()}


def _value(key: str, value: Any, where: str) -> Any:
    choices = {"dimension": DIMENSIONS, "difficulty": DIFFICULTIES, "axis": ("x", "z")}.get(key)
    match key, value:
        case "at" | "fountain" | "cover" | "wait", [int(x), int(y), int(z)]:
            return Point(x, y, z)
        case "blocks", [_, *_] if all(isinstance(name, str) for name in value):
            return tuple(value)
        case "seed", int() | str() if str(value).removeprefix("-").isdecimal():
            return str(value)
        case ("stages" | "tasks", [_, *_]) | ("fight", dict()) | ("count", int()) | ("optional", bool()):
            return value
        case "do" | "item" | "name" | "objective" | "version", str():
            return value
        case _ if choices and value in choices:
            return value
    raise ValueError(f"{key} in {where} cannot be {value!r}")
