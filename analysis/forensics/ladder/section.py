"""The `ladder` section."""

from collections import Counter

from enderproof.analysis.forensics.citing import Row, between, cited
from enderproof.analysis.forensics.ladder.escalations import Attempt, Block, escalations
from enderproof.analysis.forensics.ladder.findings import deadlocks, unreached
from enderproof.analysis.forensics.ladder.intentions import abandoned, holds
from enderproof.analysis.forensics.ladder.tiers import tiers
from enderproof.analysis.store.run import Run


def ladder(run: Run) -> Row:
    asked = escalations(run)
    ends = Counter(hold.end for hold in holds(run))
    lapses = Counter(hold.last.more["reason"] for hold in holds(run) if hold.end == "lapsed")
    return {
        "highest_tier": max((tier.number for tier in tiers(run)), default=None),
        "intentions": ends.total() or None,
        "switches": ends["preempted"] + ends["replaced"] if ends else None,
        "lapses": ends["lapsed"] if ends else None,
        "model_attempts": len(asked.attempts),
        "tiers": _tiers(run),
        "escalations": [
            {
                "actor": block.first.actor,
                "tier": block.first.tier,
                "reason": block.first.text,
                "attempts": len(block.attempts),
                "results": [attempt.outcome for attempt in block.attempts],
                "outcome": block.outcome,
                "seconds": between(block.first.t, block.last.t),
            }
            | cited(block.first, *(attempt.first for attempt in block.attempts), block.last)
            for block in asked.blocks or _implied(asked.attempts)
        ],
        "out_of_reach": [
            {"actor": actor, "tier": tier, "blocks": len(blocks)}
            | cited(*(block.first for block in blocks[:20]))
            for (actor, tier), blocks in unreached(run).items()
        ],
        "premature_calls": [
            {"actor": one.first.actor, "tier": one.logged("tier"), "reached": one.reached} | cited(one.first)
            for one in asked.attempts
            if one.premature
        ],
        "lapse_reasons": [{"reason": reason, "lapses": count} for reason, count in lapses.most_common()],
        "abandoned": [
            {"actor": hold.first.actor, "target": hold.target, "how": hold.end, "begun": begun}
            | {"remaining": hold.remaining}
            | cited(hold.last)
            for hold, begun in abandoned(run)
        ],
        "deadlocks": [
            {
                "actor": one.actor,
                "seconds": between(0, one.seconds),
                "recovered": one.details["recovered"],
                "t": one.start_s,
            }
            | {"evidence": [place.to_dict() for place in one.evidence]}
            for one in deadlocks(run)
        ],
    }


def _implied(attempts: list[Attempt]) -> list[Block]:
    """Where no block is logged, numbered attempts still show each escalation."""
    blocks: list[Block] = []
    latest: dict[tuple[str, int | None], Block] = {}
    for attempt in (one for one in attempts if one.logged("attempt") is not None):
        key = attempt.first.actor, attempt.logged("tier")
        if key not in latest or attempt.logged("attempt") <= latest[key].attempts[-1].logged("attempt"):
            latest[key] = Block(attempt.first._replace(text=None))
            blocks.append(latest[key])
        block = latest[key]
        block.attempts.append(attempt)
        block.last, block.outcome = attempt.first, "resolved" if attempt.outcome == "resolved" else None
    return blocks


def _tiers(run: Run) -> list[Row]:
    counted = run.rows("SELECT actor, tier, count(*) AS steps FROM steps WHERE tier IS NOT NULL GROUP BY ALL")
    steps = {(row.actor, row.tier): row.steps for row in counted}
    blocks = Counter((block.first.actor, block.first.tier) for block in escalations(run).blocks)
    attempts = Counter((one.first.actor, one.logged("tier")) for one in escalations(run).attempts)
    return [
        {
            "actor": tier.actor,
            "tier": tier.number,
            "name": tier.name,
            "seconds": tier.seconds,
            "completed_s": tier.completed and tier.completed.t,
            "steps": steps.get((tier.actor, tier.number), 0 if steps else None),
            "blocks": blocks[tier.actor, tier.number],
            "attempts": attempts[tier.actor, tier.number],
        }
        | cited(tier.first, tier.completed)
        for tier in tiers(run)
    ]
