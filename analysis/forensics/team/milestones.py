"""Who first reached each milestone, and how much play it took."""

from typing import NamedTuple

import numpy as np

from enderproof.analysis.forensics.team.roster import agent_named, agents
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.partition import timelines, union
from enderproof.analysis.timing.presence import Periods
from enderproof.analysis.timing.splits import ADVANCEMENTS, splits


class Milestone(NamedTuple):
    name: str
    actor: str | None
    t: float
    file: str
    line: int | None


@cached
def milestones(run: Run) -> list[Milestone]:
    """The splits, and the first of each other milestone or advancement, in order."""
    firsts = {
        split.name: Milestone(split.name, split.actor, split.t, split.evidence.file, split.evidence.line)
        for split in splits(run)
        if split.t is not None
    }
    for row in run.rows(
        "SELECT DISTINCT ON (name) name, actor, t, file, line FROM milestones "
        "WHERE t IS NOT NULL AND name IS NOT NULL ORDER BY t, file, line, name"
    ):
        if row.name not in ADVANCEMENTS and row.name != "leave_nether":
            firsts.setdefault(row.name, Milestone(*row))
    named = (one._replace(actor=agent_named(run, one.actor) or one.actor or None) for one in firsts.values())
    return sorted(named, key=lambda one: one.t)


def win(run: Run) -> Milestone | None:
    return next((one for one in milestones(run) if one.name in ("kill_dragon", "credits")), None)


@cached
def _playing(run: Run) -> Periods:
    online = [line.online for actor, line in timelines(run).items() if actor in agents(run)]
    starts, ends = (np.concatenate([np.empty(0), *(periods[side] for periods in online)]) for side in (0, 1))
    return union((starts, ends))


def active_s(run: Run, until: float) -> float | None:
    """The time from the origin during which at least one agent was online."""
    starts, ends = np.clip(_playing(run), 0, max(until, 0))
    return round(float((ends - starts).sum()), 3) if len(starts) else None
