"""A run as a trajectory in the Agent Trajectory Interchange Format. A team's actors are its subagents."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, TextIO

from enderproof.analysis.overview.nesting import decoded
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run

SCHEMA = "ATIF-v1.7"
_METRICS = {
    "prompt_tokens": "input_tokens",
    "completion_tokens": "output_tokens",
    "cached_tokens": "cached_tokens",
    "cost_usd": "cost_usd",
}

Part = dict[str, Any]


def write_atif(run: Run, safe: Scrubber, target: Path) -> None:
    """Steps are written as they come, so a long run needs no more memory than a short one."""
    actors = [safe.text(actor) for actor in run.actors]
    with target.open("w", encoding="ascii") as file:
        if len(actors) == 1:
            _trajectory(file, run, safe, actors[0])
            return
        members = [{"subagent_trajectory_ref": [{"trajectory_id": actor}]} for actor in actors]
        steps = [_opening(run, safe) | _known(observation=members and {"results": members})]
        file.write(
            json.dumps(_head(run, safe, "team") | {"steps": steps})[:-1] + ', "subagent_trajectories": ['
        )
        for index, actor in enumerate(actors):
            file.write(",\n" * (index > 0))
            _trajectory(file, run, safe, actor)
        file.write("]}\n")


def _trajectory(file: TextIO, run: Run, safe: Scrubber, actor: str) -> None:
    head = _head(run, safe, actor) | {"trajectory_id": actor}
    file.write(f'{json.dumps(head)[:-1]}, "steps": [\n{json.dumps(_opening(run, safe))}')
    tables = {table: safe.select(table) for table in ("steps", "model_calls", "chat", "deaths")}
    totals: Counter[str] = Counter()
    number = 1
    for number, row in enumerate(run.stream(query(__file__, "turns").format(**tables), actor=actor), 2):
        step = _step(run, row, number, actor)
        totals.update(step.get("metrics", {}))
        file.write(f",\n{json.dumps(step)}")
    final = {f"total_{name}": round(total, 9) for name, total in totals.items()} | {"total_steps": number}
    file.write(f'\n], "final_metrics": {json.dumps(final)}}}')


def _head(run: Run, safe: Scrubber, name: str) -> Part:
    model = run.claims.controller or run.claims.planner
    return {
        "schema_version": SCHEMA,
        "session_id": safe.text(run.name),
        "agent": _known(name=name, version="unknown", model_name=model and safe.text(model)),
        "extra": {"provenance": run.claims.provenance, "dialect": run.dialect.name},
    }


def _opening(run: Run, safe: Scrubber) -> Part:
    """The format asks for at least one step."""
    message = f"Minecraft run {safe.text(run.name)} ({run.claims.provenance})."
    return {"step_id": 1, "source": "system", "message": message}


def _step(run: Run, row: Any, number: int, actor: str) -> Part:
    wall = None if row.t is None else run.to_wall(row.t)
    heard = row.what == "chat" and row.speaker not in (None, actor)
    step = _known(
        step_id=number,
        timestamp=wall and wall.isoformat(),
        source="system" if row.what == "death" else "user" if heard else "agent",
        model_name=row.model,
        metrics=_known(**{name: getattr(row, column) for name, column in _METRICS.items()}),
        llm_call_count=1 if row.called else None,
        extra=_known(
            kind=row.what, file=row.file, line=row.line, t=row.t, stage=row.stage, offered=row.offered
        )
        | _known(seen=row.seen, speaker=row.speaker),
    ) | {"message": row.text or ""}
    if row.what == "step":
        call = f"call-{number}"
        function = {"function_name": row.action or "unknown", "arguments": _arguments(row.arguments)}
        step["tool_calls"] = [{"tool_call_id": call, **function}]
        after = _known(ok=row.ok, seconds=row.seconds, gained=row.gained, lost=row.lost)
        step["observation"] = {"results": [_known(source_call_id=call, content=row.outcome, extra=after)]}
    return step


def _arguments(text: str | None) -> Part:
    try:
        value = decoded(text or "{}")
    except ValueError:
        value = text
    return value if isinstance(value, dict) else {"value": value}


def _known(**values: Any) -> Part:
    return {key: value for key, value in values.items() if value is not None and value not in ([], {})}
