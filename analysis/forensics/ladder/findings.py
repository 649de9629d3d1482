"""The faults of ladder agents."""

from collections.abc import Iterator
from dataclasses import replace

from enderproof.analysis.evidence import Finding
from enderproof.analysis.forensics.citing import between, incident, place
from enderproof.analysis.forensics.ladder.escalations import Block, escalations
from enderproof.analysis.forensics.ladder.happenings import happenings
from enderproof.analysis.forensics.ladder.intentions import abandoned, shuttles
from enderproof.analysis.loops.stalls import stalls
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock, plain

TIME_TO_ASK_S = 60
"""A journal that ends sooner after a block may have been cut before the call."""


def ladder_incidents(run: Run) -> Iterator[Finding]:
    yield from deadlocks(run)
    for (actor, tier), blocks in unreached(run).items():
        times = "once" if len(blocks) == 1 else f"{len(blocks)} times"
        message = f"Tier {tier} was blocked {times}, and the model was never asked about it."
        cited = (block.first for block in blocks[:20])
        yield incident("model_out_of_reach", actor, message, *cited, tier=tier, blocks=len(blocks))
    for call in (attempt for attempt in escalations(run).attempts if attempt.premature):
        tier = call.logged("tier")
        message = (
            f"The model was asked about tier {tier} when the agent had only reached tier {call.reached}."
        )
        yield incident("premature_call", call.first.actor, message, *call.parts.values(), tier=tier)
    left = {(hold.first.actor, hold.target) for hold, _ in abandoned(run)}
    for held in shuttles(run):
        actor, targets = held[0].first.actor, [held[0].target, held[1].target]
        unfinished = [target for target in targets if (actor, target) in left]
        message = (
            f"Switched {len(held) - 1} times between {plain(targets[0], 60)} and {plain(targets[1], 60)}"
        )
        message += (".", ", and left one unfinished.", ", and left both unfinished.")[len(unfinished)]
        details = {"targets": targets, "switches": len(held) - 1, "abandoned": unfinished}
        yield incident("shuttle", actor, message, held[0].first, last=held[-1].first, **details)


def unreached(run: Run) -> dict[tuple[str, int], list[Block]]:
    """By actor and tier, the blocks of each tier that the model was never asked about."""
    asked = {(one.first.actor, one.logged("tier")) for one in escalations(run).attempts}
    asked |= {(block.first.actor, block.first.tier) for block in escalations(run).blocks if block.attempts}
    found: dict[tuple[str, int], list[Block]] = {}
    for block in escalations(run).blocks:
        key, left = (block.first.actor, block.first.tier), between(block.first.t, run.end_s)
        if key not in asked and (block.outcome or left is None or left > TIME_TO_ASK_S):
            found.setdefault(key, []).append(block)
    return found


@cached
def deadlocks(run: Run) -> list[Finding]:
    """Stalls behind a live heartbeat, and the shorter ones that the watchdog ended."""
    recoveries = [
        event for events in happenings(run).values() for event in events if event.kind == "recovery"
    ]
    found = []
    for stall in stalls(run):
        window = {"actor": stall.actor, "start": stall.start_s, "finish": stall.details["end_s"]}
        beats = run.value(
            "SELECT count(*) FROM marks "
            "WHERE kind = 'heartbeat' AND actor = $actor AND t BETWEEN $start AND $finish",
            **window,
        )
        if not beats or stall.details["ended_by"] == "result":
            continue
        ending = [
            event
            for event in recoveries
            if event.actor == stall.actor and stall.start_s <= event.t <= stall.details["end_s"]
        ]
        recoveries = [event for event in recoveries if event not in ending]
        message = f"The scheduler took no decision for {clock(stall.seconds, 0)} behind {beats:,} heartbeats."
        details = {"heartbeats": beats, "recovered": bool(ending)}
        found.append(
            replace(
                stall, kind="deadlock", message=message, details=details, related=tuple(map(place, ending))
            )
        )
    for event in recoveries:
        message = f"The watchdog restarted the scheduler after {clock(event.value, 0)} without a decision."
        finding = incident("deadlock", event.actor, message, event, heartbeats=None, recovered=True)
        start = event.t and event.t - (event.value or 0)
        found.append(replace(finding, start_s=start, seconds=event.value))
    return sorted(found, key=lambda finding: finding.start_s or 0)
