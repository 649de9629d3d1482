"""What a check receives: one run, the policy, the options, and the witnesses as they are asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from enderproof.analysis.errors import UserError
from enderproof.analysis.store.run import Run
from enderproof.verify.policies.policy import Policy

T = TypeVar("T")


class Absent(Exception):
    """Raised by a witness's loader: it is not there, or does not cover this run. Name the remedy."""


class Unavailable(Exception):
    """A witness is absent or unreadable, so the check that asked for it ends."""

    def __init__(self, witness: str, reason: str, damaged: bool) -> None:
        super().__init__(reason)
        self.witness, self.damaged = witness, damaged


@dataclass(frozen=True)
class Options:
    """The command's flags. A path given here exists, and makes the witness of that name required."""

    world: Path | None = None
    video: Path | None = None
    logs: Path | None = None
    deep: bool = False
    offset: float | None = None


@dataclass
class Case:
    run: Run
    policy: Policy = field(default_factory=Policy)
    options: Options = field(default_factory=Options)
    inputs: set[Path] = field(default_factory=set)
    testimony: dict[str, Any] = field(default_factory=dict)

    def uses(self, path: Path) -> Path:
        """Notes a file that the verdict rests on, so that its hash is reported."""
        self.inputs.add(path)
        return path

    def requires(self, witness: str) -> bool:
        return witness in self.policy.require or isinstance(getattr(self.options, witness, None), Path)

    def claim(self, name: str) -> Any:
        """What the policy pins, else what the configuration claims, else what the journal began with."""
        for value in (self.policy.pins.get(name), getattr(self.run.claims, name)):
            if value is not None:
                return value
        return getattr(self._start, name, None)

    @cached_property
    def _start(self) -> Any:
        return self.run.one(
            "SELECT name AS seed, text AS difficulty FROM marks WHERE kind = 'start' ORDER BY t, file, line"
        )

    def first(self, milestone: str) -> Any:
        """The `actor`, `t`, `file` and `line` at which a milestone is first logged, or None."""
        return self._firsts.get(milestone)

    @cached_property
    def _firsts(self) -> dict[str, Any]:
        rows = self.run.rows("SELECT name, actor, t, file, line FROM milestones ORDER BY t, file, line")
        return {row.name: row for row in reversed(rows)}

    @property
    def expects_kill(self) -> bool:
        """Whether the kill has to be proved: the policy demands one, or the run claims one."""
        claimed = self.first("kill_dragon") or self.first("credits")
        return self.policy.must_win or bool(claimed) or (self.run.folder / "victory.json").exists()


class Witness(Generic[T]):
    """A source of evidence, loaded once for each case. Use it as a decorator on its loader.

    The loader's name is the witness's name in policies, and its docstring is the documentation. It raises
    `Absent` if there is no such witness, or a `UserError` if it cannot be read.
    """

    def __init__(self, load: Callable[[Case], T]) -> None:
        self.load, self.name, self.doc = load, load.__name__.replace("_", "-"), load.__doc__ or ""

    def __call__(self, case: Case) -> T:
        """The witness. Without it the calling check is unproven if it is required, or else skipped."""
        if self.name not in case.testimony:
            try:
                case.testimony[self.name] = self.load(case)
            except (Absent, UserError) as error:
                case.testimony[self.name] = Unavailable(self.name, str(error), not isinstance(error, Absent))
        found: T | Unavailable = case.testimony[self.name]
        if isinstance(found, Unavailable):
            raise found
        return found

    def find(self, case: Case) -> T | None:
        """The witness, or None, for a check that can do without it."""
        try:
            return self(case)
        except Unavailable:
            return None
