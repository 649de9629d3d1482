"""Deaths with nobody at the controls, and valuables on the ground."""

from collections.abc import Iterator
from itertools import groupby

from enderproof.analysis.evidence import Finding
from enderproof.analysis.forensics.citing import incident
from enderproof.analysis.forensics.deaths.circumstances import circumstances
from enderproof.analysis.forensics.deaths.recovery import delay, recoveries
from enderproof.analysis.forensics.programs.runs import programs
from enderproof.analysis.forensics.state.history import Series
from enderproof.analysis.forensics.state.valuables import listed, valuables
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock, plain

HAND_OVER_S = 30
"""Items tossed and caught within this time were being handed over."""


def idle_deaths(run: Run) -> Iterator[Finding]:
    """One for each gap between programs in which the agent died."""
    if not programs(run):
        return
    started = Series(program for own in programs(run).values() for program in own)
    idle = sorted(
        (one for one in circumstances(run) if one.idle and not one.deliberate), key=lambda one: one.actor
    )
    for program, group in groupby(idle, lambda death: started.before(death.actor, death.t)):
        first, *others = group
        times = f" {len(others) + 1} times" if others else ""
        cause = f" ({plain(first.cause, 40)})" if first.cause else ""
        message = f"Died{times} while standing idle between programs{cause}."
        last = (others or [first])[-1]
        yield incident(
            "idle_death",
            first.actor,
            message,
            first,
            *others[:20],
            program,
            last=last,
            deaths=len(others) + 1,
        )


def item_incidents(run: Run) -> Iterator[Finding]:
    for drop in recoveries(run):
        actor, how = drop.at.actor, "in a death" if drop.how == "death" else "on the ground"
        lost, found = valuables(drop.items - drop.recovered), valuables(drop.recovered)
        if lost and drop.outcome in ("lost", "partly_recovered"):
            message = f"Lost {listed(lost)} {how}; no agent was seen to pick them up."
            yield incident("items_lost", actor, message, drop.at, drop.seen, items=dict(lost))
        after, spare = delay(drop)
        if found and after is not None and (drop.how == "death" or after > HAND_OVER_S):
            finder = plain(drop.pickup.actor, 40)
            message = f"Dropped {listed(found)} {how}; {finder} had them after {clock(after, 0)}"
            message += "." if spare is None else f", {clock(spare, 0)} before they would have despawned."
            details = {"items": dict(found), "recovered_by": drop.pickup.actor, "spare_s": spare}
            yield incident("items_recovered", actor, message, drop.at, drop.seen, last=drop.pickup, **details)
