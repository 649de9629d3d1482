"""The targets that the agent held, and how it let each go."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from enderproof.analysis.forensics.ladder.happenings import happenings
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run

TAKEN, RELEASED = ("adopted", "preempted"), ("completed", "lapsed")
INTERRUPTIONS = ("start", "stop", "death", "recovery", "blocked", "tier")
SHUTTLE_SWITCHES = 4


@dataclass
class Hold:
    first: Any
    last: Any = None
    end: str | None = None
    """`completed`, `lapsed`, `preempted`, `replaced` (with no pre-emption logged) or `interrupted`."""
    turns: Any = None
    """A row of turns.sql, or None if no turn was taken."""

    @property
    def target(self) -> str | None:
        return self.first.name  # type: ignore[no-any-return]

    @property
    def remaining(self) -> float | None:
        more = self.last.more if self.end in ("lapsed", "preempted") else None
        told = more["held"] if more and self.end == "preempted" else more
        return told["remaining"] if told else None


@cached
def holds(run: Run) -> list[Hold]:
    found = [hold for events in happenings(run).values() for hold in _replay(events)]
    if found:
        for row in run.rows(
            query(__file__, "turns"),
            actors=[hold.first.actor for hold in found],
            files=[hold.first.file for hold in found],
            lines=[hold.first.line for hold in found],
            last_lines=[
                one.last.line if one.last and one.last.file == one.first.file else None for one in found
            ],
        ):
            found[row.hold].turns = row
    return found


def _replay(events: list[Any]) -> Iterator[Hold]:
    held: Hold | None = None
    for event in events:
        state = event.text if event.kind == "intention" else None
        same = held is not None and event.name in (held.target, None)
        if state == "adopted" and same:
            continue
        if held and (state in TAKEN or (state in RELEASED and same) or event.kind in INTERRUPTIONS):
            held.last, held.end = event, "replaced" if state == "adopted" else state or "interrupted"
            held = None
        if state in TAKEN:
            held = Hold(event)
            yield held


def abandoned(run: Run) -> list[tuple[Hold, bool]]:
    """The last hold of each target that was given up with work left, and whether that work was begun."""
    latest = {(hold.first.actor, hold.target): hold for hold in holds(run)}
    begun = {(hold.first.actor, hold.target) for hold in holds(run) if hold.turns and hold.turns.worked}
    return [
        (hold, key in begun)
        for key, hold in latest.items()
        if hold.end in ("lapsed", "preempted", "replaced") and hold.remaining != 0
    ]


def shuttles(run: Run) -> Iterator[list[Hold]]:
    """Stretches of switching between the same two targets, finishing neither."""
    every = holds(run)

    def pair(index: int) -> frozenset[str | None] | None:
        one, other = every[index], every[index + 1]
        switched = one.first.actor == other.first.actor and one.target != other.target
        return (
            frozenset((one.target, other.target))
            if switched and "completed" not in (one.end, other.end)
            else None
        )

    for targets, group in groupby(range(len(every) - 1), pair):
        switches = list(group)
        if targets and len(switches) >= SHUTTLE_SWITCHES:
            yield every[switches[0] : switches[-1] + 2]
