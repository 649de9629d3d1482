"""What an agent saw, was offered, chose and got, at one step."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from enderproof.analysis.blocks import Block, html_tables
from enderproof.analysis.errors import UserError
from enderproof.analysis.evidence import Evidence
from enderproof.analysis.files import StrPath
from enderproof.analysis.overview.nesting import decoded
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run, as_run
from enderproof.analysis.text import clock, parse_clock

OPTIONS_SHOWN = 40


class NoStep(UserError):
    """The run has no such step."""


@dataclass(frozen=True)
class Step:
    """`n` counts the actor's steps from 1, and `step` is the journal's own number. None is unknown."""

    run: str
    actor: str
    n: int
    step: int | None
    t: float | None
    stage: str | None
    objective: str | None
    seen: Any
    offered: list[dict[str, Any]] | None
    choice: str | None
    action: str | None
    arguments: str | None
    description: str | None
    model: str | None
    deciding_s: float | None
    seconds: float | None
    ok: bool | None
    outcome: str | None
    position: dict[str, float] | None
    dimension: str | None
    health: float | None
    inventory: dict[str, int] | None
    gained: dict[str, int] | None
    lost: dict[str, int] | None
    file: str
    line: int
    result_line: int | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def blocks(self) -> list[Block]:
        place = Evidence(self.file, self.line, self.t, self.result_line)
        title = f"Step {self.n} of {self.actor}{'' if self.t is None else f' at {clock(self.t)}'} ({place})"
        return [Block(title, ("", ""), self._facts()), self._options(), self._observation()]

    def _facts(self) -> tuple[tuple[str, object], ...]:
        change = [f"+{count} {item}" for item, count in (self.gained or {}).items()]
        change += [f"-{count} {item}" for item, count in (self.lost or {}).items()]
        status = {True: "succeeded", False: "failed", None: None}[self.ok]
        took = None if self.seconds is None else f"after {self.seconds:.2f} s"
        thought = None if self.deciding_s is None else f"in {self.deciding_s:.2f} s"
        where = (
            self.position and f"({', '.join(f'{v:.1f}' for v in self.position.values() if v is not None)})"
        )
        optional = {
            "Stage": self.stage,
            "Objective": self.objective,
            "Chosen by": _words(self.model, thought),
        }
        return (
            *((name, value) for name, value in optional.items() if value),
            ("Action", _words(self.action, self.arguments, self.description and f"({self.description})")),
            ("Outcome", ": ".join(filter(None, [_words(status, took), self.outcome])) or None),
            (
                "Inventory change",
                None if self.gained is None and self.lost is None else ", ".join(change) or "none",
            ),
            ("Ended at", _words(where, self.dimension)),
        )

    def _options(self) -> Block:
        if not self.offered:
            return Block("Options", notes=("Not logged.",))
        chosen = self.choice or self.action
        rows = tuple(
            (
                "→" if option["key"] == chosen else "",
                option["key"],
                option["description"] or "",
                "" if option["probability"] is None else f"{option['probability']:.0%}",
            )
            for i, option in enumerate(self.offered)
            if i < OPTIONS_SHOWN or option["key"] == chosen
        )
        notes = (f"Of {len(self.offered)}; --json lists them all.",) if len(rows) < len(self.offered) else ()
        return Block("Options", ("", "Key", "Description", "Probability"), rows, ("Probability",), notes)

    def _observation(self) -> Block:
        if self.seen is None:
            return Block("Observation", notes=("Not logged.",))
        parts = self.seen if isinstance(self.seen, dict) else {"seen": self.seen}
        rows = ((k, v if isinstance(v, str) else json.dumps(v, ensure_ascii=False)) for k, v in parts.items())
        return Block("Observation", ("", ""), tuple(rows))

    def _repr_html_(self) -> str:
        return html_tables(self.blocks())


def _words(*parts: object) -> str | None:
    return " ".join(str(part) for part in parts if part) or None


def step(
    run: Run | StrPath,
    step: int | None = None,
    at: str | float | None = None,
    actor: str | None = None,
    dialect: StrPath | None = None,
    origin: str | None = None,
) -> Step:
    """An actor's step by its number, from 1, or the last that had begun `at` a time such as `"1:40.2"`."""
    if (step is None) == (at is None):
        raise UserError("Name one step: pass either --step N or --at TIME.")
    t = None if at is None else parse_clock(at)
    opened = as_run(run, dialect, origin)
    own = _actors_steps(opened, actor)
    if t is not None:
        if own.first_s is None:
            raise NoStep("The journal has no clock. Pass --step N.")
        # A time copied from a summary is rounded to a tenth of a second.
        step = opened.value(
            "SELECT max(n) FROM steps WHERE actor = $actor AND t <= $t", actor=own.actor, t=t + 0.05
        )
        if step is None or t > (opened.end_s or 0) + 0.05:
            raise NoStep(
                f"No step at {clock(t)}. Pass a time from {clock(own.first_s)} to {clock(opened.end_s)}."
            )
    if step is None or not 1 <= step <= own.steps:
        raise NoStep(f"{own.actor} has no step {step}. Pass a number from 1 to {own.steps}.")
    row = opened.rows(query(__file__, "moment"), actor=own.actor, n=step)[0]._asdict()
    return Step(**row | {"seen": decoded(row["seen"])})


def _actors_steps(run: Run, actor: str | None) -> Any:
    rows = run.rows(
        "SELECT actor, count(*) AS steps, min(t) AS first_s FROM steps GROUP BY actor ORDER BY actor"
    )
    if not rows:
        raise NoStep(f"{run.name} logs no steps. `enderproof sql` shows its other tables.")
    fitting = [row for row in rows if actor in (None, row.actor)]
    if len(fitting) != 1:
        problem = "Several actors took steps" if actor is None else f"{actor} took no steps"
        raise NoStep(f"{problem}. Pass --actor with one of: {', '.join(row.actor for row in rows)}.")
    return fitting[0]
