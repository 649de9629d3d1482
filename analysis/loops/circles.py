"""Loops as findings, worded so that the reader knows what to fix."""

from itertools import groupby
from math import isnan
from typing import Any

from enderproof.analysis.evidence import Evidence, Finding
from enderproof.analysis.loops.citing import cited, coordinates, deed
from enderproof.analysis.loops.detector import Loop, detect
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import counted, plain
from enderproof.analysis.timing.partition import timelines
from enderproof.analysis.timing.track import acting, tracks

NAMED_STEPS = 4
ADVICE = {
    "failing": "Handle this failure, or stop retrying it.",
    "waiting": "What it waited for never came: give the wait a limit.",
    "undoing": "These steps undo each other: stop one of them from being chosen.",
    "shuttling": "Keep to one target until it is done.",
    "repeating": "Check for an effect before doing the same again.",
}


@cached
def loops(run: Run) -> list[Finding]:
    """By actor, in order of time."""
    findings = []
    for actor in acting(run):
        found = detect(run, actor)
        steps = cited(run, actor, (index for loop in found for index in (loop.first, *loop.lap, loop.last)))
        findings += [_finding(run, loop, steps) for loop in found]
    return findings


def _finding(run: Run, loop: Loop, steps: dict[int, Any]) -> Finding:
    first, last, lap = steps[loop.first], steps[loop.last], [steps[index] for index in loop.lap]
    track = tracks(run)[loop.actor]
    start = float(track.t[loop.first])
    end = float(track.t[loop.last] + track.seconds[loop.last])
    if isnan(end):
        end = float(track.t[loop.last])
    timed = not isnan(start + end)
    seconds = timelines(run)[loop.actor].active_s(start, end) if timed else None
    if not seconds and isnan(track.seconds[loop.last]):
        seconds = None
    restarts = (last.session or 0) - (first.session or 0)
    last_line = last.result_line or last.line
    one_file = first.file == last.file
    return Finding(
        "loop",
        loop.actor,
        first.file,
        first.line,
        max(last_line, first.line) if one_file else first.result_line or first.line,
        start if timed else None,
        seconds,
        _message(loop, lap, restarts),
        {
            "shape": loop.shape,
            "period": len(lap),
            "repeats": loop.repeats,
            "steps": loop.steps,
            "failed": loop.failed,
            "actions": [step.action for step in lap],
            "position": loop.place and dict(zip("xyz", loop.place, strict=True)),
            "dimension": first.dimension,
            "stage": first.stage,
            "restarts": restarts,
            "first_step": loop.first + 1,
            "last_step": loop.last + 1,
            "end_s": end if timed else None,
        },
        () if one_file else (Evidence(last.file, last_line, end if timed else None),),
    )


def _message(loop: Loop, lap: list[Any], restarts: int) -> str:
    runs = [
        (name, len(list(same)))
        for name, same in groupby(deed(step, 120 if len(lap) < 3 else 40) for step in lap)
    ]
    names = [f"`{name}`" + f" ×{count}" * (count > 1) for name, count in runs]
    what = " → ".join(names[:NAMED_STEPS]) + " → …" * (len(names) > NAMED_STEPS)
    if len(lap) == 1 and loop.varied:
        what += " and variants of it"
    count = min(loop.repeats, loop.failed) if loop.shape == "failing" else loop.repeats
    times = f"{count:,} times"
    if loop.place and loop.shape == "shuttling":
        times += f" over the same {loop.extent:.0f} blocks around {coordinates(loop.place)}"
    elif loop.place:
        times += f" at {coordinates(loop.place)}"
    if restarts:
        times += f" across {counted(restarts, 'restart')}"
    errors = [step.outcome for step in lap if step.ok is False and step.outcome and step.action]
    error = f' ("{plain(errors[0].strip(), 100)}")' if errors else ""
    if loop.shape == "failing":
        told = f"failed {times}{error}"
    elif loop.shape == "undoing":
        items = sorted({item for step in lap for item in step.items or ()})
        told = f"ran {times} while {plain(', '.join(items), 80) or 'items'} only went up and down"
    elif loop.failed:
        told = f"ran {times} with no progress, and {loop.failed:,} of {loop.steps:,} steps failed{error}"
    else:
        told = f"ran {times} with no progress" + ", each logged as a success" * all(step.ok for step in lap)
    return f"{what} {told}. {ADVICE[loop.shape]}"
