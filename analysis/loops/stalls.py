"""Stalls: the process lives on, but takes no step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from enderproof.analysis.evidence import Finding
from enderproof.analysis.loops.citing import cited, deed
from enderproof.analysis.loops.ground import STRIDE
from enderproof.analysis.loops.progress import progress
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock
from enderproof.analysis.timing.partition import timelines
from enderproof.analysis.timing.presence import pulses
from enderproof.analysis.timing.track import tracks
from enderproof.analysis.timing.verbs import Verb

SHORTEST_HANG_S = 300
HANG_PACES = 20


@cached
def stalls(run: Run) -> list[Finding]:
    """By actor. An offline gap, a death and the time after the win are not stalls."""
    actors = [actor for actor in tracks(run) if actor in timelines(run)]
    return [finding for actor in actors for kind in (_pauses, _hangs) for finding in kind(run, actor)]


def _pauses(run: Run, actor: str) -> Iterator[Finding]:
    track, line, pulse = tracks(run)[actor], timelines(run)[actor], pulses(run)[actor]
    # Gap i comes before step i.
    starts = np.fmax.accumulate(np.r_[line.edges[0], track.end_t])
    ends = np.r_[track.t, line.edges[-1]]
    patience = track.patience_s
    if not (ends - starts >= patience).any():
        return
    won = run.value("SELECT min(t) FROM milestones WHERE name = 'credits'")
    ends = np.maximum(starts, ends if won is None else np.minimum(ends, won))
    idle, thinking = line.seconds("idle", starts, ends), np.r_[track.deciding_s, 0]
    lost = np.minimum(idle + thinking, ends - starts)
    gaps = np.flatnonzero((lost >= patience) & pulse.beats_within(starts, ends)).tolist()
    if not gaps:
        return
    steps = cited(run, actor, (i - 1 for i in gaps if i))
    periods = {"starts": starts[gaps].tolist(), "ends": ends[gaps].tolist()}
    slot_s = max(patience, float((ends - starts)[gaps].mean()) / 100)
    rows = run.rows(query(__file__, "meanwhile"), actor=actor, slot_s=slot_s, **periods)
    for i, row in zip(gaps, rows, strict=True):
        before = steps.get(i - 1)
        unfinished = before is not None and bool(np.isnan(track.seconds[i - 1]))
        busy = unfinished and ((row.roamed or 0) > STRIDE or _long_action(run, actor, i, before, lost[i]))
        if row.records < 2 or busy:
            continue
        hung = unfinished and steps[i - 1].result_line is None and not np.isnan(track.seconds).all()
        message = _pause_message(float(lost[i]), before, hung, thinking[i] > idle[i], row.records)
        ended = "step" if i < len(track) else "end of journal"
        last_line = max(row.last_line, row.first_line)
        first_line = (
            before.result_line or before.line if before and before.file == row.file else row.first_line
        )
        lines = min(first_line, last_line), last_line
        details = {
            "records": row.records,
            "after_step": i or None,
            "ended_by": ended,
            "end_s": float(ends[i]),
        }
        yield Finding("stall", actor, row.file, *lines, float(starts[i]), float(lost[i]), message, details)


def _long_action(run: Run, actor: str, gap: int, before: Any, seconds: float) -> bool:
    """Whether a gap between steps of unknown length may simply have been one of them."""
    track, made = tracks(run)[actor], progress(run)[actor].made
    # Smelting both stores and uses a furnace; crafting one is quick.
    slow = track.does(Verb.WAIT | Verb.ROAM) | track.does(Verb.FURNACE) & track.does(Verb.STORE)
    if before.result_line is None:
        return bool(made[gap - 1]) and (seconds < SHORTEST_HANG_S or slow[gap - 1])
    # A line that holds its outcome is written when the action is over, so the gap is the next step's.
    return gap < len(track) and bool(made[gap] & slow[gap])


def _pause_message(seconds: float, before: Any, hung: bool, thinking: bool, records: int) -> str:
    after = f"after `{deed(before)}`" if before else "from the start"
    told = f"No decision for {clock(seconds, 0)} {after}, while the process wrote {records:,} more records."
    if thinking:
        return f"{told} It was waiting for the model: give the call a timeout."
    if hung:
        return f"{told} That action never returned: give it a timeout."
    return f"{told} Look for a deadlock in the scheduler, and add a watchdog."


def _hangs(run: Run, actor: str) -> Iterator[Finding]:
    """Actions that did return, but far later than any should, and with nothing to show."""
    track = tracks(run)[actor]
    known = track.seconds[~np.isnan(track.seconds)]
    if not len(known) or known.max() < SHORTEST_HANG_S:
        return
    limit = max(SHORTEST_HANG_S, HANG_PACES * float(np.median(known)))
    state = progress(run)[actor]
    futile = ~state.made & (track.failed | state.holds) & ~track.does(Verb.WAIT | Verb.FURNACE)
    for i, step in sorted(
        cited(run, actor, np.flatnonzero((track.seconds >= limit) & futile).tolist()).items()
    ):
        start, seconds = float(track.t[i]), float(track.seconds[i])
        message = f"`{deed(step)}` ran for {clock(seconds, 0)} with no progress. Give it a shorter timeout."
        yield Finding(
            "stall", actor, step.file, step.line, step.result_line or step.line, start, seconds, message,
            {"records": None, "after_step": i or None, "ended_by": "result", "end_s": start + seconds},
        )  # fmt: skip
